import { spawnSync } from 'node:child_process';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { stopped, TEND, TestRepo, withDriver } from '../support/repo.ts';
import { annotated } from '../support/shop.ts';
import { entry, ID, STORE, storeText } from '../support/stores.ts';

const NOTE = { summary: 'Holds a constant.', risks: ['Overflows', { text: 'It is generated', scope: 'boundary' }] };

function callHook({ root }, input, client = 'claude-code') {
  const { status, stdout } = spawnSync(process.execPath, [TEND, 'hook', client], {
    cwd: root,
    input,
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  return stdout ? JSON.parse(stdout) : undefined;
}
const send = (repo, event) => callHook(repo, JSON.stringify({ session_id: 'one', cwd: repo.root, ...event }));
const read = (repo, file, more) =>
  send(repo, { hook_event_name: 'PreToolUse', tool_input: { file_path: repo.path(file) }, ...more });

test("an agent gets a file's boundary risks and summary once in a session, again after a compaction, and no decision [soak]", () => {
  const repo = annotated({}, { 'src/a.ts': NOTE });
  const additionalContext =
    "The repository's annotation of src/a.ts:\nBoundary risk: It is generated\nSummary: Holds a constant.";
  const answer = { hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext } };
  expect([read(repo, 'src/a.ts'), read(repo, 'src/a.ts'), read(repo, 'src/b.ts')]).toEqual([
    answer,
    undefined,
    undefined,
  ]);
  expect(read(repo, 'src/a.ts', { session_id: '../two' })).toEqual(answer);
  expect(send(repo, { hook_event_name: 'SessionStart', source: 'compact' })).toBeUndefined();
  expect(read(repo, 'src/a.ts')).toEqual(answer);
  expect(repo.status()).toBe('');
});

test('whatever is wrong, it says nothing and exits with 0', () => {
  const repo = annotated({}, { 'src/a.ts': NOTE });
  repo.write({ [STORE]: '{"version": 1, "annot' });
  expect([read(repo, 'src/a.ts'), callHook(repo, 'not JSON'), callHook(repo, '{}', 'other')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('a session starts with the open reviews', () => {
  const store = (summary) => ({ [STORE]: storeText({ [ID]: entry({ summary }) }) });
  const repo = stopped(
    { base: store('The first text'), ours: store('Our own text'), theirs: store('Their own text') },
    { prepare: withDriver },
  );
  expect(send(repo, { hook_event_name: 'SessionStart' }).hookSpecificOutput.additionalContext).toContain(
    '1 merge review is open',
  );
});

test('setup adds the hooks, Codex and Cursor only when asked, keeps what is there, and does nothing twice', () => {
  const mine = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] };
  const repo = new TestRepo({
    '.claude/settings.json': JSON.stringify({ model: 'm', hooks: { PreToolUse: [mine] } }),
    '.codex/config.toml': '# Ours.\r\nmodel = "m"\r\n',
  });
  repo.tend('setup', '--yes');
  expect(repo.status()).not.toMatch(/\.claude|\.codex|\.cursor|plugins/);
  for (const part of ['hooks', 'codex', 'cursor']) {
    expect(repo.json('setup', '--only', part, '--yes').changes).not.toEqual([]);
    expect(repo.json('setup', '--only', part, '--yes').changes).toEqual([]);
  }
  expect(send(repo, { hook_event_name: 'SessionStart' })).toBeUndefined();
  expect(JSON.parse(repo.read('.claude/settings.json'))).toMatchObject({
    model: 'm',
    hooks: {
      PreToolUse: [mine, { hooks: [{ command: expect.stringContaining('tend hook claude-code') }] }],
      SessionStart: [{}],
    },
  });
  expect(repo.read('.codex/config.toml')).toMatch(/^# Ours.\r\n/);
  expect(parse(repo.read('.codex/config.toml')).mcp_servers.tend).toMatchObject({ command: 'tend', args: ['mcp'] });
  expect(JSON.parse(repo.read('.cursor/mcp.json')).mcpServers.tend).toMatchObject({ type: 'stdio', command: 'tend' });
});
