import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { BATCH, FaultRepo, REPAIR, SIGNATURE, withRouter } from '../support/faults.ts';
import { frr, startRouter } from '../support/router.ts';

const saying = (replies) => frr((line) => replies[line]);
const seen = [{ name: 'seen', source: 'result.matched', type: 'boolean' }];
const ABSENT = { eval_cli: { commands: ['show alarms'], pattern: 'FAN', negate: true, outputs: seen } };
const COMMIT_QUESTION = 'Do you wish to proceed with this commit anyways? [no]: ';

test('a device that will not stop paging is read to its end [soak]', async () => {
  const { repo } = await withRouter(
    saying({ 'terminal length 0': '% Invalid input\n', 'show alarms': { pages: ['one\n', 'two\n', 'FAN\n'] } }),
  );
  repo.useWorkflow([], ABSENT);
  const { message, log } = await repo.repair();
  expect(message).toBe('Done: False');
  expect(log).toContain('        one\n        two\n        FAN\n');
});

test.each([
  ['an error', '% Invalid input detected\n', 'answered "show alarms" with "% Invalid input detected"', 1],
  ['a refusal', 'Command authorization failed.\n', 'Command authorization failed', 1],
  [
    'an IOS XR error with no %',
    "Sat Dec 26 08:16:34.120 UTC\n'sysdb' detected the 'warning' condition 'Not ready'\n",
    'sysdb',
    1,
  ],
  ['an error that starts like a note', '% Information is not available\n', 'not available', 1],
  ['an unknown pager', { ask: 'one\n:' }, 'the device asked "one :"', 1],
  ['a lost connection', { hangUp: true }, 'closed the connection', 2],
  ['silence', { ask: 'one\n' }, 'no router prompt came within 1 s', 2],
])('%s never counts as a pattern that is absent', async (_name, reply, reason, tries) => {
  const { repo, router } = await withRouter(saying({ 'show alarms': reply }), { timeout_seconds: 1 });
  repo.useWorkflow([], ABSENT);
  const { state, message } = await repo.repair();
  expect([state, router.lines.filter((line) => line === 'show alarms').length]).toEqual(['escalated', tries]);
  expect(message).toContain(reason);
});

test('a prompt that is drawn again before the echo does not end the output', async () => {
  const beforeEcho = (line, { write }) =>
    line === 'show alarms' && write('\n%SYS-5-CONFIG_I: Configured\nedge-1#') && sleep(400);
  const repo = new FaultRepo();
  repo.useRouter(await startRouter(saying({ 'show alarms': 'FAN\n' }), { beforeEcho }));
  repo.useWorkflow([], ABSENT);
  const { message, log } = await repo.repair();
  expect([message, log.includes('edge-1#')]).toEqual(['Done: False', false]);
});

test("another router's prompt in the output does not end the output", async () => {
  const { repo } = await withRouter((line, { write }) =>
    line === 'show alarms' ? write('edge-10#') && sleep(400, 'show fans\nFAN\n') : '',
  );
  repo.useWorkflow([], ABSENT);
  expect((await repo.repair()).message).toBe('Done: False');
});

test('a log message or a banner that starts with % is no error', async () => {
  const { repo } = await withRouter(
    saying({ 'show alarms': '%SYS-5-CONFIG_I: Configured\na\nb\nc\n% keep out\nend\n' }),
  );
  repo.useWorkflow([], ABSENT);
  expect((await repo.repair()).message).toBe('Done: True');
});

test.each([
  ['frr', { [REPAIR]: 'BGP is already running\n' }, 'failed', 'Applied: router bgp 65001', BATCH],
  ['IOS XE', { [REPAIR]: "% Invalid input detected at '^' marker.\n" }, 'failed', 'Applied: router bgp 65001', BATCH],
  ['iosxe', { [REPAIR]: 'Bad mask /24 for address 10.0.0.0\n' }, 'failed', 'Bad mask', BATCH],
  ['iosxe', { [REPAIR]: { hangUp: true } }, 'escalated', 'may or may not have run', BATCH.slice(0, 3)],
  [
    'iosxr',
    { [REPAIR]: '% Invalid input\n' },
    'failed',
    'No line is known to have been applied',
    [...BATCH.slice(0, 3), 'abort'],
  ],
  [
    'iosxr',
    { commit: { ask: 'Really overwrite it? ' } },
    'escalated',
    'asked "Really overwrite it?"',
    [...BATCH.slice(0, 3), 'commit'],
  ],
])('on %s, %j ends the change, and says what was applied', async (platform, replies, ending, reason, lines) => {
  const { repo, sent } = await withRouter(saying(replies), { platform });
  const { state, message } = await repo.repair();
  expect([state, sent()]).toEqual([ending, lines]);
  expect(message).toContain(reason);
});

