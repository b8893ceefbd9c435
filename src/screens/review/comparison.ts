import { describeSide, type Origin } from '../../base/git/operation.ts';
import { equal, keysOfAll, type MaybeJson, own } from '../../base/json.ts';
import { mapTrio, otherSide, type Trio } from '../../engine/annotations/merge/three-way.ts';
import { describeValue, itemAsProse } from '../../engine/annotations/review/prose.ts';
import { type Candidate, isTruncated, type Review } from '../../engine/annotations/review/review.ts';
import { SIDES, type Side, splitMarkers } from '../../engine/annotations/store/markers.ts';
import { entryOf } from '../../engine/annotations/store/store.ts';
import { markChanges } from '../../ui/diff.ts';
import { clip, fit, type Line, span } from '../../ui/line.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { fieldLine } from '../../ui/text-field.ts';
import { wrap } from '../../ui/wrap.ts';
import type { Item } from './items.ts';
import type { ReviewModel } from './model.ts';
import { type Combining, candidatesFor, type Result, resultOf } from './state.ts';

const MIN_NAME_WIDTH = 5;

/** One version as text, or a remark in its place. */
interface Shown {
  text?: string;
  remark?: string;
}

interface Comparison extends Trio<Line> {
  /** Of a note that was merged without asking. */
  merged: Line;
}

function shown(candidate: Candidate | undefined, existed: boolean, fields?: string[]): Shown {
  if (!candidate) return { remark: '(not recorded in the marker, and not found in git)' };
  if (candidate.value === undefined) return { remark: existed ? '(deleted)' : '(not there)' };
  const text = describeValue(candidate.value, fields);
  if (isTruncated(candidate)) return { text, remark: '\n(cut at 160 characters; git does not have the rest)' };
  return { text, remark: text === '' ? (fields ? `(no ${fields.join(' or ')})` : '(empty)') : undefined };
}

function marked({ text, remark }: Shown, ...others: Shown[]): Line {
  const texts = others.flatMap((other) => other.text ?? []);
  return [...(text ? markChanges(text, ...texts) : []), span(remark ?? '', 'dim')];
}

function versionsOf({ snapshot: { working } }: ReviewModel, { review, nodeId }: Item): Trio<Shown> & { merged: Shown } {
  if (review || !working?.versions) {
    const existed = review?.base?.value !== undefined;
    return {
      base: shown(review?.base, false),
      ours: shown(review?.ours, existed),
      theirs: shown(review?.theirs, existed),
      merged: {},
    };
  }
  const entries = mapTrio(working.versions, (store) => entryOf(store, nodeId));
  const notes = Object.values(entries).map((entry) => own(entry, 'annotation'));
  const differing = keysOfAll(...notes).filter((field) =>
    notes.some((note) => !equal(own(note, field), own(notes[0], field))),
  );
  const show = (value: MaybeJson): Shown =>
    shown({ value }, entries.base !== undefined, differing.length > 0 ? differing : undefined);
  const merged = show(splitMarkers(entryOf(working.store, nodeId)).content);
  if (differing.length === 0) merged.remark = '\n(the text is the same; only its hash, baseline or time changed)';
  return { ...mapTrio(entries, show), merged };
}

const comparisons = new WeakMap<object, { showsBase: boolean; comparison: Comparison }>();

function comparisonOf(model: ReviewModel, item: Item): Comparison {
  const { showsBase } = model.state;
  const known = comparisons.get(item.review ?? item);
  if (known?.showsBase === showsBase) return known.comparison;
  const versions = versionsOf(model, item);
  // Beside a deletion, what matters is what the other side changed.
  const reference = (side: Side): Shown =>
    showsBase || versions[otherSide(side)].text === undefined ? versions.base : versions[otherSide(side)];
  const comparison = {
    ours: marked(versions.ours, reference('ours')),
    theirs: marked(versions.theirs, reference('theirs')),
    base: showsBase ? marked(versions.base, versions.ours, versions.theirs) : [],
    merged: marked(versions.merged, versions.base),
  };
  comparisons.set(item.review ?? item, { showsBase, comparison });
  return comparison;
}

/** Works out the marks of the reviews on either side, so that moving to one does not have to. */
export function prepareNeighbours(model: ReviewModel): void {
  for (const item of [1, -1].flatMap((step) => model.items[model.state.cursor + step] ?? [])) {
    comparisonOf(model, item);
    if (item.review) resultText(resultOf(model.state, item.review), item.review);
  }
}

function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

