import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isExpected, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { ForgeError } from '../forge/http.ts';
import { IssueCache } from '../issue-cache.ts';
import type { PostedRecord } from '../thread/records.ts';
import { readPeople } from '../thread/thread.ts';
import { answerPending, type RunContext } from './answer.ts';

/** Retrying does not fix the errors with these rules. */
const FATAL = ['wrong-token', 'missing-scope'];

/** A request that a limit holds back is checked again after this long. */
const RECHECK_MS = 5 * 60_000;

export interface WatchOptions {
  intervalSeconds: number;
  /** This many issues are worked on at once. */
  jobs: number;
  /** The watcher ends when everything that is pending now has been answered. */
  once: boolean;
  onRun(run: PostedRecord): void;
}

/** Polls until it is stopped. A forge that is down is mentioned once, and tried again. */
export async function watch(given: RunContext, { intervalSeconds, jobs, once, onRun }: WatchOptions): Promise<void> {
  const { factory, log } = given;
  const aborter = new AbortController();
  const start = { ...given, signal: aborter.signal };
  given.signal.addEventListener('abort', () => aborter.abort());
  const survey = new IssueCache(factory, 'open');
  const limit = pLimit(jobs);
  const changed = new Set<number>();
  const due = new Set<number>();
  const active = new Map<number, Promise<void>>();
  const recheckAt = new Map<number, number>();
  let lastProblem: string | undefined;
  let fatal: unknown;
  let pauseSeconds = 0;

  const handleError = (error: unknown): void => {
    if (once || !isExpected(error) || (error instanceof TendError && FATAL.includes(error.rule ?? ''))) {
      fatal ??= error;
      if (!once) aborter.abort();
      return;
    }
    if (lastProblem !== error.message) log(`${error.message} The watcher keeps trying.`);
    lastProblem = error.message;
    pauseSeconds = (error instanceof ForgeError && error.pauseSeconds) || 0;
  };
  const work = async (number: number): Promise<void> => {
    due.delete(number);
    try {
      const { runs, isBusy, hasMore } = await answerPending(start, number);
      for (const run of runs) onRun(run);
      if (hasMore && !recheckAt.has(number)) recheckAt.set(number, host().now() + RECHECK_MS);
      if (isBusy) due.add(number);
      if (isBusy) start.logOnce(`#${number} waits: another run is at work there`);
    } catch (error) {
      if (!(error instanceof ForgeError && error.rule === 'no-issue')) due.add(number);
      handleError(error);
    }
    active.delete(number);
  };
  const poll = async (): Promise<void> => {
    for (const { number, state } of await survey.update()) if (state === 'open') changed.add(number);
    const people = changed.size > 0 && (await readPeople(factory));
    for (const issue of [...changed].flatMap((number) => survey.issues.get(number) ?? []))
      if (people && survey.mayHaveWork(issue, people)) due.add(issue.number);
    changed.clear();
    for (const [number, at] of recheckAt) if (at <= host().now() && recheckAt.delete(number)) due.add(number);
    if (lastProblem && due.size === 0 && active.size === 0) {
      log('The forge answers again.');
      lastProblem = undefined;
    }
    for (const number of due) if (!active.has(number)) active.set(number, limit(work, number));
  };

  while (!aborter.signal.aborted) {
    await poll().catch(handleError);
    if (once) break;
    const seconds = Math.max(intervalSeconds, pauseSeconds);
    pauseSeconds = 0;
    await sleep(1000 * seconds, undefined, { signal: aborter.signal }).catch(() => {});
  }
  await Promise.all(active.values());
  if (fatal) throw fatal;
}
