import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeAtomically } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { isRunning, type Process, THIS_PROCESS } from '../../base/processes.ts';
import type { BotFactory, Factory } from '../connection.ts';
import { ignoreStatuses } from '../forge/http.ts';
import type { Trigger } from '../thread/commands.ts';
import type { Step } from '../thread/records.ts';
import type { Progress } from './run.ts';

/** The bot puts this reaction on an issue while it works there. The reaction is also the lock between machines. */
const LOCK_REACTION = 'eyes';
const GRACE_MINUTES = 5;

/** This machine's record of its run on an issue. It survives a crash, so that the next start can resume the run. */
export interface LockRecord {
  version: 1;
  /** The holder is undefined once the process has released the lock. */
  holder?: Process;
  /** This is when this machine added the reaction, or may have added it. */
  reactedAt?: number;
  startedAt: number;
  trigger?: Trigger;
  progress?: Omit<Progress, 'steps'>;
  /** The reply is kept here until the forge has it. A plan's reply is valid only for the spec that it started from. */
  unposted?: { body: string; specState?: string; onPull?: { number: number; body: string } };
  /** This is the step log of the trigger's run, which a run that resumes it continues. */
  steps?: Step[];
}

const pathOf = ({ stateDir }: Factory, issue: number): string => join(stateDir, `${issue}.json`);

export const readLockRecord = (factory: Factory, issue: number): LockRecord | undefined =>
  parseOrUndefined(readText(pathOf(factory, issue))) as LockRecord | undefined;

async function reactionTime({ forge, bot }: Factory, issue: number): Promise<number | undefined> {
  return (await forge.reactions(issue)).find(({ user, content }) => user.id === bot?.id && content === LOCK_REACTION)
    ?.created_at;
}

const isRecent = ({ settings }: Factory, since: number | undefined): boolean =>
  since !== undefined && host().now() - since < (settings.runMinutes + GRACE_MINUTES) * 60_000;

/** Returns when the bot started work on the issue, on any machine, or undefined if that run must have ended by now. */
export async function runningSince(factory: Factory, issue: number): Promise<number | undefined> {
  const since = await reactionTime(factory, issue);
  return isRecent(factory, since) ? since : undefined;
}

/** The lock gives one process the right to run on an issue. */
export class IssueLock {
  record: LockRecord;
  private readonly factory: BotFactory;
  private readonly issue: number;

  private constructor(factory: BotFactory, issue: number, previous: LockRecord | undefined) {
    this.factory = factory;
    this.issue = issue;
    this.record = { ...previous, version: 1, holder: THIS_PROCESS, startedAt: host().now(), progress: undefined };
  }

  /**
   * Takes the lock, or returns undefined if another run has it. The lock of a run that died on this machine is taken
   * over at once, and one from another machine when its time is up.
   */
  static async acquire(factory: BotFactory, issue: number, takesOver: boolean): Promise<IssueLock | undefined> {
    const lock = await withLock(pathOf(factory, issue), () => {
      const previous = readLockRecord(factory, issue);
      if (isRunning(previous?.holder)) return undefined;
      const taken = new IssueLock(factory, issue, previous);
      taken.update({});
      return taken;
    });
    let isOurs = false;
    try {
      isOurs = Boolean(await lock?.react(takesOver));
    } finally {
      if (!isOurs) await lock?.release();
    }
    return isOurs ? lock : undefined;
  }

  update(changes: Partial<LockRecord>): void {
    this.record = { ...this.record, ...changes };
    writeAtomically(pathOf(this.factory, this.issue), JSON.stringify(this.record));
  }

  /**
   * Releases the lock. A reaction that could not be removed, or a reply that could not be posted, stays in the record.
   */
  async release(): Promise<void> {
    try {
      if (this.record.reactedAt)
        await ignoreStatuses([403, 404], this.factory.forge.unreact(this.issue, LOCK_REACTION));
      this.record.reactedAt = undefined;
    } finally {
      if (this.record.reactedAt || this.record.unposted)
        this.update({ holder: undefined, trigger: this.record.unposted && this.record.trigger });
      else rmSync(pathOf(this.factory, this.issue), { force: true });
    }
  }

  private async react(takesOver: boolean): Promise<boolean> {
    const { factory, issue } = this;
    // A forge can turn reactions off, and then only this machine's lock applies.
    const react = async (): Promise<boolean> =>
      (await ignoreStatuses([403, 404], factory.forge.react(issue, LOCK_REACTION))) ?? true;
    const since = await ignoreStatuses([403, 404], reactionTime(factory, issue));
    // A much later reaction belongs to a machine that took over after this record's process died.
    const isOwn = since !== undefined && since < (this.record.reactedAt ?? 0) + GRACE_MINUTES * 60_000;
    const isFree = isOwn || takesOver || !isRecent(factory, since);
    this.update({ reactedAt: isFree ? host().now() : undefined });
    if (!isFree) return false;
    if (since !== undefined) await factory.forge.unreact(issue, LOCK_REACTION);
    if (await react()) return true;
    this.update({ reactedAt: undefined });
    return false;
  }
}
