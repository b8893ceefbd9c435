import { writeSync } from 'node:fs';
import { exitAfterWrites, exitCodeFor } from '../base/signals.ts';
import { type Key, KeyDecoder } from './keys.ts';
import type { Size } from './line.ts';

// The alternate screen, no cursor, no wrapping at the right edge, and bracketed paste.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[?2026l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[0m\x1b[?1049l';
const ESCAPE_WAIT_MS = 25;

interface Listeners {
  onKeys(keys: Key[]): void;
  /** What is on the screen can no longer be relied on. */
  onDamage(): void;
}

/** Owns the real terminal, and gives it back as it was on exit, signal and crash. */
export class Terminal {
  private readonly listeners: Listeners;
  /** False while another program has the terminal. */
  isOurs = false;

  constructor(listeners: Listeners) {
    this.listeners = listeners;
    const decoder = new KeyDecoder();
    let timer: NodeJS.Timeout | undefined;
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
      clearTimeout(timer);
      listeners.onKeys(decoder.feed(chunk));
      if (decoder.isWaiting) timer = setTimeout(() => listeners.onKeys(decoder.flush()), ESCAPE_WAIT_MS);
    });
    const hangUp = (): void => exitAfterWrites(exitCodeFor('SIGHUP'));
    process.stdin.on('end', hangUp).on('error', hangUp);
    process.stdout.on('resize', listeners.onDamage);
    process.on('exit', () => {
      // Restoring a closed terminal is an error on its stream. Exiting again would skip the listeners that save typed text.
      process.stdin.off('error', hangUp);
      this.leave();
    });
    // Before Node prints the error, so that it lands on the screen that stays.
    process.on('uncaughtExceptionMonitor', () => this.leave());
    for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const) {
      const isFromKeyboard = signal === 'SIGINT' || signal === 'SIGQUIT';
      process.on(signal, () => {
        if (this.isOurs || !isFromKeyboard) exitAfterWrites(exitCodeFor(signal));
      });
    }
    // Something other than our own key stopped the process, and the shell has reset the terminal meanwhile.
    process.on('SIGCONT', () => {
      if (!this.isOurs) return;
      process.stdin.setRawMode(false);
      this.enter();
      this.refresh();
    });
    this.enter();
  }

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  write(output: string): void {
    if (output) process.stdout.write(output);
  }

  /** Lets another program, which `work` runs and waits for, have the terminal. */
  async handOff<Result>(work: () => Promise<Result>): Promise<Result> {
    this.leave();
    try {
      return await work();
    } finally {
      this.enter();
      this.refresh();
    }
  }

  suspend(): Promise<unknown> {
    return this.handOff(async () => process.kill(0, 'SIGTSTP'));
  }

  leave(): void {
    if (!this.isOurs) return;
    this.isOurs = false;
    try {
      process.stdin.pause().setRawMode(false);
      writeSync(process.stdout.fd, LEAVE);
    } catch {
      // After a hang-up there is no terminal to restore.
    }
  }

  /** Only the foreground job is told of a resize, so Node has to be made to ask for the size again. */
  private refresh(): void {
    process.kill(process.pid, 'SIGWINCH');
    this.listeners.onDamage();
  }

  private enter(): void {
    this.isOurs = true;
    process.stdin.setRawMode(true).resume();
    this.write(ENTER);
  }
}
