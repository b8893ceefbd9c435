import { otherSide } from '../../../engine/annotations/merge/three-way.ts';
import { SIDES, type Side } from '../../../engine/annotations/store/markers.ts';
import { asBytes, readable } from '../../../engine/conflicts/bytes.ts';
import type { Hunk } from '../../../engine/conflicts/hunks.ts';
import { markCode } from '../../../ui/text/code-diff.ts';
import { markChanges, markOrigins } from '../../../ui/text/diff.ts';
import { span, type Tone } from '../../../ui/text/line.ts';
import { prose } from '../../../ui/text/prose.ts';
import { type Checkbox, checklistContent } from '../checklist.ts';
import { type ItemView, type PaneText, paneOf, paneText } from '../item-view.ts';
import type { HunkItem } from '../items.ts';
import type { ReviewStore } from '../store.ts';
import { analysisOf, differOnlyInSpace, shownCandidate } from './candidates.ts';
import {
  type Excerpt,
  excerptContent,
  excerptOf,
  ownHeight,
  type Row,
  type Surroundings,
  shownText,
  surroundingsOf,
} from './excerpt.ts';

/** A pane asks for this many rows of the lines around its hunk. */
const CONTEXT_ROWS = { sides: 6, others: 2 };
const HOW_TO_DECIDE = prose('`o` or `t` takes a side, `c` takes both or picks lines, `e` edits.', 'dim');

interface Drawn {
  surroundings: Surroundings;
  excerpts: Map<string, Excerpt>;
}

const drawn = new WeakMap<HunkItem, Drawn>();

/** Returns an excerpt of the item's file, and remembers it under `key`. */
function excerptFor(item: HunkItem, key: string, own: () => Row[]): Excerpt {
  const { conflict, hunk, answer } = item;
  let known = drawn.get(item);
  if (!known) {
    const surroundings = answer
      ? surroundingsOf(conflict.path, answer.file.text ?? '', [answer.range], answer.range)
      : surroundingsOf(conflict.path, conflict.text ?? '', conflict.hunks, hunk);
    known = { surroundings, excerpts: new Map() };
    drawn.set(item, known);
  }
  const excerpt = known.excerpts.get(key) ?? excerptOf(known.surroundings, own());
  known.excerpts.set(key, excerpt);
  return excerpt;
}

const remarkRows = (remark: string, tone: Tone): Row[] => [{ text: [span(remark, 'dim')], bar: span('┃ ', tone) }];

/** Returns a version's rows. Its bar is thick beside the lines that one of the others lacks. */
function versionRows(text: string, others: string[], bar: Tone, tone: Tone): Row[] {
  if (text === '') return remarkRows('(no lines)', bar);
  return markCode(shownText(text), others.map(shownText), (line, partners) => markChanges(line, partners, tone)).map(
    ({ text: marked, matches }) => ({
      text: marked,
      bar: span(matches.every((match) => match === 'same') ? '│ ' : '┃ ', bar),
    }),
  );
}

/** Returns a result's rows. Each bar has the colour of the side that its line came from. */
function resultRows(text: string, hunk: Hunk): Row[] {
  if (text === '') return remarkRows('(no lines)', 'dim');
  const sides = SIDES.map((side) => shownText(hunk[side]));
  return markCode(shownText(text), sides, (line, [ours = '', theirs = '']) => markOrigins(line, ours, theirs)).map(
    ({ text: marked, matches }) => {
      const [side = 'strong', other] = SIDES.filter((_, at) => matches[at] === 'same');
      return { text: marked, bar: other ? span('│ ', 'dim') : span('┃ ', side) };
    },
  );
}

/** Spells white space out, for sides that would otherwise look the same. */
function withSpaceShown(bytes: string): string {
  const shown = readable(bytes).replaceAll(' ', '·').replaceAll('\t', '→').replaceAll('\r', '\\r');
  return asBytes(bytes === '' || bytes.endsWith('\n') ? shown : `${shown} (no newline)`);
}

