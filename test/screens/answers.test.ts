import { expect, test } from 'vitest';
import { bytesOf, FILE, oneFile, spaced, stoppedOn, threeHunks, together } from '../support/conflicts.ts';
import { stopped } from '../support/repo.ts';
import { clashes, oneNote, STORE, summaries } from '../support/stores.ts';
import { renderTend } from '../support/workbench.tsx';

const IDS = ['mod:a', 'mod:b', 'mod:c'];
const summariesOf = (repo) => IDS.map((id) => repo.note(id).summary);

test('one answered hunk is changed alone, after a restart, an edit by hand and staging [soak]', async () => {
  const repo = stopped(threeHunks());
  const first = await renderTend(repo);
  await first.press('o', 'o', 'o');
  first.close();
  const byHand = (text) => text.replace('filler13 = 0', 'filler13 = 13');
  repo.write({ [FILE]: byHand(bytesOf(repo)) });
  repo.git('add', FILE);

  const tend = await renderTend(repo);
  await tend.sees('line 12: ours');
  await tend.press('j', 't', 'y');
  expect([bytesOf(repo), repo.status()]).toEqual([byHand(spaced('our a', 'their b', 'our c')), `UU ${FILE}`]);
  await tend.press('g', 'r');
  expect(tend.text()).toContain('To review · 1 of 1');
  await tend.press('t');
  expect(bytesOf(repo)).toBe(byHand(spaced('their a', 'their b', 'our c')));
});

test('one key too many after the last answer changes nothing [soak]', async () => {
  const repo = stopped(threeHunks());
  const tend = await renderTend(repo);
  await tend.press('o', 'o', 'o', 't', 't');
  expect(bytesOf(repo)).toBe(spaced('our a', 'our b', 'our c'));
});

test('an answered review is overridden or reopened alone, also after the merge is committed [soak]', async () => {
  const repo = stopped(clashes(IDS));
  const tend = await renderTend(repo);
  await tend.press('o', 'o', 'o', 't', 'y');
  expect(summariesOf(repo)).toEqual(['Their mod:a', 'Our mod:b', 'Our mod:c']);
  await tend.press('s', 'y', 'm', 'j');
  expect(tend.text()).toMatch(/a +summary: theirs.*\n.*› b +summary: ours/);
  expect(tend.text()).toContain('theirs · topic (merged in)');
  await tend.press('r');
  expect(repo.reviews()).toMatchObject([{ nodeId: 'mod:b' }]);
  await tend.sees('theirs · topic (merged in)');
  await tend.press('t');
  expect(summariesOf(repo)).toEqual(['Their mod:a', 'Their mod:b', 'Our mod:c']);
});

test('the answers of an aborted merge are not listed', async () => {
  const repo = stopped(summaries());
  const tend = await renderTend(repo);
  await tend.press('o', 'A', 'y', 'm');
  expect(repo.status()).toBe('');
  expect(tend.text()).not.toContain('summary');
});

test('what was merged without asking becomes a review for each field on which the sides differ [soak]', async () => {
  const repo = stopped(oneNote({}, { risks: ['From main'] }, { invariants: ['From topic'] }));
  const tend = await renderTend(repo);
  await tend.press('r');
  expect(repo.reviews().map(({ field }) => field)).toEqual(['invariants', 'risks']);
  await tend.press('o', 'o');
  expect(repo.note()).toEqual({ summary: 'Totals the cart.', risks: ['From main'] });
});

test('an annotation that one side deleted without a review can be brought back [soak]', async () => {
  const [kept, deleted] = [clashes(IDS), clashes(IDS.slice(1))];
  const repo = stopped({
    base: kept.base,
    ours: { [STORE]: kept.base[STORE].replace('Old mod:b', 'Our mod:b') },
    theirs: deleted.base,
  });
  const tend = await renderTend(repo);
  expect(tend.text()).toMatch(/› a +deleted by theirs/);
  await tend.press('o', 'y');
  expect(summariesOf(repo)).toEqual(['Old mod:a', 'Our mod:b', 'Old mod:c']);
});

test('a review that is left for its owner stays out of the bulk keys, even after a restart [soak]', async () => {
  const repo = stopped(clashes(IDS));
  const first = await renderTend(repo);
  await first.press('l');
  expect(first.text()).toMatch(/› b +summary.*\n.*c +summary.*\n.*a +summary \(left for its owner\)/);
  first.close();
  const tend = await renderTend(repo);
  await tend.press('O', 'y');
  expect(repo.reviews()).toMatchObject([{ nodeId: 'mod:a' }]);
});

