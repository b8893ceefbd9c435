// The settings come from the manual's own examples, so that the manual gives what was run.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLab } from '../support/lab.ts';
import { eventually } from '../support/waiting.ts';

const MANUAL = readFileSync(new URL('../../docs/alerts.md', import.meta.url), 'utf8');
const SECRET = 'open-sesame';

/** Writes the manual's example of this file into the lab's folder, with the lab's values in it. */
function example({ folder }, name, replacements = {}) {
  const [, text] = new RegExp(`\n# /etc/\\S*/${name}\n([^\`]*)`).exec(MANUAL);
  const adapted = Object.entries(replacements).reduce((rest, [old, value]) => rest.replaceAll(old, value), text);
  writeFileSync(join(folder, name), adapted);
  return join(folder, name);
}

/** The lab ends whatever runs in its namespaces. */
const startIn = (namespace, ...command) => spawn('ip', ['netns', 'exec', namespace, ...command], { stdio: 'ignore' });
const get = ({ desk }, url) =>
  execFileSync(
    'ip',
    [
      'netns',
      'exec',
      desk,
      process.execPath,
      '-e',
      'fetch(process.argv[1]).then((r) => r.text()).then((t) => process.stdout.write(t))',
      url,
    ],
    { encoding: 'utf8', stdio: 'pipe' },
  );
const shutDown = (lab, no = '') =>
  lab.vtysh('configure terminal', 'router bgp 65001', `${no}neighbor 203.0.113.2 shutdown`);

/** Shuts the neighbour down twice. The first time it is repaired, and the second time an engineer is quicker. */
async function repairAndWithdraw(lab, repo, via, untilCalm = async () => {}) {
  shutDown(lab);
  const [session] = await repo.reach('waiting');
  await repo.approve(session);
  await repo.reach('resolved');
  expect([lab.state(), repo.read(session.file)]).toEqual(['Established', expect.stringContaining(`- via: ${via}`)]);
  await untilCalm();
  shutDown(lab);
  await repo.reach('waiting');
  shutDown(lab, 'no ');
  expect((await repo.reach('resolved', 2))[0].message).toContain('the fault has cleared');
  expect(await repo.sessions()).toHaveLength(2);
}

test.each(['udp', 'tcp'])("a router's rsyslog starts a repair over %s", { timeout: 180_000 }, async (protocol) => {
  const { lab, repo } = await withLab();
  const { url } = await repo.serve({}, ['--syslog', '5514', '--syslog-host', '203.0.113.5']);
  const settings = example(lab, '60-tend.conf', {
    '/var/log/frr/frr.log': lab.logFile,
    'relay.example.net': '203.0.113.5',
    '"tcp"': `"${protocol}"`,
  });
  writeFileSync(settings, `global(workDirectory="${lab.folder}")\n${readFileSync(settings)}`);
  startIn(lab.router, '/usr/sbin/rsyslogd', '-n', '-f', settings, '-i', join(lab.folder, 'rsyslog.pid'));
  // rsyslog sends only what is written after it has opened the file, and a calm router may write nothing.
  await eventually(() => {
    appendFileSync(lab.logFile, 'Is rsyslog ready?\n');
    expect(get(lab, `${url}/metrics`)).toMatch(/tend_lines_total\{result="taken"\} [1-9]/);
  });
  await repairAndWithdraw(lab, repo, 'syslog from 203.0.113.6');
});

test('Prometheus and Alertmanager start a repair, and promtool accepts the metrics and the rules', {
  timeout: 240_000,
}, async () => {
  const { lab, repo } = await withLab();
  const { url } = await repo.serve({ WEBHOOK_SECRET: SECRET });
  const { desk, router, folder } = lab;
  writeFileSync(join(folder, 'secret'), SECRET);
  const alertmanager = example(lab, 'alertmanager.yml', {
    'http://127.0.0.1:8080': url,
    '/etc/prometheus/tend-secret': join(folder, 'secret'),
    '10s': '1s',
    '1m': '1s',
  });
  const rules = example(lab, 'rules.yml', { '30s': '0s' });
  const scraping = { job_name: 'frr', static_configs: [{ targets: ['203.0.113.6:9342'] }] };
  const prometheus = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [rules],
    scrape_configs: [scraping, { job_name: 'tend', static_configs: [{ targets: [new URL(url).host] }] }],
    alerting: { alertmanagers: [{ static_configs: [{ targets: ['127.0.0.1:9093'] }] }] },
  };
  writeFileSync(join(folder, 'prometheus.yml'), JSON.stringify(prometheus));
  startIn(
    router,
    'prometheus-frr-exporter',
    `--frr.socket.dir-path=/var/run/frr/${router}`,
    '--no-collector.bfd',
    '--no-collector.ospf',
  );
  startIn(
    desk,
    'prometheus-alertmanager',
    `--config.file=${alertmanager}`,
    `--storage.path=${folder}/am`,
    '--cluster.listen-address=',
  );
  startIn(desk, 'prometheus', `--config.file=${folder}/prometheus.yml`, `--storage.tsdb.path=${folder}/data`);
  await eventually(() =>
    expect(get(lab, 'http://127.0.0.1:9090/api/v1/query?query=frr_bgp_peer_state')).toContain('203.0.113.2'),
  );
  await repairAndWithdraw(lab, repo, 'Alertmanager', () =>
    eventually(() => expect(get(lab, 'http://127.0.0.1:9093/api/v2/alerts')).not.toContain('AD000101')),
  );
  expect(get(lab, 'http://127.0.0.1:9090/api/v1/query?query=max_over_time(ALERTS[5m])')).toContain(
    'TendRequestWaiting',
  );
  expect(
    spawnSync('promtool', ['check', 'metrics'], { input: get(lab, `${url}/metrics`), encoding: 'utf8' }),
  ).toMatchObject({ status: 0, stderr: '' });
  expect(spawnSync('promtool', ['check', 'rules', rules]).status).toBe(0);
});
