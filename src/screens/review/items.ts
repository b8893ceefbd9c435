import type { KnownOrigin, Origin } from '../../base/git/operation.ts';
import { equal, type MaybeJson, own } from '../../base/json.ts';
import { compareText, plainText } from '../../base/text.ts';
import { type CheckedOutcome, outcomesOf } from '../../engine/annotations/merge/outcomes.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import type { Review } from '../../engine/annotations/review/review.ts';
import { idOf } from '../../engine/annotations/review/review.ts';
import { WHOLE_ENTRY } from '../../engine/annotations/store/field-path.ts';
import { SIDES } from '../../engine/annotations/store/markers.ts';
import { entryOf } from '../../engine/annotations/store/store.ts';
import type { WorkingStore } from '../../engine/annotations/working-store.ts';
import type { AnsweredFile, AnsweredHunk } from '../../engine/conflicts/answers.ts';
import { readable } from '../../engine/conflicts/bytes.ts';
import { type Conflict, isListed } from '../../engine/conflicts/conflict.ts';
import { explain } from '../../engine/conflicts/explain.ts';
import type { Choice } from '../../engine/conflicts/file-changes.ts';
import type { Hunk } from '../../engine/conflicts/hunks.ts';
import { bothSides } from '../../engine/conflicts/results.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { describePair, type Pair } from '../../workspace/forecast.ts';

/** An item waits for an answer, has one, or belongs to a merge that has not been made. */
export type Standing = 'open' | 'answered' | 'forecast';

interface Row {
  /** The id stays the same when the repository is read again. */
  id: string;
  /** This is the file or the node that the item is about. */
  subject: string;
  label: string;
  standing: Standing;
  origin: KnownOrigin | undefined;
}

/** This is a review, or an annotation that was merged without one. */
export interface FieldItem extends Row {
  kind: 'field';
  nodeId: string;
  review?: Review;
  outcome?: CheckedOutcome;
}

export interface HunkItem extends Row {
  kind: 'hunk';
  conflict: Conflict;
  hunk: Hunk;
  answer?: { file: AnsweredFile; range: AnsweredHunk };
}

/** This is a conflict that has no hunks to answer. */
export interface FileItem extends Row {
  kind: 'file';
  conflict: Conflict;
  answer?: Choice;
}

export interface PairItem extends Row {
  kind: 'pair';
  pair: Pair;
}

/** An item is a row of the list. */
export type Item = FieldItem | HunkItem | FileItem | PairItem;

const FIRST_LINE_LENGTH = 100;
/** An answer that is neither side may be a proposal, a combination or an edit, and the file does not say which. */
export const NEW_TEXT = 'new text';

export function fieldLabel({ field }: Review): string {
  return field === WHOLE_ENTRY ? 'whole annotation' : field;
}

export function reviewItem(review: Review, standing: Standing = 'open'): FieldItem {
  const { nodeId, origin } = review;
  // An answer gives a whole entry a new pass and time.
  const contentOf = (value: MaybeJson): MaybeJson => (review.field === WHOLE_ENTRY ? own(value, 'annotation') : value);
  const kept = SIDES.find((side) => review[side] && equal(contentOf(review[side].value), contentOf(review.live)));
  const label = fieldLabel(review) + (standing === 'answered' ? `: ${kept ?? NEW_TEXT}` : '');
  return { kind: 'field', id: idOf(review), subject: shortName(nodeId), label, standing, origin, nodeId, review };
}

export function mergedItems(working: WorkingStore | undefined): FieldItem[] {
  return (working ? outcomesOf(working) : [])
    .filter(({ automatic, isMissing }) => automatic || isMissing)
    .sort((a, b) => Number(b.isMissing) - Number(a.isMissing) || compareText(a.id, b.id))
    .map((outcome) => ({
      kind: 'field',
      id: outcome.id,
      subject: shortName(outcome.id),
      label: `${outcome.isMissing ? 'NOT IN THE FILE: ' : ''}${outcome.kind} by ${outcome.by}`,
      standing: 'answered',
      origin: working?.origin,
      nodeId: outcome.id,
      outcome,
    }));
}

