import type { Task } from '../agents/help/task.ts';
import type { ChangeSet } from '../base/changes/change-set.ts';
import type { Drafts } from '../base/drafts.ts';
import type { Finding } from '../base/findings.ts';
import type { Destination } from '../base/inbox-item.ts';
import type { Form } from '../ui/dialogs/form-store.ts';
import type { Question } from '../ui/dialogs/question-store.ts';
import type { Hint } from '../ui/input/bindings.ts';
import type { Key } from '../ui/input/keys.ts';
import type { Tone } from '../ui/text/line.ts';
import type { DiskWatcher } from './shell/disk/disk-watcher.ts';

/** This is what the tab row and the Inbox say about one screen. */
export interface ScreenTab {
  name: string;
  key: string;
  title: string;
  /** A narrow tab row uses this title. */
  shortTitle: string;
  purpose: string;
  count: number;
  /** Something on the screen waits against the clock. */
  isUrgent: boolean;
}

/** This is what the shell does for a screen, even outside a repository. */
export interface Frame {
  readonly readOnly: boolean;
  /** Brings the tabs, the status row and the footer up to date. */
  changed(): void;
  /** Shows a message in the status row, until the next key or for a few seconds. Put a key's name in backticks. */
  notify(text: string, tone?: Tone): void;
  /** Opens a dialog, and returns whether the person took any choice but the harmless one. */
  ask(question: Question): Promise<boolean>;
  /** Opens a dialog, and returns the index of the choice. The harmless one is 0. */
  choose(question: Question): Promise<number>;
  /** Opens a form, and returns its result, or nothing if it was cancelled. */
  fill<Result>(form: Form<Result>): Promise<Result | undefined>;
  /** Lends the terminal to another program. */
  handOff<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Looks after work that no key waits for. A failure is mentioned without taking the focus. */
  inBackground(work: Promise<unknown>): void;
  /** Draws every cell again. */
  repaint(): void;
}

/** This is what the shell does for a screen in a repository. */
export interface Workbench extends Frame {
  readonly disk: DiskWatcher;
  readonly drafts: Drafts;
  /** This is true while the screens take in the result of an undo. */
  readonly isUndoing: boolean;
  /** These are the mistakes in the personal settings. */
  readonly settingsFindings: Finding[];
  tabs(): ScreenTab[];
  /** Applies the set, and then reads the repository again. */
  apply(set: ChangeSet): Promise<void>;
  /** Shows a screen, optionally at the place that an inbox item names. */
  goTo(screen: string, destination?: Destination): unknown;
  /** Sets where a screen opens the next time that it is shown, and returns that screen's key. */
  pointAt(screen: string, destination: Destination): string;
  /** Returns the name of the screen that shows this destination, if there is one. */
  screenFor(destination: Destination): string | undefined;
}

/** This is a text field on a screen that has the keyboard. */
export interface Typing {
  hints: Hint[];
  press(key: Key): unknown;
}

/** An offer is something that a model could do with the selection. */
export interface Offer {
  label: string;
  /** Returns nothing if the person cancelled a form. */
  task(): Promise<Task | undefined>;
}

/** This is one choice of the menu that copies to the clipboard. */
export interface Copyable {
  label: string;
  text: string | undefined;
  /** The person has already chosen this, so it is copied without a menu. */
  isDirect?: boolean;
  onCopied?(): void;
}
