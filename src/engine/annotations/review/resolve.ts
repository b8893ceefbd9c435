import type { ChangeSet, EntryChange } from '../../../base/changes/change-set.ts';
import { refusal, TendError } from '../../../base/errors.ts';
import { groupBy } from '../../../base/groups.ts';
import { equal, isObject, type MaybeJson, own } from '../../../base/json.ts';
import { plural } from '../../../base/text.ts';
import { openSources, type Sources } from '../../graph/sources.ts';
import { SECRET_ADVICE, secretPaths } from '../editing/secrets.ts';
import { FILE_ID } from '../merge/store.ts';
import { mergeChanges } from '../merge/write.ts';
import { splitPath, valueAt, WHOLE_ENTRY, withValueAt } from '../store/field-path.ts';
import { type Side, splitMarkers, withMarkers } from '../store/markers.ts';
import { type Entry, isEntry, restamped, shapeProblem } from '../store/schema.ts';
import { entryOf, HEADER_ID } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';
import { isTruncated, type Review } from './review.ts';

/** An answer is the value that a person chose for a field. It resolves the reviews of that field and of its keys. */
export interface Answer {
  nodeId: string;
  field: string;
  value: MaybeJson;
}

function invalidValue(problem: string): TendError {
  return new TendError(`Not saved: ${problem}.`, { rule: 'invalid-value' });
}

const outdatedReason = ({ field }: Review): string =>
  `${splitPath(field)[0]} has since been rewritten as text, which this would replace`;

/** Returns the reason why a side cannot be kept, or `undefined` if it can. */
export function whyNotKeep(review: Review, side: Side): string | undefined {
  if (review.isOutdated) return outdatedReason(review);
  if (!review[side]) return `The marker does not hold the text of ${side}`;
  return isTruncated(review[side])
    ? `The text of ${side} is cut at 160 characters, and git does not have the rest`
    : undefined;
}

export function answerWithSide(review: Review, side: Side): Answer {
  const reason = whyNotKeep(review, side);
  if (reason)
    throw refusal(
      `${review.nodeId} ${review.field}: ${reason}. ${review.isOutdated ? '--value null keeps that text' : 'Keep the other side, or give a value'}.`,
    );
  return { nodeId: review.nodeId, field: review.field, value: review[side]?.value };
}

/** Checks a value that a person wrote, and returns it as an answer. */
export function answerWithValue(review: Review, value: MaybeJson, field = review.field): Answer {
  const previews = [review.ours, review.theirs, ...review.others]
    .filter(isTruncated)
    .map((cut) => JSON.stringify(cut?.preview).slice(1, -1));
  if (previews.some((preview) => JSON.stringify(value ?? null).includes(preview))) {
    throw invalidValue('it holds a cut preview. Complete the text, or drop the "…" at its end');
  }
  if (review.isOutdated && field === review.field && value !== undefined) throw invalidValue(outdatedReason(review));
  const answer = { nodeId: review.nodeId, field, value };
  const isASide = [review.ours, review.theirs, ...review.others].some((side) => side && equal(side.value, value));
  const [secret] = isASide ? [] : secretPaths(value, field);
  if (secret) throw invalidValue(`${secret} ${SECRET_ADVICE}`);
  if (field !== WHOLE_ENTRY || value === undefined || isASide || review.nodeId === FILE_ID) return answer;
  // A person may give only the annotation, in which case the rest of the entry is kept.
  const entry = isObject(review.live) && own(value, 'summary') ? { ...review.live, annotation: value } : value;
  const problem = shapeProblem(entry);
  if (problem) throw invalidValue(problem);
  return { ...answer, value: entry };
}

function withValue(content: MaybeJson, { field, value }: Answer): MaybeJson {
  if (field === WHOLE_ENTRY) return value;
  // An earlier answer in the same change set may have deleted the entry.
  return isObject(own(content, 'annotation')) ? withValueAt(content as Entry, field, value) : content;
}

function withAnswers(entry: MaybeJson, answers: Answer[]): MaybeJson {
  const { content, markers } = splitMarkers(entry);
  const fields = new Set(answers.map(({ field }) => field));
  const isUnderAnswer = (path: string): boolean =>
    path.includes('.') && !path.startsWith(WHOLE_ENTRY) && fields.has(splitPath(path)[0]);
  for (const path of markers.keys()) if (fields.has(path) || isUnderAnswer(path)) markers.delete(path);
  // The whole entry goes first, so that answers for its fields are applied on top. A field's answer covers its keys.
  const answered = answers
    .filter(({ field }) => !isUnderAnswer(field))
    .sort((a, b) => Number(b.field === WHOLE_ENTRY) - Number(a.field === WHOLE_ENTRY))
    .reduce(withValue, content);
  if (fields.has(WHOLE_ENTRY) && !isEntry(answered)) return answered;
  const summary = valueAt(answered, 'summary');
  const isBlank =
    fields.has('summary') && (summary === undefined || (typeof summary === 'string' && summary.trim() === ''));
  const problem = isBlank ? 'a summary cannot be empty' : isEntry(content) && shapeProblem(answered);
  if (problem) throw invalidValue(problem);
  return withMarkers(answered as Entry, markers);
}

/**
 * Returns whether the answers cover every field. Only then is the hash updated, because choosing a side does not show
 * that the other fields fit the code.
 */
function coversWholeAnnotation(entry: MaybeJson, answers: Answer[]): entry is Entry {
  return isEntry(entry) && Object.keys(entry.annotation).every((name) => answers.some(({ field }) => field === name));
}

function titleOf(answers: Answer[]): string {
  const [first] = answers;
  return first && answers.length === 1
    ? `resolve ${first.field} of ${first.nodeId}`
    : `resolve ${plural(answers.length, 'review')}`;
}

/** Plans to save the answers, together with the merge if that is still only in memory. */
export async function planResolve(working: WorkingStore, answers: Answer[], now: Date): Promise<ChangeSet> {
  const { repo, path, store } = working;
  const byEntry = groupBy(answers, ({ nodeId }) => nodeId);
  const changes: EntryChange[] = [];
  const change = (id: string, after: MaybeJson): void =>
    void changes.push({ kind: 'entry', path, id, before: entryOf(store, id), after });
  let sources: Sources | undefined;

  for (const [id, given] of byEntry) {
    const before = entryOf(store, id);
    const after = withAnswers(before, given);
    if (id === FILE_ID) {
      if (!isObject(after)) throw invalidValue('the top-level keys must be an object');
      change(id, undefined);
      if (!equal(after, store.header)) change(HEADER_ID, after);
    } else if (coversWholeAnnotation(after, given)) {
      sources ??= await openSources(repo);
      change(id, restamped({ ...after, contentHash: sources.hashOf(id) ?? after.contentHash }, before, now));
    } else change(id, restamped(after, before, now));
  }
  return { title: titleOf(answers), changes: [...mergeChanges(working), ...changes], locks: [path] };
}
