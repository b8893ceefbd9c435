import { posix } from 'node:path';
import { groupBy } from '../../../base/groups.ts';
import type { Graph, GraphNode } from '../../graph/graph.ts';
import { shortName, typeOfId } from '../../graph/ids.ts';
import { dependentsOf, namesTaken, type Reached, upstreamOf } from '../../graph/impact.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { type Paging, pageOf } from '../reports/page.ts';
import { packageOf, type Scope } from './scope.ts';

const TOP_EDGES = 5;
const MAX_IMPORTERS = 10;
const INDEX_FILE = /(^|\/)(index\.[cm]?[jt]sx?|__init__\.py)$/;

export type Direction = 'imports' | 'exports' | 'both';

export function impactReport(
  catalog: Catalog,
  node: GraphNode,
  query: Paging & { exportName?: string; depth?: number },
): object {
  const { graph } = catalog;
  const { exportName, depth: maxDepth } = query;
  const describe =
    (usesOf: (other: GraphNode) => string[] | undefined) =>
    ({ node: other, depth }: Reached) => ({
      id: catalog.statusOf(other).id,
      label: shortName(other.id),
      type: typeOfId(other.id),
      depth,
      uses: depth === 1 ? usesOf(other) : undefined,
    });
  const downstream = pageOf(
    dependentsOf(graph, node, { exportName, maxDepth: exportName ? Math.min(1, maxDepth ?? 1) : maxDepth }),
    query,
    'downstream',
  );
  const upstream = pageOf(upstreamOf(graph, node, maxDepth), query, 'upstream');
  return {
    nodeId: catalog.statusOf(node).id,
    label: shortName(node.id),
    filteredByExport: exportName,
    downstream: downstream.items.map(describe((other) => namesTaken(graph, other, node))),
    upstream: upstream.items.map(describe((other) => namesTaken(graph, node, other))),
    truncation: (downstream.truncation ?? upstream.truncation) && { ...downstream.truncation, ...upstream.truncation },
  };
}

interface ModuleEdge {
  from: GraphNode;
  to: GraphNode;
}

/** Returns a re-export for the package's shallowest index file, unless two are equally shallow. */
function suggestedFix(graph: Graph, target: GraphNode, symbols: string[], count: number): object | undefined {
  const depthOf = ({ file }: GraphNode): number => file.split('/').length;
  const indexes = [...graph.nodes.values()].filter(
    (node) => packageOf(node) === packageOf(target) && INDEX_FILE.test(node.file),
  );
  const [index, second] = indexes.sort((a, b) => depthOf(a) - depthOf(b));
  if (!index || (second && depthOf(second) === depthOf(index)) || index.file.endsWith('.py')) return undefined;
  const path = posix.relative(`/${posix.dirname(index.file)}`, `/${target.file}`).replace(/\.\w+$/, '');
  const exportStatement = `export { ${symbols.join(', ')} } from '${path.startsWith('.') ? path : `./${path}`}';`;
  return { exportLocation: index.file, exportStatement, fixesViolations: count };
}

/** A violation is a named import from another package that goes around the index file of its target's folder. */
function violationsIn(graph: Graph, edges: ModuleEdge[]): object[] {
  const indexedFolders = new Set(
    [...graph.nodes.values()].flatMap(({ file }) => (INDEX_FILE.test(file) ? posix.dirname(file) : [])),
  );
  const direct = edges.filter(
    ({ from, to }) =>
      !INDEX_FILE.test(to.file) && indexedFolders.has(posix.dirname(to.file)) && graph.importsByName(from, to),
  );
  return [...groupBy(direct, ({ to }) => to)].map(([target, list]) => ({
    targetModule: target.id,
    targetPackage: packageOf(target),
    importedBy: list.slice(0, MAX_IMPORTERS).map(({ from }) => from.id),
    importerCount: list.length,
    suggestedFix: suggestedFix(
      graph,
      target,
      [...new Set(list.flatMap(({ from }) => namesTaken(graph, from, target) ?? []))],
      list.length,
    ),
  }));
}

export function boundariesReport(
  { graph }: Catalog,
  scope: Scope,
  { direction = 'both', ...paging }: Paging & { direction?: Direction },
): object {
  const only = scope.kind === 'package' ? scope.id.slice('pkg:'.length) : undefined;
  const isWanted = ({ from, to }: ModuleEdge): boolean =>
    !only ||
    (direction !== 'exports' && packageOf(from) === only) ||
    (direction !== 'imports' && packageOf(to) === only);
  const modules = [...graph.nodes.values()].filter(packageOf);
  const crossing = modules
    .flatMap((from) => [...from.imports, ...from.uses].map((to) => ({ from, to })))
    .filter((edge) => packageOf(edge.from) !== packageOf(edge.to) && isWanted(edge));
  const groups = [...groupBy(crossing, ({ from, to }) => `${packageOf(from)}\n${packageOf(to)}`)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const edges = pageOf(groups, paging, 'edges');
  const violations = pageOf(violationsIn(graph, crossing), paging, 'boundaryViolations');
  const involved = only ? [only, ...groups.flatMap(([key]) => key.split('\n'))] : modules.map(packageOf);
  const packages = pageOf([...new Set(involved)], paging, 'packages');
  const truncation = { ...packages.truncation, ...edges.truncation, ...violations.truncation };
  return {
    packages: packages.items,
    edges: edges.items.map(([key, list]) => ({
      from: key.split('\n')[0],
      to: key.split('\n')[1],
      moduleEdges: list.length,
      topModuleEdges: list
        .slice(0, TOP_EDGES)
        .map(({ from, to }) => ({ fromModule: from.id, toModule: to.id, symbols: namesTaken(graph, from, to) ?? [] })),
    })),
    boundaryViolations: violations.items.length > 0 ? violations.items : undefined,
    truncation: Object.keys(truncation).length > 0 ? truncation : undefined,
  };
}
