import { expect, test } from 'vitest';
import { stopped, TestRepo, withDriver } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { ID, markedByRepovine, oneNote, STORE, storeText, summaries } from '../support/stores.ts';

test.each([
  ['merge', 'main (your branch)', 'topic (merging in)'],
  ['squash', 'main (your branch)', 'topic (merging in)'],
  ['rebase', 'main (rebasing onto)', 'topic (your commit)'],
  ['cherry-pick', 'main (your branch)', 'topic (picked commit)'],
  ['stash', 'main (your branch)', 'stash@{0} (your stash)'],
])('in a %s, each side is named, and its key keeps its text [soak]', async (how, ours, theirs) => {
  const repo = stopped(summaries(), { how });
  const conflicted = repo.read();
  const screen = await openTend(repo);
  expect(screen.pane(`ours · ${ours}`)).toBe('Retries three times.');
  expect(screen.pane(`theirs · ${theirs}`)).toBe('Retries with backoff.');
  expect(screen.text()).toContain('Test agent');

  await screen.act('t', 'Nothing left to review');
  expect(repo.note()).toEqual({ summary: 'Retries with backoff.' });
  await screen.act('u', 'Undid');
  expect(screen.text()).toContain('1 field to review');
  expect(repo.read()).toBe(conflicted);
  await screen.act('o', 'Nothing left to review');
  expect(repo.note()).toEqual({ summary: 'Retries three times.' });
});

test('a review that was committed keeps the names of its own merge, even during another [soak]', async () => {
  const repo = stopped(summaries(), { prepare: withDriver });
  repo.git('add', STORE);
  repo.git('merge', '--continue');
  repo.git('checkout', '-b', 'later');
  repo.commit({ other: '' });
  repo.git('checkout', 'main');
  repo.git('merge', '--no-ff', '--no-commit', 'later');
  const screen = await openTend(repo, { args: ['review'] });
  await screen.sees('theirs · topic (merged in)');
});

test('a cut side of unknown origin says so, and cannot be kept', async () => {
  const repo = new TestRepo({
    [STORE]: storeText({ [ID]: markedByRepovine('Long text. '.repeat(30), 'Short text.') }),
  });
  const screen = await openTend(repo, { args: ['review'] });
  expect(screen.pane('ours · origin unknown')).toContain('cut at 160 characters');
  await screen.act('o', 'The text of ours is cut');
  expect(repo.git('status', '--short')).toBe('');
});

test('one differing word in a long text is marked and scrolled to, also without colour [soak]', async () => {
  const words = (count) => Array.from({ length: count }, (_, at) => `word${at}`).join(' ');
  const text = (middle, end = 'end') => ({ summary: `${words(105)} does ${middle}retry ${words(12)} ${end}` });
  const repo = stopped(oneNote(text('', 'stop'), text('not '), text('')));
  const screen = await openTend(repo, { columns: 80, rows: 24 });
  expect([screen.markedIn('ours'), screen.markedIn('theirs')]).toEqual(['not', '']);
  expect(screen.pane('theirs')).toContain('does retry');
  await screen.act('b', 'base · ');
  expect([screen.markedIn('ours'), screen.markedIn('theirs'), screen.markedIn('base')]).toEqual([
    'not end',
    'end',
    'stop',
  ]);

  const plain = await openTend(repo, { columns: 80, rows: 24, env: { NO_COLOR: '1' } });
  expect(plain.pane('ours')).toContain('does [not] retry');
  expect(plain.output).not.toMatch(/\[[349]\dm/);
});

test('a proposal is shown, and saved only by a key pressed after it was seen [soak]', async () => {
  const text = (summary) => ({ summary });
  const repo = stopped(
    oneNote(
      text('Reads cart. Returns cents.'),
      text('Reads basket. Returns cents.'),
      text('Reads cart. Returns euros.'),
    ),
  );
  const screen = await openTend(repo);
  expect(screen.pane('result · proposal')).toBe('Reads basket. Returns euros.');
  await screen.act('ka', 'Look at the result');
  expect(repo.read()).toContain('<<<<<<<');
  await screen.act('a', 'Saved');
  expect(repo.note()).toEqual(text('Reads basket. Returns euros.'));
});

test("the module's source is beneath, at the export under review", async () => {
  const versions = oneNote(...['old', 'ours', 'theirs'].map((text) => ({ keyExports: { total: text } })));
  const source = `export const first = 1;\n${'// filler\n'.repeat(80)}export function total() {}\n`;
  const repo = stopped({
    ...versions,
    base: { ...versions.base, 'package.json': '{"name":"shop"}', 'src/total.ts': source },
  });
  const screen = await openTend(repo, { columns: 160, rows: 48 });
  await screen.sees('82  export function total() {}');
  repo.write({ 'src/total.ts': 'export const total = 2;\n' });
  await screen.sees('1  export const total = 2;');
});

test('a long branch name gives way to its role, and the result shows where long texts differ', async () => {
  const long = 'Adds up every line of the cart. '.repeat(40);
  const repo = stopped(summaries(`${long}Rounds up.`, `${long}Rounds down.`));
  repo.git('merge', '--abort');
  repo.git('branch', '--move', 'topic', 'feature/a-rather-long-branch-name');
  repo.git('rebase', 'main', 'feature/a-rather-long-branch-name');
  const screen = await openTend(repo, { columns: 80, rows: 24 });
  expect(screen.text()).toMatch(/theirs · feature\S*… \(your commit\)[\s\S]*Their change · rebase 1 of 1/);
  expect(screen.markedIn('result')).toBe('down');
});
