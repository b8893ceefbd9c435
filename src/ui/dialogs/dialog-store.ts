import type { Hint } from '../input/bindings.ts';
import type { Key } from '../input/keys.ts';
import { Store } from '../stores/store.ts';
import type { Line } from '../text/line.ts';

let opened = 0;

/** Holds the state of a modal dialog, which gets every key until it is done. */
export abstract class DialogStore extends Store {
  /** This is the component's key, so that a menu never starts on the choice that the one before it had. */
  readonly id = ++opened;
  isDone = false;
  /** The dialog is still acting on a key, so the next one has to wait. */
  isBusy = false;
  abstract readonly hints: Hint[];
  abstract press(key: Key): unknown;
  /** Returns what the dialog has to say in the status row. */
  status?(): Line | undefined;
}
