import type { Origin } from '../../../base/git/operation.ts';
import { equal, isObject, type Json, listOf, type MaybeJson } from '../../../base/json.ts';
import { proposeText } from '../merge/proposal.ts';
import { splitPath, valueAt, WHOLE_ENTRY } from '../store/field-path.ts';
import {
  decodeValue,
  looksCut,
  MARKER_PREFIX,
  type MarkerItem,
  previewOf,
  SIDES,
  splitMarkers,
  type Version,
} from '../store/markers.ts';
import { isEntry } from '../store/schema.ts';

/** One possible answer. No value means that the side has none. */
export interface Candidate {
  value: MaybeJson;
  /** Set where repovine stored a preview that no whole value has been matched with yet. */
  preview?: string;
}

/** One question for a person. A version is missing if the marker does not tell it. */
export interface Review extends Partial<Record<Version, Candidate>> {
  /** Changes whenever the marker does. */
  key: string;
  nodeId: string;
  field: string;
  /** What the note says now. */
  live: MaybeJson;
  /** Texts from an earlier review of this field, which was never answered. */
  others: Candidate[];
  origin?: Origin;
  /** It asks about a key of a map that has since been rewritten as text. */
  isOutdated?: boolean;
}

const VERSIONS: Version[] = [...SIDES, 'base'];

export function isCut(candidate: Candidate | undefined): boolean {
  return looksCut(candidate?.preview);
}

export function isListField({ field, ours, theirs }: Review): boolean {
  const isList = (side?: Candidate): boolean =>
    side !== undefined && (side.value === undefined || Array.isArray(side.value));
  return splitPath(field)[1] === undefined && field !== WHOLE_ENTRY && isList(ours) && isList(theirs);
}

function candidateFrom(field: string, { text }: MarkerItem, isWhole: boolean): Candidate {
  const value = decodeValue(field, text);
  if (isWhole || text === undefined) return { value };
  // repovine quotes nothing, so only a map stands for anything but its own text.
  return { value: isObject(value) ? value : text, preview: text };
}

/** The draft is one side's whole value. If both previews fit it, only git can say whose. */
function withLiveText(review: Review): Review {
  const { live, ours, theirs } = review;
  if (live === undefined || ours?.preview === theirs?.preview) return review;
  const side = SIDES.find((name) => review[name]?.preview === previewOf(live));
  return side ? { ...review, [side]: { value: live } } : review;
}

/** Items that a later merge added to the list, or took from it, count for both sides. */
function followingLiveList(review: Review): Review {
  const [live, ours, theirs] = [listOf(review.live), listOf(review.ours?.value), listOf(review.theirs?.value)];
  const setOf = (list: Json[]): Set<string> => new Set(list.map((item) => JSON.stringify(item)));
  const [inLive, inOurs, inTheirs] = [setOf(live), setOf(ours), setOf(theirs)];
  const has = (set: Set<string>, item: Json): boolean => set.has(JSON.stringify(item));
  const added = live.filter((item) => !has(inOurs, item) && !has(inTheirs, item));
  const follow = (list: Json[]): Candidate => {
    const items = [...list.filter((item) => has(inLive, item) || !has(inOurs, item) || !has(inTheirs, item)), ...added];
    return { value: items.length > 0 ? items : undefined };
  };
  return { ...review, ours: follow(ours), theirs: follow(theirs) };
}

/** In delete against edit the edited entry stays live, so keeping it keeps what was written since. */
function followingLiveEntry(review: Review): Review {
  const kept = SIDES.filter((side) => isEntry(review[side]?.value));
  // With no valid side, the note is only a stand-in.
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
  // Merges can join several markers of one path. Only the sides written with a base are sure to be whole.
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
    else if (item.side !== 'base') review.others.push(candidateFrom(field, item, baseAt >= 0 && !looksCut(item.text)));
  }
  const [parent, key] = splitPath(field);
  if (key !== undefined && typeof valueAt(content, parent) === 'string') review.isOutdated = true;
  if (field === WHOLE_ENTRY) return followingLiveEntry(review);
  return isListField(review) ? followingLiveList(review) : withLiveText(review);
}

/** The open reviews of one entry, given as JSON. */
export function reviewsIn(nodeId: string, entryText: string | undefined): Review[] {
  if (!entryText?.includes(MARKER_PREFIX)) return [];
  const { content, markers } = splitMarkers(JSON.parse(entryText) as Json);
  const fields = [...markers.keys()].sort();
  return fields.map((field) => reviewFrom(nodeId, content, field, markers.get(field) ?? []));
}

/** Both sides' edits in one text, where they touch different words. */
export function proposalFor({ base, ours, theirs }: Review): string | undefined {
  return [base, ours, theirs].some(isCut)
    ? undefined
    : proposeText({ base: base?.value, ours: ours?.value, theirs: theirs?.value });
}

/** Whether two readings of a review show a person the same question. */
export function isSameQuestion(a: Review, b: Review): boolean {
  return a.key === b.key && equal(a.live, b.live);
}
