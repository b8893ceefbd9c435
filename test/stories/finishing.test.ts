import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { stopped, TestRepo } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { clashes, entry, ID, oneNote, STORE, storeText, summaries } from '../support/stores.ts';

test('only the store is staged, only when asked, and undo takes it all back after a restart [soak]', async () => {
  const repo = stopped(summaries());
  repo.write({ 'scratch.txt': 'mine' });
  const [conflicted, index] = [repo.read(), repo.index()];
  const screen = await openTend(repo);
  await screen.press('j', 'b', 'tab', 'escape');
  expect(repo.read()).toBe(conflicted);
  await screen.act('o', 'Press s to stage it');
  expect(repo.index()).toBe(index);
  await screen.act('s', 'Commit the merge?');
  await screen.act('enter', 'Press C to commit the merge');
  expect(repo.git('status', '--short')).toBe(`M  ${STORE}\n?? scratch.txt`);
  await screen.quit();

  const again = await openTend(repo, { args: ['review'] });
  await again.act('u', 'Undid');
  expect(again.text()).toContain('[2 Review(1)]');
  expect([repo.read(), repo.index()]).toEqual([conflicted, index]);
});

test('staging with reviews open says how many, and the merge can then be committed [soak]', async () => {
  const repo = stopped(clashes(['mod:a', 'mod:b']));
  const screen = await openTend(repo);
  await screen.act('s', '2 reviews remain');
  await screen.act('y', 'Commit the merge?');
  await screen.press('down');
  await screen.act('enter', 'The merge is done');
  expect(repo.git('log', '-1', '--format=%s')).toBe("Merge branch 'topic'");
  expect(repo.reviews()).toHaveLength(2);
});

test('a rebase is continued, and its next stop is loaded [soak]', async () => {
  const store = (a, b, day) => ({
    [STORE]: storeText({ 'mod:a': entry({ summary: a }, day), 'mod:b': entry({ summary: b }) }),
  });
  const repo = new TestRepo(store('Old a', 'Old b', 1));
  repo.git('checkout', '-b', 'topic');
  repo.commit(store('My a', 'Old b', 3));
  repo.commit(store('My a', 'My b', 3));
  repo.git('checkout', 'main');
  repo.commit(store('Main a', 'Main b', 2));
  repo.git('rebase', 'main', 'topic');
  const screen = await openTend(repo);
  for (const [mine, outcome] of [
    ['My a', 'stopped again: rebase 2 of 2'],
    ['My b', 'The rebase is done'],
  ]) {
    expect(screen.pane('theirs · topic (your commit)')).toBe(mine);
    await screen.act('t', 'Press s');
    await screen.act('s', 'Continue the rebase?');
    await screen.act('y', outcome);
  }
  expect([repo.note('mod:a'), repo.note('mod:b')]).toEqual([{ summary: 'My a' }, { summary: 'My b' }]);
  expect(repo.git('status', '--short', '--branch')).toBe('## topic');
});

test('a hook that refuses the commit is quoted, and nothing is lost [soak]', async () => {
  const repo = stopped(summaries());
  repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho lint says no\nexit 1\n' });
  chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  const screen = await openTend(repo);
  await screen.act('o', 'Press s');
  await screen.act('s', 'Commit the merge?');
  await screen.act('y', 'lint says no');
  expect(repo.git('status', '--short')).toBe(`M  ${STORE}`);
});

test('a merge with no review is previewed, and one key writes it [soak]', async () => {
  const repo = stopped(oneNote({}, { risks: ['From main'] }, { invariants: ['From topic'] }));
  const screen = await openTend(repo, { columns: 160, rows: 48 });
  expect(screen.pane('result · changed by both')).toContain('risks: - From main invariants: - From topic');
  expect(repo.read()).toContain('<<<<<<<');
  await screen.act('w', 'Wrote');
  expect(repo.note()).toMatchObject({ risks: ['From main'], invariants: ['From topic'] });
  expect(repo.git('status', '--short')).toBe(`UU ${STORE}`);
});

test('files in conflict are listed first, open in the editor at their conflict, and can be staged [soak]', async () => {
  const versions = Object.entries(summaries()).map(([side, files]) => [
    side,
    { ...files, 'src/a b.ts': `one\ntwo\n${side}\n` },
  ]);
  const repo = stopped(Object.fromEntries(versions));
  const editor = stubEditor('echo "line $2" > "$3"');
  const screen = await openTend(repo, { columns: 80, rows: 24, env: { EDITOR: `${editor} vim` } });
  expect(screen.text()).toMatch(/To review · 1 of 2.*\n.*src\/a b\.ts.*\n.*total +summary/);
  await screen.act('f', '<<<<<<< HEAD');
  await screen.act('s', 'still has a conflict marker');
  await screen.act('e', 'line +3');
  await screen.act('s', 'Staged src/a b.ts');
  expect(repo.git('status', '--short')).toBe(`UU ${STORE}\nM  "src/a b.ts"`);
});

