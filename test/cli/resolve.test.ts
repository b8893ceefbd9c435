import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { stopped, TEND, TestRepo } from '../support/repo.ts';
import { entry, ID, markedByRepovine, oneNote, STORE, storeText, summaries } from '../support/stores.ts';

const LONG = 'Adds up every line of the cart and hands the sum on. '.repeat(4);
const [OURS, THEIRS, BASE] = ['Rounds up.', 'Rounds down.', 'Does not round.'].map((end) => LONG + end);
const marked = { [STORE]: storeText({ [ID]: markedByRepovine(OURS, THEIRS) }) };
const longSummaries = oneNote({ summary: BASE }, { summary: OURS }, { summary: THEIRS });

const resolve = (repo, ...args) => repo.tend('annotations', 'resolve', ID, ...args);

test('an answer clears its markers, raises the pass, and leaves the hash of a note that says more', () => {
  const repo = stopped(
    oneNote({ risks: ['R'] }, { summary: 'Ours.', risks: ['R'], mood: 1 }, { summary: 'Theirs.', risks: ['R'] }),
  );
  expect(resolve(repo, 'summary', '--value', '"Both."').status).toBe(0);
  const { updatedAt, ...rest } = repo.entries()[ID];
  expect(rest).toEqual({
    contentHash: '0000000000000000',
    pass: 3,
    annotation: { summary: 'Both.', risks: ['R'], mood: 1 },
  });
  expect(updatedAt).not.toBe('2026-03-03T09:00:00.000Z');
});

test('unknown keys of both sides, at every depth, outlast a merge, an answer and a write [soak]', () => {
  const side = (name, day) => {
    const own = { [name]: { kept: [day] } };
    const note = { summary: `${name}.`, risks: [{ text: name, ...own }], ...own };
    return { [STORE]: JSON.stringify({ version: 1, annotations: { [ID]: entry(note, day, own) }, ...own }) };
  };
  const base = { ...summaries().base, 'package.json': '{"name":"shop"}', 'src/total.ts': 'export const a = 1;\n' };
  const repo = stopped({ base, ours: side('left', 2), theirs: side('right', 3) });
  const [left, right] = [{ kept: [2] }, { kept: [3] }];
  const risks = [
    { text: 'left', left },
    { text: 'right', right },
  ];
  const expectKept = (note) =>
    expect(JSON.parse(repo.read())).toMatchObject({
      left,
      right,
      annotations: { [ID]: { left, right, annotation: { left, right, risks, ...note } } },
    });
  repo.tend('annotations', 'merge');
  expectKept({ summary: 'right.' });
  resolve(repo, 'summary', '--ours');
  expectKept({ summary: 'left.' });
  const input = '{"summary": "Written later."}';
  spawnSync(process.execPath, [TEND, 'annotations', 'write', ID], { cwd: repo.root, input });
  expectKept({ summary: 'Written later.' });
});

test('an answer that is the whole note takes the hash of the source', () => {
  const repo = stopped(summaries());
  repo.write({ 'package.json': '{"name":"shop"}', 'src/total.ts': 'export const a = 1;\n' });
  resolve(repo, 'summary', '--theirs');
  expect(repo.entries()[ID].contentHash).toBe('037ecd1db38c230c');
});

test('writing a map clears the reviews of its keys', () => {
  const exports = (text) => ({ keyExports: { a: text, 'b.c': text } });
  const repo = stopped(oneNote(exports('old'), exports('ours'), exports('theirs')));
  resolve(repo, 'keyExports', '--value', '{"z":"new"}');
  expect(repo.note()).toEqual({ summary: 'Totals the cart.', keyExports: { z: 'new' } });
});