/** The parts that one side offers, as a list to tick. A shared part is in both lists. */
function checklist(model: ReviewModel, { combination, taken, cursor }: Combining, side: Side): Pane['body'] {
  return ({ width, height }) => {
    let [first, last] = [0, 0];
    const rows: Line[] = [];
    for (const [at, { from, key, value }] of combination.parts.entries()) {
      if (at === cursor) [first, last] = [rows.length, rows.length];
      if (from === otherSide(side)) continue;
      const tone = at === cursor ? 'selected' : from === 'both' ? 'plain' : 'accent';
      const box = `${at === cursor ? '›' : ' '} [${taken.includes(at) ? 'x' : ' '}] `;
      const text = wrap(
        [span(`${key === undefined ? '' : `${key}: `}${itemAsProse(value)}`, tone)],
        width - box.length,
      );
      rows.push(
        ...text.map((row, line) =>
          fit([span(line === 0 ? box : ' '.repeat(box.length), tone), ...row], width, span(' ', tone)),
        ),
      );
      if (at === cursor) last = rows.length - 1;
    }
    const scroller = model.scrollers[side];
    scroller.viewAroundCursor(rows.length, height, () => [], last);
    return scroller.viewAroundCursor(rows.length, height, (at) => rows[at] ?? [], first);
  };
}

export function sidePane(model: ReviewModel, item: Item, side: Side): Pane {
  const { combining } = model.state;
  const origin: Origin | undefined = item.review ? item.review.origin : model.snapshot.working?.origin;
  const isPending = !origin && model.workbench.disk.isSearchingHistory;
  const label = origin?.[side];
  // The role says whose side this is, so a long branch name gives way to it.
  const title = (width: number): string => {
    const room = Math.max(MIN_NAME_WIDTH, width - `${side} ·  (${label?.role})`.length);
    const name = clip([span(label?.name ?? '')], room)[0]?.text ?? '';
    return `${side} · ${isPending ? 'looking in git…' : describeSide(label && { ...label, name })}`;
  };
  const texts = comparisonOf(model, item);
  const commit = label?.commit;
  const pane = combining
    ? { title, body: checklist(model, combining, side) }
    : textPane(title, texts[side], model.scrollers[side], texts[otherSide(side)]);
  return { ...pane, note: commit && `${localTime(commit.time)} · ${commit.author}` };
}

export function basePane(model: ReviewModel, item: Item): Pane {
  return textPane('base · before either side', comparisonOf(model, item).base, model.scrollers.base);
}

function resultTitle({ kind, value }: Result, review: Review): string {
  const side = SIDES.find((name) => review[name] && equal(review[name].value, value));
  return {
    current: review.isOutdated
      ? 'this key is gone, since the field is now text'
      : side
        ? `${side}, until you decide`
        : 'as the note stands',
    proposal: 'proposal, with the edits of both sides',
    candidate: 'a further candidate',
    combined: 'your combination',
    draft: 'your draft, not saved',
  }[kind];
}

const resultTexts = new WeakMap<Result, Line>();

/** A proposal is marked against the base, and anything else where it departs from a side. */
function resultText(result: Result, { field, base, ours, theirs }: Review): Line {
  const { refused, value, kind, isCut: isPreview } = result;
  if (refused) return [span(`${refused.reason}\n`, 'bad'), span(refused.text)];
  if (value === undefined)
    return [span(field === 'summary' ? '(nothing yet)' : '(no value: saving this removes it)', 'dim')];
  const references = (kind === 'proposal' ? [base] : [ours, theirs]).map((version) => shown(version, false));
  const text =
    resultTexts.get(result) ?? marked({ text: describeValue(value), remark: isPreview ? ' (cut)' : '' }, ...references);
  resultTexts.set(result, text);
  return text;
}

export function resultPane(model: ReviewModel, item: Item): Pane {
  const { state, scrollers } = model;
  const { review } = item;
  if (!review) return textPane(`result · ${item.label}`, comparisonOf(model, item).merged, scrollers.result);
  if (state.editing) return textPane('result · editing', fieldLine(state.editing.field), scrollers.result);
  const result = resultOf(state, review);
  const candidates = candidatesFor(review);
  const position = candidates.length > 1 ? candidates.indexOf(result) : -1;
  // Where the result only lacks words, the side that has them shows where to look.
  const departed = comparisonOf(model, item)[equal(result.value, review.ours?.value) ? 'theirs' : 'ours'];
  const draftNote = result.kind === 'draft' ? 'e edits it · Esc drops it' : undefined;
  return {
    ...textPane(`result · ${resultTitle(result, review)}`, resultText(result, review), scrollers.result, departed),
    note: position >= 0 ? `candidate ${position + 1} of ${candidates.length} · x shows the next` : draftNote,
  };
}
