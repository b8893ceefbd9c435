import { textOf, typed } from '../../ui/text-field.ts';
import type { Typing } from '../screen.ts';
import type { ReviewModel } from './model.ts';

export function filterTyping(model: ReviewModel): Typing | undefined {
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
      const field = typed(filtering, key);
      return model.update({ filtering: field, filter: textOf(field).trim() });
    },
  };
}
