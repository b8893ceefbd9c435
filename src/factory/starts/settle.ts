import { randomUUID } from 'node:crypto';
import { refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { isRunning } from '../../base/processes.ts';
import type { BotFactory } from '../connection.ts';
import { build } from '../runs/build.ts';
import { Holding, readClaim } from '../runs/claim.ts';
import { overLimit, withoutHeld } from '../runs/limits.ts';
import { plan, specState } from '../runs/plan.ts';
import { helpReply, replyOf } from '../runs/replies.ts';
import { Run } from '../runs/run.ts';
import { withoutSecrets } from '../runs/secrets.ts';
import { type Phase, type Recorded, recordIn, recordsOf, recordText, withoutRecord } from '../thread/records.ts';
import { findSpec } from '../thread/spec.ts';
import { labelOn, latestIn, readThread, requireOpenIssue, type Thread } from '../thread/thread.ts';
import { nextTrigger, type Trigger, triggersOf } from '../thread/triggers.ts';

const LOGGED_LINES = 30;

export const ON_HOST =
  "A build runs a model's commands, and outside a container they have all your rights. Use the image, or add --allow-host.";

/** What each of the three starts gives to the logic that they share. */
export interface Start {
  factory: BotFactory;
  mayBuild: boolean;
  signal: AbortSignal;
  log(line: string): void;
  /** For what every poll would say again. */
  logOnce(line: string): void;
}

/** A run that is asked for at the command line. */
export interface ByHand extends Pick<Trigger, 'force' | 'spec'> {
  kind: Phase;
  takesOver: boolean;
}

export interface Settled {
  runs: Recorded[];
  /** Another run has the issue, and takes what is pending when it ends. */
  isBusy: boolean;
  /** A request is left, such as one that a limit holds back for now. */
  hasMore?: boolean;
}

async function post({ factory, log }: Start, number: number, holding: Holding): Promise<Recorded[]> {
  const comment = await factory.forge.comment(number, holding.claim.unposted?.body ?? '');
  holding.note({ unposted: undefined });
  if (comment.user.id !== factory.bot.id)
    throw new TendError(
      `the bot's token is that of ${comment.user.login}, and not of ${factory.bot.login}. Mend factory.bot.`,
      {
        rule: 'wrong-token',
      },
    );
  const record = recordIn(comment.body);
  if (!record) return [];
  log(`#${number} ${recordText(record)} · ${comment.html_url}`);
  const reasons = record.outcome === 'ok' ? [] : withoutRecord(comment.body).split('\n', LOGGED_LINES);
  for (const line of reasons) if (/\w/.test(line)) log(`#${number} ${line}`);
  return [{ ...record, comment }];
}

async function answer(start: Start, thread: Thread, trigger: Trigger, holding: Holding): Promise<Recorded[]> {
  const { factory, signal, log } = start;
  const { forge, settings } = factory;
  const { issue } = thread;
  holding.note({ trigger, unposted: undefined });
  if (trigger.kind === 'help') {
    await forge.comment(issue.number, helpReply(settings, trigger.id));
    return [];
  }
  const isBuild = trigger.kind === 'build';
  const label = isBuild && labelOn(issue, settings.labels.build);
  // Even if the build is refused, so that adding it again is a new request.
  if (label) await forge.removeLabel(issue.number, label);
  const run = new Run(factory, thread, trigger, (progress) => {
    if (progress.step !== holding.claim.progress?.step) log(`#${issue.number} ${trigger.kind}: ${progress.step}`);
    holding.note({ progress: { ...progress, activity: progress.activity && withoutSecrets(progress.activity) } });
  });
  const ending = overLimit(thread, settings, host().now()) ?? (await run.carryOut(isBuild ? build : plan, signal));
  const body = replyOf(ending.paragraphs, run.record(ending), ending.block);
  holding.note({ unposted: { body, specState: ending.block && specState(run.thread) } });
  return post(start, issue.number, holding);
}

function dueIn({ factory: { settings }, mayBuild, logOnce }: Start, thread: Thread): Trigger | undefined {
  const { pending, ignored } = triggersOf(thread, settings);
  for (const why of ignored) logOnce(`#${thread.issue.number} ${why}`);
  if (!mayBuild && pending.some(({ kind }) => kind === 'build'))
    logOnce(`#${thread.issue.number} waits to be built. ${ON_HOST}`);
  return nextTrigger(
    withoutHeld(pending, thread, settings, host().now()).filter(({ kind }) => kind !== 'build' || mayBuild),
  );
}

/** A request by hand that was killed keeps its id, by which each step finds its own result. */
function triggerFor({ kind, force, spec }: ByHand, thread: Thread, left: Trigger | undefined): Trigger {
  const isOutdated = recordsOf(thread).some(
    (record) =>
      record.trigger === left?.id &&
      (record.outcome !== 'ok' ||
        record.comment !== thread.comments.at(-1) ||
        record.spec !== findSpec(thread).spec?.sha256),
  );
  const id = left?.kind === kind && left.id.startsWith('manual:') && !isOutdated ? left.id : `manual:${randomUUID()}`;
  return { id, kind, force, spec, position: latestIn(thread), at: Infinity };
}

async function takeTurn(
  start: Start,
  number: number,
  holding: Holding,
  pick: (thread: Thread) => Trigger | undefined,
): Promise<Recorded[]> {
  // Another machine may have answered before we had the lock.
  const thread = await readThread(start.factory, number);
  const recorded = (id: string | undefined): Recorded[] => recordsOf(thread).filter(({ trigger }) => trigger === id);
  const { unposted, trigger: left } = holding.claim;
  const isCurrent = [undefined, specState(thread)].includes(unposted?.specState);
  if (unposted && isCurrent && recorded(left?.id).length === 0) return post(start, number, holding);
  holding.note({ unposted: undefined });
  const trigger = pick(thread);
  if (!trigger) return [];
  return recorded(trigger.id).length > 0 ? recorded(trigger.id) : answer(start, thread, trigger, holding);
}

/** Answers all that is pending on an issue, one run at a time. */
export async function settle(start: Start, number: number, byHand?: ByHand): Promise<Settled> {
  const { factory, signal } = start;
  const runs: Recorded[] = [];
  const answered = new Set<string>();
  const isAsking = (): boolean =>
    byHand !== undefined && !runs.some(({ trigger, phase }) => trigger.startsWith('manual:') && phase === byHand.kind);
  // The thread is read after the lock is let go, so that a request that another start left to us is not missed.
  while (!signal.aborted) {
    const [thread, left] = [await readThread(factory, number), readClaim(factory, number)];
    if (isAsking()) requireOpenIssue(thread);
    else if (!dueIn(start, thread) && (!left || isRunning(left.holder)))
      return { runs, isBusy: false, hasMore: triggersOf(thread, factory.settings).pending.length > 0 };
    const holding = await Holding.take(factory, number, Boolean(isAsking() && byHand?.takesOver));
    if (!holding) return { runs, isBusy: true };
    const pick = (now: Thread): Trigger | undefined => {
      const trigger = byHand && isAsking() ? triggerFor(byHand, now, holding.claim.trigger) : dueIn(start, now);
      if (trigger && answered.has(trigger.id))
        throw refusal(`the forge does not show the answer to ${trigger.id} on #${number}, so tend stops there.`);
      if (trigger) answered.add(trigger.id);
      return trigger;
    };
    try {
      runs.push(...(await takeTurn(start, number, holding, pick)));
    } finally {
      await holding.release();
    }
  }
  return { runs, isBusy: false };
}
