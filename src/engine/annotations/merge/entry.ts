import {
  equal,
  fingerprint,
  type Json,
  type JsonObject,
  keysOfAll,
  type MaybeJson,
  objectFrom,
  own,
} from '../../../base/json.ts';
import { compareText } from '../../../base/text.ts';
import { WHOLE_ENTRY } from '../store/field-path.ts';
import { type Side, splitMarkers, withMarkers } from '../store/markers.ts';
import { counterOf, ENTRY_KEYS, type Entry, isEntry } from '../store/schema.ts';
import { type AnnotationMerge, mergeAnnotation, mergeValue } from './annotation.ts';
import { answeredByBoth, markClashes, mergeMarkers } from './markers.ts';
import { type Clash, keysOfTrio, mapTrio, otherSide, type Trio, winningSide } from './three-way.ts';

/** Returns a node's hash in the work tree, if it is known. */
export type CurrentHash = (id: string) => string | undefined;

export interface MergedEntry {
  entry: MaybeJson;
  clashes: Clash[];
  newer: Side;
  hasAutoMerged: boolean;
}

const isBookkeeping = (key: string): boolean => ENTRY_KEYS.has(key) && key !== 'annotation' && key !== 'nodeType';

/** Returns when an entry was updated. A time without a zone is read as UTC, so that every machine merges alike. */
function timeOf(entry: Json): number {
  return Date.parse(String(own(entry, 'updatedAt')).replace(/[T ]\d\d:[\d:.]+$/, '$&Z')) || 0;
}

/**
 * Returns the side that was updated later. A tie is broken by value, so that swapping the sides gives the same result.
 */
export function newerSide({ ours = null, theirs = null }: Trio): Side {
  return (timeOf(ours) - timeOf(theirs) || compareText(fingerprint(ours), fingerprint(theirs))) < 0 ? 'theirs' : 'ours';
}

/** Returns an entry without its bookkeeping keys, such as hashes and dates. */
function withoutBookkeeping(entry: MaybeJson): MaybeJson {
  return isEntry(entry) ? objectFrom(Object.entries(entry).filter(([key]) => !isBookkeeping(key))) : entry;
}

/** Creates a review of the whole entry. The markers go on a side that is a valid entry, or else on a placeholder. */
export function reviewWholeEntry(entries: Trio, newer: Side): MergedEntry {
  const placeholder = {
    contentHash: 'unknown',
    updatedAt: new Date(0).toISOString(),
    annotation: { summary: 'Two versions of this entry wait for review.' },
  };
  const { content, markers } = splitMarkers([entries[newer], entries[otherSide(newer)]].find(isEntry) ?? placeholder);
  const clashes = [
    { path: WHOLE_ENTRY, ...mapTrio(entries, (entry) => (isEntry(entry) ? splitMarkers(entry).content : entry)) },
  ];
  return { entry: withMarkers(content, markClashes(markers, clashes)), clashes, newer, hasAutoMerged: false };
}

/**
 * Merges a hash. If the sides clash, the hash that matches the work tree wins. Otherwise the older one does, so that
 * the annotation shows as stale.
 */
function mergeHash(id: string, hashes: Trio, newer: Side, currentHash: CurrentHash): MaybeJson {
  const side = winningSide(hashes, newer);
  if (side) return hashes[side];
  const current = currentHash(id);
  return current !== undefined && hashes[newer] === current ? current : (hashes[otherSide(newer)] ?? hashes[newer]);
}

function mergeContentHash(
  id: string,
  contents: Trio,
  annotation: JsonObject,
  newer: Side,
  currentHash: CurrentHash,
): MaybeJson {
  const hashes = mapTrio(contents, (entry) => own(entry, 'contentHash'));
  const moved = winningSide(hashes, newer);
  // Text written against the old code has not been checked against the new.
  const hasUncheckedText = moved && !equal(annotation, own(contents[moved], 'annotation'));
  return hasUncheckedText ? hashes[otherSide(moved)] : mergeHash(id, hashes, newer, currentHash);
}

function mergeBaseline(baselines: Trio, newer: Side, currentHash: CurrentHash): MaybeJson {
  const side = winningSide(baselines, newer);
  if (side) return baselines[side];
  const hashes = keysOfAll(baselines.ours, baselines.theirs).map(
    (id) =>
      [
        id,
        mergeHash(
          id,
          mapTrio(baselines, (baseline) => own(baseline, id)),
          newer,
          currentHash,
        ),
      ] as const,
  );
  return hashes.some(([, hash]) => hash !== undefined) ? objectFrom(hashes) : undefined;
}

function mergeFields(id: string, entries: Trio, newer: Side, currentHash: CurrentHash): MergedEntry {
  const split = mapTrio(entries, (entry) => splitMarkers(entry));
  const contents = mapTrio(split, ({ content }) => content);
  const markers = mapTrio(split, (version) => version.markers);
  const merge: AnnotationMerge = {
    newer,
    answeredByBoth: answeredByBoth(markers, contents),
    clashes: [],
    hasAutoMerged: false,
  };
  const valuesOf = (key: string): Trio => mapTrio(contents, (entry) => own(entry, key));
  const highest = (key: 'pass' | 'schemaVersion'): number =>
    Math.max(
      ...Object.values(entries)
        .filter(isEntry)
        .map((entry) => counterOf(entry, key)),
    );

  const annotation = mergeAnnotation(valuesOf('annotation'), merge);
  const otherKeys = keysOfTrio(contents, newer).filter((key) => !isBookkeeping(key) && key !== 'annotation');
  const content = objectFrom([
    ['contentHash', mergeContentHash(id, contents, annotation, newer, currentHash)],
    ['pass', highest('pass')],
    ['updatedAt', valuesOf('updatedAt')[newer]],
    ['annotation', annotation],
    ['importBaseline', mergeBaseline(valuesOf('importBaseline'), newer, currentHash)],
    ['schemaVersion', highest('schemaVersion')],
    ...otherKeys.map((key) => [key, mergeValue(`${WHOLE_ENTRY}.${key}`, valuesOf(key), merge)] as const),
  ]) as Entry;
  const { clashes } = merge;
  return {
    entry: withMarkers(content, markClashes(mergeMarkers(markers, newer), clashes)),
    clashes,
    newer,
    hasAutoMerged: merge.hasAutoMerged,
  };
}

/** Merges an entry that both sides changed, in different ways. */
export function mergeEntry(id: string, entries: Trio, currentHash: CurrentHash): MergedEntry {
  const newer = newerSide(entries);
  const { base, ours, theirs } = entries;
  if (isEntry(ours) && isEntry(theirs)) return mergeFields(id, entries, newer, currentHash);
  const isDeleted = ours === undefined || theirs === undefined;
  // A refreshed hash or baseline is no reason to bring a deleted annotation back.
  if (isDeleted && equal(withoutBookkeeping(base), withoutBookkeeping(ours ?? theirs))) {
    return { entry: undefined, clashes: [], newer, hasAutoMerged: true };
  }
  return reviewWholeEntry(entries, newer);
}
