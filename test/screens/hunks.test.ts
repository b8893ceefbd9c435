import { chmodSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bytesOf, FILE, oneFile, spaced, stoppedOn, threeHunks, together } from '../support/conflicts.ts';
import { stopped } from '../support/repo.ts';
import { stubEditor } from '../support/screen.ts';
import { summaries } from '../support/stores.ts';
import { renderTend } from '../support/workbench.tsx';

const WIDE = { columns: 160, rows: 40 };

test('with no store, the workbench opens on the first hunk, and each answer moves on and stages nothing [soak]', async () => {
  const repo = stopped(threeHunks());
  chmodSync(repo.path(FILE), 0o750);
  const index = repo.index();
  const tend = await renderTend(repo, WIDE);
  expect(tend.pane('ours · main')).toMatch(/filler05 = 0; ┃ const value0 = 'our a'; \d+ const filler11/);
  await tend.press('o', 't', 'o');
  expect(tend.text()).toContain('price.ts is done. Press s to stage it.');
  expect([bytesOf(repo), repo.index()]).toEqual([spaced('our a', 'their b', 'our c'), index]);
  expect(statSync(repo.path(FILE)).mode & 0o777).toBe(0o750);
  await tend.press('s', 'y');
  expect(repo.git('log', '-1', '--format=%s')).toBe("Merge branch 'topic'");
});

test('the bulk keys answer the reviews and leave code alone [soak]', async () => {
  const repo = stopped(together(threeHunks(), summaries()));
  const conflicted = bytesOf(repo);
  const tend = await renderTend(repo);
  await tend.press('T', 'y', 'O');
  expect(tend.text()).toContain('never touches code');
  expect([bytesOf(repo), repo.note().summary]).toEqual([conflicted, 'Retries with backoff.']);
});

test.each(['merge', 'diff3'])('in the style %s, b shows the base, and a proposal is saved only by a', async (style) => {
  const text = (first, second) => `${spaced('same')}call(${first});\ncall(${second});\n${spaced('end')}`;
  const repo = stoppedOn(text(1, 2), text('one', 2), text(1, 'two'), { config: { 'merge.conflictStyle': style } });
  const conflicted = bytesOf(repo);
  const tend = await renderTend(repo, WIDE);
  await tend.press('b');
  expect(tend.pane('base')).toMatch(/'same'; ┃ call\(1\); ┃ call\(2\); \d+ const/);
  expect(tend.pane('result · proposal')).toContain('┃ call(one); ┃ call(two);');
  await tend.press('ka');
  expect(bytesOf(repo)).toBe(conflicted);
  await tend.press('a');
  expect(bytesOf(repo)).toBe(text('one', 'two'));
});

test.each([
  [['c', 'enter'], 'one\ntwo\nthree\nfour'],
  [['c', 'x', 'enter'], 'three\nfour\none\ntwo'],
  [['c', 'space', 'G', 'space', 'enter'], 'two\nthree\n'],
  [['c', 'o', 'enter'], 'three\nfour'],
  [['x', 'x', 'a'], 'three\nfour\none\ntwo'],
])('%j combines the lines of both sides', async (keys, result) => {
  const repo = stoppedOn('old', 'one\ntwo', 'three\nfour');
  const tend = await renderTend(repo);
  await tend.press(...keys);
  expect(bytesOf(repo)).toBe(result);
});

test('an edit gets the line endings of the file, and bytes elsewhere that are not UTF-8 survive [soak]', async () => {
  const text = (word) => Buffer.from(`caf\xe9\r\n\r\n${word}\r\nend`, 'latin1');
  const repo = stoppedOn(text('old'), text('ours'), text('theirs'));
  const tend = await renderTend(repo, { env: { EDITOR: stubEditor('printf "one\\ntwo\\n" > "$1"') } });
  await tend.press('e');
  expect(bytesOf(repo)).toBe('caf\xe9\r\n\r\none\r\ntwo\r\nend');
});

test('an edit that leaves half of the markers writes nothing, and is kept', async () => {
  const repo = stopped(threeHunks());
  const conflicted = bytesOf(repo);
  const tend = await renderTend(repo, { env: { EDITOR: stubEditor('sed -i 1d "$1"') } });
  await tend.press('e');
  expect(tend.text()).toMatch(/part of the conflict markers[\s\S]*kept in/);
  expect(bytesOf(repo)).toBe(conflicted);
});

test('a key on a file that has changed unseen is refused, and the edit is kept by the next one [soak]', async () => {
  const repo = stopped(threeHunks());
  const tend = await renderTend(repo);
  const edited = `// mine\n${bytesOf(repo)}`;
  repo.write({ [FILE]: edited });
  await tend.press('o');
  expect(tend.text()).toContain('has changed in the meantime');
  expect(bytesOf(repo)).toBe(edited);
  await tend.press('escape', 'o', 'o', 'o');
  expect(bytesOf(repo)).toBe(`// mine\n${spaced('our a', 'our b', 'our c')}`);
});

