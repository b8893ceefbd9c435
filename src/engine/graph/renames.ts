import { findBlobs, readBlobs } from '../../base/git/objects.ts';
import type { Repo } from '../../base/git/repo.ts';
import { askGit } from '../../base/git/run.ts';
import { plainText } from '../../base/text.ts';
import { exportId, moduleOfExport, pathInId } from './ids.ts';
import type { Sources } from './sources.ts';

const MAX_COMMITS = 1000;
const MAX_COMPARISONS = 40_000;
const SIMILAR = 0.5;
const RENAMES_ONLY = ['-r', '-M', '-z', '--name-status', '--diff-filter=R'];

/** From an old path to its new one. */
export type Renames = Map<string, string>;

async function listRenames(repo: Repo, args: string[], input?: string): Promise<[string, string][]> {
  const fields = (await askGit(repo.root, args, input)).stdout.toString().split('\0');
  return fields.flatMap((_status, at): [string, string][] =>
    at % 3 === 0 && fields[at + 2] ? [[fields[at + 1] ?? '', fields[at + 2] ?? '']] : [],
  );
}

export async function renamesBetween(repo: Repo, from: string, targets: string[]): Promise<Renames> {
  return new Map(
    (await Promise.all(targets.map((to) => listRenames(repo, ['diff-tree', ...RENAMES_ONLY, from, to, '--'])))).flat(),
  );
}

const linesOf = (text: string): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  );

/** Git pairs a file that was moved only once it is staged, so these are paired by the lines that they share. */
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
  const news = added.map((file) => ({ file, lines: linesOf(sources.tree.read(file) ?? '') }));
  return gone.flatMap((path, at): [string, string][] => {
    const old = [...linesOf(plainText(blobs.get(ids[at] ?? '')?.toString() ?? ''))];
    const scored = news.map(({ file, lines }) => ({
      file,
      score: old.filter((line) => lines.has(line)).length / Math.max(old.length, lines.size, 1),
    }));
    const [best, second] = scored.sort((a, b) => b.score - a.score);
    return best && best.score >= SIMILAR && best.score !== second?.score ? [[path, best.file]] : [];
  });
}

/** The renames of recent commits, the index and the work tree. The latest of each path counts. */
export async function recentRenames(repo: Repo, sources: Sources, gone: string[]): Promise<Renames> {
  const commits = (
    await askGit(repo.root, ['rev-list', `--max-count=${MAX_COMMITS}`, '--reverse', 'HEAD', '--'])
  ).stdout.toString();
  const found = await Promise.all([
    listRenames(repo, ['diff-tree', '--stdin', '--no-commit-id', ...RENAMES_ONLY], commits),
    listRenames(repo, ['diff-index', '--cached', ...RENAMES_ONLY.slice(1), 'HEAD', '--']),
    unstagedRenames(repo, sources, gone),
  ]);
  return new Map(found.flat());
}

/** The id that a node has now, if its file is gone because it was renamed, perhaps several times. */
export function renamedId(id: string, renames: Renames, sources: Sources): string | undefined {
  let path = sources.pathsOf(id).find((candidate) => renames.has(candidate));
  if (path === undefined || sources.fileOf(id) !== undefined) return undefined;
  for (let hops = 0; path !== undefined && !sources.tree.has(path) && hops <= renames.size; hops++)
    path = renames.get(path);
  if (path === undefined || !sources.tree.has(path)) return undefined;
  const spelled = pathInId(id);
  if (spelled !== undefined) return id.slice(0, -spelled.length) + path;
  const module = sources.nameOf(path, true)?.id;
  return module && moduleOfExport(id) ? exportId(module, id.slice(id.lastIndexOf('/') + 1)) : module;
}
