import type { ReactElement } from 'react';
import { describeSide } from '../../base/git/operation.ts';
import { equal } from '../../base/json.ts';
import { otherSide } from '../../engine/annotations/merge/three-way.ts';
import type { Side } from '../../engine/annotations/store/markers.ts';
import { Pane, type Title } from '../../ui/components/pane.tsx';
import { ScrollView, TextView } from '../../ui/components/scroll-view.tsx';
import { Loading } from '../../ui/components/states.tsx';
import { fieldLine } from '../../ui/input/text-field.ts';
import { type Content, textContent } from '../../ui/text/content.ts';
import type { Line } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { SourcePane } from '../shared/source-pane.tsx';
import { checklistOf } from './checklist.ts';
import { comparisonOf, resultText, resultTitle } from './comparison.ts';
import type { Item } from './items.ts';
import { candidatesFor, resultOf } from './results.ts';
import type { PaneName, ReviewStore } from './store.ts';

interface Props {
  store: ReviewStore;
  item: Item;
  height?: number;
}

/** While a result is edited in place, its pane has the keyboard, wherever the focus was. */
export function focusProps(store: ReviewStore, name: PaneName): ReturnType<ReviewStore['focusProps']> {
  return store.state.editing ? { hasFocus: name === 'result' } : store.focusProps(name);
}

function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function sideContent(store: ReviewStore, item: Item, side: Side, width: number): Content {
  const { combining } = store.state;
  if (combining) return checklistOf(combining, side, width);
  const texts = comparisonOf(store, item);
  return textContent(texts[side], width, texts[otherSide(side)]);
}

export function SidePane({ store, item, side, width }: Props & { side: Side; width: number }): ReactElement {
  const origin = item.review ? item.review.origin : store.snapshot.working?.origin;
  const label = origin?.[side];
  const absence = !origin && store.workbench.disk.isSearchingHistory ? 'looking in git…' : describeSide(undefined);
  // The role says whose side this is, so a long branch name gives way to it.
  const title: Title = {
    prefix: `${side} · `,
    text: label?.name ?? absence,
    suffix: label && ` (${label.role})`,
    tone: side,
  };
  const note = label?.commit && `${localTime(label.commit.time)} · ${label.commit.author}`;
  return (
    <Pane title={title} note={note} width={width} {...focusProps(store, 'sides')}>
      <ScrollView scroller={store.scrollers[side]} content={(size) => sideContent(store, item, side, size.width)} />
    </Pane>
  );
}

export function BasePane({ store, item, height }: Props): ReactElement {
  return (
    <Pane title="base · before either side" height={height} {...focusProps(store, 'base')}>
      <TextView scroller={store.scrollers.base} text={comparisonOf(store, item).base} />
    </Pane>
  );
}

/** Returns what the result pane shows. Where the result only lacks words, the side `beside` it has them and shows where to look. */
export function resultOfItem(
  store: ReviewStore,
  item: Item,
): { title: string; text: Line; beside?: Line; note?: string } {
  const { state } = store;
  const { review } = item;
  if (!review) return { title: item.label, text: comparisonOf(store, item).merged };
  if (state.editing) return { title: 'editing', text: fieldLine(state.editing.field) };
  const result = resultOf(state, review);
  const candidates = candidatesFor(review);
  const position = candidates.length > 1 ? candidates.indexOf(result) : -1;
  const draftNote = result.kind === 'draft' ? '`e` edits it · `Esc` drops it' : undefined;
  return {
    title: resultTitle(result, review),
    text: resultText(result, review),
    beside: comparisonOf(store, item)[equal(result.value, review.ours?.value) ? 'theirs' : 'ours'],
    note: position >= 0 ? `candidate ${position + 1} of ${candidates.length} · \`x\` shows the next` : draftNote,
  };
}

export function ResultPane({ store, item, height }: Props): ReactElement {
  const { title, text, beside, note } = resultOfItem(store, item);
  return (
    <Pane
      title={`result · ${title}`}
      note={note && prose(note, 'dim')}
      height={height}
      {...focusProps(store, 'result')}
    >
      <TextView scroller={store.scrollers.result} text={text} beside={beside} />
    </Pane>
  );
}

export function ReviewSourcePane({ store, height }: Omit<Props, 'item'>): ReactElement {
  const { snapshot, sourceFile, exportName, scrollers, workbench } = store;
  if (!workbench.disk.sources && !store.file)
    return (
      <Pane title="source" height={height}>
        <Loading label="Looking for the file" />
      </Pane>
    );
  return (
    <SourcePane
      repo={snapshot.repo}
      file={sourceFile}
      exportName={exportName}
      scroller={scrollers.source}
      height={height}
      {...focusProps(store, 'source')}
    />
  );
}