test('a commit that fails is logged in detail and aborted [soak]', async () => {
  const replies = {
    commit: '\n% Failed to commit one or more configuration items.\n',
    'show configuration failed': '!!% The neighbor is locked\n',
  };
  const { repo, sent } = await withRouter(saying(replies), { platform: 'iosxr' });
  const { state, log } = await repo.repair();
  expect([state, sent().slice(-2)]).toEqual(['failed', ['commit', 'abort']]);
  expect(log).toContain('The neighbor is locked');
});

test("lines after a workflow's own commit are not reported as applied", async () => {
  const { repo } = await withRouter(saying({ three: '% Invalid input\n' }), { platform: 'iosxr' });
  repo.useWorkflow([{ config_cli: { commands: ['one', 'commit', 'two', 'three'] } }]);
  expect((await repo.repair()).message).toMatch(/^Applied: one\. /);
});

test('a question about a commit gets a no, and an unknown one gets nothing [soak]', async () => {
  const replies = {
    commit: { ask: `Other commits have occurred.\n${COMMIT_QUESTION}` },
    no: { ask: 'Keep the candidate? [confirm]' },
  };
  const { repo, sent } = await withRouter(saying(replies), { platform: 'iosxr' });
  const { state, message } = await repo.repair();
  expect([state, sent().slice(-2)]).toEqual(['escalated', ['commit', 'no']]);
  expect(message).toMatch(/proceed with this commit anyways.*and then "Keep the candidate\? \[confirm\]"/);
});

test("without a platform the signature's versions decide, and with neither it escalates [soak]", async () => {
  const { repo, sent } = await withRouter();
  repo.write({ [SIGNATURE]: repo.read(SIGNATURE).replace('FRR 8', 'Other 1') });
  expect((await repo.repair()).message).toContain('operating system of edge-1 is unknown');
  repo.write({ [SIGNATURE]: repo.read(SIGNATURE).replace('Other 1', 'Other 1, IOS.XR 7') });
  await repo.repair();
  expect(sent()).toEqual([...BATCH.slice(0, 3), 'commit', 'end']);
});

test('a repair for another platform is not offered', async () => {
  const { repo, sent } = await withRouter(frr(), { platform: 'frr' });
  repo.write({ [SIGNATURE]: repo.read(SIGNATURE).replace('FRR 8', 'IOS XR 7') });
  expect((await repo.repair()).message).toContain('the repair is for iosxr, but edge-1 runs frr');
  expect(sent()).toEqual([]);
});

test('a guard in an earlier step is checked again after the approval', async () => {
  let reads = 0;
  const deliberate = ' neighbor 203.0.113.2 shutdown message DO NOT ENABLE\n';
  const { repo, sent } = await withRouter(
    frr((line) => (line === 'show running-config' && ++reads > 1 ? deliberate : undefined)),
  );
  const { state, message } = await repo.repair();
  expect([state, sent()]).toEqual(['escalated', []]);
  expect(message).toMatch(/step 2 now takes branch 2a, and not 2b.*DO NOT ENABLE/);
});

test('another host key gets no password, and doctor names each login that fails [soak]', async () => {
  const { repo, router } = await withRouter();
  const logins = async (env = {}) =>
    JSON.parse((await repo.start(['doctor', '--json'], env).done).stdout).findings.filter(
      ({ rule }) => rule === 'device-login',
    );
  expect(await logins()).toEqual([]);
  expect(await logins({ TEND_DEVICE_PASSWORD: 'wrong' })).toMatchObject([
    { message: expect.stringContaining('refused the login of netops') },
  ]);
  const before = router.logins;
  repo.useRouter(router, { host_key: `SHA256:${'A'.repeat(43)}` });
  expect((await repo.repair()).message).toContain(`is ${router.fingerprint}, and not the recorded one`);
  expect(router.logins).toBe(before);
  repo.useRouter(router, { password_env: 'TEND_FORGE_TOKEN' });
  expect(repo.tend('check').stdout).toContain('must name a variable that starts with TEND_DEVICE_');
});