/** Returns the first words of a hunk, or of its answer, for its row. */
export function firstLineOf({ hunk, answer }: HunkItem): string {
  const text = answer
    ? (answer.file.text?.slice(answer.range.start, answer.range.end) ?? '')
    : `${hunk.ours}\n${hunk.theirs}`;
  const [line = ''] = /[^ \t\r\n][^\r\n]{0,400}/.exec(text) ?? [];
  return plainText(readable(line)).slice(0, FIRST_LINE_LENGTH);
}

/** Says in a word what a hunk was answered with. */
export function answerName({ text = '' }: AnsweredFile, { hunk, start, end }: AnsweredHunk): string {
  const answer = text.slice(start, end);
  const isBoth = SIDES.some((first) => bothSides(hunk, first) === answer);
  return SIDES.find((side) => hunk[side] === answer) ?? (isBoth ? 'both' : NEW_TEXT);
}

function fileItem(conflict: Conflict, standing: Standing, origin: Origin | undefined): FileItem {
  const { path } = conflict;
  return {
    kind: 'file',
    id: `file\0${path}`,
    subject: path,
    label: explain(conflict, origin).label,
    standing,
    origin,
    conflict,
  };
}

export function conflictItems(conflicts: Conflict[], standing: Standing, origin: Origin | undefined): Item[] {
  return conflicts.filter(isListed).flatMap((conflict): Item[] => {
    if (conflict.state !== 'hunks') return [fileItem(conflict, standing, origin)];
    const row = { kind: 'hunk', subject: conflict.path, standing, origin, conflict } as const;
    return conflict.hunks.map((hunk) => ({ ...row, id: `hunk ${hunk.id}`, label: `line ${hunk.line}`, hunk }));
  });
}

export function answeredItems(file: AnsweredFile, origin: Origin | undefined): Item[] {
  const { original: conflict, hunks, choice } = file;
  if (choice) {
    const item = fileItem(conflict, 'answered', origin);
    return [{ ...item, answer: choice, label: `${item.label}: ${choice === 'work-tree' ? 'edited' : choice}` }];
  }
  return hunks.map((range) => {
    const { hunk } = range;
    const label = `line ${range.line}: ${answerName(file, range)}`;
    const answer = { file, range };
    return {
      kind: 'hunk',
      id: `answer ${hunk.start} ${conflict.path}`,
      subject: conflict.path,
      label,
      standing: 'answered',
      origin,
      conflict,
      hunk,
      answer,
    };
  });
}

export function pairItem(pair: Pair): PairItem {
  const subject = `${pair.merge.ours.name} and ${pair.merge.theirs.name}`;
  return {
    kind: 'pair',
    id: subject,
    subject,
    label: describePair(pair),
    standing: 'forecast',
    origin: pair.merge,
    pair,
  };
}

export function itemsOfPair({ merge, conflicts, reviews }: Pair): Item[] {
  return [...conflictItems(conflicts, 'forecast', merge), ...reviews.map((review) => reviewItem(review, 'forecast'))];
}

function detailsOf(item: Item, working: WorkingStore | undefined): string[] {
  if (item.kind === 'hunk') return SIDES.map((side) => readable(item.hunk[side]));
  if (item.kind === 'file') return [explain(item.conflict, item.origin).sentence];
  if (item.kind === 'pair') return itemsOfPair(item.pair).map(({ subject }) => subject);
  const { review, nodeId } = item;
  const values = review
    ? [review.ours?.value, review.theirs?.value, review.base?.value, review.live]
    : [own(working && entryOf(working.store, nodeId), 'annotation')];
  return [nodeId, ...values.flatMap((value) => (value === undefined ? [] : describeValue(value)))];
}

/** Returns everything that the item's row and panes say, for the filter. */
export function textOfItem(item: Item, working: WorkingStore | undefined): string {
  return [item.subject, item.label, ...detailsOf(item, working)].join('\n');
}
