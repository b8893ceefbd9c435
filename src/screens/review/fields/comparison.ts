import { equal, keysOfAll, type MaybeJson, own } from '../../../base/json.ts';
import { mapTrio, otherSide, type Trio } from '../../../engine/annotations/merge/three-way.ts';
import { describeValue } from '../../../engine/annotations/review/prose.ts';
import { type Candidate, isTruncated, type Review } from '../../../engine/annotations/review/review.ts';
import { SIDES, type Side, splitMarkers } from '../../../engine/annotations/store/markers.ts';
import { entryOf } from '../../../engine/annotations/store/store.ts';
import { markChanges, markOrigins } from '../../../ui/text/diff.ts';
import { type Line, span, type Tone } from '../../../ui/text/line.ts';
import type { Copyable } from '../../workbench.ts';
import type { FieldItem } from '../items.ts';
import type { ReviewStore } from '../store.ts';
import { type Result, resultOf } from './results.ts';

/** This is one version as text, or a remark in its place. */
interface Shown {
  text?: string;
  remark?: string;
}

export interface Comparison extends Trio<Line> {
  /** This is the result for an annotation that was merged without a review. */
  merged: Line;
}

function shown(candidate: Candidate | undefined, existed: boolean, fields?: string[]): Shown {
  if (!candidate) return { remark: '(not recorded in the marker, and not found in git)' };
  if (candidate.value === undefined) return { remark: existed ? '(deleted)' : '(not there)' };
  const text = describeValue(candidate.value, fields);
  if (isTruncated(candidate)) return { text, remark: '\n(cut at 160 characters; git does not have the rest)' };
  if (text !== '') return { text };
  return { text, remark: fields ? `(no ${fields.join(' or ')})` : '(empty)' };
}

function marked({ text, remark }: Shown, tone: Tone, ...others: Shown[]): Line {
  const texts = others.flatMap((other) => other.text ?? []);
  return [...(text ? markChanges(text, texts, tone) : []), span(remark ?? '', 'dim')];
}

function markedByOrigin({ text, remark }: Shown, { base, ours, theirs }: Trio<Shown>): Line {
  // A side that has no text is compared as if it had left the base alone.
  const textOf = (side: Shown): string => side.text ?? base.text ?? '';
  return [...(text ? markOrigins(text, textOf(ours), textOf(theirs)) : []), span(remark ?? '', 'dim')];
}

function versionsOf(
  { snapshot: { working } }: ReviewStore,
  { review, nodeId }: FieldItem,
): Trio<Shown> & { merged: Shown } {
  if (review || !working?.versions) {
    const existed = review?.base?.value !== undefined;
    return {
      base: shown(review?.base, false),
      ours: shown(review?.ours, existed),
      theirs: shown(review?.theirs, existed),
      merged: {},
    };
  }
  const entries = mapTrio(working.versions, (version) => entryOf(version, nodeId));
  const annotations = Object.values(entries).map((entry) => own(entry, 'annotation'));
  const differing = keysOfAll(...annotations).filter((field) =>
    annotations.some((annotation) => !equal(own(annotation, field), own(annotations[0], field))),
  );
  const show = (value: MaybeJson): Shown =>
    shown({ value }, entries.base !== undefined, differing.length > 0 ? differing : undefined);
  const merged = show(splitMarkers(entryOf(working.store, nodeId)).content);
  if (differing.length === 0) merged.remark = '\n(the text is the same; only its hash, baseline or time changed)';
  return { ...mapTrio(entries, show), merged };
}

const comparisons = new WeakMap<object, { showsBase: boolean; comparison: Comparison }>();

export function comparisonOf(store: ReviewStore, item: FieldItem): Comparison {
  const { showsBase } = store.state;
  const known = comparisons.get(item.review ?? item);
  if (known?.showsBase === showsBase) return known.comparison;
  const versions = versionsOf(store, item);
  // Beside a deletion, what matters is what the other side changed.
  const reference = (side: Side): Shown =>
    showsBase || versions[otherSide(side)].text === undefined ? versions.base : versions[otherSide(side)];
  const comparison = {
    ours: marked(versions.ours, 'oursChanged', reference('ours')),
    theirs: marked(versions.theirs, 'theirsChanged', reference('theirs')),
    base: showsBase ? marked(versions.base, 'changed', versions.ours, versions.theirs) : [],
    merged: markedByOrigin(versions.merged, versions),
  };
  comparisons.set(item.review ?? item, { showsBase, comparison });
  return comparison;
}

/** Returns the text of each version, for the clipboard. */
export function copyablesOf(store: ReviewStore, item: FieldItem): Copyable[] {
  const { ours, theirs, merged } = versionsOf(store, item);
  const value = item.review && item.standing === 'open' ? resultOf(store.state, item.review).value : item.review?.live;
  return [
    { label: 'Ours', text: ours.text },
    { label: 'Theirs', text: theirs.text },
    { label: 'Result', text: value === undefined ? merged.text : describeValue(value) },
  ];
}

export function resultTitle({ kind, value }: Result, review: Review): string {
  const titles = {
    proposal: 'proposal, with the edits of both sides',
    candidate: 'a further candidate',
    combined: 'your combination',
    draft: 'your draft, not saved',
  };
  if (kind !== 'current') return titles[kind];
  if (review.isOutdated) return 'this key is gone, since the field is now text';
  const side = SIDES.find((name) => review[name] && equal(review[name].value, value));
  return side ? `${side}, until you decide` : 'as the annotation stands';
}

const resultTexts = new WeakMap<Result, Line>();

export function resultText(result: Result, { field, base, ours, theirs }: Review): Line {
  const { refused, value, isCut } = result;
  if (refused) return [span(`${refused.reason}\n`, 'bad'), span(refused.text)];
  if (value === undefined)
    return [span(field === 'summary' ? '(nothing yet)' : '(no value: saving this removes it)', 'dim')];
  const versions = mapTrio({ base, ours, theirs }, (version) => shown(version, false));
  const text =
    resultTexts.get(result) ?? markedByOrigin({ text: describeValue(value), remark: isCut ? ' (cut)' : '' }, versions);
  resultTexts.set(result, text);
  return text;
}
