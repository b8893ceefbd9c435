import { randomUUID } from 'node:crypto';
import { refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { isRunning } from '../../base/processes.ts';
import type { BotFactory } from '../connection.ts';
import { PUSHING } from '../runs/attempts.ts';
import { build } from '../runs/build.ts';
import { IssueLock, readLockRecord } from '../runs/issue-lock.ts';
import { overLimit, withinLimits } from '../runs/limits.ts';
import { plan, specState } from '../runs/plan.ts';
import { helpReply, pullReplyOf, replyMark, replyOf } from '../runs/replies.ts';
import { revise } from '../runs/revise.ts';
import { type Progress, Run } from '../runs/run.ts';
import { withoutSecrets } from '../runs/secrets.ts';
import type { Trigger } from '../thread/commands.ts';
import { openRemarks } from '../thread/feedback.ts';
import {
  type Phase,
  type PostedRecord,
  phaseName,
  recordIn,
  recordsOf,
  recordText,
  withoutRecord,
} from '../thread/records.ts';
import { findSpec } from '../thread/spec.ts';
import { labelOn, latestIn, readThread, requireOpenIssue, type Thread } from '../thread/thread.ts';
import { nextTrigger, triggersOf } from '../thread/triggers.ts';

const LOGGED_LINES = 30;
const WORK = { plan, build, fix: revise };

/** Builds and revisions run a model's commands, and those that verify its work. */
export const runsCommands = (kind: Trigger['kind']): boolean => kind === 'build' || kind === 'fix';

export const HOST_BUILD_WARNING =
  "A build runs a model's commands, and outside a container they have all your rights. Use the image, or add --allow-host.";

/** The watcher, a forge event and a manual run each give this context to the logic that they share. */
export interface RunContext {
  factory: BotFactory;
  mayBuild: boolean;
  signal: AbortSignal;
  log(line: string): void;
  /** Logs a line only the first time, for messages that every poll would repeat. */
  logOnce(line: string): void;
}

/** This is a run that was requested at the command line. */
export interface ManualRequest extends Pick<Trigger, 'force' | 'spec'> {
  kind: Phase;
  takesOver: boolean;
}

export interface AnswerResult {
  runs: PostedRecord[];
  /** Another run has the issue's lock, and answers what is pending when it ends. */
  isBusy: boolean;
  /** A request is left, such as one that a limit holds back for now. */
  hasMore?: boolean;
}

async function post({ factory, log }: RunContext, number: number, lock: IssueLock): Promise<PostedRecord[]> {
  const { forge, bot } = factory;
  const { body = '', onPull } = lock.record.unposted ?? {};
  // The reply on the pull request goes first, because the record on the issue is what ends the request.
  const mark = replyMark(lock.record.trigger?.id ?? '');
  if (
    onPull &&
    !(await forge.comments(onPull.number)).some((each) => each.user.id === bot.id && each.body.includes(mark))
  )
    await forge.comment(onPull.number, onPull.body);
  const comment = await forge.comment(number, body);
  lock.update({ unposted: undefined });
  if (comment.user.id !== factory.bot.id)
    throw new TendError(
      `the bot's token belongs to ${comment.user.login}, not to ${factory.bot.login}. Correct factory.bot.`,
      {
        rule: 'wrong-token',
      },
    );
  const record = recordIn(comment.body);
  if (!record) return [];
  log(`#${number} ${recordText(record)} · ${comment.html_url}`);
  const worthLogging = record.outcome === 'ok' ? /^\*\*It changes/ : /\w/;
  for (const line of withoutRecord(comment.body).split('\n', LOGGED_LINES))
    if (worthLogging.test(line)) log(`#${number} ${line}`);
  return [{ ...record, comment }];
}

async function answer(start: RunContext, thread: Thread, trigger: Trigger, lock: IssueLock): Promise<PostedRecord[]> {
  const { factory, signal, log } = start;
  const { forge, settings } = factory;
  const { issue } = thread;
  const earlierSteps = lock.record.trigger?.id === trigger.id ? lock.record.steps : undefined;
  lock.update({ trigger, unposted: undefined, steps: earlierSteps });
  if (trigger.kind === 'help') {
    await forge.comment(trigger.pull ?? issue.number, helpReply(settings, trigger, issue.number));
    return [];
  }
  const label = trigger.kind === 'build' && labelOn(issue, settings.labels.build);
  // The label is removed even if the build is refused, so that adding it again is a new request.
  if (label) await forge.removeLabel(issue.number, label);
  const onProgress = ({ steps, ...progress }: Progress): void => {
    if (progress.step !== lock.record.progress?.step)
      log(`#${issue.number} ${phaseName(trigger.kind)}: ${progress.step}`);
    lock.update({ steps, progress: { ...progress, activity: progress.activity && withoutSecrets(progress.activity) } });
  };
  const run = new Run(factory, thread, trigger, onProgress, earlierSteps);
  const pull = trigger.kind === 'fix' ? thread.pullThread?.pull.number : undefined;
  if (pull) run.facts.pull = pull;
  const ending = overLimit(thread, settings, host().now()) ?? (await run.execute(WORK[trigger.kind], signal));
  const record = { ...run.record(ending), steps: run.steps };
  const onPull = pull ? { number: pull, body: pullReplyOf(ending.onPull ?? ending.paragraphs, record) } : undefined;
  const body = replyOf(ending.paragraphs, record, ending.block);
  lock.update({ unposted: { body, onPull, specState: ending.block && specState(run.thread) } });
  return post(start, issue.number, lock);
}

function nextDue({ factory: { settings }, mayBuild, logOnce }: RunContext, thread: Thread): Trigger | undefined {
  const { pending, ignored } = triggersOf(thread, settings);
  for (const why of ignored) logOnce(`#${thread.issue.number} ${why}`);
  if (!mayBuild && pending.some(({ kind }) => runsCommands(kind)))
    logOnce(`#${thread.issue.number} waits to be built. ${HOST_BUILD_WARNING}`);
  return nextTrigger(
    withinLimits(pending, thread, settings, host().now()).filter(({ kind }) => !runsCommands(kind) || mayBuild),
  );
}

/**
 * Returns the trigger for a manual request. One that was killed keeps its id, so that each step finds its earlier
 * result.
 */
function triggerFor({ kind, force, spec }: ManualRequest, thread: Thread, left: Trigger | undefined): Trigger {
  const isOutdated = recordsOf(thread).some(
    (record) =>
      record.trigger === left?.id &&
      ((record.outcome !== 'ok' && !record.commit) ||
        record.comment !== thread.comments.at(-1) ||
        (kind === 'fix' ? openRemarks(thread).length > 0 : record.spec !== findSpec(thread).spec?.sha256)),
  );
  const id = left?.kind === kind && left.id.startsWith('manual:') && !isOutdated ? left.id : `manual:${randomUUID()}`;
  return { id, kind, force, spec, position: latestIn(thread), at: Infinity };
}

async function answerNext(
  start: RunContext,
  number: number,
  lock: IssueLock,
  pick: (thread: Thread) => Trigger | undefined,
): Promise<PostedRecord[]> {
  // Another machine may have answered before we had the lock.
  const thread = await readThread(start.factory, number);
  const recorded = (id: string | undefined): PostedRecord[] =>
    recordsOf(thread).filter(({ trigger }) => trigger === id);
  const { unposted, trigger: left } = lock.record;
  const isCurrent = [undefined, specState(thread)].includes(unposted?.specState);
  if (unposted && isCurrent && recorded(left?.id).length === 0) return post(start, number, lock);
  lock.update({ unposted: undefined });
  // What a killed revision has pushed is reported first, or the next request would have the model do it again.
  const hasPushed = left?.kind === 'fix' && lock.record.steps?.some(({ text }) => text === PUSHING);
  if (hasPushed && start.mayBuild && thread.pullThread && recorded(left.id).length === 0)
    return answer(start, thread, left, lock);
  const trigger = pick(thread);
  if (!trigger) return [];
  return recorded(trigger.id).length > 0 ? recorded(trigger.id) : answer(start, thread, trigger, lock);
}

/** Answers all that is pending on an issue, one run at a time. */
export async function answerPending(start: RunContext, number: number, manual?: ManualRequest): Promise<AnswerResult> {
  const { factory, signal } = start;
  const runs: PostedRecord[] = [];
  const answered = new Set<string>();
  const isManualPending = (): boolean =>
    manual !== undefined && !runs.some(({ trigger, phase }) => trigger.startsWith('manual:') && phase === manual.kind);
  // The thread is read after the lock is released, so that a request which another process left to this one is not
  // missed.
  while (!signal.aborted) {
    const thread = await readThread(factory, number);
    const left = readLockRecord(factory, number);
    if (isManualPending()) requireOpenIssue(thread);
    else if (!nextDue(start, thread) && (!left || isRunning(left.holder)))
      return { runs, isBusy: false, hasMore: triggersOf(thread, factory.settings).pending.length > 0 };
    const lock = await IssueLock.acquire(factory, number, Boolean(isManualPending() && manual?.takesOver));
    if (!lock) return { runs, isBusy: true };
    const pick = (now: Thread): Trigger | undefined => {
      const trigger = manual && isManualPending() ? triggerFor(manual, now, lock.record.trigger) : nextDue(start, now);
      if (trigger && answered.has(trigger.id))
        throw refusal(`the forge does not show the answer to ${trigger.id} on #${number}, so tend stops there.`);
      if (trigger) answered.add(trigger.id);
      return trigger;
    };
    try {
      runs.push(...(await answerNext(start, number, lock, pick)));
    } finally {
      await lock.release();
    }
  }
  return { runs, isBusy: false };
}
