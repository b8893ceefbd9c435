import { expect, test } from 'vitest';
import { runTend, stopped, TestRepo } from '../support/repo.ts';
import { clashes, entry, ID, oneNote, STORE, storeText, summaries } from '../support/stores.ts';

const lists = oneNote({ risks: ['A', 'B'] }, { risks: ['B'] }, { risks: ['A', 'B', 'C'] });
const mergedLists = storeText({ [ID]: entry({ risks: ['B', 'C'] }, 3) });

test.each([
  ['merge', 'false', 7],
  ['diff3', 'true', 32],
  ['zdiff3', 'true', 7],
])('conflict style %s, autocrlf %s and marker size %i give the same bytes', (style, autocrlf, size) => {
  const base = { ...lists.base, '.gitattributes': `* conflict-marker-size=${size}\n` };
  const repo = stopped({ ...lists, base }, { config: { 'merge.conflictStyle': style, 'core.autocrlf': autocrlf } });
  const index = repo.index();
  expect(repo.json('annotations', 'merge').merge).toMatchObject({
    status: 'merged',
    autoMerged: 1,
    baseSource: 'git-index',
  });
  expect(repo.read()).toBe(mergedLists);
  expect(repo.index()).toBe(index);
});

test('a merge that makes a review exits 1 and reports it as repovine does', () => {
  const { status, stdout } = stopped(summaries()).tend('annotations', 'merge', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout).merge.annotationConflicts).toEqual([
    {
      nodeId: ID,
      field: 'annotation.summary',
      chosen: 'theirs',
      reason: 'both sides changed this scalar field differently',
      oursPreview: 'Retries three times.',
      theirsPreview: 'Retries with backoff.',
    },
  ]);
});

test('reading and dry runs write nothing', () => {
  const repo = stopped(summaries());
  const before = repo.read();
  expect(repo.reviews()).toEqual([
    {
      nodeId: ID,
      field: 'summary',
      base: 'Retries once.',
      ours: 'Retries three times.',
      theirs: 'Retries with backoff.',
    },
  ]);
  expect(repo.tend('annotations', 'merge', '--dry-run').stdout).toContain('-<<<<<<< HEAD');
  expect(repo.tend('annotations', 'resolve', ID, 'summary', '--ours', '--dry-run').stdout).toContain(
    '+    "summary": "Retries three times."',
  );
  expect(repo.tend('--read-only', 'annotations', 'merge')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--read-only'),
  });
  expect(repo.read()).toBe(before);
  expect(repo.json('undo', '--list').undoable).toEqual([]);
});

test('hand edits in the conflicted file are kept', () => {
  const repo = stopped(clashes(['mod:a', 'mod:b']));
  repo.write({ [STORE]: repo.read().replace('Our mod:a', 'Agreed').replace('Their mod:a', 'Agreed') });
  repo.tend('annotations', 'merge');
  expect(repo.note('mod:a')).toEqual({ summary: 'Agreed' });
  expect(repo.reviews()).toMatchObject([{ nodeId: 'mod:b', base: 'Old mod:b' }]);
});

test('a second merge keeps the answers, unless it is told to start again', () => {
  const repo = stopped(summaries());
  repo.tend('annotations', 'resolve', ID, 'summary', '--ours');
  expect(repo.json('annotations', 'merge').merge.status).toBe('no-conflict');
  expect(repo.note()).toEqual({ summary: 'Retries three times.' });
  repo.tend('annotations', 'merge', '--from-index');
  expect(repo.reviews()).toHaveLength(1);
});

test('a store that a failed driver left with only our side is rebuilt from the stages', () => {
  const base = { ...lists.base, '.gitattributes': `${STORE} merge=gone\n` };
  const repo = stopped({ ...lists, base }, { config: { 'merge.gone.driver': 'false' } });
  expect(repo.read()).toBe(lists.ours[STORE]);
  expect(repo.json('check').findings).toMatchObject([{ rule: 'one-sided-merge' }]);
  repo.tend('annotations', 'merge');
  expect(repo.read()).toBe(mergedLists);
});

test('an answer that happens to equal our side is not mistaken for a failed driver', () => {
  const repo = stopped(oneNote({}, undefined, { risks: ['New'] }));
  repo.tend('annotations', 'resolve', ID, '*', '--ours');
  expect(repo.read()).toBe(storeText({}));
  expect(repo.reviews()).toEqual([]);
});

