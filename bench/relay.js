import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, memoryRow, ratioRow, TEND } from './measure.js';
import { lineOf, writeSignatures } from './scan.js';
import { peakMegabytes } from './screen.js';

const LINES_A_SECOND = 50_000;
const SECONDS = 60;
const DEVICES = 5000;
const ALERTS = 10_000;
const SENDERS = 500;

function demoWith(folder, name, devices, env) {
  const cwd = join(folder, name);
  execFileSync(process.execPath, [TEND, 'demo', cwd, '--no-open'], { env, stdio: 'ignore' });
  appendFileSync(
    join(cwd, 'tend.config.yml'),
    devices.map((device) => `  ${device}: {via: simulated, platform: frr}\n`).join(''),
  );
  return { cwd, env };
}

async function startRelay(options, ...args) {
  const child = spawn(process.execPath, [TEND, 'fault', 'serve', '--json', ...args], {
    ...options,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const { url, syslog_port: syslogPort } = JSON.parse((await once(child.stdout, 'data'))[0]);
  const metric = async (name) =>
    Number((await (await fetch(`${url}/metrics`)).text()).split(`\n${name} `)[1].split('\n')[0]);
  return { child, url, syslogPort, metric };
}

async function benchSyslog(folder, env) {
  const options = demoWith(folder, 'syslog', ['edge-0', 'edge-2', 'edge-3', 'edge-4'], env);
  writeSignatures(options.cwd);
  const relay = await startRelay(options, '--port', '0', '--syslog', '0');
  try {
    const messages = Array.from({ length: 10 * LINES_A_SECOND }, (_, at) => lineOf(at).replace(/^\S+ \S+ \S+ /, ''));
    const socket = connect(relay.syslogPort, '127.0.0.1');
    const [start, each] = [performance.now(), LINES_A_SECOND / 10];
    for (let sent = 0; sent < SECONDS * LINES_A_SECOND; sent += each) {
      await sleep(start + (1000 * sent) / LINES_A_SECOND - performance.now());
      const header = `<187>1 ${new Date().toISOString()} `;
      const batch = messages.slice(sent % messages.length, (sent % messages.length) + each);
      if (!socket.write(header + batch.join(header))) await once(socket, 'drain');
    }
    await once(socket.end().resume(), 'close');
    const seconds = (performance.now() - start) / 1000;
    const taken = await relay.metric('tend_lines_total{result="taken"}');
    return [
      {
        task: `${LINES_A_SECOND} syslog lines a second for ${SECONDS} s`,
        result: `${taken} taken in ${seconds.toFixed(1)} s`,
        target: 'none lost, and no more than a second behind',
        met: taken === SECONDS * LINES_A_SECOND && seconds < SECONDS + 1,
      },
      memoryRow('Peak memory of that relay', peakMegabytes(relay), 250),
    ];
  } finally {
    relay.child.kill();
  }
}

/** Half of the alerts come from Splunk and half from Alertmanager. Each device gets one of each, for different neighbours. */
function postAlert(url, at, devices) {
  const [device, neighbor] = [`router-${at % devices}`, `10.${at >> 16}.${(at >> 8) & 255}.${at & 255}`];
  const values = {
    alert_def_id: 'AD000101',
    neighbor_ip: at < devices ? '203.0.113.2' : neighbor,
    vrf_name: 'default',
  };
  const alerts = [
    { status: 'firing', labels: { ...values, device }, fingerprint: `${at}`, startsAt: '2026-01-01T00:00:00Z' },
  ];
  const [path, body] =
    at % 2 ? ['/alertmanager', { alerts }] : ['/fault-alert', { result: { ...values, device_name: device } }];
  return fetch(url + path, { method: 'POST', body: JSON.stringify(body) }).then(
    async (response) => (await response.text()) && response.status,
  );
}

/** A process of its own asks on a new connection each time, so that the senders' work does not count. */
const HEALTH_PROBE = `const { get } = require('http');
  const ask = () => {
    const start = performance.now();
    get(process.argv[1], { agent: false }, (response) => {
      response.resume().on('end', () => { console.log(performance.now() - start); setTimeout(ask, 100); });
    }).on('error', () => setTimeout(ask, 100));
  };
  ask();`;

async function benchStorm(folder, env) {
  const options = demoWith(
    folder,
    'storm',
    Array.from({ length: DEVICES }, (_, at) => `router-${at}`),
    env,
  );
  let relay = await startRelay(options, '--port', '0');
  const probe = spawn(process.execPath, ['-e', HEALTH_PROBE, `${relay.url}/health`]);
  let slowestHealth = 0;
  probe.stdout.on('data', (text) => {
    slowestHealth = Math.max(slowestHealth, ...String(text).trim().split('\n').map(Number));
  });
  try {
    let [next, accepted, megabytes, restarting] = [0, 0, 0, undefined];
    const restart = async () => {
      megabytes = peakMegabytes(relay);
      relay.child.kill('SIGKILL');
      await once(relay.child, 'close');
      relay = await startRelay(options, '--port', new URL(relay.url).port);
    };
    const send = async () => {
      for (let at = next++; at < ALERTS; at = next++) {
        if (at === ALERTS / 2) restarting = restart();
        // An alert that the killed relay had not answered is sent again.
        const status = await postAlert(relay.url, at, DEVICES).catch(
          async () => (await restarting) ?? postAlert(relay.url, at, DEVICES),
        );
        accepted += Number(status === 202);
      }
    };
    await Promise.all(Array.from({ length: SENDERS }, send));
    do await sleep(3000);
    while ((await relay.metric('tend_spooled_alerts')) > 0);
    await sleep(10_000);
    const sessions = join(options.cwd, '.git/tend/faults/sessions');
    const journals = readdirSync(sessions).map((id) => readFileSync(join(sessions, id, 'journal.jsonl'), 'utf8'));
    const done = journals
      .filter((text) => /"type":"(asked|closed)"/.test(text))
      .map((text) => JSON.parse(text.split('\n')[0]).alert);
    const distinct = new Set(
      done.map(({ device_hostname: device, alert_vars: values }) => `${device} ${values.neighbor_ip}`),
    ).size;
    return [
      {
        task: `${ALERTS} alerts for ${DEVICES} devices, with a kill midway`,
        result: `${accepted} accepted, ${distinct} have a session that has asked or ended, of ${journals.length} sessions`,
        target: 'none lost',
        met: accepted === ALERTS && distinct === ALERTS,
      },
      {
        task: 'The slowest /health meanwhile',
        result: `${slowestHealth.toFixed(0)} ms`,
        target: 'under 1000 ms',
        met: slowestHealth < 1000,
      },
      memoryRow('Peak memory of that relay', Math.max(megabytes, peakMegabytes(relay)), 300),
    ];
  } finally {
    probe.kill();
    relay.child.kill();
  }
}

async function benchCostOfAlert(folder, env) {
  const sizes = [100, DEVICES];
  const relays = [];
  try {
    for (const size of sizes)
      relays.push(
        await startRelay(
          demoWith(
            folder,
            `inventory-${size}`,
            Array.from({ length: size }, (_, at) => `router-${at}`),
            env,
          ),
          '--port',
          '0',
        ),
      );
    const times = sizes.map(() => []);
    for (let at = 0; at < 100; at += 2)
      for (const [which, { url }] of relays.entries()) {
        const start = performance.now();
        await postAlert(url, at, sizes[0]);
        times[which].push(performance.now() - start);
        await sleep(50);
      }
    return ratioRow(
      `One alert with ${DEVICES} devices listed`,
      median(times[1]),
      `${sizes[0]} devices`,
      median(times[0]),
      1.5,
    );
  } finally {
    for (const { child } of relays) child.kill();
  }
}

export async function benchRelay(folder, env) {
  return [await benchCostOfAlert(folder, env), ...(await benchSyslog(folder, env)), ...(await benchStorm(folder, env))];
}
