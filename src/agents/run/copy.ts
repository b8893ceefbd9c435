import {
  constants,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { writeFiles } from '../../base/changes/apply.ts';
import { changesOf, type FileChange } from '../../base/changes/change-set.ts';
import { readWorkFile } from '../../base/changes/work-files.ts';
import { attempt, refusal } from '../../base/errors.ts';
import { linkOnPath, namesIn, pathInside, statOf } from '../../base/files.ts';
import { gitFailure, runGit } from '../../base/git/run.ts';
import { currentDate } from '../../base/host.ts';
import { plural } from '../../base/text.ts';
import { planBootstrap } from '../../engine/bootstrap/changes.ts';
import { CONTEXT_FOLDER, ENTRY, META } from '../../engine/bootstrap/context-files.ts';
import { readStatus } from '../../engine/bootstrap/status.ts';
import { readTree } from '../../engine/bootstrap/tree.ts';
import { CONFIG_FILES } from '../../engine/clients/paths.ts';
import { DRAFTS, RESEARCH } from '../../ia/files/places.ts';
import { Reader } from '../../ia/files/reader.ts';

const MAX_FILES = 200_000;
const MAX_FILE_BYTES = 5 * 1024 * 1024;
const CONCURRENT_COPIES = 16;
/** Matches the files that opencode itself writes. */
const OPENCODE_FILES =
  /^(\.git|(\.opencode\/)?opencode\.jsonc?|\.opencode\/(\.gitignore|node_modules|package(-lock)?\.json|bun\.lock))$/;

function stampsUnder(root: string, folder = '', stamps = new Map<string, string>()): Map<string, string> {
  for (const path of readdirSync(join(root, folder)).map((name) => folder + name)) {
    const stats = OPENCODE_FILES.test(path)
      ? undefined
      : lstatSync(join(root, path), { bigint: true, throwIfNoEntry: false });
    if (stats?.isDirectory()) stampsUnder(root, `${path}/`, stamps);
    else if (stats) stamps.set(path, `${stats.size} ${stats.ctimeNs}`);
  }
  return stamps;
}

/** One listener removes them all, since Node warns of more than ten. */
const copies = new Set<ScratchCopy>();

function removeCopies(): void {
  for (const copy of copies) copy.remove();
}

/**
 * Holds a temporary copy of the repository for an agent to work in. It has no symbolic links, so no write can end up
 * outside it.
 */
export class ScratchCopy {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), 'tend-run-')));
  private stamps = new Map<string, string>();
  private context: FileChange[] = [];

  constructor() {
    if (copies.size === 0) process.on('exit', removeCopies);
    copies.add(this);
  }

  readonly remove = (): void => {
    copies.delete(this);
    if (copies.size === 0) process.off('exit', removeCopies);
    try {
      rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A build can leave read-only folders, as Go does. That must not cost the run its result.
    }
  };

  /**
   * Copies the files that git lists, and also the drafts, settings, context and `needed` paths, which git may ignore.
   * Large files are skipped.
   */
  async fill(source: string, signal: AbortSignal, needed: string[] = []): Promise<void> {
    const folders = [DRAFTS, RESEARCH, `${CONTEXT_FOLDER}/skills`, ...needed];
    const unlisted = [ENTRY, META, ...needed, ...folders.flatMap((folder) => new Reader(source).walk(folder))];
    const files = new Set([...(await readTree(source)).files, ...unlisted, ...CONFIG_FILES]);
    if (files.size > MAX_FILES)
      throw refusal(`model help copies the repository, which may have at most ${plural(MAX_FILES, 'file')}.`);
    const copyOne = async (file: string): Promise<void> => {
      const from = attempt(() => pathInside(source, file));
      const stats = typeof from === 'string' ? statOf(from) : undefined;
      if (signal.aborted || typeof from !== 'string' || !stats?.isFile() || stats.size > MAX_FILE_BYTES) return;
      await mkdir(dirname(join(this.root, file)), { recursive: true });
      await copyFile(from, join(this.root, file), constants.COPYFILE_FICLONE);
    };
    const limit = pLimit(CONCURRENT_COPIES);
    await Promise.all([...files].map((file) => limit(copyOne, file)));
    if (signal.aborted) throw refusal('cancelled. Nothing was changed.');
    // opencode's edit patterns are relative to the root of a work tree.
    const made = await runGit(this.root, ['init', '--quiet'], { env: { GIT_DIR: '.git' } });
    if (made.status !== 0) throw gitFailure('init', made);
  }

  /**
   * Stops opencode from downloading its plugin package, which it does for each new `.opencode/`. Only a project that
   * has its own code there needs the package.
   */
  private preventPluginDownload(): void {
    const folder = join(this.root, CONTEXT_FOLDER);
    if (namesIn(folder).some((name) => /^(plugins?|tools?|package\.json)$/.test(name))) return;
    mkdirSync(join(folder, 'node_modules'), { recursive: true });
    writeFileSync(join(folder, 'package-lock.json'), '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}');
  }

  /** Lists all files in the copy, including those that git would ignore. */
  files(): string[] {
    return [...stampsUnder(this.root).keys()];
  }

  apply(changes: FileChange[]): void {
    writeFiles(this.root, { title: 'prepare a run', changes });
  }

  /** Bootstraps or refreshes the context in the copy. Any change after this call counts as the agent's. */
  async begin(): Promise<void> {
    // In a clone, the context folder can be a symbolic link, and nothing is written through one.
    if (!linkOnPath(this.root, CONTEXT_FOLDER)) {
      const { set } = await planBootstrap(await readStatus(this.root), false, currentDate());
      writeFiles(this.root, set);
      this.context = changesOf(set, 'file');
      this.preventPluginDownload();
    }
    this.stamps = stampsUnder(this.root);
  }

  /** Returns whether a file has exactly the context that was generated for the run, even if it was rewritten since. */
  isGivenContext(file: string): boolean {
    const given = this.context.find(({ path }) => path === file);
    return given !== undefined && given.after === attempt(() => readWorkFile(this.root, file));
  }

  /** Lists the files that were written or removed since `begin`. */
  touched(): string[] {
    const now = stampsUnder(this.root);
    return [...new Set([...this.stamps.keys(), ...now.keys()])]
      .filter((path) => this.stamps.get(path) !== now.get(path))
      .sort();
  }
}
