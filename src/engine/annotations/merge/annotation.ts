import {
  equal,
  isObject,
  type Json,
  type JsonObject,
  listOf,
  type MaybeJson,
  objectFrom,
  own,
} from '../../../base/json.ts';
import { isWithin } from '../store/field-path.ts';
import type { Side } from '../store/markers.ts';
import { mergeList } from './list.ts';
import { type Clash, draftOf, keysOfTrio, mapTrio, mergeCleanly, type Trio, winningSide } from './three-way.ts';

/** Holds the state of one entry's merge. */
export interface AnnotationMerge {
  newer: Side;
  /**
   * Both sides resolved the reviews of these paths. Keeping the draft is also an answer, so the base cannot decide
   * them.
   */
  answeredByBoth: string[];
  clashes: Clash[];
  /** At least one difference between the sides was merged without a review. */
  hasAutoMerged: boolean;
}

function recordClash(path: string, values: Trio, merge: AnnotationMerge): MaybeJson {
  merge.clashes.push({ path, ...values });
  return draftOf(values, merge.newer);
}

/** Merges a value as one unit: it either merges cleanly or becomes a single review. */
export function mergeValue(path: string, values: Trio, merge: AnnotationMerge): MaybeJson {
  if (equal(values.ours, values.theirs)) return values[merge.newer];
  const merged = merge.answeredByBoth.includes(path) ? undefined : mergeCleanly(values, merge.newer);
  if (!merged) return recordClash(path, values, merge);
  merge.hasAutoMerged = true;
  return merged.value;
}

function mergeMap(field: string, maps: Trio, merge: AnnotationMerge): MaybeJson {
  const map = objectFrom(
    keysOfTrio(maps, merge.newer).map((key) => {
      const values = mapTrio(maps, (version) => own(version, key));
      if (field !== 'propagationSlice' || key !== 'reviewedAt')
        return [key, mergeValue(`${field}.${key}`, values, merge)];
      return [key, [values.ours, values.theirs].sort().at(-1)];
    }),
  );
  return Object.keys(map).length > 0 ? map : undefined;
}

function mergeListField(field: string, values: Trio, merge: AnnotationMerge): MaybeJson {
  const lists = mapTrio(values, listOf);
  const { ours, theirs, draft } = mergeList(field, lists, merge.newer);
  const orNone = (list: Json[]): MaybeJson => (list.length > 0 ? list : undefined);
  if (equal(ours, theirs)) merge.hasAutoMerged = true;
  else merge.clashes.push({ path: field, base: values.base, ours: orNone(ours), theirs: orNone(theirs) });
  return orNone(draft);
}

function mergeField(field: string, values: Trio, merge: AnnotationMerge): MaybeJson {
  const { base, ours, theirs } = values;
  const answeredBelow = merge.answeredByBoth.some((path) => isWithin(path, field));
  if (merge.answeredByBoth.includes(field) || (!answeredBelow && winningSide(values, merge.newer))) {
    return mergeValue(field, values, merge);
  }
  // A removed list or map is treated as an empty one, unless the base held another type there.
  const allAre = (fits: (value: MaybeJson) => boolean): boolean =>
    (fits(ours) && fits(theirs)) || [base, ours, theirs].every((value) => value === undefined || fits(value));
  if (allAre(Array.isArray)) return mergeListField(field, values, merge);
  // A partial `propagationSlice` is invalid, and a dot in a field's name would make its keys' paths ambiguous.
  const splitsIntoKeys = field === 'propagationSlice' ? isObject(ours) && isObject(theirs) : !field.includes('.');
  return splitsIntoKeys && allAre(isObject) ? mergeMap(field, values, merge) : mergeValue(field, values, merge);
}

/** Merges three annotations field by field. Their markers must already have been removed. */
export function mergeAnnotation(annotations: Trio, merge: AnnotationMerge): JsonObject {
  return objectFrom(
    keysOfTrio(annotations, merge.newer).map((field) => [
      field,
      mergeField(
        field,
        mapTrio(annotations, (annotation) => own(annotation, field)),
        merge,
      ),
    ]),
  );
}
