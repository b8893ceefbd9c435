import { AsyncLocalStorage } from 'node:async_hooks';
import type { Readable, Writable } from 'node:stream';

/** These are waits that a caller can shorten, in milliseconds. */
export interface Timeouts {
  /** How long a write waits for a lock. */
  lock?: number;
  /** The pause before a device's failed read is tried again. */
  readRetry?: number;
  /** How long a device must be silent before an unfinished line counts as a question. */
  deviceQuestion?: number;
  /** How long a device must be silent after its login prompt, or after a question that is known. */
  deviceQuiet?: number;
  /** How long an event waits before it looks again at another machine's run. */
  eventPause?: number;
  /** How often a session looks for an answer or a stop. */
  sessionPoll?: number;
}

/** What a command takes from the process that runs it. A caller can give its own, to run commands without starting a process. */
export interface Host {
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin: Readable & { isTTY?: boolean };
  stdout: Writable & { isTTY?: boolean };
  stderr: Writable & { isTTY?: boolean; columns?: number };
  /** Returns the time in milliseconds since 1970. */
  now(): number;
  timeouts?: Timeouts;
  /** Ends the command at once, although a connection may still be open. */
  exit(code: number): void;
}

// These are getters because opening a standard stream takes time, and most commands use only one.
const THIS_PROCESS: Host = {
  cwd: '.',
  get env() {
    return process.env;
  },
  get stdin() {
    return process.stdin;
  },
  get stdout() {
    return process.stdout;
  },
  get stderr() {
    return process.stderr;
  },
  now: () => Date.now(),
  exit: (code) => process.exit(code),
};

const current = new AsyncLocalStorage<Host>();

export const host = (): Host => current.getStore() ?? THIS_PROCESS;

/** Runs `work`, and all that it starts, on this host. */
export const withHost = <T>(given: Host, work: () => T): T => current.run(given, work);

/** Returns the host's time as a date. */
export const currentDate = (): Date => new Date(host().now());
