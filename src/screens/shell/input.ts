import type { Dialog } from '../../ui/dialog.ts';
import type { Key } from '../../ui/keys.ts';

const SLOW_MS = 400;

interface Handlers {
  /** Acts on a key that no dialog takes. Its work may be asynchronous. */
  dispatch(key: Key): unknown;
  onError(error: unknown): unknown;
  redraw(): void;
}

/**
 * Gives each key to the top dialog or to the screen, in order. While a key's work runs, later keys wait for it,
 * so that `oo` settles two reviews. Once the work is slow, new keys go through and the screen stays usable.
 */
export class Input {
  isSlow = false;
  private readonly handlers: Handlers;
  private readonly dialogs: { dialog: Dialog; close(): void }[] = [];
  private waiting: Key[] = [];
  private tasks = 0;
  private slowTimer: NodeJS.Timeout | undefined;

  constructor(handlers: Handlers) {
    this.handlers = handlers;
  }

  get dialog(): Dialog | undefined {
    return this.dialogs.at(-1)?.dialog;
  }

  /** A task that has opened a dialog is waiting for keys, and no longer holds them up. */
  get isBusy(): boolean {
    return this.tasks > this.dialogs.length;
  }

  press(keys: Key[]): void {
    if (this.isSlow && this.waiting.length === 0) for (const key of keys) this.handle(key);
    else this.waiting.push(...(this.isBusy ? keys.map((key) => ({ ...key, batched: true })) : keys));
    this.drain();
  }

  /** Resolves when a key closes the dialog. Only a task may call this. */
  open(dialog: Dialog): Promise<void> {
    return new Promise((close) => {
      this.dialogs.push({ dialog, close });
      queueMicrotask(() => this.drain());
    });
  }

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
    if (!top) this.run(() => this.handlers.dispatch(key));
    else if (top.dialog.press(key)) this.dialogs.pop()?.close();
  }

  private drain(): void {
    let taken = 0;
    for (const key of this.waiting) {
      if (this.isBusy) break;
      taken++;
      this.handle(key);
    }
    this.waiting = this.waiting.slice(taken);
    this.watchPace();
    this.handlers.redraw();
  }

  private watchPace(): void {
    if (this.isBusy) {
      this.slowTimer ??= setTimeout(() => {
        this.isSlow = true;
        this.handlers.redraw();
      }, SLOW_MS);
    } else {
      clearTimeout(this.slowTimer);
      this.slowTimer = undefined;
      this.isSlow = false;
    }
  }
}
