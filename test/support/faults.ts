import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { RAW, replaced } from './artifacts.ts';
import { startTend, TEND, TestRepo } from './repo.ts';
import { frr, PASSWORD, startRouter } from './router.ts';
import { eventually } from './waiting.ts';

const NETWORK = fileURLToPath(new URL('../../examples/network', import.meta.url));
export const ALERT = 'alerts/bgp-shutdown.json';
export const REPAIR = 'no neighbor 203.0.113.2 shutdown';
export const BATCH = ['configure terminal', 'router bgp 65001', REPAIR, 'end'];

const SHORT_TIMEOUTS = { readRetry: 20, deviceQuestion: 300, deviceQuiet: 20, sessionPoll: 10 };

export const alertFor = (result = {}, rest = {}) => ({
  result: {
    alert_def_id: 'AD000101',
    device_name: 'edge-1',
    neighbor_ip: '203.0.113.2',
    vrf_name: 'default',
    ...result,
  },
  ...rest,
});

/** The demo's network. Its programs run beside the test, whose own servers have to go on answering. */
export const SIGNATURE =
  'intelligence-artifacts/AD000101-bgp-neighbor-shutdown-frr/FS000101-BGP_NEIGHBOR_SHUTDOWN_FRR.yml';

export const SETTINGS = SIGNATURE.replace(/FS0.*/, 'tend.yml');

export class FaultRepo extends TestRepo {
  env = { TEND_DEVICE_PASSWORD: PASSWORD };
  /** What goes before the program, such as a way into a network namespace. */
  prefix = [];
  /** A test can give the commands that run in its own process another clock. */
  now = undefined;

  constructor() {
    super();
    cpSync(NETWORK, this.root, { recursive: true });
    this.commit({ [RAW]: replaced(this.read(RAW), 'duration: 3}', 'duration: 0}') });
  }

  configure(device, faults = undefined, name = 'edge-1') {
    this.commit({ 'tend.config.yml': stringify({ version: 1, faults, devices: { [name]: device } }) });
  }

  useRouter({ port, fingerprint }, device = {}, faults = undefined, name = 'edge-1') {
    this.configure({ host: '127.0.0.1', port, user: 'netops', host_key: fingerprint, ...device }, faults, name);
    // A repair is refused on a platform that its signature does not name.
    if (device.platform && device.platform !== 'frr')
      this.write({ [SIGNATURE]: this.read(SIGNATURE).replace('FRR 8', device.platform.replace('xe', ' XE')) });
  }

  /** One step that checks, acts and resolves. */
  useWorkflow(actions, validation = { eval_cli: { commands: ['show clock'], pattern: '' } }, inputs = undefined) {
    const branch = {
      action_id: '1a',
      name: 'act',
      conditions: [{ condition: 'default' }],
      action_groups: [{ actions: [...actions, { resolve: { message: 'Done: {{ seen }}' } }] }],
    };
    const steps = [{ step_id: '1', name: 'only', validation, action_select: [branch] }];
    this.commit({
      [RAW]: stringify({
        workflow: { metadata: { name: 'ONE_STEP_REPAIR', version: '1.0.0', id: 'RAW000101' }, inputs, steps },
      }),
    });
  }

  /** Step 1 makes the changes, and step 2 resolves if `check` matches the output of `command`, and escalates otherwise. */
  useGuardedChange(changes, { command = 'show health', check = 'healthy', pause = 0 } = {}) {
    const branch = (id, condition, actions) => ({
      action_id: id,
      name: id,
      conditions: [{ condition }],
      action_groups: [{ actions }],
    });
    const step = (id, branches, validation) => ({
      step_id: id,
      name: `step_${id}`,
      validation,
      action_select: branches,
    });
    const changing = changes.map(({ commands }, at) => {
      const actions = [{ config_cli: { commands } }, { wait: { duration: pause } }, { goto: { step_id: `${at + 2}` } }];
      return step(`${at + 1}`, [branch(`${at + 1}a`, 'default', actions)], {
        eval_var: { var_name: 'vrf_name', operator: 'ne', value: '' },
      });
    });
    const outputs = [{ name: 'is_well', source: 'result.matched', type: 'boolean' }];
    const verifying = step(
      `${changes.length + 1}`,
      [
        branch('well', 'is_well == True', [{ resolve: { message: 'It is well.' } }]),
        branch('worse', 'default', [{ escalate: { type: 'open_support_case', message: 'It is worse.' } }]),
      ],
      { eval_cli: { commands: [command], pattern: check, outputs } },
    );
    const metadata = { name: 'GUARDED_REPAIR', version: '1.0.0', id: 'RAW000101' };
    const settings = Object.fromEntries(changes.map(({ commands: _, ...rest }, at) => [`${at + 1}a`, rest]));
    this.commit({
      [RAW]: stringify({ workflow: { metadata, steps: [...changing, verifying] } }),
      [SETTINGS]: stringify({ version: 1, changes: settings }),
    });
  }

