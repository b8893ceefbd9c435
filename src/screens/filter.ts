import { type Line, span } from '../ui/line.ts';
import type { Motion } from '../ui/scroller.ts';
import { applyKey, fieldLine, type TextField, textOf } from '../ui/text-field.ts';
import type { Typing } from './screen.ts';

export interface FilterState {
  filter: string;
  /** Set while the filter is being typed. */
  filtering?: TextField;
}

interface Filtered {
  readonly state: FilterState;
  update(changes: Partial<FilterState>): void;
  move(motion: Motion): void;
}

export function filterTyping(model: Filtered): Typing | undefined {
  const { filtering } = model.state;
  if (!filtering) return undefined;
  return {
    hints: [
      ['Enter', 'keep the filter'],
      ['Esc', 'clear it'],
    ],
    press(key) {
      if (key.name === 'escape') return model.update({ filtering: undefined, filter: '' });
      if (key.name === 'enter') return model.update({ filtering: undefined });
      if (key.name === 'up' || key.name === 'down') return model.move(key.name);
      const field = applyKey(filtering, key);
      return model.update({ filtering: field, filter: textOf(field).trim() });
    },
  };
}

/** The status row: the filter while it is typed, and otherwise `status` and what is filtered. */
export function withFilter({ filter, filtering }: FilterState, status: Line): Line {
  if (filtering) return [span('/', 'title'), ...fieldLine(filtering)];
  return filter ? [...status, span(`${status.length > 0 ? ' · ' : ''}filter: ${filter}`, 'dim')] : status;
}
