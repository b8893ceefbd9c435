import { createContext, Script } from 'node:vm';

const context = createContext({});
const script = new Script('work()');

/** Runs work that a user's regular expression could make endless. Nothing if it had to be stopped. */
export function withinTime<Value>(limitMs: number, work: () => Value): { value: Value } | undefined {
  context.work = work;
  try {
    return { value: script.runInContext(context, { timeout: limitMs }) as Value };
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
