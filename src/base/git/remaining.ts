import { readGitFile } from './heads.ts';
import { shortId } from './objects.ts';
import type { Operation } from './operation.ts';
import type { Repo } from './repo.ts';

/** This is a step that git has yet to take, such as `pick`, with its commit if it has one. */
export interface RemainingStep {
  action: string;
  id: string;
  subject: string;
}

/** The apply backend keeps each commit as a patch file, so only this many are opened. */
const MAX_PATCHES = 200;

function stepsIn(todo = ''): RemainingStep[] {
  return [...todo.matchAll(/^([a-z-]+)(?: +(?:-[Cc] )?([0-9a-f]{7,}))?(?: +(?:# )?(.*))?$/gm)].map(
    ([, action = '', id = '', subject = '']) => ({ action, id: shortId(id), subject }),
  );
}

function remainingPatches(repo: Repo): RemainingStep[] {
  const [next = 0, last = 0] = ['next', 'last'].map((name) => Number(readGitFile(repo, `rebase-apply/${name}`)));
  return Array.from({ length: Math.min(last - next, MAX_PATCHES) }, (_, at) => {
    const patch = readGitFile(repo, `rebase-apply/${String(next + at + 1).padStart(4, '0')}`) ?? '';
    const id = shortId(/^From ([0-9a-f]+) /.exec(patch)?.[1] ?? '');
    return { action: 'apply', id, subject: /^Subject: (?:\[.*?\] )?(.*)/m.exec(patch)?.[1] ?? '' };
  });
}

/** Returns the steps that follow the one at which a rebase, a series of picks or `git am` has stopped. */
export function remainingSteps(repo: Repo, { kind }: Operation): RemainingStep[] {
  // The first line of this list is the commit at which git has stopped.
  if (kind === 'cherry-pick' || kind === 'revert') return stepsIn(readGitFile(repo, 'sequencer/todo')).slice(1);
  if (kind !== 'rebase' && kind !== 'am') return [];
  const todo = readGitFile(repo, 'rebase-merge/git-rebase-todo');
  return todo === undefined ? remainingPatches(repo) : stepsIn(todo);
}
