import { findBlobs, readBlobs } from '../../base/git/objects.ts';
import type { Repo } from '../../base/git/repo.ts';
import { askGit } from '../../base/git/run.ts';
import { plainText } from '../../base/text.ts';
import { exportId, moduleOfExport, pathInId } from './ids.ts';
import type { Sources } from './sources.ts';

const MAX_COMMITS = 1000;
const MAX_COMPARISONS = 40_000;
/** This threshold is above git's 50%, because whole lines are compared and small modules often share their imports. */
const SIMILAR = 0.6;
const CHANGED_PATHS = ['-M', '-z', '--name-status', '--diff-filter=AR'];

/** Maps an old path to its new one. */
export type Renames = Map<string, string>;

/**
 * Records that a path was renamed. If `to` is missing, a new file was added at the path, which cancels any earlier
 * rename of it.
 */
type PathEvent = [from: string, to?: string];

async function listEvents(repo: Repo, args: string[], input?: string): Promise<PathEvent[]> {
  const fields = (await askGit(repo.root, args, input)).stdout.toString().split('\0').reverse();
  const events: PathEvent[] = [];
  for (let status = fields.pop(); status; status = fields.pop()) {
    events.push([fields.pop() ?? '', status.startsWith('R') ? fields.pop() : undefined]);
  }
  return events;
}

function renamesAfter(events: PathEvent[]): Renames {
  const renames: Renames = new Map();
  for (const [from, to] of events) {
    renames.delete(to ?? from);
    if (to !== undefined) renames.set(from, to);
  }
  return renames;
}

export async function renamesBetween(repo: Repo, from: string, targets: string[]): Promise<Renames> {
  const events = await Promise.all(
    targets.map((to) => listEvents(repo, ['diff-tree', '-r', ...CHANGED_PATHS, from, to, '--'])),
  );
  return renamesAfter(events.flat());
}

const sizeOf = (lines: Iterable<string>): number => [...lines].reduce((sum, line) => sum + line.length, 0);
const linesOf = (text: string): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  );

/**
 * Pairs missing files with untracked ones by the lines that they share, because git detects a rename only once it is
 * staged.
 */
async function unstagedRenames(repo: Repo, sources: Sources, gone: string[]): Promise<[string, string][]> {
  const ids = await findBlobs(
    repo,
    gone.map((path) => `:0:${path}`),
  );
  const blobs = await readBlobs(repo, [...new Set(ids.filter((id) => id !== undefined))]);
  if (blobs.size === 0) return [];
  const untracked = (await askGit(repo.root, ['ls-files', '-z', '--others', '--exclude-standard'])).stdout
    .toString()
    .split('\0');
  const added = untracked.filter((file) => sources.languageOf(file));
  if (added.length * blobs.size > MAX_COMPARISONS) return [];
  const addedFiles = added.map((file) => ({ file, lines: linesOf(sources.tree.read(file) ?? '') }));
  return gone.flatMap((path, at): [string, string][] => {
    const old = [...linesOf(plainText(blobs.get(ids[at] ?? '')?.toString() ?? ''))];
    const scored = addedFiles.map(({ file, lines }) => ({
      file,
      score: sizeOf(old.filter((line) => lines.has(line))) / Math.max(sizeOf(old), sizeOf(lines), 1),
    }));
    const [best, second] = scored.sort((a, b) => b.score - a.score);
    return best && best.score >= SIMILAR && best.score !== second?.score ? [[path, best.file]] : [];
  });
}

/** Returns the renames in recent commits, the index and the work tree. The latest rename of each path wins. */
export async function recentRenames(repo: Repo, sources: Sources, gone: string[]): Promise<Renames> {
  const commits = (
    await askGit(repo.root, ['rev-list', `--max-count=${MAX_COMMITS}`, '--topo-order', '--reverse', 'HEAD', '--'])
  ).stdout.toString();
  const found = await Promise.all([
    listEvents(repo, ['diff-tree', '-r', '--stdin', '--no-commit-id', ...CHANGED_PATHS], commits),
    listEvents(repo, ['diff-index', '--cached', ...CHANGED_PATHS, 'HEAD', '--']),
    unstagedRenames(repo, sources, gone),
  ]);
  return renamesAfter(found.flat());
}

/** Returns a node's new id, if its file has left the work tree after being renamed one or more times. */
export function renamedId(id: string, renames: Renames, sources: Sources): string | undefined {
  const renamed = idAfterRenames(id, renames, sources, sources.tree.has);
  return renamed && sources.fileOf(id) === undefined ? renamed : undefined;
}

/** Returns the id that a node will have once the renames are made, whatever the work tree holds now. */
export function futureId(id: string, renames: Renames, sources: Sources): string | undefined {
  return idAfterRenames(id, renames, sources, (path) => !renames.has(path));
}

function idAfterRenames(
  id: string,
  renames: Renames,
  sources: Sources,
  exists: (path: string) => boolean,
): string | undefined {
  let path = sources.pathsOf(id).find((candidate) => renames.has(candidate));
  for (let hops = 0; path !== undefined && !exists(path) && hops <= renames.size; hops++) path = renames.get(path);
  if (path === undefined || !exists(path)) return undefined;
  const spelled = pathInId(id);
  if (spelled !== undefined) return id.slice(0, -spelled.length) + path;
  const module = sources.nameOf(path, true)?.id;
  return module && moduleOfExport(id) ? exportId(module, id.slice(id.lastIndexOf('/') + 1)) : module;
}
