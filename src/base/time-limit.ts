import { createContext, Script } from 'node:vm';
import { processorTimeMs } from './timers.ts';

/** Work counts as too slow only if it had used this share of its limit in processor time when it was stopped. */
const USED_SHARE = 0.9;

const context = createContext({});
const script = new Script('work()');
let stopped = 0;

/** Returns how often work has been stopped. A result during which this rose could differ on a faster machine. */
export const timesStopped = (): number => stopped;

/**
 * Runs work that a user's regular expression could make endless, and returns nothing if it had to be stopped. Node can stop
 * it only by the clock, which also runs while the process is paused or starved. Such work is run again, so it must be safe to
 * repeat from any point.
 */
export function withinTime<Value>(limitMs: number, work: () => Value): { value: Value } | undefined {
  for (let timeout = limitMs; ; timeout *= 2) {
    const start = processorTimeMs();
    context.work = work;
    try {
      return { value: script.runInContext(context, { timeout }) as Value };
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      if (processorTimeMs() - start < USED_SHARE * limitMs) continue;
      stopped++;
      return undefined;
    }
  }
}
