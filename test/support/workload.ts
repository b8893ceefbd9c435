import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { TestRepo, temporaryFolder } from './repo.ts';

/** Copies the demo, which has stopped in a merge, and returns the copy's folder. */
export function copyDemo(root = temporaryFolder()) {
  cpSync(inject('demo'), root, { recursive: true });
  // The index knows each file by its inode, and would take every copy for an edit.
  spawnSync('git', ['update-index', '-q', '--unmerged', '--refresh'], { cwd: root });
  return root;
}

/** The demo, with its merge given up and its drafts in git, so that a clone has them too. */
export function demoRepo() {
  const repo = Object.assign(Object.create(TestRepo.prototype), { root: join(temporaryFolder(), 'the démo') });
  copyDemo(repo.root);
  repo.git('merge', '--abort');
  repo.git('add', '--force', 'ia-drafts');
  repo.commit({});
  return repo;
}

/** One command of each system. */
export const READS = [
  ['status'],
  ['check'],
  ['annotations', 'show', 'mod:shop/src/money'],
  ['context', 'check'],
  ['ia', 'test'],
  ['kb', 'search', 'window'],
  ['fault', 'list'],
  ['plan', 'show'],
  ['agents', 'audit'],
];

export const WRITES = [
  ['annotations', 'write', 'mod:shop/src/money', '--summary', 'Holds amounts as whole cents.'],
  ['context', 'refresh'],
  ['ia', 'revise', 'AD000101'],
  ['kb', 'rename', 'Operations Desk', 'Night Desk'],
  ['plan', 'set', 'phase', '2', 'complete'],
  ['agents', 'install', '--yes'],
  ['factory', 'init', '--forge', 'forgejo'],
  ['setup', '--yes'],
];

export const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Test agent'],
    [`GIT_${who}_EMAIL`, 'agent@example.invalid'],
  ]),
);
