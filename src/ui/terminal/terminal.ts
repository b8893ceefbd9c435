import { writeSync } from 'node:fs';
import { exitAfterWrites, exitCodeFor } from '../../base/signals.ts';
import { type Key, KeyDecoder } from '../input/keys.ts';
import type { Size } from '../text/line.ts';

/** Switches to the alternate screen, hides the cursor, turns line wrapping off and turns bracketed paste on. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
/** Reports clicks and the wheel, in the SGR format. */
const MOUSE_ON = '\x1b[?1000h\x1b[?1006h';
const LEAVE = '\x1b[?2026l\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[0m\x1b[?1049l';
const ESCAPE_WAIT_MS = 25;

interface Listeners {
  onKeys(keys: Key[]): void;
  /** This is called when the screen's content may have been lost, so that everything must be repainted. */
  onDamage(): void;
}

/** Owns the real terminal, and restores it on exit, on a signal and on a crash. */
export class Terminal {
  private readonly listeners: Listeners;
  /** This is false while another program is using the terminal. */
  isActive = false;
  private readonly usesMouse: boolean;

  constructor(listeners: Listeners, usesMouse: boolean) {
    this.usesMouse = usesMouse;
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
    // The alternate screen must be left before Node prints the error, or the error would disappear with it.
    process.on('uncaughtExceptionMonitor', () => this.leave());
    for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const) {
      const isFromKeyboard = signal === 'SIGINT' || signal === 'SIGQUIT';
      process.on(signal, () => {
        if (this.isActive || !isFromKeyboard) exitAfterWrites(exitCodeFor(signal));
      });
    }
    // If a signal from outside stopped the process, the shell has reset the terminal in the meantime.
    process.on('SIGCONT', () => {
      if (!this.isActive) return;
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

  /** Hands the terminal to another program for as long as `work` runs, and then takes it back. */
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
    if (!this.isActive) return;
    this.isActive = false;
    try {
      process.stdin.pause().setRawMode(false);
      writeSync(process.stdout.fd, LEAVE);
    } catch {
      // After a hang-up there is no terminal to restore.
    }
  }

  /** Makes Node read the terminal's size again, because only the foreground job is notified of a resize. */
  private refresh(): void {
    process.kill(process.pid, 'SIGWINCH');
    this.listeners.onDamage();
  }

  private enter(): void {
    this.isActive = true;
    process.stdin.setRawMode(true).resume();
    this.write(this.usesMouse ? ENTER + MOUSE_ON : ENTER);
  }
}
