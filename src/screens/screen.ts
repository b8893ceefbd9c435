import type { ChangeSet } from '../base/changes/change-set.ts';
import type { Drafts } from '../base/drafts.ts';
import type { Destination } from '../base/inbox-item.ts';
import type { Command } from '../ui/bindings.ts';
import type { Dialog, Question } from '../ui/dialog.ts';
import type { Form } from '../ui/form.ts';
import type { Key } from '../ui/keys.ts';
import type { Line, Size, Tone } from '../ui/line.ts';
import type { View } from '../ui/surface.tsx';
import type { Follower } from './shell/follower.ts';
import type { Offer } from './shell/model-help.ts';

/** What the shell does for a screen. */
export interface Workbench {
  readonly disk: Follower;
  readonly readOnly: boolean;
  readonly drafts: Drafts;
  /** True while the screens follow an undo. */
  readonly isUndoing: boolean;
  /** A line in the status row, until the next key. */
  notify(text: string, tone?: Tone): void;
  /** Opens a dialog, and gives whether its acting choice was taken. */
  ask(question: Question): Promise<boolean>;
  /** The same, with the position of the choice: 0 for the harmless one. */
  choose(question: Question): Promise<number>;
  /** Opens a form. Nothing if it was cancelled. */
  fill<Result>(form: Form<Result>): Promise<Result | undefined>;
  /** Applies the set, then reads the repository again. */
  apply(set: ChangeSet): Promise<void>;
  /** Lends the terminal to another program. */
  handOff<Result>(work: () => Promise<Result>): Promise<Result>;
  /** For work that no key waits for: draws when it is done, and mentions a failure without taking the focus. */
  inBackground(work: Promise<unknown>): void;
  /** Draws every cell again. */
  repaint(): void;
  /** Shows a screen, at the place that an inbox item names. */
  goTo(screen: string, destination?: Destination): unknown;
  /** Where a screen is to open, the next time that it is shown. */
  pointAt(screen: string, destination: Destination): void;
}

/** A text field that has the keyboard. */
export interface Typing {
  hints: Dialog['hints'];
  press(key: Key): unknown;
}

export interface Screen {
  readonly name: string;
  readonly title: string;
  /** It shows the code graph, which is then read even in the middle of a conflict. */
  readonly needsCode?: boolean;
  /** Its keys act on a device or a forge, where undo does not reach. */
  readonly actsElsewhere?: boolean;
  /** Beside the title in its tab. */
  count(): number;
  /** Its tab is marked, since something there waits against the clock. */
  isUrgent?(): boolean;
  /** Loads what it needs, before it is shown. */
  open?(): Promise<void>;
  /** Called after each new reading of the repository. */
  follow(): void;
  arrive?(destination: Destination): void;
  /** Changes when what is on show does, where no reading covers it: a source file, a log, a countdown. */
  pulse?(): string;
  /** Called when a frame is out and no key waits, for work that the next key is likely to need. */
  prepare?(): void;
  view(size: Size): View;
  /** `hasNotice`: it has to share its row. */
  status(hasNotice: boolean): Line;
  commands(): Command[];
  /** What a model could do with the selection. */
  offers?(): Offer[];
  typing?(): Typing | undefined;
  hasUnsavedWork?(): boolean;
  /** Returns what was typed on the screen itself and is not saved. The shell writes it to a file when the program ends. */
  typedTexts?(): string[];
}

/** All of a screen but its tab. */
export type ScreenContent = Omit<Screen, 'name' | 'title' | 'count' | 'isUrgent'>;
