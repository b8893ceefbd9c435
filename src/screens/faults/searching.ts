import { applyKey, textOf } from '../../ui/text-field.ts';
import type { Typing } from '../screen.ts';
import type { FaultsModel } from './model.ts';

/** What is folded away is searched too. */
export async function findNext({ logView, options, workbench }: FaultsModel, step: 1 | -1): Promise<void> {
  options.isFolded = false;
  if (!(await logView?.findNext(step))) workbench.notify(`No line holds "${options.search}"`);
}

export function searchTyping(model: FaultsModel): Typing | undefined {
  const { searching } = model.state;
  if (!searching) return undefined;
  return {
    hints: [
      ['Enter', 'search'],
      ['Esc', 'cancel'],
    ],
    press(key) {
      const isDone = key.name === 'escape' || key.name === 'enter';
      model.update({ searching: isDone ? undefined : applyKey(searching, key) });
      if (key.name !== 'enter' || !textOf(searching)) return undefined;
      model.options.search = textOf(searching);
      // From the end of a log, the nearest match is the latest.
      return findNext(model, model.logView?.isFollowing ? -1 : 1);
    },
  };
}
