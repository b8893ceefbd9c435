import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CARELESS } from '../support/opencode.ts';
import { stopped, TestRepo, temporaryFolder } from '../support/repo.ts';
import { clashes } from '../support/stores.ts';
import { renderTend } from '../support/workbench.tsx';

test('no frame says that nothing needs you before every system has been read', async () => {
  const tend = await renderTend(new TestRepo(CARELESS), { waits: false });
  expect(tend.pane('Inbox')).toContain('Loading');
  await tend.sees("errors in the agents' limits");
  expect(tend.ink.frames.filter((frame) => frame.includes('Nothing needs you'))).toEqual([]);
});

test('an empty inbox takes only its own rows, and the rest shows recent commits and the screens', async () => {
  const tend = await renderTend(new TestRepo({ a: 'a' }), { columns: 120 });
  await tend.sees('Nothing needs you');
  await tend.sees('Test agent');
  expect(tend.paneRows('Inbox')).toHaveLength(3);
  expect(tend.pane('Recent commits')).toMatch(/^\w{7} Start Test agent/);
  expect(tend.pane('Screens')).toContain('7 Faults live repairs');
});

test('the filter looks in the details too, and Enter opens the item on its screen', async () => {
  const tend = await renderTend(stopped(clashes(['mod:alpha', 'mod:beta'])), { screen: 'inbox' });
  await tend.sees('2 fields to review');
  await tend.press('/', 'gamma');
  expect(tend.pane('Inbox')).toBe('Nothing matches "gamma".');
  await tend.press('clearLine', 'BETA', 'enter');
  expect(tend.pane('Inbox')).toContain('2 fields to review');
  await tend.press('enter');
  expect(tend.text()).toContain('[2 Review(2)]');
});

test("an item's command is copied", async () => {
  const tend = await renderTend(stopped(clashes(['mod:a'])), { screen: 'inbox' });
  await tend.sees('1 field to review');
  await tend.press('yj\r');
  expect([tend.clipboard(), tend.text()]).toEqual(['tend review', expect.stringContaining('Copied: command')]);
});

test('with nothing to do and another worktree, the inbox points to the forecast', async () => {
  const repo = new TestRepo({ 'a.txt': 'a' });
  repo.git('worktree', 'add', '-b', 'agent', join(temporaryFolder(), 'agent'));
  await (await renderTend(repo)).sees("Press 2 to see whether the worktrees' branches will conflict");
});
