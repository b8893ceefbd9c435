// Time limits that a pause does not use up. After Ctrl-Z or a laptop's sleep an ordinary timer fires at once, before the
// answer that arrived meanwhile has been read.

const MAX_STEP_MS = 1000;
const MIN_STEPS = 4;

/** This switches off a library's own time limit, which counts a pause. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function processorTimeMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Calls back after this long, counted in short steps so that a pause costs one of them. Returns a way to cancel. */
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

/** Stands in for `AbortSignal.timeout`. */
export function timeoutSignal(ms: number): AbortSignal {
  const controller = new AbortController();
  afterRunningFor(
    ms,
    () => controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError')),
    false,
  );
  return controller.signal;
}
