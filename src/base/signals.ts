import { closeSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { reasonOf } from './errors.ts';
import { visible } from './safe-text.ts';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

let writesUnderWay = 0;
/** This says how the process must exit once the writes have finished. */
let ending: { exitCode: number; signal?: NodeJS.Signals } | undefined;

export const isWriting = (): boolean => writesUnderWay > 0;

export const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/** Ends the process now or, if a write is under way, as soon as that has finished or been rolled back. */
export function exitAfterWrites(exitCode: number): void {
  if (!isWriting()) process.exit(exitCode);
  ending ??= { exitCode };
}

/** Node restores the terminal's modes as it exits, and crashes if the terminal was closed. It skips a descriptor that is closed too. */
export function exitCleanlyAfterHangUp(): void {
  const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));
  process.once('exit', () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}

function deferSignal(signal: NodeJS.Signals): void {
  // Where the program has a listener of its own, that one decides whether it ends.
  if (process.listenerCount(signal) === 1) ending ??= { exitCode: exitCodeFor(signal), signal };
}

function end({ exitCode, signal }: NonNullable<typeof ending>, outcome: string): never {
  // This listener is the last, so the locks are released and the terminal is restored before it runs.
  process.once('exit', () => {
    try {
      writeSync(process.stderr.fd, `tend: interrupted. ${visible(outcome)}\n`);
    } catch {
      // After a hang-up there is no terminal to write to.
    }
    // A shell stops its loop or script only if the command really died of the signal.
    if (signal) process.kill(process.pid, signal);
  });
  process.exit(exitCode);
}

/** Runs a write that leaves all of a change or none of it. Ctrl-C and other signals end the process only afterwards. */
export async function withoutInterruption<T>(title: string, write: () => T | Promise<T>): Promise<T> {
  if (writesUnderWay++ === 0) for (const signal of ENDING_SIGNALS) process.on(signal, deferSignal);
  let outcome = `The change "${title}" was completed first.`;
  try {
    return await write();
  } catch (error) {
    outcome = `The change "${title}" was not made: ${reasonOf(error)}`;
    throw error;
  } finally {
    // A signal that arrived during synchronous work is delivered only in the event loop's next full turn.
    await nextTurn();
    await nextTurn();
    if (--writesUnderWay === 0) {
      for (const signal of ENDING_SIGNALS) process.off(signal, deferSignal);
      if (ending) end(ending, outcome);
    }
  }
}
