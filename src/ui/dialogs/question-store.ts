import { type Hint, motionOf } from '../input/bindings.ts';
import type { Key } from '../input/keys.ts';
import { QueryPrompt } from '../input/query-prompt.ts';
import { Scroller } from '../stores/scroller.ts';
import { rendered } from '../stores/store.ts';
import { type Line, span } from '../text/line.ts';
import { prose } from '../text/prose.ts';
import { DialogStore } from './dialog-store.ts';

export interface Question {
  title: string;
  text: Line;
  /** The first choice must be harmless, because the menu opens on it. Without choices, the dialog only shows its text. */
  choices?: string[];
  isWide?: boolean;
  /** No choice changes anything, so the menu opens on the second one, and keys that were typed ahead count. */
  isHarmless?: boolean;
}

const MENU_KEYS = { up: '\x1b[A', down: '\x1b[B', enter: '\r' };
const SEARCH_HINTS: Hint[] = [
  ['n/N', 'next and previous'],
  ['Esc', 'end the search'],
];

function hintsFor(choices: string[] | undefined): Hint[] {
  if (!choices)
    return [
      ['j/k', 'scroll'],
      ['/', 'search'],
      ['Esc', 'close'],
    ];
  const yes: Hint[] = choices.length === 2 ? [['y', 'yes']] : [];
  return [
    ['j/k', 'select'],
    ['Enter', 'choose'],
    ...yes,
    ['PgUp/PgDn', 'scroll'],
    ['Esc', yes.length > 0 ? 'no' : 'cancel'],
  ];
}

/**
 * Holds a text with an optional menu beneath it. The menu is ink-select-input, which keeps the selection itself. This store
 * passes keys on to it one at a time, because it would miss the keys of a burst and take a pasted Enter for a choice.
 */
export class QuestionStore extends DialogStore {
  readonly question: Question;
  readonly scroller = new Scroller();
  /** This is the index of the choice that the person made. */
  chosen = 0;
  /** The menu sets this while it is mounted. */
  sendToMenu: ((sequence: string) => void) | undefined;
  highlighted: number;
  private prompt: QueryPrompt | undefined;
  private remark: string | undefined;

  constructor(question: Question) {
    super();
    this.question = question;
    this.highlighted = question.isHarmless ? 1 : 0;
  }

  get hints(): Hint[] {
    if (this.prompt) return this.prompt.hints;
    return this.scroller.query ? SEARCH_HINTS : hintsFor(this.question.choices);
  }

  override status(): Line | undefined {
    const { query } = this.scroller;
    if (this.remark) return prose(this.remark, 'strong');
    if (this.prompt) return this.prompt.line();
    return query ? [span(`search: ${query} (${this.scroller.matchPosition() ?? 'no match'})`, 'dim')] : undefined;
  }

  /** The menu reports its selection here. */
  highlight(index: number): void {
    this.highlighted = index;
    this.changed();
  }

  choose(index: number): void {
    this.chosen = index;
    this.isDone = true;
  }

  press(key: Key): unknown {
    const { name, batched } = key;
    const { choices, isHarmless } = this.question;
    this.remark = undefined;
    if (this.prompt) return this.prompt.press(key);
    if (name === '/') return this.openPrompt();
    if (this.scroller.query && name === 'escape') return this.scroller.setQuery('');
    if (this.scroller.query && (name === 'n' || name === 'N')) return this.scroller.findNext(name === 'n' ? 1 : -1);
    const motion = motionOf(name);
    if (['escape', 'q', 'n'].includes(name) || (!choices && ['enter', '?'].includes(name))) return this.choose(0);
    // The menu would wrap around, and put the harmless choice one key away from the last one.
    if (choices && motion === 'up') return this.highlighted > 0 && this.send(['up']);
    if (choices && motion === 'down') return this.highlighted < choices.length - 1 && this.send(['down']);
    if (motion) return this.scroller.move(motion);
    if (batched && !isHarmless) {
      if (name === 'enter' || name === 'y') this.remark = 'That key was typed ahead. Look first, then press it again.';
      return undefined;
    }
    // With more than two choices, `y` would be ambiguous.
    if (name === 'y' && choices?.length === 2) return this.choose(1);
    return name === 'enter' && this.send(['enter']);
  }

  /** A click selects a choice, and a click on the selected one takes it. */
  click(index: number): Promise<void> {
    const steps = index - this.highlighted;
    return this.send(steps === 0 ? ['enter'] : Array(Math.abs(steps)).fill(steps > 0 ? 'down' : 'up'));
  }

  private openPrompt(): void {
    const { scroller } = this;
    this.prompt = new QueryPrompt(scroller, {
      setQuery: (query) => scroller.setQuery(query),
      findFirst: () => scroller.findNext(1),
      close: () => {
        this.prompt = undefined;
      },
    });
  }

  private async send(keys: (keyof typeof MENU_KEYS)[]): Promise<void> {
    this.isBusy = true;
    await rendered();
    for (const key of keys) {
      this.sendToMenu?.(MENU_KEYS[key]);
      await rendered();
    }
    this.isBusy = false;
  }
}
