import type { IndexEntry } from '../../base/git/index-file.ts';
import type { Operation } from '../../base/git/operation.ts';
import type { Repo } from '../../base/git/repo.ts';
import { gitAnswer } from '../../base/git/run.ts';
import type { Trio } from '../annotations/merge/three-way.ts';
import type { Conflict } from './conflict.ts';

// The index does not say that a conflict comes from a rename, so the renames are looked for again in the two sides' commits.

const RENAME_ROW = /:(\d+) (\d+) (\w+) (\w+) R\d*\0([^\0]*)\0([^\0]*)\0/g;

interface Move {
  from: IndexEntry;
  to: IndexEntry;
}

async function movesOf(repo: Repo, base: string, side: string, stage: number): Promise<Move[]> {
  const args = ['diff-tree', '-r', '-z', '--raw', '--find-renames', '--diff-filter=R', base, side, '--'];
  return [...((await gitAnswer(repo.root, args)) ?? '').matchAll(RENAME_ROW)].map(
    ([, oldMode = '', mode = '', oldId = '', id = '', oldPath = '', path = '']) => ({
      from: { mode: oldMode, id: oldId, stage: 1, path: oldPath },
      to: { mode, id, stage, path },
    }),
  );
}

/** Adds `rename` or `movedFrom` to the conflicts that a rename caused. */
export async function withRenames(
  repo: Repo,
  conflicts: Conflict[],
  revisions: Operation['revisions'] | undefined,
): Promise<Conflict[]> {
  const lacksSide = ({ stages }: Conflict): boolean => !stages.ours || !stages.theirs;
  if (!revisions?.base || !revisions.theirs || !conflicts.some(lacksSide)) return conflicts;
  const [ourMoves, theirMoves] = await Promise.all([
    movesOf(repo, revisions.base, revisions.ours, 2),
    movesOf(repo, revisions.base, revisions.theirs, 3),
  ]);
  const oneSided = new Set(conflicts.filter(({ kind }) => kind === 'renamed').map(({ path }) => path));
  const theirTargets = new Map(theirMoves.map(({ from, to }) => [from.path, to]));
  const renames = new Map<string, Trio<IndexEntry>>();
  for (const { from: base, to: ours } of ourMoves) {
    const theirs = theirTargets.get(base.path);
    // If one of the names has a conflict of its own, each path is asked about alone.
    if (!theirs || ![base, ours, theirs].every(({ path }) => oneSided.has(path))) continue;
    for (const { path } of [base, ours, theirs]) renames.set(path, { base, ours, theirs });
  }
  const oldPaths = new Map([...ourMoves, ...theirMoves].map(({ from, to }) => [to.path, from.path]));
  return conflicts.map((conflict) => {
    const { path } = conflict;
    return lacksSide(conflict) ? { ...conflict, rename: renames.get(path), movedFrom: oldPaths.get(path) } : conflict;
  });
}
