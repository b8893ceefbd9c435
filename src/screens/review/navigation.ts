import { idOf } from '../../engine/annotations/review/review.ts';
import { openInEditor } from '../shared/editing.ts';
import { interestingLine, readSource } from '../shared/source.ts';
import { editFile } from './code/saving.ts';
import { withDraft } from './fields/results.ts';
import type { Item } from './items.ts';
import type { ReviewStore } from './store.ts';

/** Returns the file that `e` opens when it does not edit a result: the one in the source pane, or a broken store. */
export function fileToOpen({ focus, view, snapshot, open }: ReviewStore): { file: string; line?: number } | undefined {
  const source = focus === 'source' ? view?.source : undefined;
  if (source?.file === undefined) return open.length === 0 ? snapshot.problem?.place : undefined;
  return { file: source.file, line: interestingLine(readSource(snapshot.repo, source.file), source) + 1 };
}

export function openFile(store: ReviewStore): unknown {
  const { file, line } = fileToOpen(store) ?? {};
  const conflict = store.snapshot.conflicts.find(({ path }) => path === file);
  return conflict ? editFile(store, conflict, line) : file && openInEditor(store.workbench, file, line);
}

export const isCode = (item: Item | undefined): boolean => item?.kind === 'hunk' || item?.kind === 'file';
export const showsWholeFile = ({ focus, selected }: ReviewStore): boolean => focus === 'source' && isCode(selected);

export function toggleWholeFile(store: ReviewStore): void {
  const focus = showsWholeFile(store) ? 'list' : 'source';
  if (!isCode(store.selected)) store.showOpen(isCode);
  store.update({ isZoomed: false }, focus);
}

export async function nameBranches(store: ReviewStore): Promise<void> {
  const names = await store.workbench.fill({
    title: 'Forecast',
    text: 'Name the branches to compare. One alone is compared with the current branch, and none means those of all worktrees.',
    fields: [{ label: 'Branches', value: store.forecast.names.join(' ') }],
    read: ([answer = '']) => answer.split(/[\s,]+/).filter(Boolean),
  });
  if (!names) return;
  store.forecast.names = names;
  await store.showList('forecast');
  await store.loadForecast();
}

export function openPair(store: ReviewStore): void {
  const { selected } = store;
  store.list.setQuery('');
  if (selected?.kind === 'pair') store.update({ pair: selected.pair }, 'list');
}

/** Leaves one thing at a time, the innermost first. */
export function stepBack(store: ReviewStore): void {
  const { state, review, list } = store;
  if (store.isPicking) store.update({ combining: undefined, picking: undefined });
  else if (state.isZoomed || store.focus !== 'list') store.update({ isZoomed: false }, 'list');
  else if (review && state.drafts.has(idOf(review))) store.update(withDraft(state, review, undefined));
  else if (list.query) list.setQuery('');
  else if (state.pair) {
    store.update({ pair: undefined });
    list.selectWhere((item) => item.kind === 'pair' && item.pair === state.pair);
  } else store.update({ wantedList: 'open' });
}
