import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../support/artifacts.ts';
import { FILE, oneFile, spaced, threeHunks, together } from '../support/conflicts.ts';
import { runTend, stopped, TestRepo, temporaryFolder } from '../support/repo.ts';
import { entry, ID, oneNote, STORE, storeText, summaries } from '../support/stores.ts';

function atRest(versions, options) {
  const repo = stopped(versions, options);
  repo.git('merge', '--abort');
  return repo;
}

test('conflicts lists each file with its kind, and the store apart [soak]', () => {
  const repo = stopped(
    together(
      threeHunks(),
      oneFile(null, 'a\n', 'b\n', 'new é.txt'),
      oneFile('old\n', null, 'newer\n', 'gone'),
      summaries(),
    ),
  );
  expect(repo.json('conflicts')).toMatchObject({
    files: [
      { path: 'gone', kind: 'deleted-by-us', hunks: 0 },
      { path: 'new é.txt', kind: 'both-added', hunks: 1 },
      { path: FILE, kind: 'both-modified', hunks: 3 },
    ],
    store: { path: STORE, reviews: 1 },
  });
  expect(repo.tend('conflicts').status).toBe(1);
  repo.git('merge', '--abort');
  expect(repo.tend('conflicts')).toMatchObject({ status: 0, stdout: '' });
});

test('a conflict in code is urgent in a repository with no store', () => {
  expect(stopped(threeHunks()).json('status').items).toMatchObject([
    { urgency: 'high', title: '1 file has conflicts' },
  ]);
});

test('forecast compares the branches of all worktrees, and changes nothing [soak]', () => {
  const repo = atRest(together(threeHunks(), summaries()));
  repo.git('worktree', 'add', join(temporaryFolder(), 'a'), 'topic');
  repo.git('worktree', 'add', '-b', 'idle', join(temporaryFolder(), 'b'), 'main~1');
  const before = filesUnder(repo.root);
  const { pairs } = repo.json('forecast');
  expect(pairs[0]).toEqual({ a: 'main', b: 'topic', files: [FILE], reviews: 1 });
  expect(pairs.slice(1)).toMatchObject([
    { files: [], reviews: 0 },
    { files: [], reviews: 0 },
  ]);
  expect(filesUnder(repo.root)).toEqual(before);
  expect([repo.tend('forecast', 'topic').status, repo.tend('forecast', 'idle').status]).toEqual([1, 0]);
  expect(repo.tend('forecast', 'main', 'nope')).toMatchObject({ status: 2, stderr: expect.stringContaining('"nope"') });
});

test('a worktree that has stopped in a rebase still counts as its branch [soak]', () => {
  const repo = atRest(threeHunks());
  const worktree = join(temporaryFolder(), 'a');
  repo.git('worktree', 'add', worktree, 'topic');
  expect(spawnSync('git', ['rebase', 'main'], { cwd: worktree }).status).toBe(1);
  expect(repo.json('forecast').pairs).toMatchObject([{ a: 'main', b: 'topic', files: [FILE] }]);
});

test('a store that conflicts only as text is no conflict, and no merge driver is run to find that out', () => {
  const versions = together(oneNote({}, { risks: ['From main'] }, { invariants: ['From topic'] }));
  versions.base['.gitattributes'] = '* merge=noisy\n';
  const repo = atRest(versions);
  repo.git('config', 'merge.noisy.driver', 'touch ran');
  expect(repo.json('forecast', 'topic').pairs).toEqual([{ a: 'main', b: 'topic', files: [], reviews: 0 }]);
  expect(existsSync(repo.path('ran'))).toBe(false);
});

test('an annotation that one side moved with its file, and the other edited, is no review from either branch [soak]', () => {
  const repo = new TestRepo({ 'package.json': '{"name": "shop"}', [FILE]: spaced('a') });
  const annotate = (summary) => repo.commit({ [STORE]: storeText({ 'mod:shop/src/price': entry({ summary }) }) });
  annotate('Adds.');
  repo.git('checkout', '-b', 'topic');
  repo.git('mv', FILE, 'src/total.ts');
  repo.commit({ [STORE]: storeText({ [ID]: entry({ summary: 'Adds.' }) }) });
  repo.git('checkout', 'main');
  annotate('Adds and rounds.');
  for (const branch of ['main', 'topic']) {
    repo.git('checkout', branch);
    expect(repo.json('forecast', 'main', 'topic').pairs).toMatchObject([{ files: [], reviews: 0 }]);
  }
});

test('with a git that is too old, forecast says so', () => {
  const bin = temporaryFolder();
  const script = `#!/bin/sh\ncase "$*" in *version) echo 'git version 2.34.1' ;; *) PATH='${process.env.PATH}' exec git "$@" ;; esac\n`;
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 });
  const { status, stderr } = runTend(new TestRepo().root, ['forecast'], { PATH: `${bin}:${process.env.PATH}` });
  expect([status, stderr]).toEqual([2, expect.stringContaining('needs git 2.38 or later, and this is git 2.34.1')]);
});

test('annotations diff shows changed fields as prose, for each form of a range', () => {
  const repo = atRest(
    oneNote(
      { summary: 'Adds. Rounds.' },
      { summary: 'Adds. Rounds down.' },
      { summary: 'Adds. Rounds.', risks: ['Slow'] },
    ),
  );
  expect(repo.json('annotations', 'diff', 'main...topic').notes).toEqual([
    { nodeId: ID, change: 'changed', fields: [{ field: 'risks', before: null, after: ['Slow'] }] },
  ]);
  expect(repo.tend('annotations', 'diff', 'main~1..main').stdout).toBe(
    `${ID}  (changed)\n  summary\n    Adds.\n  - Rounds.\n  + Rounds down.\n\n`,
  );
  repo.write({ [STORE]: null });
  expect(repo.json('annotations', 'diff').notes).toMatchObject([{ change: 'deleted' }]);
  expect(repo.tend('annotations', 'diff', 'main..nope').status).toBe(2);
});

test('after setup --only diff, git shows the store as prose, and a broken version as it is [soak]', () => {
  const repo = atRest(summaries());
  repo.tend('setup', '--only', 'diff', '--yes');
  expect(repo.git('log', '-p', '-1', '--unified=0')).toContain(
    `@@ ${ID}\n-    Retries once.\n+    Retries three times.`,
  );
  expect(repo.tend('setup', '--only', 'diff', '--yes').stderr).toContain('set up already');
  repo.write({ [STORE]: '{ oops\n' });
  expect(repo.git('diff')).toContain('+{ oops');
});
