import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isExpected, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { ForgeError } from '../forge/http.ts';
import { Survey } from '../survey.ts';
import type { Recorded } from '../thread/records.ts';
import { readPeople } from '../thread/thread.ts';
import { type Start, settle } from './settle.ts';

/** Waiting does not mend these. */
const FATAL = ['wrong-token', 'missing-scope'];

/** For a request that a limit holds back. */
const RELOOK_MS = 5 * 60_000;

export interface Watching {
  intervalSeconds: number;
  /** Issues at a time. */
  jobs: number;
  /** Ends when all that is pending now is answered. */
  once: boolean;
  onRun(run: Recorded): void;
}

/** Polls until it is stopped. A forge that is down is mentioned once, and tried again. */
export async function watch(given: Start, { intervalSeconds, jobs, once, onRun }: Watching): Promise<void> {
  const { factory, log } = given;
  const ending = new AbortController();
  const start = { ...given, signal: ending.signal };
  given.signal.addEventListener('abort', () => ending.abort());
  const [survey, limit] = [new Survey(factory, 'open'), pLimit(jobs)];
  const [changed, due, active] = [new Set<number>(), new Set<number>(), new Map<number, Promise<void>>()];
  const later = new Map<number, number>();
  let [trouble, fatal, pauseSeconds]: [string | undefined, unknown, number] = [undefined, undefined, 0];

  const complain = (error: unknown): void => {
    if (once || !isExpected(error) || (error instanceof TendError && FATAL.includes(error.rule ?? ''))) {
      fatal ??= error;
      if (!once) ending.abort();
      return;
    }
    if (trouble !== error.message) log(`${error.message} The watcher keeps trying.`);
    trouble = error.message;
    pauseSeconds = (error instanceof ForgeError && error.pauseSeconds) || 0;
  };
  const work = async (number: number): Promise<void> => {
    due.delete(number);
    try {
      const { runs, isBusy, hasMore } = await settle(start, number);
      for (const run of runs) onRun(run);
      if (hasMore && !later.has(number)) later.set(number, host().now() + RELOOK_MS);
      if (isBusy) due.add(number);
      if (isBusy) start.logOnce(`#${number} waits: another run is at work there`);
    } catch (error) {
      if (!(error instanceof ForgeError && error.rule === 'no-issue')) due.add(number);
      complain(error);
    }
    active.delete(number);
  };
  const poll = async (): Promise<void> => {
    for (const { number, state } of await survey.update()) if (state === 'open') changed.add(number);
    const people = changed.size > 0 && (await readPeople(factory));
    for (const issue of [...changed].flatMap((number) => survey.issues.get(number) ?? []))
      if (people && survey.mayHaveWork(issue, people)) due.add(issue.number);
    changed.clear();
    for (const [number, at] of later) if (at <= host().now() && later.delete(number)) due.add(number);
    if (trouble && due.size === 0 && active.size === 0) {
      log('The forge answers again.');
      trouble = undefined;
    }
    for (const number of due) if (!active.has(number)) active.set(number, limit(work, number));
  };

  while (!ending.signal.aborted) {
    await poll().catch(complain);
    if (once) break;
    const seconds = Math.max(intervalSeconds, pauseSeconds);
    pauseSeconds = 0;
    await sleep(1000 * seconds, undefined, { signal: ending.signal }).catch(() => {});
  }
  await Promise.all(active.values());
  if (fatal) throw fatal;
}
