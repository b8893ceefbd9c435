import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bytesOf, oneFile, spaced, stateOf, stoppedAfter } from '../support/conflicts.ts';
import { stopped } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const staged = (change) => (repo) => {
  change(repo);
  repo.git('add', '--all');
};
const script = (text) =>
  staged((repo) => {
    repo.write({ x: text });
    chmodSync(repo.path('x'), 0o755);
  });
const link = (target) =>
  staged((repo) => {
    rmSync(repo.path('x'), { force: true });
    symlinkSync(target, repo.path('x'));
  });
const submodule = (digit) => (repo) => {
  mkdirSync(repo.path('x'), { recursive: true });
  repo.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},x`);
};
const files = (map) => staged((repo) => repo.write(map));
const binary = (byte) => Buffer.from([0, 255, byte]);
const TEXT = spaced('a', 'b', 'c');

const CASES = [
  {
    kind: 'deleted-by-them',
    says: 'topic deleted this file, and main changed it.',
    make: { base: script('old\n'), ours: script('new\n'), theirs: files({ x: null }) },
  },
  {
    kind: 'deleted-by-us',
    says: 'main deleted this file, and topic moved it here from y.',
    make: { base: files({ y: TEXT }), ours: files({ y: null }), theirs: files({ y: null, x: TEXT }) },
  },
  {
    kind: 'binary',
    says: 'Both sides changed this binary file',
    make: { base: files({ x: binary(1) }), ours: files({ x: binary(2) }), theirs: files({ x: binary(3) }) },
  },
  {
    kind: 'binary',
    says: 'this symbolic link',
    make: { base: link('a'), ours: link('/outside'), theirs: link('../nowhere') },
  },
  {
    kind: 'submodule',
    says: 'point this submodule at different commits',
    make: { base: submodule('1'), ours: submodule('2'), theirs: submodule('3') },
  },
  {
    kind: 'renamed',
    says: 'main renamed x to y, and topic renamed it to z.',
    make: { base: files({ x: TEXT }), ours: files({ x: null, y: TEXT }), theirs: files({ x: null, z: TEXT }) },
  },
  {
    kind: 'both-added',
    says: 'only one made it executable',
    make: { base: files({ other: '' }), ours: files({ x: 'same\n' }), theirs: script('same\n') },
  },
];

test.each(CASES)(
  '$kind: "$says" has a key for each side, which asks first and can be undone [soak]',
  async ({ kind, says, make }) => {
    const repo = stoppedAfter(make);
    const before = stateOf(repo, ['x', 'y', 'z']);
    expect(repo.json('conflicts').files[0]).toMatchObject({ path: 'x', kind, hunks: 0 });
    const tend = await renderTend(repo, { columns: 140 });
    expect(tend.text()).toContain(says);
    await tend.press('s', 't', 'escape');
    expect(stateOf(repo, ['x', 'y', 'z'])).toEqual(before);
    for (const [key, branch] of [
      ['t', 'topic'],
      ['o', 'main'],
    ]) {
      await tend.press(key, 'y', 'escape');
      expect(repo.git('write-tree')).toBe(repo.git('rev-parse', `${branch}^{tree}`));
      expect(repo.status()).not.toMatch(/^.[^ ] /m);
      await tend.press('u');
      expect(stateOf(repo, ['x', 'y', 'z'])).toEqual(before);
    }
  },
);

test('a renamed file can keep both names, and that answer can be changed or reopened [soak]', async () => {
  const repo = stoppedAfter(CASES[5].make);
  const before = stateOf(repo, ['x', 'y', 'z']);
  const tend = await renderTend(repo);
  await tend.press('c', 'y', 'escape');
  expect(repo.git('ls-files')).toBe('y\nz');
  expect(tend.text()).toContain('renamed by both: both');
  await tend.press('t', 'y', 'escape');
  expect(repo.git('ls-files')).toBe('z');
  await tend.press('r');
  expect(stateOf(repo, ['x', 'y', 'z'])).toEqual(before);
});

test('if both sides renamed and edited a file, its hunks follow the choice of a name [soak]', async () => {
  const version = (name, word) => files({ x: null, [name]: spaced('a', word, 'c') });
  const repo = stoppedAfter({ base: files({ x: TEXT }), ours: version('y', 'our b'), theirs: version('z', 'their b') });
  const tend = await renderTend(repo);
  await tend.press('o', 'y', 't', 's');
  expect([repo.git('ls-files'), repo.git('show', ':y')]).toEqual(['y', spaced('a', 'their b', 'c').trim()]);
});

test('keeping a file that the other side deleted keeps the edits made to it by hand, even after a change of mind [soak]', async () => {
  const repo = stopped(oneFile('old\n', 'new\n', null, 'x'));
  repo.write({ x: 'by hand\n' });
  const tend = await renderTend(repo);
  await tend.press('t', 'y', 'escape', 'o', 'y');
  expect([bytesOf(repo, 'x'), repo.git('show', ':x')]).toEqual(['by hand\n', 'by hand']);
});

test('a file in which a failed merge driver left only our side does not count as done', async () => {
  const versions = oneFile('old\n', 'ours\n', 'theirs\n', 'x');
  versions.base['.gitattributes'] = 'x merge=failing\n';
  const repo = stopped(versions, { config: { 'merge.failing.driver': 'false' } });
  const tend = await renderTend(repo, { columns: 140 });
  await tend.press('s');
  expect(tend.text()).toContain('it has no markers, and only the text of main');
  expect(repo.status()).toBe('UU x');
});

test('changing the name of a renamed file keeps the edits of both sides [soak]', async () => {
  const repo = stoppedAfter({
    base: files({ x: TEXT }),
    ours: files({ x: null, y: spaced('our a', 'b', 'c') }),
    theirs: files({ x: null, z: spaced('a', 'b', 'their c') }),
  });
  const tend = await renderTend(repo);
  await tend.press('o', 'y', 'escape', 't', 'y');
  expect([repo.git('ls-files'), bytesOf(repo, 'z')]).toEqual(['z', spaced('our a', 'b', 'their c')]);
});

test('a file that is checked out as UTF-16 is called that, and its markers are not committed unseen [soak]', async () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}\n`, 'utf16le');
  const versions = oneFile(utf16('old'), utf16('ours'), utf16('theirs'), 'x.ps1');
  versions.base['.gitattributes'] = '*.ps1 text working-tree-encoding=UTF-16LE-BOM\n';
  const tend = await renderTend(stopped(versions), { columns: 160 });
  expect(tend.text()).toContain('an encoding such as UTF-16');
  await tend.press('a', 'y');
  expect(tend.text()).toContain('A conflict marker is staged at x.ps1:1.');
});
