import { symlinkSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { changingToolsOf } from '../../src/agents/roles.ts';
import { matchesPattern } from '../../src/agents/rules.ts';
import { ROLES } from '../../src/mcp/roles.ts';
import { connect } from '../support/agent.ts';
import { BATCH, withRouter } from '../support/faults.ts';
import { CARELESS } from '../support/opencode.ts';
import { TestRepo } from '../support/repo.ts';
import { eventually } from '../support/waiting.ts';

const READER = '.opencode/agents/kb-reader.md';

function installed(files = {}) {
  const repo = new TestRepo(files);
  expect(repo.tend('agents', 'install', '--yes').status).toBe(0);
  return repo;
}

const byName = ({ agents }) => Object.fromEntries(agents.map((agent) => [agent.name, agent]));

test('the installed agents pass their own audit, and only curators can write', () => {
  const audit = installed().json('agents', 'audit');
  const agents = byName(audit);
  expect([audit.findings, audit.skills.length]).toEqual([[], 16]);
  expect(agents['network-troubleshooter']).toMatchObject({
    intent: 'live',
    can: { read: 'allow', edit: 'deny', shell: 'deny', web: 'deny', task: 'some' },
    servers: ['tend-troubleshooter'],
    delegates: ['ia-reader', 'kb-reader'],
    writes: [],
  });
  expect([agents['ia-reader'].writes, agents['kb-reader'].writes, agents.build.servers]).toEqual([[], [], []]);
  expect(agents['ia-curator'].writes[0].how).toBe('edit ia-drafts/*, research/*');
  expect(agents['kb-curator']).toMatchObject({ can: { shell: 'deny' }, delegates: [] });
});

test('either layer alone holds the limits', () => {
  const [files, settings] = [installed(), installed()];
  const { agent: _agent, ...rest } = JSON.parse(files.read('opencode.json'));
  files.write({ 'opencode.json': JSON.stringify(rest) });
  settings.write({ [READER]: 'No front matter.\n' });
  for (const repo of [files, settings])
    expect(byName(repo.json('agents', 'audit'))['kb-reader']).toMatchObject({
      writes: [],
      servers: ['tend-kb-reader'],
    });
});

test('installing asks first, changes nothing twice, and is undone whole', () => {
  const repo = new TestRepo();
  expect([repo.tend('agents', 'install').status, repo.git('status', '--short')]).toEqual([1, '']);
  repo.tend('agents', 'install', '--yes');
  expect(repo.json('agents', 'install').changes).toEqual([]);
  repo.tend('undo');
  expect(repo.git('status', '--short')).toBe('');
});

test("edited files, other people's, links and comments are kept", () => {
  const theirs = '---\ndescription: Ours\n---\nText\n';
  const settings =
    '{\r\n\t// Ours\r\n\t"permission": "ask",\r\n\t"agent": {\r\n\t\t"kb-reader": {\r\n\t\t\t"model": "a/b" // cheap\r\n\t\t}\r\n\t}\r\n}\r\n';
  const repo = new TestRepo({
    'opencode.jsonc': settings,
    '.opencode/agents/ia-curator.md': theirs,
    'target.md': theirs,
  });
  symlinkSync('../../target.md', repo.path('.opencode/agents/kb-curator.md'));
  repo.tend('agents', 'install', '--yes');
  const edited = repo.read(READER).replace('_No golden rules defined yet._', '- **GR-001:** Be brief.');
  repo.write({
    [READER]: edited,
    '.opencode/agents/ia-reader.md': repo.read('.opencode/agents/ia-reader.md').replaceAll('\n', '\r\n'),
  });
  expect(repo.json('agents', 'install', '--yes')).toMatchObject({
    kept: [READER, '.opencode/agents/ia-curator.md', '.opencode/agents/kb-curator.md'],
    changes: [],
  });
  const text = repo.read('opencode.jsonc');
  expect(text).toMatch(/\/\/ Ours\r\n[\s\S]*"a\/b", \/\/ cheap\r\n\t\t\t"permission"/);
  expect(parse(text).permission).toEqual({ '*': 'ask', 'tend-*': 'deny' });
  expect(Object.keys(parse(text).agent).sort()).toEqual(['ia-reader', 'kb-reader', 'network-troubleshooter']);
  expect([repo.read(READER), repo.read('target.md')]).toEqual([edited, theirs]);
});

test('the audit finds each path to a write, and each skill that would be dropped', () => {
  const repo = new TestRepo(CARELESS);
  const { findings, skills } = repo.json('agents', 'audit');
  const said = (rule) =>
    findings.filter((each) => each.rule === rule).map(({ severity, message }) => `${severity}: ${message}`);
  const tools = 'call tend_context_bootstrap and 11 more tools that write';
  expect(said('path-to-write').filter((line) => !line.includes('general, which can call'))).toEqual([
    'warning: asking-reader is read-only, but it can edit files (after asking).',
    'error: echo is read-only, but it can redirect the output of echo * into a file.',
    'error: live is live, but it can run a shell.',
    `error: live is live, but it can call notes-reader, which can ${tools}.`,
    expect.stringMatching(/^warning: live .* call general, which can edit files \(if subagent_depth is raised\)/),
    `error: notes-reader is read-only, but it can ${tools}.`,
    `error: notes-reader is read-only, but it can call general, which can edit files; run a shell; ${tools}.`,
  ]);
  expect(findings.filter(({ rule }) => rule === 'dropped-skill').map(({ file }) => file.split('/')[2])).toEqual([
    'mute',
    'bare',
    'broken',
    'lower',
  ]);
  expect([said('ignored-limits').length, said('unknown-skill').length, skills]).toEqual([1, 1, ['Good_One', 'mute']]);
  expect([repo.tend('agents', 'audit').status, repo.tend('check').status]).toEqual([1, 1]);
  expect(repo.json('status').items).toEqual([expect.objectContaining({ command: 'tend agents audit' })]);
});

test('ordinary agents raise no alarm', () => {
  const repo = new TestRepo({
    '.opencode/agents/review.md': '---\nmode: subagent\npermission:\n  edit: deny\n  bash: deny\n---\n',
    '.opencode/agents/proofreader.md': '---\ndescription: Mends typos\n---\n',
    '.opencode/agents/build-troubleshooter.md': '---\ndescription: Mends the build\n---\n',
    '.opencode/agents/dba.md': '---\ndescription: Sets up a read-only replica\n---\n',
  });
  expect(repo.json('agents', 'audit').findings).toEqual([]);
});

test("a whole command, a project's own tool and an older mode file are not taken for safe", () => {
  const closed = '---\npermission:\n  "*": deny\n';
  const repo = new TestRepo({
    '.opencode/tools/db.ts': '',
    '.opencode/agents/command-reader.md': `${closed}  bash:\n    git status: allow\n    git reset --hard: allow\n---\n`,
    '.opencode/agents/tool-reader.md': `${closed}  db_drop: allow\n---\n`,
    '.opencode/agents/closed-reader.md': `${closed}---\n`,
    '.opencode/modes/old-reader.md': `${closed}  edit: allow\n---\n`,
  });
  expect(
    repo
      .json('agents', 'audit')
      .findings.map(({ message }) => message)
      .sort(),
  ).toEqual([
    'command-reader is read-only, but it can run git reset --hard, which may write.',
    'old-reader is read-only, but it can edit files.',
    "tool-reader is read-only, but it can call the project's tool db, which may write.",
  ]);
});

test.each([
  [{ 'opencode.json': '{"agent": ' }, 'invalid-json'],
  [{ 'opencode.json': '{"agent": []}' }, 'invalid-config'],
  [{ '.opencode/agents/a.md': '---\npermission:\n  edit: Deny\n---\n' }, 'invalid-agent'],
  [{ '.opencode/agents/a.md': '---\ntools: Read, Grep\n---\n' }, 'invalid-agent'],
])('settings that opencode refuses are a finding: %j', (files, rule) => {
  expect(new TestRepo(files).json('agents', 'audit').findings).toEqual([expect.objectContaining({ rule })]);
});

test("patterns are opencode's", () => {
  const cases = [
    ['kb/*', 'kb/a/b.md'],
    ['echo *', 'echo'],
    ['a?c', 'abc'],
    ['*.env', 'a.env.x'],
    ['a.c', 'abc'],
    ['*a'.repeat(50), 'a'.repeat(49)],
  ];
  expect(cases.map(([pattern, text]) => matchesPattern(pattern, text))).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});

test('the audit knows which tools of each role write [soak]', async () => {
  const served = await Promise.all(
    [...ROLES].map(async ([role, { tools }]) => [
      role,
      (await tools()).flatMap(({ name, writes }) => (writes && name !== 'fault_start' ? name : [])).sort(),
    ]),
  );
  const audited = await Promise.all([...ROLES.keys()].map(async (role) => [role, await changingToolsOf(role)]));
  expect(audited).toEqual(served);
  expect(Object.fromEntries(audited)).toMatchObject({
    annotator: ['merge_annotations', 'refresh_context', 'write_annotation'],
    troubleshooter: [],
  });
});

test('a troubleshooter starts and follows a repair, and has no tool that answers it [soak]', async () => {
  const { repo, sent } = await withRouter();
  const agent = await connect(repo, '--role', 'troubleshooter');
  const alert = {
    alert_def_id: 'AD000101',
    device_hostname: 'edge-1',
    alert_vars: { neighbor_ip: '203.0.113.2', vrf_name: 'default' },
  };
  const { tools } = await agent.client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual([
    'fault_list',
    'fault_show',
    'fault_start',
    'ia_test',
    'ia_validate',
  ]);
  await expect(agent.call('fault_start', alert)).rejects.toThrow('no relay');
  await repo.serve();
  const { session_id: session } = await agent.call('fault_start', alert);
  const [waiting] = await repo.reach('waiting');
  // The log is written just after the journal, which decides the state.
  await eventually(async () =>
    expect(await agent.call('fault_show', { session })).toMatchObject({
      state: 'waiting',
      log: expect.stringContaining('AWAITING_APPROVAL'),
    }),
  );
  expect([(await agent.call('fault_list')).sessions.length, sent()]).toEqual([1, []]);
  const followed = agent.call('fault_show', { session, waitSeconds: 45 });
  await repo.approve(waiting);
  expect((await followed).state).not.toBe('waiting');
  await repo.reach('resolved');
  expect(sent()).toEqual(BATCH);
});
