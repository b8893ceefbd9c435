import { expect, test } from 'vitest';
import { FaultRepo } from '../support/faults.ts';
import { startRouter } from '../support/router.ts';

const ios = (name) => ({
  prompts: [`${name}#`, `${name}(config)#`],
  enter: 'configure terminal',
  entering: 'Enter configuration commands, one per line.  End with CNTL/Z.\n',
  leaving: ['end'],
  closing: ['end'],
  abort: ['end'],
});
/** Each stand-in has the prompts and the texts that its vendor's command line is reported to have. */
const VENDORS = {
  iosxe: {
    ...ios('edge-1'),
    refusal: 'Invalid policy name\n',
    notice: '%Warning: portfast should only be enabled on ports connected to a single\n host. Use with CAUTION\n',
  },
  nxos: {
    ...ios('edge-1(maint-mode)'),
    refusal: "      ^\n% Invalid command at '^' marker.\n",
    notice: 'Warning: this affects all members\n',
  },
  iosxr: {
    ...ios('RP/0/RP0/CPU0:edge-1'),
    entering: 'Sat Dec 26 08:16:34.120 UTC\n',
    leaving: ['end', 'abort'],
    closing: ['commit', 'end'],
    abort: ['abort'],
    refusal: '% This command is not authorized\n',
    notice: 'RP/0/RP0/CPU0:Dec 26 08:16:34.120 UTC: bgp[1]: %ROUTING-BGP-5-ADJCHANGE : up\n',
    failedCommit: '% Failed to commit one or more configuration items\n',
  },
  eos: {
    prompts: ['edge-1(s1)#', 'edge-1(s1)(config-s-sess-1)#'],
    enter: 'configure session',
    leaving: ['commit', 'abort'],
    closing: ['commit'],
    abort: ['abort'],
    refusal: '% Duplicate sequence number\n',
    notice: '! Access VLAN does not exist. Creating vlan 310\n',
    failedCommit: '% Cannot commit\n',
  },
  junos: {
    prompts: ['\n{master:0}\nnetops@edge-1> ', '\n{master:0}[edit]\nnetops@edge-1# '],
    enter: 'configure private',
    entering: 'warning: uncommitted changes will be discarded on exit\nEntering configuration mode\n',
    leaving: ['exit configuration-mode'],
    closing: ['commit', 'exit configuration-mode'],
    abort: ['rollback 0', 'exit configuration-mode'],
    committed: 'commit complete\n',
    refusal: '    ^\nsyntax error.\n',
    notice: 'warning: statement not found\n',
    failedCommit: 'error: configuration check-out failed\n',
  },
};

/** Sends the lines `one` and `two` to a stand-in, which gives `replies` in place of its usual ones. */
async function change(platform, replies, { device = {}, commands = ['one', 'two'], ...options } = {}) {
  const { prompts, enter, entering, leaving, committed } = VENDORS[platform];
  const answer = (line, session) => {
    const reply = replies[line];
    if (reply !== undefined) return typeof reply === 'function' ? reply(session) : reply;
    if (line === enter || leaving.includes(line)) session.prompt = prompts[Number(line === enter)];
    return { [enter]: entering, commit: committed }[line];
  };
  const [repo, router] = [new FaultRepo(), await startRouter(answer, { prompt: prompts[0], ...options })];
  repo.useRouter(router, { platform, ...device });
  repo.useWorkflow([{ config_cli: { commands } }]);
  const session = await repo.repair();
  return { ...session, router, sent: router.lines.filter((line) => !/^(show|terminal|set cli) /.test(line)).slice(1) };
}

const CASES = Object.entries(VENDORS);

test.each(CASES)('on %s a notice is logged, and the change goes on', async (platform, { notice, closing }) => {
  const { state, sent, log } = await change(platform, { one: notice });
  expect([state, sent]).toEqual(['resolved', ['one', 'two', ...closing]]);
  expect(log).toContain(notice.split('\n')[0]);
});

test.each(CASES)(
  'on %s a refusal stops it, and so does unknown output [soak]',
  async (platform, { refusal, abort }) => {
    expect(await change(platform, { one: refusal })).toMatchObject({ state: 'failed', sent: ['one', ...abort] });
    expect(await change(platform, { one: 'Licence is low\n' })).toMatchObject({
      state: 'escalated',
      sent: ['one', ...abort],
      message: expect.stringContaining('"one" may have been applied'),
    });
  },
);