  /** Starts a command as a process, which can be killed. */
  start(args, env = {}, nodeArgs = []) {
    const [program, ...rest] = [...this.prefix, process.execPath, ...nodeArgs, TEND, ...args];
    const child = spawn(program, rest, {
      cwd: this.root,
      env: { ...process.env, ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    const done = once(child, 'close').then(([status, signal]) => ({ status, signal, ...output }));
    const kill = (signal = 'SIGKILL') => {
      child.kill(signal);
      return done;
    };
    onTestFinished(() => kill().then(() => {}));
    return { output, done, kill };
  }

  /** Starts a command in this process, unless it needs a namespace or Node's own settings. */
  launch(args, env = {}) {
    if (this.prefix.length > 0 || process.env.NODE_OPTIONS) return this.start(args, env);
    return startTend(this.root, args, { ...this.env, ...env }, { timeouts: SHORT_TIMEOUTS, now: this.now });
  }

  run(...args) {
    return this.launch(args).done;
  }

  async serve(env = {}, args = []) {
    const relay = this.start(['fault', 'serve', '--port', '0', '--json', ...args], env);
    const { url, syslog_port: syslogPort } = await eventually(() => JSON.parse(relay.output.stdout));
    const post = async (body, { path = '/fault-alert', headers = {} } = {}) => {
      const response = await fetch(url + path, {
        method: 'POST',
        headers,
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      return { code: response.status, ...(await response.json()) };
    };
    const metric = async (name) =>
      Number(
        (await (await fetch(`${url}/metrics`)).text())
          .split('\n')
          .find((line) => line.startsWith(`${name} `))
          ?.split(' ')[1],
      );
    return { ...relay, url, post, syslogPort, metric, get: async (path) => (await fetch(url + path)).json() };
  }

  async sessions() {
    return JSON.parse((await this.run('fault', 'list', '--json')).stdout).sessions;
  }

  /**
   * Gives the sessions once there are this many in that state, and their runners are done with any that are over. The
   * time limit starts again with each one that arrives, since changes to one device are made one after another.
   */
  async reach(state, count = 1) {
    const reachMoreThan = (reached) =>
      eventually(async () => {
        const all = await this.sessions();
        const found = all.filter((session) => session.state === state && (state === 'waiting' || !session.has_runner));
        if (found.length > reached) return found;
        throw new Error(`Only ${found.length} of ${count} are ${state}: ${JSON.stringify(all.slice(0, 3))}`);
      });
    let found = [];
    while (found.length < count) found = await reachMoreThan(found.length);
    return found;
  }

  approve({ id, approval }) {
    return this.run('fault', 'approve', id, '--digest', approval.digest);
  }

  /** Runs the demo's alert, approves whatever it asks, and gives how it ended. */
  async repair(...args) {
    const running = this.launch(['fault', 'run', ...(args.length > 0 ? args : [ALERT]), '--json']);
    const approved = new Set();
    let result = null;
    void running.done.then((done) => {
      result = done;
    });
    await vi.waitFor(
      async () => {
        const [, id, digest] =
          [...running.output.stderr.matchAll(/tend fault approve (\S+) --digest (\w+)/g)].at(-1) ?? [];
        if (digest && !approved.has(digest))
          await this.approve({ id, approval: { digest: approved.add(digest) && digest } });
        if (!result) throw new Error(`Still running: ${running.output.stderr}`);
      },
      { timeout: 85_000, interval: 20 },
    );
    if (!result.stdout) throw new Error(result.stderr);
    const session = JSON.parse(result.stdout);
    return { ...session, status: result.status, log: this.read(session.file) };
  }
}

export async function withRouter(answer = frr(), device = {}, faults = undefined) {
  const repo = new FaultRepo();
  const router = await startRouter(answer);
  repo.useRouter(router, device, faults);
  const sent = () => router.lines.filter((line) => !/^(show|terminal|set cli) /.test(line));
  return { repo, router, sent };
}

/** Returns Node's arguments that load one of the scripts in this folder before the program. */
export const preload = (name) => ['--import', new URL(name, import.meta.url).href];
