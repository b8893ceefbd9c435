import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  chownSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, refusal } from '../../base/errors.ts';
import { namesIn, readText, statOf } from '../../base/files.ts';
import type { Repo } from '../../base/git/repo.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { STATE } from '../places.ts';

/** Holds the session files that runners, screens and commands share. They get the group and permissions of `.git`. */
export class SessionStore {
  readonly root: string;
  private readonly repo: Repo;

  constructor(repo: Repo) {
    this.repo = repo;
    this.root = repo.root;
  }

  path(...parts: string[]): string {
    return join(this.repo.stateDir, STATE, ...parts);
  }

  sessionFile(id: string, name: string): string {
    return this.path('sessions', id, name);
  }

  /** Returns the sessions that have not ended or are not acknowledged, each with the key that its repeats share. */
  openSessions(): { id: string; key: string; marker: string }[] {
    return namesIn(this.path('open')).flatMap((name) => {
      const [, key, id] = /^([0-9a-f]+)\.(.+)(?<!\.tend-tmp)$/.exec(name) ?? [];
      return key && id ? { id, key, marker: this.path('open', name) } : [];
    });
  }

  markOpen(id: string, key: string): void {
    this.append(this.path('open', `${key}.${id}`), '');
  }

  unmarkOpen(id: string): void {
    for (const { marker } of this.openSessions().filter((session) => session.id === id))
      rmSync(marker, { force: true });
  }

  read<Value>(path: string): Value | undefined {
    return statOf(path) && (parseOrUndefined(readText(path)) as Value | undefined);
  }

  /** Creates the file atomically unless it exists, and returns whether this call did. Exactly one caller succeeds. */
  createOnce(path: string, value: object): boolean {
    // A suffix could make the file's name too long, so the temporary name is unrelated to it.
    const temporary = join(dirname(path), `${randomUUID()}.tend-tmp`);
    try {
      this.makeFolder(dirname(path));
      writeFileSync(temporary, `${JSON.stringify({ version: 1, ...value })}\n`, { flush: true });
      this.share(temporary, 0o660);
      linkSync(temporary, path);
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false;
      if (errorCode(error) !== 'EACCES') throw error;
      throw refusal(`you may not write to ${this.path()}. Its owner can share it: chmod -R g+rwX ${this.repo.gitDir}`);
    } finally {
      if (statOf(temporary)) rmSync(temporary);
    }
  }

  /** Appends to a file. The text always survives a kill, and with `flush` it also survives a power cut. */
  append(path: string, text: string, flush = false): void {
    const isNew = !statOf(path);
    if (isNew) this.makeFolder(dirname(path));
    appendFileSync(path, text, { flush, mode: 0o600 });
    if (isNew) this.share(path, 0o660);
  }

  /** Replaces the file atomically. */
  write(path: string, text: string): void {
    const temporary = join(dirname(path), `${randomUUID()}.tend-tmp`);
    this.append(temporary, text);
    renameSync(temporary, path);
  }

  makeFolder(path: string): void {
    if (statOf(path)) return;
    this.makeFolder(dirname(path));
    if (mkdirSync(path, { recursive: true })) this.share(path, 0o2777);
  }

  private share(path: string, modeMask: number): void {
    const { mode, gid } = statSync(this.repo.gitDir);
    const isInGroup = process.getuid?.() === 0 || process.getgroups?.().includes(gid);
    if (isInGroup && statSync(path).gid !== gid) chownSync(path, -1, gid);
    chmodSync(path, mode & modeMask);
  }
}
