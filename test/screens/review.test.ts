import { expect, test } from 'vitest';
import { paint } from '../../src/ui/theme.ts';
import { stopped, TestRepo } from '../support/repo.ts';
import { clashes, oneNote, STORE, summaries } from '../support/stores.ts';
import { renderTend } from '../support/workbench.tsx';

const withSource = (versions, source) => ({
  ...versions,
  base: { ...versions.base, 'package.json': '{"name":"shop"}', 'src/total.ts': source },
});
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const LONG_SOURCE = numbered(200, (at) => `export const value${at} = ${at % 90 === 50 ? "'needle'" : at};`);

test('a short summary takes its own rows, and the source gets the rest', async () => {
  const tend = await renderTend(stopped(withSource(summaries(), LONG_SOURCE)), { columns: 160, rows: 48 });
  await tend.sees('value30');
  expect(['ours', 'theirs', 'result', 'src/total.ts'].map((title) => tend.paneRows(title).length)).toEqual([
    1, 1, 1, 37,
  ]);
});

test('long sides take rows from the source', async () => {
  const text = (word) => numbered(12, (at) => `Line ${at} ${word}.`);
  const tend = await renderTend(stopped(withSource(summaries(text('ours'), text('theirs')), LONG_SOURCE)), {
    columns: 160,
    rows: 48,
  });
  await tend.sees('value0');
  expect(tend.pane('ours')).toMatch(/^Line 0 ours.*Line 11 ours.$/);
});

test('each side has one colour, in its own pane and in the result', async () => {
  const text = (summary) => ({ summary });
  const versions = oneNote(
    text('Reads cart. Returns cents.'),
    text('Reads basket. Returns cents.'),
    text('Reads cart. Returns euros.'),
  );
  const tend = await renderTend(stopped(versions));
  const codesBefore = (word) =>
    [...tend.frame().matchAll(new RegExp(`((?:\\u001b\\[\\d+m)+)${word}`, 'g'))].map(([, codes]) =>
      codes.match(/\d+/g).sort().join(),
    );
  expect(codesBefore('basket')).toEqual(['1,7,94', '1,7,94']);
  expect(codesBefore('euros')).toEqual(['1,35,7', '1,35,7']);
  expect(tend.pane('result')).toBe('Reads basket. Returns euros.');
});

test('the filter looks in the texts of both sides', async () => {
  const tend = await renderTend(stopped(clashes(['mod:a', 'mod:b'])));
  await tend.press('/', 'their mod:b', 'enter');
  expect(tend.pane('To review')).toBe('› b summary');
});

test('in the source, / searches, n and N step round the matches, and Esc ends the search', async () => {
  const tend = await renderTend(stopped(withSource(summaries(), LONG_SOURCE)));
  await tend.sees('value0');
  await tend.press('tab', 'tab', 'tab', '/', 'NEEDLE', 'enter');
  expect(tend.text()).toMatch(/value50 [\s\S]*search: NEEDLE \(1 of 2\)/);
  await tend.press('n');
  expect(tend.text()).toMatch(/value140 [\s\S]*\(2 of 2\)/);
  await tend.press('n', 'N');
  expect(tend.text()).toContain('(2 of 2)');
  await tend.press('escape', 'n');
  expect(tend.text()).toMatch(/value140 [\s\S]*No search is active/);
});

test('a search in the sides covers both of them', async () => {
  const tend = await renderTend(stopped(summaries()));
  await tend.press('tab', '/', 'retries', 'enter', 'n');
  expect(tend.text()).toContain('(2 of 2)');
  await tend.press('/', 'absent', 'enter');
  expect(tend.text()).toContain('Found no "absent"');
});

test('the source gets syntax colours after its first frame', async () => {
  const tend = await renderTend(stopped(withSource(summaries(), 'export const first = "only here";\n')));
  await tend.until(() => expect(tend.frame()).toContain(paint('"only here"', 'string')));
  expect(tend.ink.frames.find((frame) => frame.includes('only here'))).not.toContain(paint('"only here"', 'string'));
});

test('a click selects a review or focuses a pane, and the wheel scrolls the pane beneath it', async () => {
  const tend = await renderTend(stopped(clashes(Array.from({ length: 30 }, (_, at) => `mod:file${10 + at}`))));
  await tend.mouse('click', 'file12');
  expect(tend.pane('ours')).toBe('Our mod:file12');
  await tend.mouse('wheelDown', 'file11');
  expect([tend.pane('To review'), tend.pane('ours')]).toEqual([expect.stringMatching(/^file13/), 'Our mod:file12']);
  await tend.mouse('click', 'Their mod');
  expect(tend.shell.screen.focus).toBe('sides');
});

test('a click does nothing while a result is being typed', async () => {
  const tend = await renderTend(stopped(clashes(['mod:first', 'mod:second'])));
  await tend.press('e', '!');
  await tend.mouse('click', 'second');
  await tend.mouse('click', '1 Inbox');
  expect(tend.pane('result · editing')).toBe('Their mod:first!');
});

test("a side's text is copied whole, with its control characters spelled out", async () => {
  const tend = await renderTend(stopped(summaries(`${'long '.repeat(40)}\x1b[2J\nend`, 'Other.')));
  await tend.press('y', 'j', 'enter');
  expect(tend.clipboard()).toBe(`${'long '.repeat(40)}\\x1b[2J\nend`);
});

test('a store that cannot be read says why, and how to go on', async () => {
  const tend = await renderTend(new TestRepo({ [STORE]: '{"annotations": oops' }), { screen: 'review' });
  expect(tend.pane('The store cannot be read')).toMatch(/not valid JSON.*Press e to open the file there/);
});

test('a long line of the source is wrapped, so that all of it can be read', async () => {
  const source = `export const a = [${'1234567, '.repeat(30)}'the end'];\nexport const b = 2;`;
  const tend = await renderTend(stopped(withSource(summaries(), source)), { columns: 160, rows: 48 });
  await tend.until(() => expect(tend.pane('src/total.ts')).toMatch(/^1 export.* · .*'the end'\]; 2 export const b/));
});