test('the source opens at what the two sides changed, and marks whose lines they are', async () => {
  const source = (ours, theirs) => ({
    'src/total.ts': Array.from(
      { length: 300 },
      (_, at) => `export const value${at} = ${{ 200: ours, 206: theirs }[at] ?? at};\n`,
    ).join(''),
  });
  const { base, ours, theirs } = summaries();
  const repo = stopped({
    base: { ...base, ...source(), 'package.json': '{"name":"shop"}' },
    ours: { ...ours, ...source("'taxed'") },
    theirs: { ...theirs, ...source(undefined, "'reduced'") },
  });
  const tend = await renderTend(repo, { prepares: true });
  await tend.sees("201┃ export const value200 = 'taxed'");
  expect(tend.text()).toContain("207┃ export const value206 = 'reduced'");
});

test('after an edit by hand, an answer is not mistaken for a copy of the lines above it [soak]', async () => {
  const block = (name, word) =>
    `function ${name}() {\n  const a = open();\n  const b = read(a);\n  check(b);\n  return '${word}';\n}\n`;
  const text = (word, first = '// top\n') => first + block('one', 'same') + block('two', word);
  const repo = stoppedOn(text('old'), text('ours'), text('theirs'));
  const tend = await renderTend(repo);
  await tend.press('o');
  repo.write({ [FILE]: text('ours', '// edited\n// twice\n') });
  await tend.sees('line 13: ours');
  await tend.press('r', 't');
  expect(bytesOf(repo)).toBe(text('theirs', '// edited\n// twice\n'));
});

test('reopening an answer that holds lines of your own asks first [soak]', async () => {
  const repo = stopped(threeHunks());
  const tend = await renderTend(repo);
  await tend.press('o', 'o', 'o', 'G');
  repo.write({ [FILE]: `${bytesOf(repo)}// mine\n` });
  await tend.sees('line 18: new text');
  await tend.press('r');
  expect(tend.text()).toContain('Reopen it?');
  await tend.press('enter');
  expect(bytesOf(repo)).toContain('// mine');
});

test('a file that another tool resolved can be merged again [soak]', async () => {
  const repo = stopped(threeHunks());
  repo.write({ [FILE]: spaced('x', 'y', 'z') });
  const tend = await renderTend(repo);
  await tend.sees('resolved, not staged');
  await tend.press('r', 'y', 't', 'o', 't');
  expect(bytesOf(repo)).toBe(spaced('their a', 'our b', 'their c'));
});

test('a changed review is staged along with a changed hunk [soak]', async () => {
  const repo = stopped(together(threeHunks(), summaries()));
  const tend = await renderTend(repo);
  await tend.press('o', 'o', 'o', 'o', 's', 'escape', 't', 'y', 'G', 't', 'y', 's', 'y');
  expect([repo.status(), repo.note().summary]).toEqual(['', 'Retries with backoff.']);
});

test('an answer is not changed if the merge was committed while the question was open [soak]', async () => {
  const repo = stopped(threeHunks());
  const tend = await renderTend(repo);
  await tend.press('o', 'o', 'o', 's', 'escape', 't');
  repo.git('commit', '--no-edit');
  await tend.press('y');
  expect([repo.status(), tend.text()]).toEqual(['', expect.stringContaining('Git has moved on')]);
});

test.each([
  ['merge', ['s', 'y']],
  ['merge', ['C', 'j', 'enter', 'y']],
  ['rebase', ['s', 'y']],
  ['rebase', ['C', 'y', 'y']],
])('in a %s, an edit to a file that was staged is committed after the keys %j [soak]', async (how, keys) => {
  const repo = stoppedOn('a\n', 'ours\n', 'theirs\n', { how });
  const tend = await renderTend(repo);
  await tend.press('o', 's', 'escape');
  repo.write({ [FILE]: 'corrected\n' });
  await tend.press(...keys);
  expect([repo.git('show', `HEAD:${FILE}`), repo.status()]).toEqual(['corrected', '']);
});

test('a file that was staged with its markers is named before the commit, and can be reopened [soak]', async () => {
  const sample = '<<<<<<< a\n=======\n>>>>>>> b\n';
  const repo = stopped(
    together(oneFile('a\n', 'ours\n', 'theirs\n'), oneFile('a\n', sample, 'theirs\n', 'sample.txt')),
  );
  repo.git('checkout', '--ours', 'sample.txt');
  repo.git('add', '--all');
  expect(repo.tend('conflicts')).toMatchObject({ status: 0, stderr: expect.stringContaining(`at ${FILE}:1.`) });
  expect(repo.json('status').items).toMatchObject([
    { title: `A conflict marker is staged at ${FILE}:1`, command: 'tend review' },
  ]);
  const tend = await renderTend(repo);
  await tend.press('C', 'y');
  expect(tend.text()).toContain(`A conflict marker is staged at ${FILE}:1.`);
  await tend.press('j', 'enter', 't', 's', 'y');
  expect([repo.git('show', `HEAD:${FILE}`), repo.status()]).toEqual(['theirs', '']);
});
