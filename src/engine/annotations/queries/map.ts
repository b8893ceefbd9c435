import { groupBy } from '../../../base/groups.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { exportId, shortName, typeOfId } from '../../graph/ids.ts';
import { dependentsOf } from '../../graph/impact.ts';
import { annotationOf } from '../editing/write.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { linksOf } from '../reports/inspect.ts';
import { countBy, type Paging, pageOf } from '../reports/page.ts';
import { search } from '../reports/search.ts';
import { packageOf, type Scope } from './scope.ts';

const PATH_CHILDREN = 5;
const MAX_LINKS = 20;

export type MapView = 'summary' | 'modules' | 'path';

interface Child {
  id: string;
  label: string;
  type?: string;
}

const byImporters = (nodes: GraphNode[]): GraphNode[] =>
  nodes.toSorted((a, b) => b.importers.length - a.importers.length);
const asChild = ({ id }: GraphNode): Child => ({ id, label: shortName(id), type: typeOfId(id) });

function packagesOf({ graph }: Catalog): Child[] {
  const groups = [...groupBy([...graph.nodes.values()].filter(packageOf), packageOf)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  return groups.map(([name = '']) => ({ id: `pkg:${name}`, label: name }));
}

function repositoryMap(catalog: Catalog, paging: Paging): object {
  const nodes = [...catalog.graph.nodes.values()];
  const packages = packagesOf(catalog);
  const sum = (count: (node: GraphNode) => number): number => nodes.reduce((total, node) => total + count(node), 0);
  const { items, truncation } = pageOf(packages, paging, 'packages');
  return {
    stats: {
      totalNodes: nodes.length,
      totalEdges: catalog.graph.edgeCount,
      nodesByType: countBy(nodes, ({ id }) => typeOfId(id)),
      edgesByKind: { imports: sum(({ imports }) => imports.length), uses: sum(({ uses }) => uses.length) },
    },
    packages: items,
    packageTotal: packages.length,
    domains: catalog.domains.list.map(({ name, members }) => ({
      id: `domain:${name}`,
      label: name,
      moduleCount: members.size,
    })),
    truncation,
  };
}

function domainMap(catalog: Catalog, { id, members, domain }: Scope, view: MapView, paging: Paging): object {
  if (view === 'modules') {
    const all = [...new Set([...members, ...members.flatMap(({ imports }) => imports)])];
    const { items, truncation } = pageOf(all, paging, 'byPackage');
    const byPackage = [...groupBy(items, packageOf)].map(([name = '', nodes]) => [name, nodes.map((node) => node.id)]);
    return {
      domain: id,
      taggedModules: members.length,
      totalWithDeps: all.length,
      byPackage: Object.fromEntries(byPackage),
      truncation,
    };
  }
  const { items, truncation } = pageOf(byImporters(members), paging, 'topModules');
  const status = catalog.statuses.get(id);
  return {
    domain: id,
    label: domain?.name,
    moduleCount: members.length,
    topModules: items.map((node) => ({
      id: node.id,
      label: shortName(node.id),
      exports: node.outline.exports.length,
      links: linksOf(node).length,
    })),
    annotation: status?.entry && annotationOf(status),
    truncation,
  };
}

function focusMap(
  catalog: Catalog,
  { kind, id, members, node, exportName }: Scope,
  view: MapView,
  paging: Paging,
): object {
  const { graph } = catalog;
  const exports = node
    ? graph.exportsOf(node).map(({ name }) => ({ id: exportId(node.id, name), label: name, type: 'export-symbol' }))
    : [];
  const owner = node && packageOf(node);
  const siblings = owner ? [...graph.nodes.values()].filter((each) => packageOf(each) === owner) : [];
  const ancestors = [
    { id: 'root', label: 'root', children: packagesOf(catalog) },
    ...(owner ? [{ id: `pkg:${owner}`, label: owner, children: byImporters(siblings).map(asChild) }] : []),
    ...(node && exportName ? [{ ...asChild(node), children: exports }] : []),
  ];
  const ownChildren = node ? exports : byImporters(members).map(asChild);
  const key = view === 'summary' ? 'topChildren' : 'drillDown';
  const { items, truncation } = pageOf(exportName ? [] : ownChildren, paging, key);
  const links =
    node && exportName
      ? dependentsOf(graph, node, { exportName, maxDepth: 1 }).map((each) => ({
          relation: 'imported-by',
          target: each.node,
        }))
      : linksOf(node);
  return {
    path: ancestors.map((ancestor) => ({ ...ancestor, children: ancestor.children.slice(0, PATH_CHILDREN) })),
    focus: {
      id,
      label: exportName ?? id.replace(/^(mod|pkg):/, ''),
      level: kind,
      summary: node && catalog.statusOf(node).entry?.annotation.summary,
      links: links.slice(0, MAX_LINKS).map(({ relation, target }) => ({ targetId: target.id, relation })),
      linkTotal: links.length,
      [key]: items,
    },
    truncation,
  };
}

export function mapReport(catalog: Catalog, scope: Scope, view: MapView, paging: Paging): object {
  if (scope.kind === 'root') return repositoryMap(catalog, paging);
  if (scope.kind === 'query') return search(catalog, scope.id.slice('query:'.length), paging);
  return scope.kind === 'domain' ? domainMap(catalog, scope, view, paging) : focusMap(catalog, scope, view, paging);
}