test.each(['staged', 'merge', 'rebase'])(
  'markers that were %s without being settled get their base from history',
  (how) => {
    const versions = clashes(['mod:b']);
    const withNeighbour = (files, day) => ({
      [STORE]: storeText({ ...JSON.parse(files[STORE]).annotations, 'mod:a': entry({}, day) }),
    });
    const sides = {
      base: withNeighbour(versions.base, 1),
      ours: versions.ours,
      theirs: withNeighbour(versions.theirs, 1),
    };
    const repo = stopped(sides, { how: how === 'staged' ? 'merge' : how });
    repo.git('add', STORE);
    if (how !== 'staged') repo.git(how, '--continue');
    expect(repo.json('annotations', 'merge').merge).toMatchObject({
      baseSource: 'git-history',
      deletedNodeIds: ['mod:a'],
    });
    expect(Object.keys(repo.entries())).toEqual(['mod:b']);
  },
);

test('with no base anywhere, nothing is dropped and the merge says so', () => {
  const repo = new TestRepo();
  repo.write({ [STORE]: stopped(lists).read() });
  expect(repo.tend('annotations', 'merge').stderr).toContain('No common ancestor');
  expect(repo.note().risks).toEqual(['A', 'B', 'C']);
});

test('a store added on both branches, or deleted on one, loses no edit', () => {
  const added = stopped({ ...clashes(['mod:a']), base: {} });
  expect(added.reviews()).toMatchObject([{ base: null, ours: 'Our mod:a', theirs: 'Their mod:a' }]);
  const deleted = stopped({ ...clashes(['mod:a']), ours: { [STORE]: null } });
  expect(deleted.reviews()).toMatchObject([
    { field: '*', ours: null, theirs: { annotation: { summary: 'Their mod:a' } } },
  ]);
});

test('of two clashing hashes, the one that matches the work tree is kept', () => {
  const side = (day, contentHash, annotation) => ({
    [STORE]: storeText({ 'mod:root/a': entry(annotation, day, { contentHash }) }),
  });
  const repo = stopped({
    base: side(1, 'old', {}),
    ours: side(2, 'ours', { risks: ['R'] }),
    theirs: { ...side(3, '037ecd1db38c230c', { invariants: ['I'] }), 'a.ts': 'export const a = 1;\n' },
  });
  repo.tend('annotations', 'merge');
  expect(repo.entries()['mod:root/a'].contentHash).toBe('037ecd1db38c230c');
});

test('a clash between top-level keys is a review like any other', () => {
  const withTeam = (team) => ({ [STORE]: JSON.stringify({ version: 1, annotations: {}, team }) });
  const repo = stopped({ base: withTeam('a'), ours: withTeam('b'), theirs: withTeam('c') });
  repo.tend('annotations', 'resolve', '(file)', '*', '--ours');
  expect(JSON.parse(repo.read())).toEqual({ version: 1, annotations: {}, team: 'b' });
});

test("the store is found where repovine's settings put it, from any folder", () => {
  const moved = (files) => ({ 'notes/a b.json': files[STORE] });
  const config = { 'repovine.config.json': '{"workspace":{"annotationsFile":"notes/a b.json"}}' };
  const repo = stopped({
    base: { ...moved(lists.base), ...config },
    ours: moved(lists.ours),
    theirs: moved(lists.theirs),
  });
  expect(runTend(repo.path('notes'), ['annotations', 'merge']).status).toBe(0);
  expect(repo.read('notes/a b.json')).toBe(mergedLists);
  expect(runTend(repo.root, ['annotations', 'merge'], { REPOVINE_ANNOTATIONS_FILE: '../out.json' }).stderr).toContain(
    'outside the work tree',
  );
});

test('a text merge that is broken JSON is merged from the stages, unless a person has edited it', () => {
  const repo = stopped(summaries());
  const withBothLines = repo.read().replace(/^[<=>]{7}.*\n/gm, '');
  repo.write({ [STORE]: withBothLines });
  expect(repo.reviews()).toMatchObject([{ ours: 'Retries three times.', theirs: 'Retries with backoff.' }]);
  repo.write({ [STORE]: withBothLines.replace('three', 'four') });
  expect(repo.tend('annotations', 'merge')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--from-index'),
  });
});
