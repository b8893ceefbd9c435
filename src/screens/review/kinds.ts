import { plural } from '../../base/text.ts';
import { span } from '../../ui/text/line.ts';
import { collides } from '../../workspace/forecast.ts';
import { fileActions } from './code/file-actions.ts';
import { fileView } from './code/file-view.ts';
import { hunkActions } from './code/hunk-actions.ts';
import { hunkView } from './code/hunk-view.ts';
import { fieldActions } from './fields/actions.ts';
import { fieldView } from './fields/view.ts';
import { type Actions, type ItemView, paneText } from './item-view.ts';
import { type Item, itemsOfPair, type PairItem } from './items.ts';
import type { ReviewStore } from './store.ts';

// Each kind of item has its own view and its own actions, behind the same panes and keys.

const MAX_NAMED = 500;

function pairView({ pair, subject, label }: PairItem): ItemView {
  const items = itemsOfPair(pair);
  const rows = items.slice(0, MAX_NAMED).flatMap((item) => [span(item.subject), span(`  ${item.label}\n`, 'dim')]);
  const rest = span(items.length > MAX_NAMED ? `… and ${plural(items.length - MAX_NAMED, 'other')}` : '', 'dim');
  const text = collides(pair)
    ? [span(pair.problem ? `${pair.problem}\n` : '', 'bad'), ...rows, rest]
    : [span('These two merge cleanly.', 'good')];
  return {
    result: {
      ...paneText(text),
      title: `${subject} · ${label}`,
      note: items.length > 0 ? '`Enter` opens them side by side' : undefined,
    },
    copyables: () => [],
  };
}

export function viewOf(store: ReviewStore, item: Item): ItemView {
  if (item.kind === 'field') return fieldView(store, item);
  if (item.kind === 'hunk') return hunkView(store, item);
  return item.kind === 'file' ? fileView(store.snapshot.repo, item) : pairView(item);
}

export function actionsOf(store: ReviewStore, item: Item): Actions {
  if (item.standing === 'forecast' || item.kind === 'pair') return {};
  if (item.kind === 'field') return fieldActions(store, item);
  return item.kind === 'hunk' ? hunkActions(store, item) : fileActions(store, item);
}