test.each(CASES.filter(([, { failedCommit }]) => failedCommit))(
  'on %s a failed commit is aborted [soak]',
  async (platform, { failedCommit, abort }) => {
    expect(await change(platform, { commit: failedCommit })).toMatchObject({
      state: 'failed',
      sent: ['one', 'two', 'commit', ...abort],
      message: expect.stringContaining('No line is known to have been applied'),
    });
  },
);

test('a Junos commit that does not say "commit complete" is not a success', async () => {
  expect((await change('junos', { commit: '' })).message).toContain('the device did not confirm it');
});

test("a device's own notices and errors come before the known ones", async () => {
  const device = { notices: ['invalid but HARMLESS'], errors: ['warning: out of'] };
  const { state, message } = await change(
    'iosxe',
    { one: '% Invalid but harmless\n', two: 'Warning: out of memory\n' },
    { device },
  );
  expect([state, message]).toEqual(['failed', expect.stringMatching(/^Applied: one\..*out of memory/)]);
});

test('unusual modes, a new host name and a log message after the last prompt do not stall a change', async () => {
  const prompting =
    (prompt, reply = '') =>
    (session) =>
      Object.assign(session, { prompt }) && reply;
  const replies = {
    one: prompting('edge-1(config-sg-tacacs+)#'),
    'hostname core-9': prompting('core-9(config)#'),
    end: prompting('core-9#', {
      text: '',
      afterPrompt: '\n*Jan  5 10:00:01.120: %SYS-5-CONFIG_I: Configured by netops\n',
    }),
  };
  const device = { timeout_seconds: 5 };
  expect((await change('iosxe', replies, { device, commands: ['one', 'hostname core-9'] })).state).toBe('resolved');
});

test.each([
  ['Sat Dec 26 08:16:34.120 UTC\n% No such configuration item(s)\n', 'No such', 'True'],
  ['Sat Dec 26 08:16:34.120 UTC\n% Network not in table\n', '26', 'False'],
])('%j is ordinary output, without its date line', async (output, pattern, seen) => {
  const repo = new FaultRepo();
  repo.useRouter(await startRouter((line) => (line === 'show it' ? output : '')));
  const outputs = [{ name: 'seen', source: 'result.matched', type: 'boolean' }];
  repo.useWorkflow([], { eval_cli: { commands: ['show it'], pattern, outputs } });
  expect((await repo.repair()).message).toBe(`Done: ${seen}`);
});

async function loginProblems(router, device, env = {}) {
  const repo = new FaultRepo();
  repo.useRouter(router, device);
  const { findings } = JSON.parse((await repo.start(['doctor', '--json'], env).done).stdout);
  return findings.flatMap(({ rule, message }) => (rule === 'device-login' ? message : [])).join();
}

test('an old key exchange works only with the setting that the error names [soak]', async () => {
  const router = await startRouter(() => '', { algorithms: { kex: ['diffie-hellman-group14-sha1'] } });
  expect(await loginProblems(router, {})).toContain('legacy_algorithms: true');
  expect(await loginProblems(router, { legacy_algorithms: true })).toBe('');
});

test('a wrong password is sent once, and a device that only asks for it gets it [soak]', async () => {
  const router = await startRouter(() => '', { methods: ['password', 'keyboard-interactive'] });
  expect(await loginProblems(router, {}, { TEND_DEVICE_PASSWORD: 'wrong' })).toContain('refused the login');
  expect(router.logins).toBe(1);
  expect(await loginProblems(await startRouter(() => '', { methods: ['keyboard-interactive'] }), {})).toBe('');
});

test('enable gets its own password once, and a refusal does not quote it [soak]', async () => {
  const answer = (line, session) => {
    if (line === 'right-one') session.prompt = 'edge-1#';
    return line === 'enable' || line === 'wrong-one' ? { ask: 'Password: ' } : '';
  };
  const router = await startRouter(answer, { prompt: 'edge-1>' });
  const device = { platform: 'iosxe', enable_password_env: 'TEND_DEVICE_ENABLE' };
  expect(await loginProblems(router, device, { TEND_DEVICE_ENABLE: 'wrong-one' })).toBe(
    'edge-1: the device refused "enable".',
  );
  expect(router.lines).toEqual(['enable', 'wrong-one']);
  expect(await loginProblems(router, device, { TEND_DEVICE_ENABLE: 'right-one' })).toBe('');
  expect(await loginProblems(router, device)).toContain('set TEND_DEVICE_ENABLE');
});
