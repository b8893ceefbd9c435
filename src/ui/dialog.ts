import { motionOf } from './bindings.ts';
import type { Key } from './keys.ts';
import type { Line, Size } from './line.ts';
import { clamp, Scroller, stepOf, type Viewport } from './scroller.ts';
import { wrap } from './wrap.ts';

export interface Menu {
  choices: string[];
  selected: number;
}

/** A modal box, which receives every key until it is closed. */
export interface Dialog {
  title: string;
  width: number;
  menu?: Menu;
  hints: [key: string, label: string][];
  /** Returns how many rows the body needs at this width. */
  heightAt(width: number): number;
  body(size: Size): Viewport | Line[];
  /** Handles a key, and returns whether it closed the dialog. */
  press(key: Key): boolean;
}

export interface Question {
  title: string;
  text: Line;
  /**
   * The first choice must be harmless, because the menu opens on it. Without choices, the dialog only shows its text.
   */
  choices?: string[];
  isWide?: boolean;
}

/** Shows a scrollable text, optionally with a menu of choices beneath it. */
export class QuestionDialog implements Dialog {
  readonly title: string;
  readonly width: number;
  readonly menu: Menu | undefined;
  readonly hints: Dialog['hints'];
  /** The index of the choice that the person made. */
  chosen = 0;
  private readonly text: Line;
  private readonly scroller = new Scroller();
  private wrapped = { width: 0, rows: [] as Line[] };

  constructor({ title, text, choices, isWide }: Question) {
    this.title = title;
    this.text = text;
    this.width = isWide ? 110 : 68;
    this.menu = choices && { choices, selected: 0 };
    this.hints = choices
      ? [
          ['j/k', 'select'],
          ['Enter', 'choose'],
          ...(choices.length === 2 ? [['y', 'yes'] as [string, string]] : []),
          ['PgUp/PgDn', 'scroll'],
          ['Esc', choices.length === 2 ? 'no' : 'cancel'],
        ]
      : [
          ['j/k', 'scroll'],
          ['Esc', 'close'],
        ];
  }

  heightAt(width: number): number {
    return this.rowsAt(width).length;
  }

  body({ width, height }: Size): Viewport {
    return this.scroller.viewOf(this.rowsAt(width), height);
  }

  press({ name, batched }: Key): boolean {
    const motion = motionOf(name);
    if (this.menu && (motion === 'up' || motion === 'down'))
      this.menu.selected = clamp(this.menu.selected + stepOf(motion, 1), 0, this.menu.choices.length - 1);
    else if (motion) this.scroller.move(motion);
    if (['escape', 'q', 'n'].includes(name)) return true;
    if (!this.menu) return name === 'enter' || name === '?';
    // With more than two choices, `y` would be ambiguous.
    const isYes = name === 'y' && this.menu.choices.length === 2;
    if (batched || (name !== 'enter' && !isYes)) return false;
    this.chosen = isYes ? 1 : this.menu.selected;
    return true;
  }

  private rowsAt(width: number): Line[] {
    if (this.wrapped.width !== width) {
      const rows = wrap(this.text, width);
      this.wrapped = { width, rows: rows.slice(0, rows.findLastIndex((row) => row.length > 0) + 1) };
    }
    return this.wrapped.rows;
  }
}
