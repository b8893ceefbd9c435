import type { Origin } from '../../../base/git/operation.ts';
import { equal, isObject, type Json, listOf, type MaybeJson } from '../../../base/json.ts';
import { proposeText } from '../merge/proposal.ts';
import { splitPath, valueAt, WHOLE_ENTRY } from '../store/field-path.ts';
import {
  decodeValue,
  looksTruncated,
  MARKER_PREFIX,
  type MarkerItem,
  previewOf,
  SIDES,
  splitMarkers,
  type Version,
} from '../store/markers.ts';
import { isEntry } from '../store/schema.ts';

/** A candidate is one possible answer. An undefined value means that the side has no value. */
export interface Candidate {
  value: MaybeJson;
  /** This is set if repovine stored only a preview, and the full value has not been found yet. */
  preview?: string;
}

/** A review is one field on which the sides disagree. A version is missing if the marker does not record it. */
export interface Review extends Partial<Record<Version, Candidate>> {
  /** The key changes whenever the marker does. */
  key: string;
  nodeId: string;
  field: string;
  /** This is the value that the annotation holds now. */
  live: MaybeJson;
  /** These texts come from an earlier review of this field that was never resolved. */
  others: Candidate[];
  origin?: Origin;
  /** The review is about a key of a map that has since been rewritten as text. */
  isOutdated?: boolean;
  /** The store has no marker for this question, so only `live` tells whether it has changed. */
  hasNoMarker?: boolean;
}

const VERSIONS: Version[] = [...SIDES, 'base'];

/** Returns an id that stays the same for as long as the review is about the same field. */
export const idOf = ({ nodeId, field }: Review): string => `${nodeId}\n${field}`;

export function isTruncated(candidate: Candidate | undefined): boolean {
  return looksTruncated(candidate?.preview);
}

export function isListField({ field, ours, theirs }: Review): boolean {
  const isList = (side?: Candidate): boolean =>
    side !== undefined && (side.value === undefined || Array.isArray(side.value));
  return splitPath(field)[1] === undefined && field !== WHOLE_ENTRY && isList(ours) && isList(theirs);
}

function candidateFrom(field: string, { text }: MarkerItem, isWhole: boolean): Candidate {
  const value = decodeValue(field, text);
  if (isWhole || text === undefined) return { value };
  // repovine does not quote texts, so only a JSON object is decoded, and anything else is taken literally.
  return { value: isObject(value) ? value : text, preview: text };
}

/**
 * Replaces one side's preview with the live value, which is that side's full value. If both sides have the same
 * preview, only git's history can tell which side it is.
 */
function withLiveText(review: Review): Review {
  const { live, ours, theirs } = review;
  if (live === undefined || ours?.preview === theirs?.preview) return review;
  const side = SIDES.find((name) => review[name]?.preview === previewOf(live));
  return side ? { ...review, [side]: { value: live } } : review;
}

/** Updates both sides of a list review with the items that a later merge added to the live list or removed from it. */
function withLiveList(review: Review): Review {
  const live = listOf(review.live);
  const ours = listOf(review.ours?.value);
  const theirs = listOf(review.theirs?.value);
  const setOf = (list: Json[]): Set<string> => new Set(list.map((item) => JSON.stringify(item)));
  const inLive = setOf(live);
  const inOurs = setOf(ours);
  const inTheirs = setOf(theirs);
  const has = (set: Set<string>, item: Json): boolean => set.has(JSON.stringify(item));
  const added = live.filter((item) => !has(inOurs, item) && !has(inTheirs, item));
  const follow = (list: Json[]): Candidate => {
    const items = [...list.filter((item) => has(inLive, item) || !has(inOurs, item) || !has(inTheirs, item)), ...added];
    return { value: items.length > 0 ? items : undefined };
  };
  return { ...review, ours: follow(ours), theirs: follow(theirs) };
}

/**
 * Updates a review of a whole entry. In a delete-against-edit review the edited entry stays live, so that side takes
 * the live value, and keeping it preserves later writes.
 */
function withLiveEntry(review: Review): Review {
  const kept = SIDES.filter((side) => isEntry(review[side]?.value));
  // If neither side is valid, the stored annotation is only a placeholder.
  if (kept.length === 0) return { ...review, live: review.ours?.value ?? review.theirs?.value ?? review.live };
  return kept.length === 1 && kept[0] ? { ...review, [kept[0]]: { value: review.live } } : review;
}

function reviewFrom(nodeId: string, content: Json, field: string, items: MarkerItem[]): Review {
  const review: Review = {
    key: JSON.stringify([nodeId, field, items]),
    nodeId,
    field,
    live: valueAt(content, field),
    others: [],
  };
  const baseAt = items.findIndex(({ side }) => side === 'base');
  // Merges can join several markers of one path. Only sides that were written with a base are known to be complete.
  const whole =
    baseAt < 0
      ? []
      : VERSIONS.flatMap(
          (side) =>
            items.slice(0, baseAt + 1).findLast((item) => item.side === side) ??
            items.find((item) => item.side === side) ??
            [],
        );
  const isRepeat = (item: MarkerItem): boolean =>
    whole.some(
      ({ side, text }) => side === item.side && (text === item.text || (text && previewOf(text) === item.text)),
    );
  for (const item of [...whole, ...items.filter((other) => !isRepeat(other))]) {
    if (!review[item.side]) review[item.side] = candidateFrom(field, item, baseAt >= 0);
    else if (item.side !== 'base')
      review.others.push(candidateFrom(field, item, baseAt >= 0 && !looksTruncated(item.text)));
  }
  const [parent, key] = splitPath(field);
  if (key !== undefined && typeof valueAt(content, parent) === 'string') review.isOutdated = true;
  if (field === WHOLE_ENTRY) return withLiveEntry(review);
  return isListField(review) ? withLiveList(review) : withLiveText(review);
}

/** Returns the open reviews of one entry, which is given as JSON text. */
export function reviewsIn(nodeId: string, entryText: string | undefined): Review[] {
  if (!entryText?.includes(MARKER_PREFIX)) return [];
  const { content, markers } = splitMarkers(JSON.parse(entryText) as Json);
  const fields = [...markers.keys()].sort();
  return fields.map((field) => reviewFrom(nodeId, content, field, markers.get(field) ?? []));
}

/** Returns a text that combines both sides' edits, if they touch different words. */
export function proposalFor({ base, ours, theirs }: Review): string | undefined {
  return [base, ours, theirs].some(isTruncated)
    ? undefined
    : proposeText({ base: base?.value, ours: ours?.value, theirs: theirs?.value });
}

/** Returns whether two snapshots of a review have the same marker and the same live value. */
export function isSameReview(a: Review, b: Review): boolean {
  return a.key === b.key && equal(a.live, b.live);
}
