import { attempt, TendError } from '../../../base/errors.ts';
import { equal, type MaybeJson, parseOrUndefined } from '../../../base/json.ts';
import { mapTrio, type Trio } from '../merge/three-way.ts';
import { valueAt, WHOLE_ENTRY } from '../store/field-path.ts';
import { previewOf, SIDES, splitMarkers } from '../store/markers.ts';
import { entryLines, parseStore } from '../store/parse.ts';
import { type Candidate, isListField, type Review } from './review.ts';

export type Entries = Map<string, string>;

/**
 * Returns the entries of an old version of the store, unparsed if the layout allows. An unreadable version has no
 * entries.
 */
export function entriesOf(text = ''): Entries {
  const entries = entryLines(text, { anyCommas: true })?.entries ?? attempt(() => parseStore(text, '').entries);
  return entries instanceof TendError ? new Map() : entries;
}

export function valueIn(entries: Entries, { nodeId, field }: Pick<Review, 'nodeId' | 'field'>): MaybeJson {
  return valueAt(splitMarkers(parseOrUndefined(entries.get(nodeId))).content, field);
}

export function matchesCandidate(candidate: Candidate | undefined, value: MaybeJson): boolean {
  if (candidate?.preview === undefined) return candidate !== undefined && equal(candidate.value, value);
  return value !== undefined && previewOf(value) === candidate.preview;
}

/**
 * Returns the review with its full values and base, if merging these versions created it. Otherwise it returns
 * `undefined`.
 */
export function completeFromVersions(review: Review, versions: Trio<Entries>): Review | undefined {
  const values = mapTrio(versions, (entries) => valueIn(entries, review));
  // The sides of a list or whole-entry review are already partly merged, so they match no version exactly.
  if (isListField(review) || review.field === WHOLE_ENTRY)
    return equal(review.base?.value, values.base) || review.field === WHOLE_ENTRY ? review : undefined;
  if (!SIDES.every((side) => matchesCandidate(review[side], values[side]))) return undefined;
  const base = review.base ?? (versions.base.size > 0 ? { value: values.base } : undefined);
  return { ...review, base, ours: { value: values.ours }, theirs: { value: values.theirs } };
}
