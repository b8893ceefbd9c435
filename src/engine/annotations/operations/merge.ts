import * as z from 'zod';
import { attemptAsync, TendError } from '../../../base/errors.ts';
import { parseOrUndefined } from '../../../base/json.ts';
import { field, optionalSwitch, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { plural } from '../../../base/text.ts';
import { moveChanges, movesInMerge, renamesInMerge, safeMoves } from '../editing/moves.ts';
import { type MergeReport, mergeReport } from '../merge/report.ts';
import { planMerge } from '../merge/write.ts';
import { reviewAsJson } from '../reports/annotation.ts';
import { mergeStatus } from '../reports/validation.ts';
import { completeReviews } from '../review/complete.ts';
import { findReviews } from '../review/find.ts';
import { listReviews } from '../review/list.ts';
import { nextStep } from '../review/next-step.ts';
import { type Answer, answerWithSide, answerWithValue, planResolve } from '../review/resolve.ts';
import type { Review } from '../review/review.ts';
import { sessionOf } from '../session.ts';
import { setEntry } from '../store/store.ts';

function countsOf({ autoMerged, added, deleted, unchanged }: Omit<MergeReport, 'message'>): string {
  return `${autoMerged} merged, ${added} added, ${deleted} deleted, ${unchanged} unchanged`;
}

function describeCleanStore(movedCount: number, isRewritten: boolean): string {
  if (movedCount > 0) return `no conflict, ${plural(movedCount, 'annotation')} moved`;
  return isRewritten ? 'no conflict, only its layout changes' : 'no conflict';
}

export const mergeStore = defineOperation({
  command: 'annotations merge',
  tool: {
    name: 'merge_annotations',
    description:
      'Merges a conflicted annotation store, entry by entry. What it cannot decide becomes a review on that field. It stages nothing.',
    failsSoftly: true,
  },
  summary: 'Merge a conflicted store, or rewrite a clean one in canonical form',
  example: 'tend annotations merge --dry-run',
  input: z.object({
    fromIndex: field(
      optionalSwitch,
      "merge git's index stages again, in place of the edits and answers in the file; tend undo brings those back",
      {
        forTools: optionalSwitch.describe(
          "use git's index stages if the file cannot be read; answers in a valid file are always kept",
        ),
      },
    ),
  }),
  hasFixedResult: true,
  plansAgain: true,
  failure: ({ message }) => ({ merge: { status: 'error', wroteFile: false, message } }),
  async plan(context, input) {
    const session = await sessionOf(context);
    // An agent's change cannot be undone, so it never replaces a file that can be read and may hold answers.
    const fromIndex =
      input.fromIndex && (context.caller === 'person' || (await attemptAsync(session.store())) instanceof TendError);
    const working = await session.store({ fromIndex, toWrite: true });
    const { path, store, git, unwritten } = working;
    const merge = planMerge(working);
    // A driver cannot see renames, so the store that it wrote may hold annotations under old ids.
    const moves = unwritten
      ? new Map<string, string>()
      : safeMoves(store, await movesInMerge(session.repo, await renamesInMerge(session.repo, git.operation), [store]));
    const moved = moveChanges(path, store, moves, context.now());
    for (const { id, after } of moved) setEntry(store, id, after);
    const set = { ...merge, changes: [...merge.changes, ...moved] };
    const report = mergeReport(working, set.changes.length > 0, context.isDryRun);
    const reviews = listReviews(working).length;
    const message = `${path}: ${unwritten ? countsOf(report) : describeCleanStore(moves.size, set.changes.length > 0)}. ${nextStep(reviews, working)}`;
    return {
      set,
      result: { merge: { ...report, message } },
      summary: message,
      warnings: report.baseWarning ? [report.baseWarning] : [],
      needsPerson: reviews > 0,
    };
  },
});

export const reportMergeStatus = defineOperation({
  tool: {
    name: 'get_annotation_merge_status',
    description:
      'Whether the annotation store is in conflict or damaged, and what to do next. Call it after a pull, merge or rebase.',
  },
  summary: 'Say whether the store is in conflict or damaged',
  input: z.object({}),
  async run(context) {
    const result = mergeStatus(await attemptAsync((await sessionOf(context)).store()));
    return { result, summary: result.nextActions[0]?.reason ?? 'The store needs no merge.' };
  },
});

export const listOpenReviews = defineOperation({
  command: 'annotations reviews',
  summary: 'List the open reviews, with the whole text of each side',
  example: 'tend annotations reviews --json',
  input: z.object({}),
  async run(context) {
    const working = await (await sessionOf(context)).store();
    const open = await completeReviews(working, listReviews(working));
    return {
      result: { reviews: open.map(reviewAsJson) },
      summary: open.length > 0 ? `${plural(open.length, 'field')} to review.` : 'Nothing to review.',
      needsPerson: open.length > 0,
      open,
    };
  },
});

function answersFrom({ ours, value }: { ours?: boolean; value?: string }, path: string, asked: Review[]): Answer[] {
  if (value === undefined) return asked.map((review) => answerWithSide(review, ours ? 'ours' : 'theirs'));
  if (parseOrUndefined(value) === undefined)
    throw new TendError(`--value must be JSON. Text needs its own quotes: --value '"Like this."'`);
  const parsed = parseStrictJson(value, '--value') ?? undefined;
  return asked.map((review) => answerWithValue(review, parsed, path)).slice(0, 1);
}

export const resolveReview = defineOperation({
  command: 'annotations resolve',
  summary: 'Resolve one review',
  example: 'tend annotations resolve mod:shop/src/cart/total summary --theirs',
  input: z.object({
    node: z.string(),
    field: z.string().describe("a field, one key of a map as in keyExports.total, or '*' for a whole entry"),
    ours: field(optionalSwitch, 'keep ours (in a rebase: the branch that you rebase onto)', {
      conflictsWith: ['theirs', 'value'],
    }),
    theirs: field(optionalSwitch, 'keep theirs (in a rebase: your commit)', { conflictsWith: ['value'] }),
    value: field(optionalText, 'save this value; null removes the field', { value: 'json' }),
  }),
  positional: ['node', 'field'],
  modelHelp: 'merge the two sides',
  check({ ours, theirs, value }) {
    if (!ours && !theirs && value === undefined)
      throw new TendError('give --ours, --theirs or --value JSON, or else --with-model.');
  },
  async plan(context, input) {
    const working = await (await sessionOf(context)).store({ toWrite: true });
    const { nodeId, path, asked, exact, openCount } = findReviews(working, input.node, input.field);
    const answers = answersFrom(input, path, await completeReviews(working, exact ? [exact] : asked));
    const remaining = openCount - asked.length;
    return {
      set: await planResolve(working, answers, context.now()),
      result: { remaining },
      summary: `Resolved ${path} of ${nodeId}. ${nextStep(remaining, working)}`,
    };
  },
});
