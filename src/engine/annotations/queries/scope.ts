import { TendError } from '../../../base/errors.ts';
import { type Domain, domainNamed } from '../../graph/domains.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { moduleOfExport, splitModuleId } from '../../graph/ids.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { candidatesFor, findNode, isInScope } from '../freshness/find.ts';
import { search } from '../reports/search.ts';

/** A scope is the part of the code that a question is about. */
export interface Scope {
  kind: 'root' | 'package' | 'domain' | 'folder' | 'query' | 'module' | 'export-symbol';
  id: string;
  members: GraphNode[];
  domain?: Domain;
  /** These are set for a module, or for one of its exports. */
  node?: GraphNode;
  exportName?: string;
}

export const packageOf = ({ id }: GraphNode): string | undefined => splitModuleId(id)?.[0];

function moduleScope(catalog: Catalog, text: string): Scope {
  const { id, file } = findNode(catalog, text);
  const node = catalog.graph.nodeAt(file);
  if (!node) throw new TendError(`${file ?? id} is not in the code graph, so its imports are not known.`);
  const exportName = moduleOfExport(id) && id.slice(id.lastIndexOf('/') + 1);
  return { kind: exportName ? 'export-symbol' : 'module', id, members: [node], node, exportName };
}

/** Reads a scope as repovine's tools take it: `all`, an id, `query:` and some words, or a loose name or path. */
export function resolveScope(catalog: Catalog, text = 'all'): Scope {
  const { graph } = catalog;
  const nodes = [...graph.nodes.values()];
  if (['all', 'root', 'repo', '.', catalog.working.repo.root].includes(text))
    return { kind: 'root', id: 'root', members: nodes };
  if (text.startsWith('query:')) {
    const { matches } = search(catalog, text.slice('query:'.length), {});
    return {
      kind: 'query',
      id: text,
      members: matches.flatMap(({ nodeId }) => catalog.statuses.get(nodeId)?.node ?? []),
    };
  }
  const domain = domainNamed(catalog.domains, text);
  if (domain) return { kind: 'domain', id: `domain:${domain.name}`, members: [...domain.members], domain };
  const name = text.replace(/^pkg:/, '');
  const inPackage = nodes.filter((node) => packageOf(node) === name);
  if (inPackage.length > 0) return { kind: 'package', id: `pkg:${name}`, members: inPackage };
  const members = nodes.filter((node) => isInScope(catalog, catalog.statusOf(node), text));
  const isModule =
    /^(mod|export):/.test(text) || (!text.startsWith('domain:') && candidatesFor(catalog, text).length > 0);
  return isModule || members.length === 0 ? moduleScope(catalog, text) : { kind: 'folder', id: text, members };
}