function sideExcerpt(store: ReviewStore, item: HunkItem, side: Side): Excerpt {
  const { hunk } = item;
  const { showsBase } = store.state;
  const marked = (): Row[] => {
    const other = hunk[otherSide(side)];
    if (differOnlyInSpace(hunk))
      return versionRows(withSpaceShown(hunk[side]), [withSpaceShown(other)], side, `${side}Changed`);
    // Beside a deletion, what matters is what this side changed.
    const reference = showsBase || other === '' ? (analysisOf(store.snapshot.repo, item).base ?? other) : other;
    return versionRows(hunk[side], [reference], side, `${side}Changed`);
  };
  return excerptFor(item, `${side} ${showsBase}`, marked);
}

function withoutCommonIndent(boxes: Checkbox[]): Checkbox[] {
  const indent = boxes.reduce(
    (least, { text }) => (text.trim() === '' ? least : Math.min(least, text.search(/[^ \t]/))),
    Infinity,
  );
  return boxes.map((box) => ({ ...box, text: shownText(box.text).slice(indent) }));
}

function sidePanes(store: ReviewStore, item: HunkItem): Record<Side, PaneText> {
  const { picking } = store.state;
  const boxes = picking?.hunk.id === item.hunk.id ? withoutCommonIndent(picking.lines) : undefined;
  const tallest = (width: number): number =>
    Math.max(...SIDES.map((side) => ownHeight(sideExcerpt(store, item, side), width)));
  const pane = (side: Side): PaneText =>
    boxes
      ? paneOf((width) => checklistContent(boxes, picking?.cursor ?? 0, side, width))
      : {
          rows: (width) => tallest(width) + CONTEXT_ROWS.sides,
          content: (size) => excerptContent(sideExcerpt(store, item, side), size, tallest(size.width)),
        };
  return { ours: pane('ours'), theirs: pane('theirs') };
}

function excerptPane(excerpt: () => Excerpt): PaneText {
  return {
    rows: (width) => ownHeight(excerpt(), width) + CONTEXT_ROWS.others,
    content: (size) => excerptContent(excerpt(), size),
  };
}

function basePane(store: ReviewStore, item: HunkItem): PaneText {
  const marked = (): Row[] => {
    const { base } = analysisOf(store.snapshot.repo, item);
    if (base !== undefined) return versionRows(base, [item.hunk.ours, item.hunk.theirs], 'dim', 'changed');
    return remarkRows(
      item.conflict.stages.base ? '(unknown, since this hunk was edited by hand)' : '(both sides added the file)',
      'dim',
    );
  };
  return excerptPane(() => excerptFor(item, 'base', marked));
}

function noteOf({ state }: ReviewStore, { standing }: HunkItem): string | undefined {
  if (standing !== 'open') return standing === 'answered' ? '`r` reopens it' : undefined;
  return state.picking ? '`x` swaps the order · `Enter` saves' : '`a` accepts it · `x` shows another';
}

function resultPane(store: ReviewStore, item: HunkItem): ItemView['result'] {
  const { hunk, standing } = item;
  const { title, text } = shownCandidate(store, item);
  if (text === undefined)
    return standing === 'open' ? { ...paneText(HOW_TO_DECIDE), title: `result · ${title}` } : undefined;
  return {
    ...excerptPane(() => excerptFor(item, `result ${text}`, () => resultRows(text, hunk))),
    title: `result · ${title}`,
    note: noteOf(store, item),
  };
}

export function hunkView(store: ReviewStore, item: HunkItem): ItemView {
  const { conflict, hunk, answer, standing } = item;
  return {
    sides: sidePanes(store, item),
    base: basePane(store, item),
    result: resultPane(store, item),
    source: standing === 'forecast' ? undefined : { file: conflict.path, line: (answer?.range ?? hunk).line },
    prepare: () => SIDES.map((side) => sideExcerpt(store, item, side)),
    copyables: () => [
      { label: 'Ours', text: readable(hunk.ours) },
      { label: 'Theirs', text: readable(hunk.theirs) },
      { label: 'Result', text: readable(shownCandidate(store, item).text ?? '') },
      { label: 'Path', text: conflict.path },
    ],
  };
}
