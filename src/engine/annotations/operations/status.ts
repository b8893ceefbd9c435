import * as z from 'zod';
import { TendError } from '../../../base/errors.ts';
import { field, limitField, offsetField, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { plural } from '../../../base/text.ts';
import { findNode } from '../freshness/find.ts';
import { bucketOf, countedStatuses, coverageReport, propagationPreview } from '../reports/coverage.ts';
import { orphanReport } from '../reports/orphans.ts';
import { queueInScope, queueReport } from '../reports/queue.ts';
import { sessionOf } from '../session.ts';
import { checkedScope, scopeField, scopeGaps } from './shared.ts';

const paging = { limit: limitField('list at most this many'), offset: offsetField };
const staleKind = field(z.enum(['content', 'propagation']).optional(), 'only stale annotations of this kind', {
  value: 'kind',
});

export const listQueue = defineOperation({
  command: 'annotations queue',
  summary: 'List stale and unannotated nodes, in the order to write them',
  example: 'tend annotations queue --limit 10',
  input: z.object({ ...paging, scope: scopeField, staleKind }),
  modelHelp: 'draft the annotations that are listed',
  async run(context, input) {
    const catalog = await (await sessionOf(context)).catalog();
    const queue = queueReport(catalog, { ...input, scope: checkedScope(context, catalog, input.scope) });
    const more = queue.nextOffset === undefined ? '' : ` The next page is --offset ${queue.nextOffset}.`;
    return {
      result: { queue },
      summary: `${plural(queue.totalRemaining, 'node needs', 'nodes need')} work.${more}`,
      catalog,
    };
  },
});

export const countCoverage = defineOperation({
  command: 'annotations coverage',
  summary: 'Count fresh, stale and unannotated nodes',
  example: 'tend annotations coverage --scope src/cart',
  input: z.object({ scope: scopeField }),
  async run(context, input) {
    const catalog = await (await sessionOf(context)).catalog();
    const scope = checkedScope(context, catalog, input.scope);
    const { total, fresh, stale, unannotated } = bucketOf(countedStatuses(catalog, scope));
    return {
      result: { coverage: coverageReport(catalog, scope) },
      summary: `${plural(total, 'node')}: ${fresh} fresh, ${stale} stale, ${unannotated} unannotated.`,
    };
  },
});

export const listOrphans = defineOperation({
  command: 'annotations orphans',
  summary: 'List the annotations whose files are gone',
  example: 'tend annotations orphans',
  input: z.object(paging),
  async run(context, input) {
    const orphans = await orphanReport(await (await sessionOf(context)).catalog(), input);
    const advice =
      orphans.total > 0
        ? ' `tend annotations refresh` moves the renamed ones, and with --cleanup-orphans removes the rest.'
        : '';
    return { result: { orphans }, summary: `${plural(orphans.total, 'orphan')}.${advice}` };
  },
});

const VIEWS = [
  'coverage',
  'queue',
  'derived-review',
  'propagation-preview',
  'orphans',
  'risk-scope-candidates',
  'carrier-gaps',
  'all',
] as const;

/** This one tool serves the three reports above and a few more, as it does in repovine. */
export const reportStatus = defineOperation({
  tool: {
    name: 'get_annotation_status',
    description:
      'Coverage, the queue of nodes whose annotations are stale or missing (in the order to write them), or the orphans.',
  },
  summary: 'Report the coverage, the queue or the orphans',
  input: z.object({
    view: z.enum(VIEWS).default('coverage'),
    scope: scopeField,
    staleKind,
    from: optionalText.describe('for propagation-preview: the node that would change'),
    ...paging,
  }),
  check({ view, from }) {
    if (view === 'propagation-preview' && from === undefined)
      throw new TendError('The view propagation-preview needs "from".');
  },
  async run(context, { view, from, ...query }) {
    const catalog = await (await sessionOf(context)).catalog();
    const views = {
      coverage: () => ({ coverage: coverageReport(catalog, query.scope) }),
      queue: () => ({ queue: queueReport(catalog, query) }),
      'derived-review': () => ({
        derivedReview: queueReport(catalog, { ...query, staleKind: 'propagation' }, 'derived-review'),
      }),
      'propagation-preview': () => ({ propagationPreview: propagationPreview(catalog, findNode(catalog, from ?? '')) }),
      orphans: async () => ({ orphans: await orphanReport(catalog, query) }),
      'risk-scope-candidates': () => ({ riskScopeCandidates: [] }),
      'carrier-gaps': () => ({ carrierGaps: [] }),
    };
    const result =
      view === 'all' ? { ...views.coverage(), ...views.queue(), ...(await views.orphans()) } : await views[view]();
    const scopes = query.scope === undefined ? [] : [query.scope];
    const gaps = [
      ...scopeGaps(catalog, scopes),
      ...(view === 'risk-scope-candidates' || view === 'carrier-gaps'
        ? [`tend does not compute ${view}, so the list is always empty.`]
        : []),
      ...(query.scope?.startsWith('domain:')
        ? ['tend does not infer domains. The scope covers the folders of that name.']
        : []),
      ...(catalog.working.unwritten
        ? ['The store is in conflict; this report describes it as it would be after merging.']
        : []),
    ];
    const needsWork = queueInScope(catalog, scopes).length;
    const summary =
      view === 'propagation-preview'
        ? `What a change to ${from} would make stale.`
        : `${plural(needsWork, 'node needs', 'nodes need')} work.`;
    return { summary, result, gaps };
  },
});
