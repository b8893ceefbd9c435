import * as z from 'zod';
import { TendError } from '../../../base/errors.ts';
import { nearest } from '../../../base/nearest.ts';
import type { Context } from '../../../base/operations/context.ts';
import { field, offsetField, optionalSwitch, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { plural } from '../../../base/text.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { dependentsOf } from '../../graph/impact.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { configReport } from '../queries/config.ts';
import { boundariesReport, impactReport } from '../queries/dependencies.ts';
import { mapReport } from '../queries/map.ts';
import { resolveScope, type Scope } from '../queries/scope.ts';
import { sessionOf } from '../session.ts';
import { resolvePathArgument } from './shared.ts';

const DEFAULT_LIMIT = 20;
const MAP_LIMIT = 10;
const scopeInput = optionalText.describe('all, an id, a path, a package, a declared domain, or query:WORDS');
const paging = {
  limit: z.number().int().min(1).max(200).optional().describe('list at most this many'),
  offset: offsetField,
};
const MISSING_FACTS = {
  callgraph: 'tend does not record calls. Use inspect_node with includeBody on the export.',
  'interface-implementations':
    'tend does not record implements clauses. Use the mode impact with the interface as exportName.',
};

/** These questions are about the code alone, so they do not wait for earlier versions to be compared. */
async function openScope(context: Context, text: string | undefined): Promise<{ catalog: Catalog; scope: Scope }> {
  const catalog = await (await sessionOf(context)).quickCatalog();
  return { catalog, scope: resolveScope(catalog, text && resolvePathArgument(context, text)) };
}

function requireModule({ graph }: Catalog, { node, id }: Scope, exportName: string | undefined): GraphNode {
  if (!node) throw new TendError(`${id} is not one module. Give a file, or the id of a module or an export.`);
  const names = [
    ...graph.exportsOf(node).map(({ name }) => name),
    ...(node.outline.names?.declared.map((name) => name.replace(/^\./, '')) ?? []),
  ];
  if (exportName === undefined || names.includes(exportName) || graph.hasUnknownExports(node)) return node;
  const [guess] = nearest(exportName, names, 1);
  throw new TendError(`${node.file} does not export ${exportName}.${guess ? ` The nearest is ${guess}.` : ''}`);
}

export const showImpact = defineOperation({
  command: 'annotations impact',
  summary: 'List the modules that depend on a module, or on one of its exports',
  example: 'tend annotations impact src/money.ts --export percentOf',
  input: z.object({
    node: z.string().describe('an id, or a file path'),
    exportName: field(optionalText, 'start only from the modules that use this export', {
      flag: 'export',
      value: 'name',
    }),
  }),
  positional: ['node'],
  async run(context, input) {
    const { catalog, scope } = await openScope(context, input.node);
    const exportName = input.exportName ?? scope.exportName;
    const dependents = dependentsOf(catalog.graph, requireModule(catalog, scope, exportName), { exportName }).map(
      ({ node, depth }) => ({
        nodeId: catalog.statusOf(node).id,
        file: node.file,
        depth,
      }),
    );
    const direct = dependents.filter(({ depth }) => depth === 1).length;
    return {
      result: { dependents },
      summary: `${plural(dependents.length, 'module depends', 'modules depend')} on it, ${direct} directly.`,
    };
  },
});

export const analyzeDependencies = defineOperation({
  tool: {
    name: 'analyze_dependencies',
    description:
      'For a module or an export: what depends on it, and what it depends on. Otherwise: the imports between packages. Call it before you change an export.',
  },
  summary: 'Say what depends on a module, or how packages depend on each other',
  input: z.object({
    scope: scopeInput,
    mode: z.enum(['impact', 'package-boundaries', 'import-map', 'callgraph', 'interface-implementations']).optional(),
    direction: z.enum(['imports', 'exports', 'both']).optional().describe('for the boundaries of one package'),
    exportName: optionalText.describe('only what uses this export'),
    interfaceName: optionalText,
    depth: z.number().int().min(0).max(10).optional().describe('steps to follow; all by default'),
    ...paging,
  }),
  async run(context, { scope: text, limit = DEFAULT_LIMIT, ...input }) {
    const { catalog, scope } = await openScope(context, text);
    const { mode = scope.node ? 'impact' : 'package-boundaries', exportName = scope.exportName } = input;
    const about = { kind: scope.kind, id: scope.id };
    if (mode === 'callgraph' || mode === 'interface-implementations')
      return {
        result: { mode, analysis: {} },
        summary: `The mode ${mode} is not supported.`,
        gaps: [MISSING_FACTS[mode]],
        about,
      };
    if (mode !== 'impact') {
      if (scope.node) throw new TendError(`The mode ${mode} takes a package or all, and not a module.`);
      return {
        result: { mode, analysis: boundariesReport(catalog, scope, { ...input, limit }) },
        summary: 'The imports between packages.',
        gaps: [],
        about,
      };
    }
    const analysis = impactReport(catalog, requireModule(catalog, scope, exportName), { ...input, exportName, limit });
    const gaps = exportName
      ? [
          'Modules that call something of that name without importing it are not listed. An entry without uses takes the whole module.',
        ]
      : [];
    return { result: { mode, analysis }, summary: `The impact of ${scope.id}.`, gaps, about };
  },
});

export const mapContext = defineOperation({
  tool: {
    name: 'map_context',
    description:
      'A map of the repository, or of one package, declared domain, module or export. Start here in code that you do not know.',
  },
  summary: 'Map the repository, or a part of it',
  input: z.object({
    scope: scopeInput,
    view: z.enum(['summary', 'modules', 'path']).optional(),
    includeSecondaryMatches: optionalSwitch.describe(
      "has no effect, since a domain's declared members are always listed",
    ),
    ...paging,
  }),
  async run(context, { scope: text, view = 'summary', limit = MAP_LIMIT, offset }) {
    const { catalog, scope } = await openScope(context, text);
    const isAboutDomains = scope.kind === 'root' || scope.id.startsWith('domain:');
    const gaps = isAboutDomains
      ? ['Only declared domains are known. tend infers none, and no runtime resources.', ...catalog.domains.problems]
      : [];
    return {
      result: mapReport(catalog, scope, view, { limit, offset }),
      summary: `The map of ${scope.id}.`,
      gaps,
      about: { kind: scope.kind, id: scope.id },
    };
  },
});

const configKind = z.enum(['all', 'env', 'secret', 'public-config', 'resource-binding', 'resource', 'iac-param']);

export const listConfigSurface = defineOperation({
  tool: {
    name: 'get_config_surface',
    description: 'The environment variables that the code reads, each with its module. It never returns a value.',
  },
  summary: 'List the environment variables that the code reads',
  input: z.object({
    scope: scopeInput,
    kind: configKind.optional(),
    kinds: z.array(configKind).optional().describe('in place of kind'),
    namePattern: z.string().max(200).optional().describe('a regular expression, in any case'),
    groupBy: z
      .enum(['name', 'module', 'service', 'resource'])
      .optional()
      .describe('has no effect: the list is flat and sorted by name'),
    ...paging,
  }),
  async run(context, { scope: text, kind, kinds = kind ? [kind] : [], namePattern, limit = DEFAULT_LIMIT, offset }) {
    const { scope } = await openScope(context, text);
    const result = configReport(scope, kinds, namePattern, { limit, offset });
    const gaps = [
      'A read is missed if its name is a constant or is computed, or if it goes through a wrapper. Bindings to resources are not known.',
    ];
    return {
      result,
      summary: `${plural(result.total, 'read')} of the environment.`,
      gaps,
      about: { kind: scope.kind, id: scope.id },
    };
  },
});
