export interface Place {
  file: string;
  line?: number;
  column?: number;
}

interface Details {
  /** The kebab-case name under which a check reports this error. */
  rule?: string;
  place?: Place;
  exitCode?: 1 | 2;
  /** These facts help a program to correct its request. A tool adds them to the `result` of its failure. */
  facts?: object;
}

export function formatPlace({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part !== undefined).join(':');
}

/** A failure that tend expects and can explain. It is shown as one line, never with a stack trace. */
export class TendError extends Error {
  readonly reason: string;
  readonly rule: string | undefined;
  readonly place: Place | undefined;
  readonly exitCode: 1 | 2;
  readonly facts: object | undefined;

  constructor(reason: string, { rule, place, exitCode = 2, facts }: Details = {}) {
    super(place ? `${formatPlace(place)}: ${reason}` : reason);
    this.reason = reason;
    this.rule = rule;
    this.place = place;
    this.exitCode = exitCode;
    this.facts = facts;
  }
}

/** Returns the error for a valid request that the state of the repository does not allow. Its exit code is 1. */
export function refusal(reason: string): TendError {
  return new TendError(reason, { exitCode: 1 });
}

/** The target of a change is not as it was when the change was planned. */
export class ChangedSincePlanError extends TendError {
  constructor(target: string) {
    super(`${target} has changed in the meantime, so nothing was written. Look again, then retry.`, { exitCode: 1 });
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Returns whether the error explains itself: it is a TendError, or a system error such as a full disk. */
export function isExpected(error: unknown): error is Error {
  return error instanceof TendError || (error instanceof Error && 'syscall' in error);
}

/** Returns the result of `work`, or the TendError that it threw. */
export function attempt<T>(work: () => T): T | TendError {
  try {
    return work();
  } catch (error) {
    if (error instanceof TendError) return error;
    throw error;
  }
}

/** Returns the result of `work`, or `undefined` if it threw a TendError. */
export function orUndefined<T>(work: () => T): T | undefined {
  const result = attempt(work);
  return result instanceof TendError ? undefined : result;
}

/** Resolves to the promise's value, or to the TendError with which it was rejected. */
export function attemptAsync<T>(work: Promise<T>): Promise<T | TendError> {
  return work.catch((error: unknown) => {
    if (error instanceof TendError) return error;
    throw error;
  });
}

export const reasonOf = (error: unknown): string =>
  error instanceof Error
    ? error.message + (error.cause instanceof Error ? ` (${error.cause.message})` : '')
    : String(error);

/** Returns an expected error with these sentences added to its message. Any other error is returned as it is. */
export function withSentences(error: unknown, sentences: string[]): unknown {
  if (!isExpected(error)) return error;
  const message = [`${error.message.replace(/[.: ]+$/, '')}.`, ...sentences].join(' ');
  return new TendError(message, { exitCode: error instanceof TendError ? error.exitCode : 2 });
}
