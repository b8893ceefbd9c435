import type { ChangeSet } from '../../../base/changes/change-set.ts';
import { equal, isObject, keysOfAll, type MaybeJson, own } from '../../../base/json.ts';
import { compareText } from '../../../base/text.ts';
import { pastAnswers } from '../history/past-answers.ts';
import { newerSide, reviewWholeEntry } from '../merge/entry.ts';
import { markClashes } from '../merge/markers.ts';
import { outcomesOf } from '../merge/outcomes.ts';
import { FILE_ID, type Outcome } from '../merge/store.ts';
import { type Clash, mapTrio } from '../merge/three-way.ts';
import { mergeChanges } from '../merge/write.ts';
import { isWithin, valueAt, WHOLE_ENTRY } from '../store/field-path.ts';
import { splitMarkers, withMarkers } from '../store/markers.ts';
import { isEntry, restamped } from '../store/schema.ts';
import { entryOf } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';
import { idOf, isTruncated, type Review } from './review.ts';

// A decision is a review without its marker: someone answered it, or the merge decided it alone. Its `live` is the outcome.

export function liveValueOf({ store }: WorkingStore, { nodeId, field }: Pick<Review, 'nodeId' | 'field'>): MaybeJson {
  return valueAt(splitMarkers(entryOf(store, nodeId)).content, field);
}

export function decisionFrom(working: WorkingStore, nodeId: string, clash: Clash): Review {
  const place = { nodeId, field: clash.path };
  return {
    ...place,
    ...mapTrio(clash, (value) => ({ value })),
    key: JSON.stringify([nodeId, clash]),
    live: liveValueOf(working, place),
    others: [],
    origin: working.origin,
    hasNoMarker: true,
  };
}

/** Returns the answered reviews of the merge in progress, and those of earlier merges that the undo records still hold. */
export async function listAnswers(working: WorkingStore): Promise<Review[]> {
  const ofMerge = outcomesOf(working).flatMap(({ id, clashes, isMissing }) =>
    isMissing ? [] : clashes.map((clash) => decisionFrom(working, id, clash)),
  );
  const earlier = (await pastAnswers(working)).map((review) => ({
    ...review,
    live: liveValueOf(working, review),
    hasNoMarker: true,
  }));
  const latest = new Map<string, Review>();
  for (const answer of [...ofMerge, ...earlier]) {
    const { nodeId, field } = answer;
    const isOpen = splitMarkers(entryOf(working.store, nodeId)).markers.has(field);
    if (!isOpen && nodeId !== FILE_ID && !latest.has(idOf(answer))) latest.set(idOf(answer), answer);
  }
  return [...latest].sort(([a], [b]) => compareText(a, b)).map(([, answer]) => answer);
}

/** Returns a decision for each field of an annotation on which the sides differ, and which was merged without a review. */
export function automaticDecisions(working: WorkingStore, { id, clashes }: Outcome): Review[] {
  if (!working.versions || id === FILE_ID) return [];
  const entries = mapTrio(working.versions, (version) => splitMarkers(entryOf(version, id)).content);
  const differs = (path: string): boolean => !equal(valueAt(entries.ours, path), valueAt(entries.theirs, path));
  const pathsOf = (field: string): string[] => {
    const [ours, theirs] = [entries.ours, entries.theirs].map((entry) => valueAt(entry, field));
    return isObject(ours) && isObject(theirs) && !field.includes('.')
      ? keysOfAll(ours, theirs).map((key) => `${field}.${key}`)
      : [field];
  };
  const paths =
    isEntry(entries.ours) && isEntry(entries.theirs)
      ? keysOfAll(own(entries.ours, 'annotation'), own(entries.theirs, 'annotation')).flatMap(pathsOf)
      : [WHOLE_ENTRY];
  return paths
    .filter(
      (path) => differs(path) && !clashes.some((clash) => isWithin(path, clash.path) || isWithin(clash.path, path)),
    )
    .map((path) => decisionFrom(working, id, { path, ...mapTrio(entries, (entry) => valueAt(entry, path)) }));
}

/** Returns why a decision cannot be opened as a review again, or nothing if it can. */
export function whyNotReopen({ ours, theirs }: Review): string | undefined {
  return [ours, theirs].some((side) => !side || isTruncated(side))
    ? 'The whole text of one side is no longer known'
    : undefined;
}

/** Plans to make reviews of these decisions, which are all about one annotation. Each field keeps its value until it is answered. */
export function planReopen(working: WorkingStore, decisions: Review[], now: Date): ChangeSet {
  const { path, store } = working;
  const id = decisions[0]?.nodeId ?? '';
  const before = entryOf(store, id);
  const clashes = decisions.map(({ field, base, ours, theirs }) => ({
    path: field,
    base: base?.value,
    ours: ours?.value,
    theirs: theirs?.value,
  }));
  const { content, markers } = splitMarkers(before);
  const whole = clashes.find((clash) => clash.path === WHOLE_ENTRY);
  let after: MaybeJson = whole && reviewWholeEntry(whole, newerSide(whole)).entry;
  if (isEntry(content)) after = withMarkers(content, markClashes(markers, clashes));
  return {
    title: `reopen ${decisions.map(({ field }) => field).join(', ')} of ${id}`,
    changes: [...mergeChanges(working), { kind: 'entry', path, id, before, after: restamped(after, before, now) }],
    locks: [path],
  };
}
