import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeAtomically } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { withLock } from '../../base/lock.ts';
import { isRunning, type Process, THIS_PROCESS } from '../../base/processes.ts';
import type { BotFactory, Factory } from '../connection.ts';
import { unless } from '../forge/http.ts';
import type { Trigger } from '../thread/triggers.ts';
import type { Progress } from './run.ts';

/** The bot's reaction to an issue while it works there. It is also the lock between machines. */
const AT_WORK = 'eyes';
const GRACE_MINUTES = 5;

/** What this machine knows of its run on an issue. It outlives a crash, so that the next start can go on. */
export interface Claim {
  version: 1;
  /** None once the process has let go. */
  holder?: Process;
  /** When this claim made the reaction, or may have. */
  reactedAt?: number;
  startedAt: number;
  trigger?: Trigger;
  progress?: Progress;
  /** The reply, until the forge has it. A plan's only holds for the spec that it started from. */
  unposted?: { body: string; specState?: string };
}

const pathOf = ({ stateDir }: Factory, issue: number): string => join(stateDir, `${issue}.json`);

export const readClaim = (factory: Factory, issue: number): Claim | undefined =>
  parseOrUndefined(readText(pathOf(factory, issue))) as Claim | undefined;

async function reactionTime({ forge, bot }: Factory, issue: number): Promise<number | undefined> {
  return (await forge.reactions(issue)).find(({ user, content }) => user.id === bot?.id && content === AT_WORK)
    ?.created_at;
}

const isRecent = ({ settings }: Factory, since: number | undefined): boolean =>
  since !== undefined && host().now() - since < (settings.runMinutes + GRACE_MINUTES) * 60_000;

/** When the bot started work on the issue, on any machine. Nothing if that is too long ago for it to be still at it. */
export async function atWorkSince(factory: Factory, issue: number): Promise<number | undefined> {
  const since = await reactionTime(factory, issue);
  return isRecent(factory, since) ? since : undefined;
}

/** The right to run on one issue. */
export class Holding {
  claim: Claim;
  private readonly factory: BotFactory;
  private readonly issue: number;

  private constructor(factory: BotFactory, issue: number, left: Claim | undefined) {
    this.factory = factory;
    this.issue = issue;
    this.claim = { ...left, version: 1, holder: THIS_PROCESS, startedAt: host().now(), progress: undefined };
  }

  /** Nothing if another run has it. One that died here is taken over at once, and one elsewhere when its time is up. */
  static async take(factory: BotFactory, issue: number, takesOver: boolean): Promise<Holding | undefined> {
    const holding = await withLock(pathOf(factory, issue), () => {
      const left = readClaim(factory, issue);
      if (isRunning(left?.holder)) return undefined;
      const taken = new Holding(factory, issue, left);
      taken.note({});
      return taken;
    });
    let isOurs = false;
    try {
      isOurs = Boolean(await holding?.react(takesOver));
    } finally {
      if (!isOurs) await holding?.release();
    }
    return isOurs ? holding : undefined;
  }

  note(changes: Partial<Claim>): void {
    this.claim = { ...this.claim, ...changes };
    writeAtomically(pathOf(this.factory, this.issue), JSON.stringify(this.claim));
  }

  /** What could not be undone or posted stays noted. */
  async release(): Promise<void> {
    try {
      if (this.claim.reactedAt) await unless([403, 404], this.factory.forge.unreact(this.issue, AT_WORK));
      this.claim.reactedAt = undefined;
    } finally {
      if (this.claim.reactedAt || this.claim.unposted)
        this.note({ holder: undefined, trigger: this.claim.unposted && this.claim.trigger });
      else rmSync(pathOf(this.factory, this.issue), { force: true });
    }
  }

  private async react(takesOver: boolean): Promise<boolean> {
    const { factory, issue } = this;
    // An instance can turn reactions off, and then only this machine's lock holds.
    const react = async (): Promise<boolean> => (await unless([403, 404], factory.forge.react(issue, AT_WORK))) ?? true;
    const since = await unless([403, 404], reactionTime(factory, issue));
    // A much later one is of a machine that has taken over since this claim's process died.
    const isOwn = since !== undefined && since < (this.claim.reactedAt ?? 0) + GRACE_MINUTES * 60_000;
    const isFree = isOwn || takesOver || !isRecent(factory, since);
    this.note({ reactedAt: isFree ? host().now() : undefined });
    if (!isFree) return false;
    if (since !== undefined) await factory.forge.unreact(issue, AT_WORK);
    if (await react()) return true;
    this.note({ reactedAt: undefined });
    return false;
  }
}