test.each([
  [['summary', '--value', '["a"]'], 'summary must be text'],
  [['summary', '--value', 'null'], 'cannot be empty'],
  [['summary', '--value', '" "'], 'cannot be empty'],
  [['summary', '--value', 'bare words'], 'must be JSON'],
  [['summary'], 'give --ours, --theirs or --value'],
  [['summary', '--ours', '--theirs'], 'cannot be used with'],
  [['risks', '--ours'], 'It has: summary'],
])('resolve %j is refused', (args, message) => {
  const repo = stopped(summaries());
  const before = repo.read();
  expect(resolve(repo, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(repo.read()).toBe(before);
});

test.each([
  ['the index stages', 'merge', () => {}],
  ['HEAD and MERGE_HEAD', 'merge', (repo) => repo.git('add', STORE)],
  ['the parents of the merge commit', 'merge', (repo) => [repo.commit({}), repo.commit({ later: '' })]],
  ['the reflog after a rebase', 'rebase', (repo) => [repo.git('add', STORE), repo.git('rebase', '--continue')]],
])("repovine's cut texts are recovered from %s, although both previews are the same", (_source, how, goOn) => {
  const repo = stopped(longSummaries, { how });
  repo.write(marked);
  goOn(repo);
  expect(repo.reviews()).toEqual([{ nodeId: ID, field: 'summary', base: BASE, ours: OURS, theirs: THEIRS }]);
  resolve(repo, 'summary', '--ours');
  expect(repo.note()).toEqual({ summary: OURS });
});

test("a cut text is recovered from repovine's backup", () => {
  const backup = {
    '.repovine/annotation-backups/annotations.backup.2026-03-04T12-00-00-000Z.json': stopped(longSummaries).read(),
  };
  expect(new TestRepo({ ...marked, ...backup }).reviews()).toMatchObject([{ ours: OURS, theirs: THEIRS }]);
});

test('a cut text is recovered from any commit when only one fits', () => {
  const lost = `Ours. ${LONG}`;
  const repo = new TestRepo({ [STORE]: storeText({ [ID]: entry({ summary: lost }) }) });
  repo.commit({ [STORE]: storeText({ [ID]: markedByRepovine(lost, THEIRS) }) });
  expect(repo.reviews()).toEqual([{ nodeId: ID, field: 'summary', base: null, ours: lost, theirs: THEIRS }]);
});

test('a cut text that git does not have is never saved', () => {
  const repo = new TestRepo({ [STORE]: storeText({ [ID]: markedByRepovine(`Ours. ${LONG}`, THEIRS) }) });
  const [review] = repo.reviews();
  expect(review).toMatchObject({ cut: ['ours'], theirs: THEIRS });
  expect(resolve(repo, 'summary', '--ours')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cut at 160'),
  });
  expect(resolve(repo, 'summary', '--value', JSON.stringify(review.ours)).stderr).toContain('cut preview');
  expect(repo.git('status', '--short')).toBe('');
});

test('a preview that a merge put beside its whole text is not taken for the text', () => {
  const note = markedByRepovine(OURS, THEIRS).annotation;
  const whole = [
    `[merge-review:summary:ours] ${OURS}`,
    `[merge-review:summary:theirs] ${THEIRS}`,
    `[merge-review:summary:base] ${BASE}`,
  ];
  const repo = new TestRepo({
    [STORE]: storeText({ [ID]: entry({ ...note, assumptions: [...note.assumptions, ...whole] }) }),
  });
  expect(repo.reviews()).toEqual([{ nodeId: ID, field: 'summary', base: BASE, ours: OURS, theirs: THEIRS }]);
});

test('the review of a key cannot replace a field that has since become text [soak]', () => {
  const repo = stopped(oneNote(...['old', 'ours', 'theirs'].map((text) => ({ dataFlow: { in: text } }))));
  repo.tend('annotations', 'merge');
  repo.rewrite((entries) => Object.assign(entries[ID].annotation, { dataFlow: 'In, then out.' }));
  expect(resolve(repo, 'dataFlow.in', '--ours').stderr).toContain('rewritten as text');
  expect(repo.tend('annotations', 'resolve', 'shop/src/total', 'dataFlow.in', '--value', 'null').status).toBe(0);
  expect(repo.note()).toEqual({ summary: 'Totals the cart.', dataFlow: 'In, then out.' });
});
