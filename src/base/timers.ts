// These time limits do not count the time in which the process is suspended. After Ctrl-Z or a laptop's sleep an
// ordinary timer fires at once, before the response that arrived meanwhile has been read.

const MAX_STEP_MS = 1000;
const MIN_STEPS = 4;

/** Passing this value switches off a library's own time limit, which would count the time spent suspended. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function processorTimeMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Calls back after the process has run this long, and returns a function that cancels the timer. The time is counted in
 * short steps, so a suspension costs only one of them.
 */
export function afterRunningFor(ms: number, callback: () => void, keepsProcessAlive = true): () => void {
  let stepsLeft = Math.max(MIN_STEPS, Math.ceil(ms / MAX_STEP_MS));
  const timer = setInterval(() => {
    if (--stepsLeft > 0) return;
    clearInterval(timer);
    callback();
  }, ms / stepsLeft);
  if (!keepsProcessAlive) timer.unref();
  return () => clearInterval(timer);
}

/** Works like `AbortSignal.timeout`, but does not count the time in which the process is suspended. */
export function timeoutSignal(ms: number): AbortSignal {
  const controller = new AbortController();
  afterRunningFor(
    ms,
    () => controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError')),
    false,
  );
  return controller.signal;
}