test('device add records a host key only once it is confirmed, and keeps comments [soak]', async () => {
  const [repo, router] = [new FaultRepo(), await startRouter(frr())];
  const before = repo.read('tend.config.yml');
  const add = (...more) =>
    repo.run(
      'fault',
      'device',
      'add',
      'core-2',
      '--host',
      '127.0.0.1',
      '--port',
      `${router.port}`,
      '--user',
      'netops',
      ...more,
    );
  expect(await add()).toMatchObject({ status: 1, stderr: expect.stringContaining(`--host-key ${router.fingerprint}`) });
  expect([(await add('--host-key', `SHA256:${'A'.repeat(43)}`)).status, repo.read('tend.config.yml')]).toEqual([
    1,
    before,
  ]);
  expect((await add('--host-key', router.fingerprint, '--platform', 'frr')).status).toBe(0);
  expect(repo.read('tend.config.yml')).toBe(
    `${before}  core-2:\n    host: 127.0.0.1\n    port: ${router.port}\n    user: netops\n    platform: frr\n    host_key: ${router.fingerprint}\n`,
  );
  expect((await repo.repair('alerts/bgp-shutdown.json', '--device', 'CORE-2')).state).toBe('resolved');
});

const stamp = (secondsAgo) => new Date(Date.now() - secondsAgo * 1000).toISOString();
test.each([
  [
    { log_file: 'syslog' },
    () => `${stamp(900)} edge-1 bgpd: FAN\n${stamp(9)} core-2 bgpd: FAN\n${stamp(5)} edge-1 bgpd: up\n`,
    'Done: False',
  ],
  [{ log_file: 'syslog' }, () => `${stamp(9)} edge-1.example.net bgpd: FAN\n`, 'Done: True'],
  [{ log_file: 'syslog' }, () => `${stamp(9)} core-2 bgpd: FAN\n`, 'no line from edge-1'],
  [{ log_file: 'missing' }, () => '', 'cannot read the log of edge-1'],
  [{ log_command: 'show logging' }, () => `${stamp(-7200).slice(0, 19)} FAN\n`, 'Set its log_utc_offset'],
  [{ log_command: 'show logging', log_utc_offset: 2 }, () => `${stamp(-7190).slice(0, 19)} FAN\n`, 'Done: True'],
  [{ log_command: 'show logging' }, () => `${stamp(8 * 3600).slice(0, 19)} PST: FAN\n`, 'is in PST'],
  [
    { log_command: 'show logging', log_utc_offset: -8 },
    () => `${stamp(8 * 3600).slice(0, 19)} PST: FAN\n`,
    'Done: True',
  ],
  [
    { log_command: 'show logging' },
    () => 'Syslog logging: enabled\n    Buffer logging:  disabled, xml disabled\n',
    'keeps no log',
  ],
  [{ log_command: 'show logging' }, () => '00:00:41: %ENV-1-FAN: FAN\n10w2d: %SYS-5-CONFIG_I: x\n', 'its uptime'],
  [{}, () => '', 'neither log_command nor log_file'],
])('eval_logs with %j', async (device, log, outcome) => {
  const { repo } = await withRouter(saying({ 'show logging': log() }), device);
  repo.useWorkflow([], { eval_logs: { lookback_time: 600, pattern: 'FAN', outputs: seen } });
  repo.write({ syslog: log() });
  expect((await repo.repair()).message).toContain(outcome);
});

/** As an answer, it ends the call before that command. */
const STOP = Symbol();

