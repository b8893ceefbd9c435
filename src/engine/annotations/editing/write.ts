import type { ChangeSet } from '../../../base/changes/change-set.ts';
import { refusal, TendError } from '../../../base/errors.ts';
import { equal, isObject, type JsonObject, objectFrom, own, withKey } from '../../../base/json.ts';
import { nearest } from '../../../base/nearest.ts';
import { baselineOf, type Catalog, type NodeStatus } from '../freshness/catalog.ts';
import { canonicalEntry } from '../store/canonical.ts';
import { splitPath, WHOLE_ENTRY } from '../store/field-path.ts';
import { splitMarkers, withMarkers } from '../store/markers.ts';
import { ANNOTATION_FIELDS, counterOf, type Entry, shapeProblem } from '../store/schema.ts';
import { entryOf } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';
import { certainInconsistencies } from './consistency.ts';
import { SECRET_ADVICE, secretPaths } from './secrets.ts';

const MIN_SUMMARY = 12;
const MAX_SECRET_PATHS = 8;

export interface AnnotationWrite {
  /** Each field replaces the old one entirely. */
  fields: JsonObject;
  /**
   * `fields` is an agent's write, which leaves the other fields as they are. `baseline` confirms that the annotation
   * still fits its imports. `whole` means that a person has checked the whole annotation against the code, and that the
   * write holds all of its fields.
   */
  kind: 'fields' | 'baseline' | 'whole';
}

/** Reports why an annotation was not saved. `facts` holds the details that repovine's response includes. */
export class AnnotationError extends TendError {
  constructor(reason: string, facts: object = {}) {
    super(`Not saved: ${reason}.`, { rule: 'invalid-value', facts });
  }
}

export function requireMerged({ path, unwritten }: WorkingStore): void {
  if (unwritten)
    throw refusal(
      `${path} has a merge conflict, so nothing was written. Merge it first: merge_annotations, or \`tend annotations merge\`.`,
    );
}

function checkSubmitted(fields: JsonObject, old: JsonObject): void {
  const unknown = Object.keys(fields).find((field) => !ANNOTATION_FIELDS.has(field) && own(old, field) === undefined);
  if (unknown !== undefined) {
    const [guess] = nearest(unknown, ANNOTATION_FIELDS.keys(), 1);
    throw new AnnotationError(
      `an annotation has no field "${unknown}". ${guess ? `Use "${guess}"` : `It has ${[...ANNOTATION_FIELDS.keys()].join(', ')}`}`,
    );
  }
  const { summary } = fields;
  if (typeof summary === 'string' && summary !== old.summary && summary.trim().length < MIN_SUMMARY) {
    throw new AnnotationError(`summary must have at least ${MIN_SUMMARY} characters`);
  }
}

function checkResult(entry: Entry): void {
  const problem = shapeProblem(entry);
  if (problem) throw new AnnotationError(problem);
  const fieldPaths = secretPaths(entry.annotation, 'annotation').slice(0, MAX_SECRET_PATHS);
  if (fieldPaths.length > 0) throw new AnnotationError(`${fieldPaths.join(', ')} ${SECRET_ADVICE}`, { fieldPaths });
}

/**
 * Returns the hash to store. A stored hash that still matches is kept, so that a checkout with other line endings
 * changes nothing.
 */
export function currentHash(
  stored: string | undefined,
  hashes: string[] | undefined,
  inConflict: boolean | undefined,
): string | undefined {
  return (stored && hashes?.includes(stored)) || inConflict ? stored : (hashes?.[0] ?? stored);
}

export function baselineFor(catalog: Catalog, { node, entry }: NodeStatus): JsonObject | undefined {
  if (!node) return isObject(entry?.importBaseline) ? entry.importBaseline : undefined;
  const hashes = catalog
    .baselineModules(node)
    .map(
      (imported) =>
        [imported.id, currentHash(baselineOf(entry, imported), imported.hashes, imported.inConflict)] as const,
    );
  return hashes.length > 0 ? objectFrom(hashes) : undefined;
}

export interface WrittenAnnotation {
  set: ChangeSet;
  entry: Entry;
  warnings: string[];
}

