import { branchesInMessage } from '../../../base/git/branch-names.ts';
import { type Commit, findBlobs, listCommits, readBlobs, shortId } from '../../../base/git/objects.ts';
import type { Origin } from '../../../base/git/operation.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { gitAnswer } from '../../../base/git/run.ts';
import { plainText } from '../../../base/text.ts';
import type { Revisions } from './versions.ts';

/** A search looks at no more than this many of the store's latest commits. */
const MAX_COMMITS = 500;

/** Describes a merge that is recorded in git's history, or that can be inferred from it. */
export interface PastMerge {
  revisions: Revisions;
  origin: Origin;
}

/** Searches the commits that changed one file. */
export class FileHistory {
  private readonly repo: Repo;
  private readonly path: string;
  private everyCommit: Promise<Commit[]> | undefined;

  constructor(repo: Repo, path: string) {
    this.repo = repo;
    this.path = path;
  }

  /**
   * Finds the commit that introduced each wanted trait: the latest one in which the file has the trait and no parent's
   * version does.
   */
  async introducing(
    tips: string[],
    wanted: Set<string>,
    traitsOf: (text: string) => string[],
  ): Promise<Map<string, Commit>> {
    const found = new Map<string, Commit>();
    const commits = wanted.size > 0 ? await this.log(tips) : [];
    const blobs = await this.blobsOf(commits.flatMap(({ id, parents }) => [id, ...parents]));
    const traits = new Map<string, Set<string>>();
    const traitsAt = async (commit: string): Promise<Set<string>> => {
      const blob = blobs.get(commit) ?? '';
      const known =
        traits.get(blob) ?? new Set(blob ? traitsOf(await this.textOf(blob)).filter((trait) => wanted.has(trait)) : []);
      traits.set(blob, known);
      return known;
    };
    for (const commit of commits) {
      if (found.size === wanted.size) break;
      const own = [...(await traitsAt(commit.id))].filter((trait) => !found.has(trait));
      const inherited = own.length > 0 ? await Promise.all(commit.parents.map(traitsAt)) : [];
      for (const trait of own) if (!inherited.some((parent) => parent.has(trait))) found.set(trait, commit);
    }
    return found;
  }

  /**
   * Returns the merges that may have produced a commit. A rebase or cherry-pick records no merge, so its original
   * commit is found by author, time and subject.
   */
  async mergesBehind(commit: Commit): Promise<PastMerge[]> {
    const [first, second] = commit.parents;
    if (!first) return [];
    const parents = await listCommits(this.repo, ['--no-walk=unsorted', ...commit.parents, '--']);
    if (second) {
      const { from = shortId(second), into = shortId(first) } = branchesInMessage(commit.subject);
      const base = await gitAnswer(this.repo.root, ['merge-base', first, second]);
      const ours = { name: into, role: 'merged into', commit: parents[0] };
      const theirs = { name: from, role: 'merged in', commit: parents[1] };
      return [{ revisions: { base, ours: first, theirs: second }, origin: { ours, theirs } }];
    }
    const isOriginal = ({ id, author, time }: Commit): boolean =>
      id !== commit.id && author === commit.author && time === commit.time;
    const originals = (await this.reachable()).filter((other) => isOriginal(other) && other.subject === commit.subject);
    return originals.map((original) => ({
      revisions: { base: original.parents[0], ours: first, theirs: original.id },
      origin: {
        ours: { name: shortId(first), role: 'replayed onto', commit: parents[0] },
        theirs: { name: shortId(original.id), role: 'replayed commit', commit: original },
      },
    }));
  }

  /** Yields every version of the file that is on a branch, in a stash or in a reflog. */
  async *everyText(): AsyncGenerator<string> {
    const blobs = await this.blobsOf((await this.reachable()).map(({ id }) => id));
    for (const blob of new Set(blobs.values())) if (blob) yield await this.textOf(blob);
  }

  private reachable(): Promise<Commit[]> {
    this.everyCommit ??= this.log(['--all', '--reflog', '--full-history']);
    return this.everyCommit;
  }

  private log(selection: string[]): Promise<Commit[]> {
    return listCommits(this.repo, [`--max-count=${MAX_COMMITS}`, '--no-follow', ...selection, '--', this.path]);
  }

  private async blobsOf(commits: string[]): Promise<Map<string, string | undefined>> {
    const ids =
      commits.length > 0
        ? await findBlobs(
            this.repo,
            commits.map((commit) => `${commit}:${this.path}`),
          )
        : [];
    return new Map(commits.map((commit, at) => [commit, ids[at]]));
  }

  private async textOf(blob: string): Promise<string> {
    return plainText((await readBlobs(this.repo, [blob])).get(blob)?.toString() ?? '');
  }
}
