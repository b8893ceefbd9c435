import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, namesIn } from './files.ts';
import type { Repo } from './git/repo.ts';

/**
 * Keeps texts that a person typed and has not saved yet, as files in `drafts/` of the state folder. A file is deleted
 * only when its text has been saved or discarded, so it survives an error, a crash and a closed terminal.
 */
export class Drafts {
  private readonly folder: string;
  private readonly pathsByKey = new Map<string, string>();

  constructor({ stateDir }: Repo) {
    this.folder = join(stateDir, 'drafts');
  }

  /** Returns the files that hold this process's unsaved texts. */
  get paths(): string[] {
    return [...this.pathsByKey.values()];
  }

  /** Returns the files that any process has left. */
  all(): string[] {
    const inside = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));
    return inside(this.folder).flatMap(inside);
  }

  /** Writes a new file, and returns its path. `name` gives an editor a hint of the syntax. */
  create(name: string, text: string | Buffer): string {
    makeFolder(this.folder);
    const folder = mkdtempSync(join(this.folder, `${new Date().toISOString().slice(0, 10)}-`));
    const path = join(folder, name.replace(/[^\w.-]+/g, '-').slice(-80));
    writeFileSync(path, text);
    return path;
  }

  /** Makes this file the draft of whatever `key` names, in place of an earlier one that it continues. */
  adopt(key: string, path: string): void {
    this.drop(key);
    this.pathsByKey.set(key, path);
  }

  pathOf(key: string): string | undefined {
    return this.pathsByKey.get(key);
  }

  /** Deletes a draft, once its text is saved or the person has discarded it. */
  drop(key: string): void {
    const path = this.pathsByKey.get(key);
    if (path) this.remove(path);
    this.pathsByKey.delete(key);
  }

  remove(path: string): void {
    rmSync(dirname(path), { recursive: true, force: true });
  }
}