test('a filtered set is settled after its count is confirmed, as one write and one undo [soak]', async () => {
  const repo = stopped(
    clashes(Array.from({ length: 500 }, (_, at) => `mod:shop/${at % 5 === 0 ? 'billing' : 'cart'}/f${at}`)),
  );
  const conflicted = repo.read();
  const screen = await openTend(repo);
  await screen.press('/billing/\r');
  await screen.act('T', 'Resolve 100 reviews?');
  await screen.press('j\r');
  expect(repo.read()).toBe(conflicted);
  await screen.act('enter', 'Kept theirs for 100 reviews');
  expect(repo.reviews().map(({ nodeId }) => nodeId.split('/')[1])).toEqual(Array(400).fill('cart'));
  expect(repo.note('mod:shop/billing/f5')).toEqual({ summary: 'Their mod:shop/billing/f5' });
  await screen.act('u', '500 fields to review');
  expect(repo.read()).toBe(conflicted);
});

test('eight agents write while a person answers, and every write is there [soak]', async () => {
  const ids = Array.from({ length: 5 }, (_, at) => `mod:shop/f${at}`);
  const repo = stopped(clashes(ids));
  repo.tend('annotations', 'merge');
  const screen = await openTend(repo);
  const writer = fileURLToPath(new URL('../support/agent-writer.js', import.meta.url));
  const exits = Array.from({ length: 8 }, (_, at) =>
    once(spawn(process.execPath, [writer, repo.path(STORE), `agent${at}`, '50']), 'exit'),
  );
  for (const id of ids) await screen.act('o', `Kept main for summary of ${id.slice(4)}`);
  await Promise.all(exits);
  expect(Object.keys(repo.entries())).toHaveLength(405);
  expect(ids.map((id) => repo.note(id).summary)).toEqual(ids.map((id) => `Our ${id}`));
});

test('while a write waits for the lock, the screen says so and still moves [soak]', async () => {
  const repo = stopped(clashes(['mod:a', 'mod:b']));
  repo.write({ [`${STORE}.lock`]: String(process.pid) });
  const screen = await openTend(repo);
  for (const [key, outcome] of [
    ['o', 'Working…'],
    ['j', 'Their mod:b'],
    ['t', 'Still working'],
    ['j', 't did nothing'],
  ]) {
    screen.send(key);
    await screen.sees(outcome);
  }
  rmSync(repo.path(`${STORE}.lock`));
  await screen.sees('Kept main for summary of a');
  expect(repo.reviews()).toMatchObject([{ nodeId: 'mod:b' }]);
});

test('the screen follows the disk, and the cursor stays on its review [soak]', async () => {
  const repo = stopped(clashes(['mod:a', 'mod:b', 'mod:c']));
  const screen = await openTend(repo);
  await screen.press('j');
  repo.tend('annotations', 'resolve', 'mod:a', 'summary', '--ours');
  await screen.sees('2 fields to review');
  expect(screen.pane('ours')).toBe('Our mod:b');
  repo.write({ [STORE]: '{\n"annotations": oops' });
  await screen.sees(`${STORE}:2:16: not valid JSON`);
});

test('read-only disables every key that writes, and says so [soak]', async () => {
  const repo = stopped(summaries());
  const before = [repo.read(), repo.index()];
  const screen = await openTend(repo, { args: ['--read-only'], env: { EDITOR: 'false' } });
  for (const key of 'otOTaceEwsCuU') {
    await screen.press('k');
    await screen.act(key, 'Read-only');
  }
  expect(screen.text()).toMatch(/read-only · merge *\n.*\? help/);
  expect([repo.read(), repo.index()]).toEqual(before);
  expect(repo.reviews()[0].nodeId).toBe(ID);
});

test('after git checkout --theirs, the screen says what is missing and can merge again [soak]', async () => {
  const repo = stopped(oneNote({}, { risks: ['From main'] }, { invariants: ['From topic'] }));
  repo.git('checkout', '--theirs', STORE);
  expect(repo.json('check').findings.map(({ rule }) => rule)).toContain('missing-changes');
  const screen = await openTend(repo);
  expect(screen.text()).toMatch(/lacks one side's changes to 1 annotation[\s\S]*NOT IN THE FILE/);
  await screen.act('s', 'Stage it anyway');
  await screen.press('escape', 'R');
  await screen.act('y', 'Press s');
  expect(repo.note()).toMatchObject({ risks: ['From main'], invariants: ['From topic'] });
});
