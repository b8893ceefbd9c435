import { type Command, keyName, motionOf } from './bindings.ts';
import type { Dialog } from './dialog.ts';
import type { Key } from './keys.ts';
import { fit, type Line, type Size, span } from './line.ts';
import { listRow } from './list.ts';
import { clamp, Scroller, stepOf } from './scroller.ts';
import { applyKey, createTextField, fieldLine, matches, textOf } from './text-field.ts';

const PALETTE_ROWS = 12;

/** The command palette, which finds a command by the words of its label. */
export class Palette implements Dialog {
  readonly title = 'Commands';
  readonly width = 68;
  readonly hints: Dialog['hints'] = [
    ['↑/↓', 'select'],
    ['Enter', 'run'],
    ['Esc', 'close'],
  ];
  chosen: Command | undefined;
  private readonly commands: Command[];
  private readonly scroller = new Scroller();
  private field = createTextField('');
  private cursor = 0;

  constructor(commands: Command[]) {
    this.commands = commands
      .filter(({ moves }) => !moves)
      .sort((a, b) => Number(Boolean(a.whyNot)) - Number(Boolean(b.whyNot)));
  }

  heightAt(): number {
    return PALETTE_ROWS + 1;
  }

  body({ width, height }: Size): Line[] {
    const found = this.found();
    const rowAt = (at: number): Line => {
      const { keys = [], label = '', whyNot } = found[at] ?? {};
      const content = [...fit([span(keyName(keys[0] ?? ''), 'accent')], 8), span(label, whyNot ? 'dim' : 'plain')];
      return listRow(content, width, at === this.cursor);
    };
    const { rows } = this.scroller.viewAroundCursor(found.length, height - 1, rowAt, this.cursor);
    return [
      [span(': ', 'accent'), ...fieldLine(this.field)],
      ...(found.length > 0 ? rows : [[span('  No command matches.', 'dim')]]),
    ];
  }

  press(key: Key): boolean {
    if (key.name === 'escape') return true;
    if (key.name === 'enter') {
      const command = this.found()[this.cursor];
      // A query and its Enter may arrive in one batch. That must not run a write that the person never saw selected.
      if (!(key.batched && command?.writes)) this.chosen = command;
      return this.chosen !== undefined;
    }
    const motion = key.text || ['home', 'end'].includes(key.name) ? undefined : motionOf(key.name);
    if (!motion) this.field = applyKey(this.field, key);
    this.cursor = motion ? clamp(this.cursor + stepOf(motion, PALETTE_ROWS), 0, this.found().length - 1) : 0;
    return false;
  }

  private found(): Command[] {
    return this.commands.filter(({ label }) => matches(label, textOf(this.field)));
  }
}
