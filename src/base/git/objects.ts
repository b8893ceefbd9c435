import { createHash } from 'node:crypto';
import { TendError } from '../errors.ts';
import { MAX_FILE_BYTES, tooLarge } from '../files.ts';
import type { Repo } from './repo.ts';
import { askGit, git, gitAnswer, gitFailure, runGit } from './run.ts';

/** Returns the blob id for each name (such as `HEAD:path` or `:2:path`), or `undefined` where there is none. */
export async function findBlobs(repo: Repo, names: string[]): Promise<(string | undefined)[]> {
  const lines = (await git(repo.root, ['cat-file', '--batch-check'], `${names.join('\n')}\n`)).split('\n');
  return names.map((name, at) => {
    const [, id, size] = /^([0-9a-f]+) blob (\d+)$/.exec(lines[at] ?? '') ?? [];
    if (Number(size) > MAX_FILE_BYTES) throw tooLarge(name, Number(size));
    return id;
  });
}

/** Returns the size in bytes of each of these blobs that git has. */
export async function blobSizes(repo: Repo, ids: string[]): Promise<Map<string, number>> {
  const lines = ids.length > 0 ? await git(repo.root, ['cat-file', '--batch-check'], `${ids.join('\n')}\n`) : '';
  return new Map([...lines.matchAll(/^([0-9a-f]+) blob (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]));
}

/** Returns a blob as git would write it to this path, after the repository's filters and line-ending rules. */
export async function checkedOutBytes(repo: Repo, id: string, path: string): Promise<Buffer> {
  const result = await runGit(repo.root, ['cat-file', '--filters', `--path=${path}`, id]);
  if (result.status !== 0) throw gitFailure('cat-file', result);
  return result.stdout;
}

/** Returns the content of blobs that `findBlobs` found, by id. It runs git once. */
export async function readBlobs(repo: Repo, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const result = await askGit(repo.root, ['cat-file', '--batch'], `${ids.join('\n')}\n`);
  if (result.status !== 0) throw gitFailure('cat-file', result);
  let offset = 0;
  for (const id of ids) {
    const start = result.stdout.indexOf('\n', offset) + 1;
    const size = Number(result.stdout.toString('latin1', offset, start).split(' ')[2]);
    blobs.set(id, result.stdout.subarray(start, start + size));
    offset = start + size + 1;
  }
  return blobs;
}

/** Returns whether the blob with this id holds these bytes. Asking git would run the repository's filters. */
export function isBlobOf(id: string, bytes: Buffer): boolean {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

export interface Commit {
  id: string;
  parents: string[];
  author: string;
  /** The author date, in milliseconds since 1970. A rebase keeps it. */
  time: number;
  subject: string;
}

/** Returns the commits that `git log` selects with these arguments. The list is empty if a revision is unknown. */
export async function listCommits(repo: Repo, args: string[]): Promise<Commit[]> {
  const { stdout } = await askGit(repo.root, ['log', '--format=%H%x00%P%x00%an%x00%at%x00%s', ...args]);
  return stdout
    .toString()
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [id = '', parents = '', author = '', seconds, subject = ''] = line.split('\0');
      return { id, parents: parents.split(' ').filter(Boolean), author, time: Number(seconds) * 1000, subject };
    });
}

export async function findCommit(repo: Repo, revision: string): Promise<Commit | undefined> {
  return (await listCommits(repo, ['-1', '--end-of-options', revision, '--']))[0];
}

/** Returns the commit that a person named, and throws if there is none. */
export async function namedCommit(repo: Repo, name: string): Promise<Commit> {
  const commit = await findCommit(repo, `${name}^{commit}`);
  if (!commit) throw new TendError(`no branch or commit is named "${name}".`);
  return commit;
}

export function shortId(id: string): string {
  return id.slice(0, 7);
}

/** Returns the id that a ref points to, or nothing if there is no such ref. */
export function resolveRef(repo: Repo, ref: string): Promise<string | undefined> {
  return gitAnswer(repo.root, ['rev-parse', '--verify', '--quiet', ref]);
}
