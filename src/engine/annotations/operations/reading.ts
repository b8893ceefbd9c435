import * as z from 'zod';
import { TendError } from '../../../base/errors.ts';
import { findingFrom } from '../../../base/findings.ts';
import {
  field,
  limitField,
  offsetField,
  optionalCount,
  optionalSwitch,
  optionalText,
} from '../../../base/operations/fields.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { plural } from '../../../base/text.ts';
import { checkFreshness, checkStore } from '../check.ts';
import { inspect } from '../reports/inspect.ts';
import { readAnnotations } from '../reports/read.ts';
import { search } from '../reports/search.ts';
import { validation } from '../reports/validation.ts';
import { sessionOf } from '../session.ts';
import { DEFAULT_STORE } from '../store/location.ts';
import { checkedScope, resolvePathArgument, scopeField, scopeGaps } from './shared.ts';

const forTools = { only: 'tool' } as const;

export const readShortly = defineOperation({
  command: 'annotations read',
  tool: {
    name: 'read_annotations',
    description:
      'The annotations of several files or folders as short text, boundary risks first. A stale one comes with what changed. Call it before you read or edit files.',
  },
  summary: 'Print the annotations of some paths as short text',
  example: 'tend annotations read src/money.ts src/cart',
  input: z.object({ paths: field(z.array(z.string()).min(1).max(200), 'files, folders or ids', { value: 'path' }) }),
  positional: ['paths...'],
  async run(context, { paths }) {
    const session = await sessionOf(context);
    const { root } = session.repo;
    const names = paths
      .map((path) => resolvePathArgument(context, path))
      .map((path) => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path));
    const { text, statuses, unknown } = await readAnnotations(await session.catalog(), names);
    if (statuses.length === 0 && context.caller === 'person')
      throw new TendError(text.replace(/^## /gm, '').split('\n')[0] ?? '');
    return {
      result: { text },
      summary: `${plural(statuses.filter(({ entry }) => entry).length, 'annotation')}.`,
      needsPerson: unknown.length > 0,
    };
  },
});

export const showNode = defineOperation({
  command: 'annotations show',
  tool: {
    name: 'inspect_node',
    description:
      "A module's annotation, whether it is still fresh, its exports, imports and importers, and both sides of any merge review. With grepBody alone it returns only the matching lines.",
  },
  summary: 'Show an annotation, its neighbours, and what changed in the code since',
  example: 'tend annotations show src/cart/total.ts',
  input: z.object({
    nodeId: field(optionalText, 'an id such as mod:shop/src/cart/total, or a file path', {
      value: 'node',
      isRequiredInCommand: true,
    }),
    scope: field(optionalText, 'in place of nodeId', forTools),
    includeBody: field(optionalSwitch, 'also return the source', forTools),
    bodyOffset: field(optionalCount, 'start the source after this many characters', forTools),
    bodyLimit: field(z.number().int().min(1).max(50_000).optional(), 'characters; 12,000 by default', forTools),
    grepBody: field(z.string().max(200).optional(), 'a regular expression; returns the matching lines', forTools),
    exportOffset: field(optionalCount, 'start after this many exports', forTools),
    exportLimit: field(z.number().int().min(1).max(100).optional(), 'list at most this many exports', forTools),
  }),
  positional: ['nodeId'],
  async run(context, { nodeId, scope, ...query }) {
    const name = nodeId ?? scope;
    if (name === undefined) throw new TendError('Give nodeId or scope.');
    const session = await sessionOf(context);
    const catalog = await session.catalog();
    const result = await inspect(catalog, resolvePathArgument(context, name), query);
    const [hash] = catalog.statuses.get(result.id)?.hashes ?? [];
    if (hash) session.inspectedHashes.set(result.id, hash);
    return { result, summary: result.description, about: { kind: result.level, id: result.id }, catalog };
  },
});

export const searchNodes = defineOperation({
  command: 'annotations search',
  tool: {
    name: 'search_context',
    description:
      'Finds modules by words in their ids, their annotations and the names of their exports, functions and methods. Use it before searching the source.',
  },
  summary: 'Find nodes by id, annotation, or the name of an export or a function',
  example: 'tend annotations search retry timeout',
  input: z.object({
    query: field(z.string(), 'the words to look for', { value: 'words', forTools: z.string().trim().min(1).max(500) }),
    limit: limitField('list at most this many'),
    offset: offsetField,
    scope: scopeField,
  }),
  positional: ['query...'],
  async run(context, { query, scope, ...paging }) {
    const catalog = await (await sessionOf(context)).catalog();
    const result = search(catalog, query, { ...paging, scope: checkedScope(context, catalog, scope) });
    return { result, summary: `${plural(result.total, 'match', 'matches')}.` };
  },
});

export const validateAnnotations = defineOperation({
  command: 'annotations validate',
  summary: 'Check that no annotation is in conflict, under review, stale or orphaned',
  example: 'tend annotations validate --json',
  input: z.object({
    scope: z
      .union([z.string(), z.array(z.string())])
      .optional()
      .describe('only this folder, package (pkg:NAME) or id'),
    limit: limitField('list at most this many nodes of the queue', forTools),
  }),
  hasFindings: true,
  async run(context, { scope = [], limit }) {
    const catalog = await (await sessionOf(context)).catalogOrProblem();
    const isChecked = context.caller === 'person' && !(catalog instanceof TendError);
    const scopes = [scope].flat().map((typed) => (isChecked && checkedScope(context, catalog, typed)) || typed);
    const report = validation(catalog, scopes, limit);
    const findings =
      catalog instanceof TendError
        ? [findingFrom(catalog, DEFAULT_STORE)]
        : [...checkStore(catalog.working), ...checkFreshness(catalog)];
    const gaps = scopeGaps(catalog, scopes);
    const isClean = report.status === 'clean';
    return {
      result: { validation: report, findings },
      summary: isClean ? (gaps[0] ?? 'The annotations are clean.') : 'The annotations need review: see nextActions.',
      gaps,
      needsPerson: !isClean,
    };
  },
  tool: {
    name: 'validate_annotations',
    description:
      'Whether the annotations are clean: no conflict, open review, stale annotation or orphan. With a scope: no conflict or review, and nothing in it left to annotate.',
    result: ({ result }) => ({ validation: result.validation }),
  },
});