export function planWrite(
  catalog: Catalog,
  status: NodeStatus,
  { fields: submitted, kind }: AnnotationWrite,
  now: Date,
): WrittenAnnotation {
  const { path, store } = catalog.working;
  const { id, node, hashes } = status;
  requireMerged(catalog.working);
  if (status.state === 'orphan')
    throw new AnnotationError(`the file of ${id} is gone. Refresh, and write to the module's new id`);
  if (kind === 'baseline' && !status.entry)
    throw new AnnotationError(`${id} has no annotation whose baseline could be refreshed`);
  const before = entryOf(store, id);
  const { content, markers } = splitMarkers(isObject(before) ? before : {});
  const old = isObject(content.annotation) ? content.annotation : {};
  // An agent may send back the markers that it was shown. They are dropped, because only writing a field resolves its
  // review.
  const fields = {
    ...submitted,
    ...objectFrom(
      ['patterns', 'assumptions'].map((field) => [
        field,
        field in submitted ? withoutMarkers(submitted, field) : undefined,
      ]),
    ),
  };
  checkSubmitted(fields, old);
  const issues = kind === 'baseline' && Object.keys(fields).length === 0 ? certainInconsistencies(catalog, status) : [];
  if (issues.length > 0) {
    throw new AnnotationError(`${issues.map(({ detail }) => detail).join('; ')}. Rewrite that field`, {
      consistency: { ok: false, issues },
    });
  }

  let annotation = { ...(kind === 'whole' ? {} : old), ...fields };
  if (typeof fields.summary === 'string') annotation.summary = fields.summary.trim();
  const unchecked = Object.keys(annotation).filter(
    (field) => ANNOTATION_FIELDS.has(field) && field !== 'propagationSlice' && !(field in fields),
  );
  const markerCount = markers.size;
  const isWritten = (marked: string): boolean => {
    const [field] = splitPath(marked);
    // A person's edit resolves only the fields that it changes. The others are left for the Review screen.
    if (kind === 'whole') return !equal(own(old, field), own(annotation, field));
    return marked === WHOLE_ENTRY ? unchecked.length === 0 : field in fields;
  };
  for (const marked of markers.keys()) if (isWritten(marked)) markers.delete(marked);
  for (const field of markerCount > 0 ? ['patterns', 'assumptions'] : []) {
    if (equal(annotation[field], [])) annotation = withKey(annotation, field, undefined);
  }

  const storedHash = typeof content.contentHash === 'string' ? content.contentHash : undefined;
  const newHash = currentHash(storedHash, hashes, node?.inConflict);
  const staysStale = storedHash !== undefined && newHash !== storedHash && !status.hasOtherText && unchecked.length > 0;
  const entry = objectFrom(
    Object.entries({
      ...content,
      contentHash: (staysStale ? storedHash : newHash) ?? 'unknown',
      pass: before === undefined ? 1 : counterOf(before, 'pass') + 1,
      updatedAt: now.toISOString(),
      annotation,
      importBaseline: baselineFor(catalog, status),
      schemaVersion: Math.max(1, counterOf(before, 'schemaVersion')),
    }),
  ) as Entry;
  checkResult(entry);
  const warnings = [
    ...(staysStale
      ? [
          `The code changed, and the annotation stays stale until these fields are submitted too: ${unchecked.join(', ')}.`,
        ]
      : []),
    ...(node?.inConflict ? [`${node.file} holds conflict markers, so its hash was not recorded.`] : []),
    ...(markers.size > 0 ? [`Still marked for review: ${[...markers.keys()].join(', ')}.`] : []),
  ];
  const after = canonicalEntry(id, withMarkers(entry, markers)) as Entry;
  const title = kind === 'whole' && equal(old, annotation) ? `confirm ${id}` : `write ${id}`;
  return {
    entry: after,
    warnings,
    set: { title, changes: [{ kind: 'entry', path, id, before, after }], locks: [path] },
  };
}

function withoutMarkers(fields: JsonObject, field: string): JsonObject[string] {
  return own(splitMarkers({ annotation: fields }).content.annotation, field) ?? (fields[field] === null ? null : []);
}

/** Returns the annotation's fields without review markers, as a write that confirms all of them needs. */
export function annotationOf({ entry }: NodeStatus): JsonObject {
  return splitMarkers(entry).content?.annotation ?? {};
}
