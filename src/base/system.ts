import type * as z from 'zod';
import type { CacheAccess } from './cache.ts';
import type { Finding } from './findings.ts';
import type { Repo } from './git/repo.ts';
import type { InboxItem } from './inbox-item.ts';
import type { Context } from './operations/context.ts';
import type { Operation } from './operations/operation.ts';

/** This much of a snapshot is needed while no screen shows its system. */
export interface SystemSnapshot {
  items: InboxItem[];
  /** This is the number on the system's tab, where that is not the number of items. */
  needingWork?: number;
}

/** Describes how the inbox and the screens watch a system's files. */
export interface Watch<Snapshot extends SystemSnapshot = SystemSnapshot> {
  paths(repo: Repo): string[];
  /**
   * Returns a string that changes whenever a new snapshot may differ. It is empty while the repository lacks the
   * system.
   */
  stamp(paths: string[], repo: Repo): string;
  read(repo: Repo, previous?: Snapshot): Promise<Snapshot>;
  /** Returns the items and the count that `read` would, with the help of the cache. */
  readSummary?(access: CacheAccess): Promise<SystemSnapshot>;
  /** Its snapshot also depends on any file of the work tree, or on what no file shows, such as the time. */
  alsoDependsOn?: 'work-tree' | 'time';
}

/** The first word of a system's commands, as in `tend kb`. */
export interface CommandGroup {
  name: string;
  alias?: string;
  summary: string;
  example: string;
  /** The screen that the group's name alone opens. */
  screen?: string;
  /** A flag that the screen and all of the group's commands take. */
  flag?: { usage: string; description: string };
  subgroups?: Pick<CommandGroup, 'name' | 'summary' | 'example'>[];
}

/**
 * The interface between a system and the rest of the program. It is loaded on every start, so it imports the system's
 * code only on first use.
 */
export interface System {
  name: string;
  group?: CommandGroup;
  /** The groups of other systems to which it adds commands. */
  addsTo?: string[];
  /** If one command is wanted, it may return only some operations, so that it loads less code. */
  operations(wanted?: string): Promise<Operation[]>;
  /** Returns the schema of its sections of `tend.config.yml`. */
  settings?(): Promise<z.ZodObject>;
  watch?: Watch;
  /** Says what is wrong with its files, for `tend check`. */
  check?(context: Context): Promise<Finding[]>;
  /** Says what is wrong with this clone's set-up, for `tend doctor`. `forgeRepository` is given as `owner/name`. */
  diagnose?(repo: Repo, forgeRepository?: string): Promise<Finding[]>;
}
