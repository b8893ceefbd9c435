import { attempt, refusal, TendError } from '../../base/errors.ts';
import { currentDate } from '../../base/host.ts';
import { equal, isObject, keysOfAll, own } from '../../base/json.ts';
import { fenced } from '../../base/markdown.ts';
import { plural } from '../../base/text.ts';
import { recommendedFields } from '../../engine/annotations/editing/quality.ts';
import { annotationOf, planWrite } from '../../engine/annotations/editing/write.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { judge } from '../../engine/annotations/freshness/judge.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import { answerWithValue, planResolve } from '../../engine/annotations/review/resolve.ts';
import { isSameReview, type Review } from '../../engine/annotations/review/review.ts';
import { ANNOTATION_FIELDS } from '../../engine/annotations/store/schema.ts';
import type { WorkingStore } from '../../engine/annotations/working-store.ts';
import { ANSWER, answerAsJson, type Task } from './task.ts';

export const DEFAULT_BATCH_SIZE = 10;

const asJson = (value: unknown): string => fenced(JSON.stringify(value, null, 1), 'json');

/**
 * Returns the task of writing a batch of annotations. They get the hashes of the code at the start of the run, so the
 * annotation of a file that changes meanwhile is stale again.
 */
export function annotationsTask(
  { graph, working }: Catalog,
  batch: NodeStatus[],
  freshStore: () => Promise<WorkingStore>,
): Task {
  // Otherwise two tries would be paid for, and both would be refused.
  if (working.unwritten)
    throw refusal(
      `${working.path} has a conflict. The merge is not written yet: resolve a review, or run \`tend annotations merge\` first.`,
    );
  if (batch.length === 0) throw refusal('nothing in the queue needs an annotation.');
  const wanted = batch.map((standing) => ({
    id: standing.id,
    file: standing.file,
    fields: recommendedFields(standing),
    outdatedNote: standing.entry && annotationOf(standing),
  }));
  return {
    title: `draft ${plural(batch.length, 'annotation')}`,
    modelClass: 'cheap',
    scope: [ANSWER],
    skills: ['repo-context', 'architecture'],
    prompt: `Read each of these files, and write a note that saves the next agent from reading it:\n\n${asJson(wanted)}\n
Write one JSON object to ${ANSWER}, from each id to its whole note. A note needs a summary. Leave out a field that has nothing to say.
${[...ANNOTATION_FIELDS].flatMap(([name, { expected }]) => (name === 'propagationSlice' ? [] : `- ${name}: ${expected}`)).join('\n')}`,
    async plan(work) {
      const notes = answerAsJson(work);
      const extra = keysOfAll(notes).find((id) => !batch.some((standing) => standing.id === id));
      if (extra) throw refusal(`${extra} is not in this batch.`);
      const current = await judge(await freshStore(), graph);
      const sets = batch.flatMap((shown) => {
        const fields = own(notes, shown.id);
        const standing = current.computeStatus(shown.id, shown.node);
        if (!isObject(fields)) throw refusal(`there is no annotation for ${shown.id}.`);
        // An annotation that someone wrote during the run must not be overwritten.
        if (!equal(annotationOf(standing), annotationOf(shown))) return [];
        const written = attempt(() => planWrite(current, standing, { kind: 'whole', fields }, currentDate()));
        if (written instanceof TendError) throw refusal(`${shown.id}: ${written.message}`);
        return written.set;
      });
      return { title: '', changes: sets.flatMap(({ changes }) => changes), locks: [current.working.path] };
    },
  };
}

export function reviewTask(review: Review, freshStore: () => Promise<WorkingStore>): Task {
  const { nodeId, field, base, ours, theirs } = review;
  const sides = { base: base?.value, ours: ours?.value, theirs: theirs?.value };
  return {
    title: `merge ${field} of ${nodeId}`,
    modelClass: 'strong',
    scope: [ANSWER],
    prompt: `Two branches changed the ${field} of the note on ${nodeId}. A missing side has no value.\n\n${asJson(sides)}\n
Read that module. Merge the sides into one value of the same shape, which keeps all of either that is true of the code.
Write it to ${ANSWER}, as JSON: {"value": ...}`,
    preview: (work) => `\n${describeValue(own(answerAsJson(work), 'value') ?? '')}`,
    async plan(work) {
      const value = own(answerAsJson(work), 'value');
      if (value === undefined || value === null) throw refusal(`${ANSWER} must be {"value": ...}.`);
      const working = await freshStore();
      if (!listReviews(working).some((open) => open.nodeId === nodeId && isSameReview(open, review)))
        throw refusal(`the review of ${field} of ${nodeId} has been resolved or changed meanwhile.`);
      const set = await planResolve(working, [answerWithValue(review, value)], currentDate());
      // The merged store's raw lines would bury what the model wrote.
      const remark = 'the merge is written too, as this is the first answer';
      return {
        ...set,
        changes: set.changes.map((change) => (change.kind === 'file' ? { ...change, remark } : change)),
      };
    },
  };
}