test.each([
  ['nested', '<<<<<<< HEAD\n<<<<<<< again\na\n=======\nb\n>>>>>>> topic\n', ':2: nested conflict markers'],
  ['unfinished', 'x\n<<<<<<< HEAD\na\n=======\nb\n', ':2: this conflict marker is never closed'],
  ['unopened', 'a\n=======\nb\n>>>>>>> topic\n', ':4: this marker closes no conflict'],
  ['undivided', '<<<<<<< HEAD\na\nb\n>>>>>>> topic\n', ':1: this conflict needs exactly one row of ='],
])('%s markers get one message, and nothing is written or staged', async (_name, text, message) => {
  const repo = stopped(threeHunks());
  repo.write({ [FILE]: text });
  const index = repo.index();
  const tend = await renderTend(repo);
  await tend.press('o', 's');
  expect(tend.pane('This file cannot be read')).toContain(FILE + message);
  expect([bytesOf(repo), repo.index()]).toEqual([text, index]);
});

test('a heading and a quoted conflict only look like markers [soak]', async () => {
  const quoted = '<<<<<<< HEAD\nyours\n=======\ntheirs\n>>>>>>> topic\n';
  const text = (title) => `${quoted}\n\n\n\nintro\n${title}\n=======\n${title} text\nend\n`;
  const repo = stoppedOn(text('Old'), text('Install'), text('Upgrade'));
  expect(repo.json('conflicts').files).toMatchObject([{ hunks: 1 }]);
  const tend = await renderTend(repo);
  await tend.press('t', 's');
  expect(bytesOf(repo)).toBe(text('Upgrade'));
  expect(tend.text()).toContain(`${FILE}:1 looks like a conflict marker`);
});

test.each([3, 32])('markers of size %i are read', async (size) => {
  const versions = threeHunks();
  versions.base['.gitattributes'] = `* conflict-marker-size=${size}\n`;
  const repo = stopped(versions);
  expect(bytesOf(repo)).toContain(`\n${'='.repeat(size)}\n`);
  expect(repo.json('conflicts').files).toMatchObject([{ kind: 'both-modified', hunks: 3 }]);
});

test.each([
  ['in every hunk', ['j', 'j'], spaced('their a', 'b', 'our c')],
  ['whole', ['j', 'j', 'j', 'j'], spaced('their a', 'b', 'c')],
])('W takes one side %s', async (_how, keys, result) => {
  const repo = stopped(oneFile(spaced('a', 'b', 'c'), spaced('our a', 'b', 'our c'), spaced('their a', 'b', 'c')));
  const tend = await renderTend(repo);
  await tend.press('W', ...keys, 'enter');
  expect(bytesOf(repo)).toBe(result);
});

test('equal hunks are told apart, and the cursor stays on one that is edited by hand [soak]', async () => {
  const text = (...words) => words.map((word, at) => `${'same\n'.repeat(4)}part ${at}\n${word}\n`).join('');
  const repo = stoppedOn(text('a', 'a', 'a', 'a'), text('b', 'b', 'b', 'b'), text('c', 'c', 'c', 'c'));
  const tend = await renderTend(repo);
  await tend.press('j', 't', 't', 'g');
  repo.write({ [FILE]: bytesOf(repo).replace('\nb\n', '\nby hand\n') });
  await tend.sees('by hand');
  await tend.press('o', 'o');
  expect(bytesOf(repo)).toBe(text('by hand', 'c', 'c', 'b'));
});

test('a proposal is not saved while the whole file hides it', async () => {
  const repo = stoppedOn('call(1, 2);\n', 'call(one, 2);\n', 'call(1, two);\n');
  const tend = await renderTend(repo);
  await tend.press('f', 'a');
  expect(bytesOf(repo)).toContain('<<<<<<<');
  await tend.press('f', 'a');
  expect(bytesOf(repo)).toBe('call(one, two);\n');
});

test.each([
  [['c', 'enter'], 'ours\ntheirs\n'],
  [['c', 'space', 'enter'], 'theirs\n'],
  [['e'], 'mine\n'],
])('after %j on the first line, the file has one BOM', async (keys, result) => {
  const repo = stoppedOn('\uFEFFold\n', '\uFEFFours\n', '\uFEFFtheirs\n');
  const tend = await renderTend(repo, { env: { EDITOR: stubEditor('echo mine > "$1"') } });
  await tend.press(...keys);
  expect(repo.read(FILE)).toBe(`\uFEFF${result}`);
});

test('a row of = that is left over from the markers is pointed out before staging', async () => {
  const repo = stoppedOn('old\n', 'a\n', 'b\n');
  repo.write({ [FILE]: 'a\n=======\nb\n' });
  const tend = await renderTend(repo);
  await tend.press('s');
  expect([tend.text(), repo.status()]).toEqual([expect.stringContaining(`${FILE}:2 looks like`), `UU ${FILE}`]);
});

test('sides that differ only in white space have it spelled out', async () => {
  const tend = await renderTend(stoppedOn('old\n', '\tnew \n', '  new\r\n'));
  expect([tend.pane('ours'), tend.pane('theirs')]).toEqual(['┃ →new·', '┃ ··new\\r']);
});
