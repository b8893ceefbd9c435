import type { DialogStore } from '../dialogs/dialog-store.ts';
import type { Key } from './keys.ts';

const SLOW_MS = 400;
/** A key that comes this soon after a change of the screen was pressed before the person saw the change. */
const REACTION_MS = 300;

interface Handlers {
  /** Acts on a key that no dialog takes. Its work may be asynchronous. */
  dispatch(key: Key): unknown;
  onError(error: unknown): unknown;
  onChange(): void;
}

/**
 * Gives each key to the top dialog or to the screen, in order. While a key's work runs, later keys wait for it, so that
 * `oo` resolves two reviews. Once the work is slow, new keys go through and the screen stays usable.
 */
export class KeyQueue {
  isSlow = false;
  private readonly handlers: Handlers;
  private readonly dialogs: { dialog: DialogStore; close(): void }[] = [];
  private waiting: Key[] = [];
  private tasks = 0;
  private slowTimer: NodeJS.Timeout | undefined;
  private wasOvertaken = false;
  private settledAt = 0;

  constructor(handlers: Handlers) {
    this.handlers = handlers;
  }

  get dialog(): DialogStore | undefined {
    return this.dialogs.at(-1)?.dialog;
  }

  /** A task that has opened a dialog is waiting for keys, and no longer holds them up. */
  get isBusy(): boolean {
    return this.tasks > this.dialogs.length;
  }

  /** Keys were pressed during slow work that has only just ended, so the selection may not be what the person thinks. */
  get isSettling(): boolean {
    return Date.now() < this.settledAt;
  }

  press(keys: Key[]): void {
    if (this.isSlow && this.waiting.length === 0 && !this.dialog) {
      this.wasOvertaken = true;
      for (const key of keys) this.handle(key);
    } else this.waiting.push(...(this.mustWait() ? keys.map((key) => ({ ...key, batched: true })) : keys));
    this.drain();
  }

  /** Resolves when the dialog is closed. Only a task may call this. */
  open(dialog: DialogStore): Promise<void> {
    return new Promise((close) => {
      this.dialogs.push({ dialog, close });
      queueMicrotask(() => this.drain());
    });
  }

  /** Runs work as a task, which later keys wait for. */
  run(work: () => unknown): void {
    let result: unknown;
    try {
      result = work();
    } catch (error) {
      result = Promise.reject(error);
    }
    if (!(result instanceof Promise)) return;
    this.tasks++;
    this.watchPace();
    void result.catch(this.handlers.onError).then(() => {
      this.tasks--;
      this.drain();
    });
  }

  private handle(key: Key): void {
    const top = this.dialogs.at(-1);
    const closeIfDone = (): void => {
      if (!top?.dialog.isDone || !this.dialogs.includes(top)) return;
      this.dialogs.splice(this.dialogs.indexOf(top), 1);
      top.close();
    };
    this.run(() => {
      const work = top && !key.at ? top.dialog.press(key) : this.handlers.dispatch(key);
      return work instanceof Promise ? work.then(closeIfDone) : closeIfDone();
    });
  }

  private mustWait(): boolean {
    const { dialog, isBusy, isSlow } = this;
    // Slow work that began earlier must not keep keys from a dialog.
    return dialog ? dialog.isBusy || (isBusy && !isSlow) : isBusy;
  }

  private drain(): void {
    // Slow work may just have ended, and the keys that waited for it must not be refused on its account.
    this.watchPace();
    let taken = 0;
    for (const key of this.waiting) {
      if (this.mustWait()) break;
      taken++;
      this.handle(key);
    }
    this.waiting = this.waiting.slice(taken);
    this.watchPace();
    this.handlers.onChange();
  }

  private watchPace(): void {
    if (this.isBusy) {
      this.slowTimer ??= setTimeout(() => {
        this.isSlow = true;
        this.handlers.onChange();
      }, SLOW_MS);
    } else {
      clearTimeout(this.slowTimer);
      this.slowTimer = undefined;
      this.isSlow = false;
      if (this.wasOvertaken) this.settledAt = Date.now() + REACTION_MS;
      this.wasOvertaken = false;
    }
  }
}
