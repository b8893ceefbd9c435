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
import { compareText } from '../../base/text.ts';
import { STATE } from '../places.ts';

/** Holds the session files that runners, screens and commands share. They get the group and permissions of `.git`. */
export class SessionStore {
  readonly root: string;
  private readonly repo: Repo;
  /** These are the open sessions by key, as first listed. Those of the first release have no file under `keys/`. */
  private listedKeys: Map<string, string> | undefined;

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
  openSessions(): { id: string; key: string }[] {
    return namesIn(this.path('open')).flatMap((name) => {
      const [, key, id] = /^([0-9a-f]+)\.(.+)(?<!\.tend-tmp)$/.exec(name) ?? [];
      return key && id ? { id, key } : [];
    });
  }

  markOpen(id: string, key: string): void {
    this.append(this.path('open', `${key}.${id}`), '');
    this.write(this.path('keys', key), id);
  }

  /** Returns the latest session that was opened with this key. */
  latestWith(key: string): string | undefined {
    this.listedKeys ??= new Map(
      this.openSessions()
        .sort((a, b) => compareText(a.id, b.id))
        .map((open) => [open.key, open.id]),
    );
    return statOf(this.path('keys', key)) ? readText(this.path('keys', key)) : this.listedKeys.get(key);
  }

  /** Without the session's key, its marker has to be looked for. */
  unmarkOpen(id: string, key?: string): void {
    const keys = key ? [key] : this.openSessions().flatMap((session) => (session.id === id ? session.key : []));
    for (const each of keys) rmSync(this.path('open', `${each}.${id}`), { force: true });
  }

  read<Value>(path: string): Value | undefined {
    return statOf(path) && (parseOrUndefined(readText(path)) as Value | undefined);
  }

  /** Creates the file atomically unless it exists, and returns whether this call did. Exactly one caller succeeds. */
  createOnce(path: string, value: object, flush = true): boolean {
    // A suffix could make the file's name too long, so the temporary name is unrelated to it.
    const temporary = join(dirname(path), `${randomUUID()}.tend-tmp`);
    try {
      this.makeFolder(dirname(path));
      writeFileSync(temporary, `${JSON.stringify({ version: 1, ...value })}\n`, { flush });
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
  write(path: string, text: string, flush = false): void {
    const temporary = join(dirname(path), `${randomUUID()}.tend-tmp`);
    this.append(temporary, text, flush);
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