async function withRadkit(tool, [deviceKey, commandsKey], answer) {
  const calls = [];
  const http = createServer(async (request, response) => {
    const server = new McpServer({ name: 'stand-in', version: '1' });
    server.registerTool(
      tool,
      { inputSchema: { [deviceKey]: z.string(), [commandsKey]: z.array(z.string()) } },
      async (args) => {
        const results = [];
        calls.push([args[deviceKey], args[commandsKey]]);
        for (const command of args[commandsKey]) {
          const output = await answer(command, { isConfiguring: true });
          if (output === STOP) break;
          if (!results.some((result) => result.command === command))
            results.push({ command, output, status: 'SUCCESS' });
        }
        const plain = results.map(({ command, output }) =>
          results.length > 1 ? `# Command: ${command}\n${output}` : output,
        );
        return {
          content: [{ type: 'text', text: tool === 'exec_command' ? JSON.stringify(results) : plain.join('\n\n') }],
        };
      },
    );
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const repo = new FaultRepo();
  repo.write({ 'tend.config.yml': null });
  repo.env.RADKIT_MCP_URL = `http://127.0.0.1:${http.address().port}/mcp`;
  return { repo, calls };
}

test.each([
  ['exec_cli_commands_in_device', ['target_device', 'cli_commands']],
  ['exec_cli_commands_in_device', ['device_name', 'commands']],
  ['exec_command', ['device_name', 'commands']],
])("RADKit's %s with %j gets a change as one call", async (tool, keys) => {
  const { repo, calls } = await withRadkit(tool, keys, frr());
  expect((await repo.repair()).state).toBe('resolved');
  expect(calls.filter(([, commands]) => commands.length > 1)).toEqual([['edge-1', BATCH]]);
});

test.each([
  [{ 'show running-config': 'router bgp\n[OUTPUT TRUNCATED: 9 lines]' }, 'escalated', 'RADKit cut the output'],
  [
    { [REPAIR]: '% Unknown command' },
    'failed',
    `Applied: router bgp 65001. At step 3 the device answered "${REPAIR}" with "% Unknown command"`,
  ],
])('through RADKit, %j is %s', async (replies, ending, reason) => {
  const { repo } = await withRadkit('exec_command', ['device_name', 'commands'], saying(replies));
  expect(await repo.repair()).toMatchObject({ state: ending, message: expect.stringContaining(reason) });
});

test.each([
  ['a pager', 'one\n --More-- ', 'stops at "--More--"'],
  ['a question', 'Show all of them? [confirm]', 'stops at "Show all'],
  ['no output at all', null, 'RADKit reports no output'],
  ['an error before the prompt', 'edge-1#show alarms\na\nb\nc\nd\n% Timed out\nedge-1#', '% Timed out'],
])('through RADKit, %s never counts as a pattern that is absent', async (_name, reply, reason) => {
  const { repo } = await withRadkit('exec_command', ['device_name', 'commands'], () => reply);
  repo.useWorkflow([], ABSENT);
  expect(await repo.repair()).toMatchObject({ state: 'escalated', message: expect.stringContaining(reason) });
});

test("through RADKit, a command's echo is not its output [soak]", async () => {
  const answer = frr();
  const echoing = async (line, session) => `edge-1#${line}\n${await answer(line, session)}edge-1#`;
  const { repo } = await withRadkit('exec_command', ['device_name', 'commands'], echoing);
  expect((await repo.repair()).state).toBe('resolved');
  repo.useWorkflow([], { eval_cli: { commands: ['show bgp | include Up'], pattern: 'Up', outputs: seen } });
  expect((await repo.repair()).message).toBe('Done: False');
});

test('through RADKit, a command with ? is refused too', async () => {
  const { repo, calls } = await withRadkit('exec_command', ['device_name', 'commands'], frr());
  repo.useWorkflow([], { eval_cli: { commands: ['show clock ?'], pattern: '' } });
  expect([(await repo.repair()).state, calls]).toEqual(['escalated', []]);
});

test('through RADKit, a batch of which only a part is reported has an unknown outcome', async () => {
  const answer = frr((line) => (line === REPAIR ? STOP : undefined));
  const { repo } = await withRadkit('exec_command', ['device_name', 'commands'], answer);
  repo.useWorkflow([{ config_cli: { commands: BATCH.slice(1, 3) } }]);
  expect(await repo.repair()).toMatchObject({ state: 'escalated', message: expect.stringContaining('2 of 4 lines') });
});

test("a password in RADKit's address stays out of the log", async () => {
  const { repo } = await withRadkit('exec_command', ['device_name', 'commands'], frr());
  repo.env.RADKIT_MCP_URL = repo.env.RADKIT_MCP_URL.replace('//', '//netops:hunter2@');
  expect((await repo.repair()).log).not.toContain('hunter2');
});

test('RADKit reports on equal lines once, and that covers them all', async () => {
  const { repo } = await withRadkit('exec_command', ['device_name', 'commands'], frr());
  repo.useWorkflow([{ config_cli: { commands: ['interface a', 'shutdown', 'interface b', 'shutdown'] } }]);
  expect((await repo.repair()).state).toBe('resolved');
});

test('an address makes a simulated device real', async () => {
  const { repo, router } = await withRouter();
  repo.configure({ via: 'simulated', platform: 'frr' });
  const login = [
    '--host',
    '127.0.0.1',
    '--port',
    `${router.port}`,
    '--user',
    'netops',
    '--host-key',
    router.fingerprint,
  ];
  await repo.run('fault', 'device', 'add', 'edge-1', ...login);
  expect(repo.json('fault', 'device', 'list').devices).toMatchObject([{ via: 'ssh', host_key: router.fingerprint }]);
});
