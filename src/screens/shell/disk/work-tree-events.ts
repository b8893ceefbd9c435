import { basename, dirname, join, relative } from 'node:path';
import { isInFolder } from '../../../base/files.ts';
import { listFiles } from '../../../base/git/index-file.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { git, PASSIVE_ARGS, runGit } from '../../../base/git/run.ts';
import { FolderEvents } from './folder-events.ts';

/** Git is asked about the paths of this much time at once. */
const GATHER_MS = 100;
const MAX_REMEMBERED = 50_000;

interface Listener {
  /** Returns whether the path matters even if git ignores it, as a draft does. */
  isWanted(path: string): boolean;
  onChange(path: string): void;
}

/** Reports changes in git's state and in the work tree. A build that writes to ignored paths wakes nothing. */
export class WorkTreeEvents {
  readonly folders: FolderEvents;
  private readonly repo: Repo;
  private readonly listener: Listener;
  private readonly isIgnored = new Map<string, boolean>();
  private readonly unasked = new Set<string>();

  constructor(repo: Repo, listener: Listener, signal: AbortSignal) {
    this.repo = repo;
    this.listener = listener;
    this.folders = new FolderEvents((path) => this.take(path), signal);
  }

  async start(): Promise<void> {
    const { repo, folders } = this;
    for (const folder of [repo.gitDir, join(repo.gitDir, 'logs')]) folders.add(folder, false);
    const [files, untracked] = await Promise.all([
      listFiles(repo),
      git(repo.root, ['ls-files', '-z', '--others', '--directory', '--exclude-standard']),
    ]);
    // An empty folder is in no list of files.
    const newFolders = untracked.split('\0').flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : []));
    const known = new Set(['.', ...files.map(dirname), ...newFolders]);
    for (const folder of known) known.add(dirname(folder));
    for (const folder of known) folders.add(join(repo.root, folder));
  }

  private take(path: string): void {
    const { repo, listener, isIgnored, unasked } = this;
    if (basename(path) === '.gitignore' || isIgnored.size > MAX_REMEMBERED) isIgnored.clear();
    if (isInFolder(path, repo.gitDir) || listener.isWanted(path) || isIgnored.get(path) === false)
      listener.onChange(path);
    else if (isIgnored.has(path)) this.folders.remove(path);
    else {
      if (unasked.size === 0) setTimeout(() => this.askGit(), GATHER_MS).unref();
      unasked.add(path);
    }
  }

  private async askGit(): Promise<void> {
    const { root } = this.repo;
    const paths = [...this.unasked];
    this.unasked.clear();
    const input = paths.map((path) => `./${relative(root, path)}\0`).join('');
    // If git fails, as it does for a path in a submodule or when the folder has gone, nothing counts as ignored.
    const answer = await runGit(root, [...PASSIVE_ARGS, 'check-ignore', '-z', '--stdin'], { input }).catch(() => {});
    const ignored = new Set(
      answer?.stdout
        .toString()
        .split('\0')
        .filter(Boolean)
        .map((path) => join(root, path)),
    );
    for (const path of paths) {
      this.isIgnored.set(path, ignored.has(path));
      if (ignored.has(path)) this.folders.remove(path);
      else this.listener.onChange(path);
    }
  }
}
