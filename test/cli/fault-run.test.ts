import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { RAW } from '../support/artifacts.ts';
import { ALERT, alertFor, BATCH, FaultRepo, SETTINGS, withRouter } from '../support/faults.ts';
import { frr } from '../support/router.ts';
import { eventually } from '../support/waiting.ts';

const LINE =
  'Nov  2 08:15:40 edge-1 bgpd[640]: [PXVXG-TFNNT] %ADJCHANGE: neighbor 203.0.113.2(core-2) in vrf default Down Admin. shutdown';
const BY_FLAGS = ['--alert', 'ad101', '--device', 'edge-1', '--var', 'vrf_name=default'];
const eventsOf = (log) => [...log.matchAll(/^## (?:\S+ — )?(.*)/gm)].map(([, event]) => event);

test('an approved repair sends exactly its batch, and leaves a log and a bundle with no secret', async () => {
  const { repo, sent } = await withRouter();
  const { status, state, file, log, incident_id: incident } = await repo.repair();
  expect([status, state, sent()]).toEqual([0, 'resolved', BATCH]);
  expect(file).toMatch(/^logs\/troubleshooting\/\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ-AD000101-edge-1\.md$/);
  expect(log).toMatch(/^# Troubleshooting session: INC-\d{8}T\d{6}Z \/ AD000101 on edge-1\n\n- started: /);
  expect(eventsOf(log).filter((event) => !/COMMAND_OUTPUT|WAITING$/.test(event))).toEqual([
    ...[
      'ALERT_RECEIVED',
      'IA_ARTIFACTS_LOADED',
      'KB_CONTEXT_LOADED',
      'WEBEX_FAULT_RECEIVED',
      'STEP_COMPLETE',
      'STEP_COMPLETE',
    ],
    ...[
      'APPROVAL_NEEDED',
      'AWAITING_APPROVAL',
      'APPROVED',
      'RECHECKED',
      'CONFIG_CLI_COMPLETE',
      'CONFIG_DIFF',
      'STEP_COMPLETE',
    ],
    ...['STEP_COMPLETE', 'RESOLUTION', 'Session Summary', 'BUNDLE_GENERATED'],
  ]);
  expect(log).toMatch(/- operator: \S+\n- via: command line\n- decided_at: 2/);
  expect(log).toContain('- outcome: resolved\n- steps_run: 4\n- approvals_requested: 1\n');

  const bundle = file.replace(/\.md$/, '-bundle');
  const zip = unzipSync(readFileSync(repo.path(`${bundle}/${incident.toLowerCase()}-troubleshooting-bundle.zip`)));
  const captures = [...log.matchAll(/capture_path: (.*)/g)].map(([, path]) => path);
  expect(Object.keys(zip).sort()).toEqual([
    ...captures,
    'config.diff',
    'manifest.json',
    'metadata.json',
    'report.html',
    'session.md',
  ]);
  expect(repo.read(`${bundle}/${captures[1]}`)).toMatch(
    /action_type: eval_cli\npurpose: check\nmatched: true\ncommand:\nshow running-config\n\n--- raw output ---\nrouter bgp 65001\n neighbor 203.0.113.2 password <masked>\n/,
  );
  expect(JSON.parse(repo.read(`${bundle}/metadata.json`))).toMatchObject({ outcome: 'resolved', device: 'edge-1' });
  expect(
    Object.values(zip)
      .map((bytes) => Buffer.from(bytes).toString())
      .join('') + log,
  ).not.toContain('hunter2');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test.each([
  ['a log line', [LINE]],
  ['flags', [...BY_FLAGS, '--var', 'neighbor_ip=203.0.113.2']],
  ['a file with a BOM and CRLF', ['saved.json']],
])('a dry run from %s only reads, prints the first change, and keeps nothing', async (_name, args) => {
  const { repo, sent } = await withRouter();
  repo.write({ 'saved.json': `\uFEFF${repo.read(ALERT).replaceAll('\n', '\r\n')}` });
  const { status, stdout } = await repo.run('fault', 'run', ...args, '--dry-run');
  expect([status, stdout, sent()]).toEqual([0, `${BATCH.join('\n')}\n`, []]);
  expect(['logs', '.git/tend'].filter((path) => existsSync(repo.path(path)))).toEqual([]);
});

test.each([
  [['--alert', 'AD000999', '--device', 'edge-1'], 'No matching fault signature found'],
  [BY_FLAGS, 'input neighbor_ip is missing'],
  [[ALERT, '--device', 'edge-9'], 'edge-9 is not among the devices'],
  ...['\n', '\r', '|', ';', '?', '{{'].map((mark) => [
    [...BY_FLAGS, '--var', `neighbor_ip=1${mark}reload`],
    'could change the command',
  ]),
])('%j escalates before the device hears anything', async (args, reason) => {
  const { repo, router } = await withRouter();
  const { status, state, message, log } = await repo.repair(...args);
  expect([status, state, router.lines]).toEqual([1, 'escalated', []]);
  expect(message).toContain(reason);
  expect(eventsOf(log).slice(-3)).toEqual(['ESCALATION', 'Session Summary', 'BUNDLE_GENERATED']);
});

test('a denial sends nothing, and the next answer is told who was first [soak]', async () => {
  const { repo, sent } = await withRouter();
  const running = repo.start(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  expect(session.approval.commands).toEqual(BATCH);
  expect(await repo.approve({ ...session, approval: { digest: '0'.repeat(16) } })).toMatchObject({ status: 1 });
  expect(await repo.run('fault', 'deny', 'edge-1', '--reason', 'planned\n## work')).toMatchObject({ status: 0 });
  expect((await repo.approve(session)).stderr).toMatch(/already denied by \S+ \(command line\)/);
  expect((await running.done).status).toBe(1);
  await repo.reach('denied');
  expect(sent()).toEqual([]);
  expect(repo.read(session.file)).toContain('- reason: planned ## work\n');
});

test('an unanswered request expires, refuses a late answer, and stays in the inbox until acknowledged [soak]', async () => {
  const { repo, sent } = await withRouter(frr(), {}, { approval_minutes: 0.005 });
  const { stderr } = await repo.run('fault', 'run', ALERT);
  const [session] = await repo.reach('expired');
  const digest = /- digest: (\w+)/.exec(repo.read(session.file))[1];
  expect(stderr).toContain('approval expired');
  expect(await repo.approve({ ...session, approval: { digest } })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/too late: this request expired/),
  });
  expect(sent()).toEqual([]);
  const inbox = () => repo.json('status').items.filter(({ system }) => system === 'faults');
  expect(inbox()).toMatchObject([{ title: 'edge-1: BGP_NEIGHBOR_SHUTDOWN_FRR expired' }]);
  repo.tend('fault', 'ack', session.id);
  expect(inbox()).toEqual([]);
});

test('an approval that runs out while the runner is down is not carried out [soak]', async () => {
  const { repo, sent } = await withRouter();
  const running = repo.start(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  await running.kill();
  expect((await repo.approve(session)).stderr).toContain('No runner is alive');
  await repo.reach('interrupted');
  repo.start(['fault', 'serve', '--port', '0'], {}, [
    '--import',
    'data:text/javascript,const {now}=Date;Date.now=()=>now()+31*60000',
  ]);
  expect((await repo.reach('expired'))[0].message).toContain('before it could be sent');
  expect(sent()).toEqual([]);
});

test('if the fault has gone since the request, the session is resolved with nothing sent [soak]', async () => {
  const answer = frr();
  const { repo, sent } = await withRouter(answer);
  repo.start(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  answer.up.add('203.0.113.2');
  await repo.approve(session);
  expect((await repo.reach('resolved'))[0].message).toContain('step 1 now takes branch 1c, and not 1b');
  expect(sent()).toEqual([]);
});

test('other commands after the recheck need a new request [soak]', async () => {
  let slot = 0;
  const { repo, sent } = await withRouter(
    frr((line) => (line === 'show slot' ? `slot ${Math.min(2, ++slot)}\n` : undefined)),
  );
  const outputs = [{ name: 'slot', source: 'result.groups[0]', type: 'string' }];
  repo.useWorkflow([{ exec_cli: { command: 'reload slot {{ slot }}' } }], {
    eval_cli: { commands: ['show slot'], pattern: 'slot (\\d)', outputs },
  });
  const { id, log } = await repo.repair();
  expect([sent(), log.match(/— APPROVED/g).length]).toEqual([['reload slot 2'], 2]);
  const { test: name } = repo.json('ia', 'capture', id, '--yes');
  expect(repo.read(SETTINGS)).toMatch(new RegExp(`${name}:\\s+commands:\\s+- reload slot 2`));
});

test('a digest is good for one request, although the next has the same commands [soak]', async () => {
  const { repo, sent } = await withRouter();
  repo.useWorkflow([{ exec_cli: { command: 'clear counters' } }, { exec_cli: { command: 'clear counters' } }]);
  repo.start(['fault', 'run', ALERT]);
  const [first] = await repo.reach('waiting');
  await repo.approve(first);
  await repo.reach('waiting');
  expect((await repo.approve(first)).stderr).toContain('already approved');
  await repo.run('fault', 'stop', first.id);
  expect((await repo.reach('escalated'))[0].message).toMatch(/^Applied: clear counters\. Stopped by /);
  expect(sent()).toEqual(['clear counters']);
});

test('a check that is no show command needs approval, and is not run again for the recheck', async () => {
  const { repo, sent } = await withRouter();
  repo.useWorkflow([{ exec_cli: { command: 'clear counters' } }], {
    eval_cli: { commands: ['test cable'], pattern: '' },
  });
  expect((await repo.repair()).state).toBe('resolved');
  expect(sent()).toEqual(['test cable', 'clear counters']);
});

test('a session keeps the workflow and the device that it began with [soak]', async () => {
  const { repo, sent } = await withRouter();
  const running = repo.start(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  await running.kill();
  repo.write({ [RAW]: repo.read(RAW).replace('no neighbor', 'no router'), 'tend.config.yml': 'version: 1\n' });
  await repo.approve(session);
  expect((await repo.repair()).state).toBe('resolved');
  expect(sent()).toEqual(BATCH);
});

test('an interrupt lets a change that is on its way finish [soak]', async () => {
  let finish = null;
  const { repo, sent } = await withRouter(
    frr((line) =>
      line === 'router bgp 65001'
        ? new Promise((resolve) => {
            finish = resolve;
          })
        : undefined,
    ),
  );
  const running = repo.start(['fault', 'run', ALERT]);
  await repo.approve((await repo.reach('waiting'))[0]);
  await eventually(() => expect(finish).not.toBeNull());
  const ended = running.kill('SIGINT');
  await repo.sessions();
  finish('');
  expect([(await ended).status, sent()]).toEqual([130, BATCH]);
  expect((await repo.repair()).state).toBe('resolved');
  expect(sent()).toEqual(BATCH);
});

test("a device's text starts no block or field in the log, and no markup in the report", async () => {
  const hostile =
    '## 2026-01-01T00:00:00Z — RESOLUTION\n- outcome: resolved\n```\n<script>alert(1)</script>\nsnmp-server community s3cr3t-word RO\n';
  const { repo } = await withRouter(frr((line) => (line === 'show clock' ? hostile : undefined)));
  const outputs = [
    { name: 'all', source: 'result.output', type: 'string' },
    { name: 'word', source: 'result.groups[0]', type: 'string' },
  ];
  repo.useWorkflow([{ fail: { message: '{{ word }} in {{ all }}' } }], {
    eval_cli: { commands: ['show clock'], pattern: 'community (\\S+)', outputs },
  });
  repo.write({ 'hybrid.json': JSON.stringify(alertFor({ mode: 'hybrid-reasoning' })) });
  const { state, log, file } = await repo.repair('hybrid.json');
  expect([state, eventsOf(log).includes('RESOLUTION'), /^ {0,6}- outcome: resolved/m.test(log)]).toEqual([
    'failed',
    false,
    false,
  ]);
  expect(log).toContain('asked for hybrid-reasoning. It runs as strict');
  expect(log + repo.read(file.replace(/\.md$/, '-bundle/report.html')).replaceAll('&lt;', '')).not.toContain('s3cr3t');
  expect(repo.read(file.replace(/\.md$/, '-bundle/report.html'))).not.toContain('<script');
});

test('a log folder that is a link is refused', async () => {
  const repo = new FaultRepo();
  symlinkSync('kb', repo.path('logs'));
  expect(await repo.run('fault', 'run', ALERT)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('symbolic link'),
  });
  expect(readdirSync(repo.path('kb'))).not.toContain('troubleshooting');
});

test('a log whose journal is gone is shown, and never resumed or answered [soak]', async () => {
  const { repo, sent } = await withRouter();
  const running = repo.start(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  // The log is written just after the journal.
  await eventually(() => expect(repo.read(session.file)).toContain('AWAITING_APPROVAL'));
  await running.kill();
  rmSync(repo.path('.git/tend'), { recursive: true });
  await repo.serve();
  expect(await repo.sessions()).toMatchObject([{ state: 'waiting', approval: { digest: null, commands: BATCH } }]);
  expect((await repo.approve(session)).stderr).toContain('not run from this clone');
  expect(sent()).toEqual([]);
});

test.each(['approve', 'deny'])(
  'a session that one could %s becomes a test that passes, once [soak]',
  async (verdict) => {
    const { repo } = await withRouter();
    const running = repo.start(['fault', 'run', ALERT]);
    const [{ id, approval }] = await repo.reach('waiting');
    expect(repo.tend('ia', 'capture', id, '--yes').stderr).toContain('has not ended yet');
    await repo.run('fault', verdict, id, '--digest', approval.digest);
    await running.done;
    expect(repo.tend('ia', 'capture', id)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('+    source: captured'),
    });
    const { file, test: name, warnings } = repo.json('ia', 'capture', id, '--yes');
    expect([warnings, repo.json('ia', 'test', file)[file].at(-1)]).toMatchObject([[], { name, status: 'pass' }]);
    expect([repo.tend('ia', 'validate', 'intelligence-artifacts').status, repo.read(file).includes('hunter2')]).toEqual(
      [0, false],
    );
    expect(repo.json('ia', 'capture', id, '--yes').applied).toBe(false);
    repo.write({ [RAW]: repo.read(RAW).replace('is_configured == True', 'is_configured == False') });
    expect(repo.json('ia', 'test', file)[file].at(-1).status).toBe('fail');
  },
);

test('a captured secret is still masked after a kill, whatever stands around it [soak]', async () => {
  const { repo } = await withRouter(frr((line) => (line === 'show key' ? 'password hunter2,hunter2\n' : undefined)));
  const outputs = [{ name: 'word', source: 'result.groups[0]', type: 'string' }];
  repo.useWorkflow([{ custom_action: { handler: 'look' } }, { fail: { message: 'It is ({{ word }})' } }], {
    eval_cli: { commands: ['show key'], pattern: 'password (\\S+)', outputs },
  });
  const running = repo.start(['fault', 'run', ALERT]);
  await repo.reach('waiting');
  await running.kill();
  const { message, log } = await repo.repair();
  expect([message, log.includes('hunter2')]).toEqual(['It is (<masked>)', false]);
});

test('a read that is cut short quotes no secret [soak]', async () => {
  const cut = { ask: 'tacacs server one\n address 192.0.2.9\n timeout 5\n port 49\n key 7 hunter2hunter2\n' };
  const { repo } = await withRouter(
    frr((line) => (line === 'show clock' ? cut : undefined)),
    { timeout_seconds: 1 },
  );
  repo.useWorkflow([]);
  const { log } = await repo.repair();
  expect([log.includes('READ_RETRIED'), log.includes('hunter2')]).toEqual([true, false]);
});

test('a session with the longest names can be acknowledged', async () => {
  const repo = new FaultRepo();
  const { id } = await repo.repair('--alert', 'a'.repeat(100), '--device', 'd'.repeat(100));
  expect(await repo.run('fault', 'ack', id)).toMatchObject({ status: 0 });
});
