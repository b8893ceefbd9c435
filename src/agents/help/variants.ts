import { TendError } from '../../base/errors.ts';
import { type Context, commandLineOf, pathInRepo } from '../../base/operations/context.ts';
import type { Operation, Outcome } from '../../base/operations/operation.ts';
import { resolveReview } from '../../engine/annotations/operations/merge.ts';
import { listQueue } from '../../engine/annotations/operations/status.ts';
import { queueInScope } from '../../engine/annotations/reports/queue.ts';
import { completeReviews } from '../../engine/annotations/review/complete.ts';
import { findReviews } from '../../engine/annotations/review/find.ts';
import { sessionOf } from '../../engine/annotations/session.ts';
import { guideNamed } from '../../ia/catalog/scope.ts';
import { draftFault, optimizeGuide, startResearch } from '../../ia/operations/drafting.ts';
import { libraryOf } from '../../ia/operations/shared.ts';
import { ingestSources } from '../../kb/operations/curation.ts';
import { askVault } from '../../kb/operations/reading.ts';
import { openVault } from '../../kb/operations/shared.ts';
import { annotationsTask, DEFAULT_BATCH_SIZE, reviewTask } from './annotation-tasks.ts';
import { deriveTask, guideTask, optimizeTask, researchTask } from './artifact-tasks.ts';
import { askModel, planWithModel } from './command.ts';
import { questionTask, summaryTask } from './kb-tasks.ts';

// This file defines what each operation does with `--with-model`. The systems themselves know nothing about models.

/** `answer` is a model's text that changes nothing, and is printed as it is. */
export type ModelOutcome = Outcome & { answer?: string };

function withModel<Input>(
  operation: Operation<Input, Outcome>,
  run: (context: Context, input: Input) => Promise<ModelOutcome>,
  overrides: Partial<Pick<Operation<Input>, 'check' | 'plansIf'>> = {},
): [object, Operation<Input, ModelOutcome>] {
  return [
    operation,
    { ...operation, plansIf: () => true, plansAgain: false, hasFixedResult: false, ...overrides, run },
  ];
}

const VARIANTS = [
  withModel(listQueue, async (context, input) => {
    const { result, catalog } = await listQueue.run(context, { ...input, limit: input.limit ?? DEFAULT_BATCH_SIZE });
    const listed = new Set(result.queue.items.map(({ nodeId }) => nodeId));
    const batch = queueInScope(catalog, []).flatMap(({ nodeStatus }) => (listed.has(nodeStatus.id) ? nodeStatus : []));
    const session = await sessionOf(context);
    return planWithModel(
      context,
      session.repo,
      annotationsTask(catalog, batch, () => session.store()),
    );
  }),

  withModel(
    resolveReview,
    async (context, { node, field }) => {
      const session = await sessionOf(context);
      const working = await session.store({ toWrite: true });
      const { asked, exact } = findReviews(working, node, field);
      const [review] = await completeReviews(working, exact ? [exact] : []);
      if (!review) throw new TendError(`name one of ${asked.map((each) => each.field).join(', ')}.`);
      return planWithModel(
        context,
        session.repo,
        reviewTask(review, () => session.store({ toWrite: true })),
      );
    },
    {
      check({ ours, theirs, value }) {
        if (ours || theirs || value !== undefined)
          throw new TendError('give --ours, --theirs or --value JSON, or else --with-model.');
      },
    },
  ),

  withModel(startResearch, async (context, { issue, lines }) => {
    const repo = await context.repo();
    return planWithModel(context, repo, researchTask(repo.root, issue, lines));
  }),

  withModel(draftFault, async (context, input) => {
    const repo = await context.repo();
    const plan = await draftFault.run(context, input);
    return planWithModel(
      context,
      repo,
      (plan.isFromGuide ? deriveTask : guideTask)(repo.root, plan.result.folder, plan),
    );
  }),

  withModel(optimizeGuide, async (context, { guide }) => {
    const repo = await context.repo();
    const file = guideNamed(await libraryOf(context), pathInRepo(context, repo.root, guide), guide);
    return planWithModel(context, repo, optimizeTask(repo.root, file));
  }),

  withModel(ingestSources, async (context, input) => {
    const plan = await ingestSources.run(context, input);
    const pages = plan.result.ingested.map(({ page }) => page);
    if (pages.length === 0) return plan;
    for (const warning of plan.warnings ?? []) commandLineOf(context).say(warning);
    return {
      ...(await planWithModel(context, plan.target, summaryTask(plan.vault, pages, plan))),
      needsPerson: plan.needsPerson,
    };
  }),

  withModel(
    askVault,
    async (context, input) => {
      const { target, vault } = await openVault(context, input);
      const task = questionTask(vault, input.question);
      if (input.save) return planWithModel(context, target, task);
      const { answer, credit, plan } = await askModel(context, target.root, task);
      return { result: { answer, ...(await plan()).result }, summary: `${credit}.`, answer };
    },
    { plansIf: ({ save }) => save },
  ),
];

const VARIANT_OF = new Map<object, Operation<object, ModelOutcome>>(VARIANTS);

export function modelVariantOf(operation: Operation): Operation<object, ModelOutcome> {
  const variant = VARIANT_OF.get(operation);
  if (!variant) throw new Error(`${operation.command} offers model help, and has no task for it`);
  return variant;
}
