import type { ChangeSet, EntryChange } from '../../../base/changes/change-set.ts';
import { refusal, TendError } from '../../../base/errors.ts';
import { equal, isObject, type MaybeJson, own } from '../../../base/json.ts';
import { plural } from '../../../base/text.ts';
import { openSources, type Sources } from '../../graph/sources.ts';
import { FILE_ID } from '../merge/store.ts';
import { mergeChanges } from '../merge/write.ts';
import { isWithin, WHOLE_ENTRY, withValueAt } from '../store/field-path.ts';
import { type Side, splitMarkers, withMarkers } from '../store/markers.ts';
import { type Entry, isEntry, restamped, shapeProblem } from '../store/schema.ts';
import { entryOf, HEADER_ID } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';
import { isCut, type Review } from './review.ts';

/** The value that a person chose for a field. It settles the reviews of that field and of its keys. */
export interface Answer {
  nodeId: string;
  field: string;
  value: MaybeJson;
}

function invalidValue(problem: string): TendError {
  return new TendError(`Not saved: ${problem}.`, { rule: 'invalid-value' });
}

/** Why a side cannot be kept, if it cannot. */
export function whyNotKeep(review: Review, side: Side): string | undefined {
  if (!review[side]) return `The marker does not hold the text of ${side}`;
  return isCut(review[side])
    ? `The text of ${side} is cut at 160 characters, and git does not have the rest`
    : undefined;
}

export function keeping(review: Review, side: Side): Answer {
  const reason = whyNotKeep(review, side);
  if (reason) throw refusal(`${review.nodeId} ${review.field}: ${reason}. Keep the other side, or give a value.`);
  return { nodeId: review.nodeId, field: review.field, value: review[side]?.value };
}

/** An answer of a person's own. */
export function answering(review: Review, value: MaybeJson, field = review.field): Answer {
  const previews = [review.ours, review.theirs, ...review.others]
    .filter(isCut)
    .map((cut) => JSON.stringify(cut?.preview).slice(1, -1));
  if (previews.some((preview) => JSON.stringify(value ?? null).includes(preview))) {
    throw invalidValue('it holds a cut preview. Complete the text, or drop the "…" at its end');
  }
  const answer = { nodeId: review.nodeId, field, value };
  const isASide = [review.ours, review.theirs, ...review.others].some((side) => side && equal(side.value, value));
  if (field !== WHOLE_ENTRY || value === undefined || isASide || review.nodeId === FILE_ID) return answer;
  // A note alone stands for the entry that holds it.
  const entry = isObject(review.live) && own(value, 'summary') ? { ...review.live, annotation: value } : value;
  const problem = shapeProblem(entry);
  if (problem) throw invalidValue(problem);
  return { ...answer, value: entry };
}

function withAnswer(entry: MaybeJson, { field, value }: Answer): MaybeJson {
  const { content, markers } = splitMarkers(entry);
  const isWhole = field === WHOLE_ENTRY;
  for (const path of markers.keys()) if (isWhole ? path === field : isWithin(path, field)) markers.delete(path);
  if (isWhole) return isEntry(value) ? withMarkers(value, markers) : value;
  // An earlier answer of the same set may have deleted the entry.
  if (!isObject(own(content, 'annotation'))) return content;
  const answered = withValueAt(content as Entry, field, value);
  const isBlank = typeof answered.annotation.summary === 'string' && answered.annotation.summary.trim() === '';
  const problem =
    field === 'summary' && isBlank ? 'a summary cannot be empty' : isEntry(content) && shapeProblem(answered);
  if (problem) throw invalidValue(problem);
  return withMarkers(answered, markers);
}

/** Choosing a side does not show that the rest of the note fits the code, so the hash moves only if there is no rest. */
function coversWholeNote(entry: MaybeJson, answers: Answer[]): entry is Entry {
  return isEntry(entry) && Object.keys(entry.annotation).every((name) => answers.some(({ field }) => field === name));
}

function titleOf(answers: Answer[]): string {
  const [first] = answers;
  return first && answers.length === 1
    ? `settle ${first.field} of ${first.nodeId}`
    : `settle ${plural(answers.length, 'review')}`;
}

/** Saves the answers, and with them the merge, if that is still only in memory. */
export async function planResolve(working: WorkingStore, answers: Answer[], now: Date): Promise<ChangeSet> {
  const { repo, path, store } = working;
  const byEntry = new Map<string, Answer[]>();
  for (const answer of answers) byEntry.set(answer.nodeId, [...(byEntry.get(answer.nodeId) ?? []), answer]);
  const changes: EntryChange[] = [];
  const change = (id: string, after: MaybeJson): void =>
    void changes.push({ kind: 'entry', path, id, before: entryOf(store, id), after });
  let sources: Sources | undefined;

  for (const [id, given] of byEntry) {
    const before = entryOf(store, id);
    // The whole entry goes first, so that answers about its fields are laid over it.
    const ordered = given.toSorted((a, b) => Number(b.field === WHOLE_ENTRY) - Number(a.field === WHOLE_ENTRY));
    const after = ordered.reduce(withAnswer, before);
    if (id === FILE_ID) {
      if (!isObject(after)) throw invalidValue('the top-level keys must be an object');
      change(id, undefined);
      if (!equal(after, store.header)) change(HEADER_ID, after);
    } else if (coversWholeNote(after, given)) {
      sources ??= await openSources(repo);
      change(id, restamped({ ...after, contentHash: sources.hashOf(id) ?? after.contentHash }, before, now));
    } else change(id, restamped(after, before, now));
  }
  return { title: titleOf(answers), changes: [...mergeChanges(working), ...changes], locks: [path] };
}
