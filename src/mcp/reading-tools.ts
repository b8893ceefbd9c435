import { z } from 'zod';
import { orProblem, TendError } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import type { Catalog } from '../engine/annotations/freshness/catalog.ts';
import { emptyScopes, findNode } from '../engine/annotations/freshness/find.ts';
import { coverageReport, propagationPreview } from '../engine/annotations/reports/coverage.ts';
import { inspect } from '../engine/annotations/reports/inspect.ts';
import { orphanReport } from '../engine/annotations/reports/orphans.ts';
import { queueInScope, queueReport } from '../engine/annotations/reports/queue.ts';
import { search } from '../engine/annotations/reports/search.ts';
import { mergeStatus, validation } from '../engine/annotations/reports/validation.ts';
import { defineTool, limit, offset, type Tool } from './tool.ts';

const scope = z
  .string()
  .optional()
  .describe('A folder, a package (pkg:NAME) or an id. The whole repository by default.');

function scopeGaps(catalog: Catalog | TendError, scopes: string[]): string[] {
  const empty = catalog instanceof TendError ? [] : emptyScopes(catalog, scopes);
  return empty.map(
    (name) => `The scope "${name}" covers no node, so nothing in it was checked. Give a folder from the root.`,
  );
}

const inspectNode = defineTool({
  name: 'inspect_node',
  description:
    "A module's note, whether it is still fresh, its exports, imports and importers, and both sides of any merge review. Read it before the source.",
  input: {
    nodeId: z.string().optional().describe('An id such as mod:shop/src/cart/total, or a file path.'),
    scope: z.string().optional().describe('In place of nodeId.'),
    includeBody: z.boolean().optional().describe('Also return the source.'),
    bodyOffset: offset,
    bodyLimit: z.number().int().min(1).max(50_000).optional().describe('Characters; 12,000 by default.'),
    grepBody: z.string().max(200).optional().describe('A regular expression; returns the matching lines.'),
    exportOffset: offset,
    exportLimit: z.number().int().min(1).max(100).optional(),
  },
  async run(session, { nodeId, scope: loose, ...query }) {
    const name = nodeId ?? loose;
    if (name === undefined) throw new TendError('Give nodeId or scope.');
    const catalog = await session.catalog();
    const result = await inspect(catalog, name, query);
    const [hash] = catalog.standings.get(result.id)?.hashes ?? [];
    if (hash) session.inspectedHashes.set(result.id, hash);
    return { summary: result.description, result, about: { kind: result.level, id: result.id } };
  },
});

const annotationStatus = defineTool({
  name: 'get_annotation_status',
  description:
    'Coverage, the queue of nodes whose notes are stale or missing (in the order to write them), or the orphans.',
  input: {
    view: z
      .enum([
        'coverage',
        'queue',
        'derived-review',
        'propagation-preview',
        'orphans',
        'risk-scope-candidates',
        'carrier-gaps',
        'all',
      ])
      .default('coverage'),
    scope,
    staleKind: z.enum(['content', 'propagation']).optional(),
    from: z.string().optional().describe('For propagation-preview: the node that would change.'),
    limit,
    offset,
  },
  async run(session, { view, from, ...query }) {
    const catalog = await session.catalog();
    if (view === 'propagation-preview' && from === undefined)
      throw new TendError('The view propagation-preview needs "from".');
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
      ...(catalog.working.unwritten ? ['The store is in conflict; this is how it would stand once merged.'] : []),
    ];
    const needsWork = queueInScope(catalog, scopes).length;
    const summary =
      view === 'propagation-preview'
        ? `What a change to ${from} would make stale.`
        : `${plural(needsWork, 'node needs', 'nodes need')} work.`;
    return { summary, result, gaps };
  },
});

const mergeStatusTool = defineTool({
  name: 'get_annotation_merge_status',
  description:
    'Whether the annotation store is in conflict or damaged, and what to do next. Call it after a pull, merge or rebase.',
  input: {},
  async run(session) {
    const result = mergeStatus(await orProblem(session.store()));
    return { summary: result.nextActions[0]?.reason ?? 'The store needs no merge.', result };
  },
});

const validate = defineTool({
  name: 'validate_annotations',
  description:
    'Whether the notes are clean: no conflict, open review, stale note or orphan. With a scope: no conflict or review, and nothing in it left to annotate.',
  input: { scope: z.union([z.string(), z.array(z.string())]).optional(), limit },
  async run(session, { scope: scopes = [], limit: count }) {
    const catalog = await session.catalogOrProblem();
    const result = validation(catalog, [scopes].flat(), count);
    const gaps = scopeGaps(catalog, [scopes].flat());
    return {
      gaps,
      summary:
        result.status === 'clean' ? (gaps[0] ?? 'The notes are clean.') : 'The notes need review: see nextActions.',
      result: { validation: result },
    };
  },
});

const searchContext = defineTool({
  name: 'search_context',
  description: 'Finds modules by words in their ids, export names and notes. Use it before searching the source.',
  input: { query: z.string().trim().min(1).max(500), scope, limit, offset },
  async run(session, { query, ...options }) {
    const result = search(await session.catalog(), query, options);
    return { summary: `${plural(result.total, 'match', 'matches')}.`, result };
  },
});

export const READING_TOOLS: Tool[] = [inspectNode, searchContext, annotationStatus, mergeStatusTool, validate];
