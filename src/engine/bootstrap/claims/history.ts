import { posix } from 'node:path';
import { askGit, gitAnswer } from '../../../base/git/run.ts';
import { groupBy } from '../../../base/groups.ts';
import { foldersUpFrom } from '../project-files.ts';
import { VENDORED } from '../samples.ts';
import type { Tree } from '../tree.ts';
import { FILE_TYPE } from './path-words.ts';

/** Reading further back takes long in a large repository, and seldom finds more. */
const MAX_COMMITS = 3000;
const MAX_MOVES = 5;
const STAGED = 'staged';

/** Knows which files git once tracked, and where it moved them. */
export class History {
  private readonly tree: Tree;
  /** Maps each deleted file to the last commit that deleted it. */
  private readonly deletions: Map<string, string>;
  /** Lists the deleted files and their folders by name. */
  private readonly byName: Map<string, string[]>;
  private readonly renames = new Map<string, Promise<Map<string, string>>>();

  private constructor(tree: Tree, deletions: Map<string, string>) {
    this.tree = tree;
    this.deletions = deletions;
    this.byName = groupBy(new Set([...deletions.keys()].flatMap(foldersUpFrom)), (path) => posix.basename(path));
  }

  /** `alsoDeleted` lists files that are known to have existed, whatever git says. */
  static async read(tree: Tree, alsoDeleted: string[]): Promise<History> {
    const deleted = ['-z', '--name-only', '--relative', '--no-renames', '--diff-filter=D'];
    const committed = async (): Promise<string> => {
      const commits = (await gitAnswer(tree.root, ['rev-list', '--no-merges', `-${MAX_COMMITS}`, 'HEAD'])) ?? '';
      return (await askGit(tree.root, ['diff-tree', '--stdin', '-r', ...deleted], `${commits}\n`)).stdout.toString();
    };
    const lists = tree.isInGit
      ? await Promise.all([gitAnswer(tree.root, ['diff-index', ...deleted, 'HEAD']), committed()])
      : [];
    const deletions = new Map<string, string>();
    let commit = STAGED;
    for (const record of [...lists.flatMap((list) => list?.split('\0') ?? []), ...alsoDeleted]) {
      if (/^([\da-f]{40}|[\da-f]{64})$/.test(record)) commit = record;
      else if (record && !deletions.has(record)) deletions.set(record, commit);
    }
    return new History(tree, deletions);
  }

  /** Returns the file or folder that the path once named, when it is read from one of the folders or as a path's end. */
  formerPath(path: string, bases: string[], isExact: boolean): string | undefined {
    const bare = posix.normalize(path).replace(/\/$/, '');
    const named = this.byName.get(posix.basename(bare)) ?? [];
    const exact = bases.map((base) => posix.join(base, bare)).find((each) => named.includes(each));
    // A bare name is too common to be matched with a file anywhere, and `owner/name` is often another project's name.
    const isDistinctive = !isExact && bare.includes('/') && (FILE_TYPE.test(bare) || path.endsWith('/'));
    return exact ?? named.find((each) => isDistinctive && each.endsWith(`/${bare}`) && !VENDORED.test(each));
  }

  /** Returns where git moved a file or a folder, if it is still there. */
  async newPathOf(path: string, exists: (path: string) => boolean, moves = MAX_MOVES): Promise<string | undefined> {
    const file = this.deletions.has(path)
      ? path
      : [...this.deletions.keys()].find((each) => each.startsWith(`${path}/`));
    const renames = await this.renamesIn(this.deletions.get(file ?? ''));
    // A folder has moved to where most of its files went under the same names.
    const targets = [...renames].flatMap(([from, to]) => {
      const rest = from.slice(path.length);
      return `${from}/`.startsWith(`${path}/`)
        ? [to.endsWith(rest) ? to.slice(0, to.length - rest.length) : undefined]
        : [];
    });
    const [target] = [...groupBy(targets, (each) => each)].find(([, same]) => same.length > targets.length / 2) ?? [];
    if (!target || exists(target)) return target;
    return moves > 1 ? this.newPathOf(target, exists, moves - 1) : undefined;
  }

  private renamesIn(commit: string | undefined): Promise<Map<string, string>> {
    if (!commit || !this.tree.isInGit) return Promise.resolve(new Map());
    const known = this.renames.get(commit) ?? this.readRenames(commit);
    this.renames.set(commit, known);
    return known;
  }

  private async readRenames(commit: string): Promise<Map<string, string>> {
    const options = ['-z', '-M', '--name-status', '--relative', '--diff-filter=R'];
    const args =
      commit === STAGED
        ? ['diff-index', '--cached', ...options, 'HEAD']
        : ['diff-tree', '-r', '--no-commit-id', ...options, commit];
    const output = (await gitAnswer(this.tree.root, args)) ?? '';
    return new Map([...output.matchAll(/R\d*\0([^\0]+)\0([^\0]+)/g)].map(([, from = '', to = '']) => [from, to]));
  }
}
