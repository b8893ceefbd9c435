import { TendError } from '../../../base/errors.ts';
import { nearest } from '../../../base/nearest.ts';
import { domainNamed } from '../../graph/domains.ts';
import { fileId, moduleOfExport, olderSpelling, pathInId, shortName } from '../../graph/ids.ts';
import { sourceBytes } from '../../graph/sources.ts';
import type { Catalog, NodeStatus } from './catalog.ts';

const SUGGESTIONS = 5;

function asPath({ working }: Catalog, text: string): string {
  const path = text.trim().replaceAll('\\', '/');
  return (`${path}/`.startsWith(`${working.repo.root}/`) ? path.slice(working.repo.root.length + 1) : path).replace(
    /^\.\//,
    '',
  );
}

/** Returns the status of an id that is in neither the graph nor the store, if that id can have an annotation. */
function unlistedStatus(catalog: Catalog, id: string): NodeStatus | undefined {
  const status = catalog.computeStatus(id, undefined);
  const module = moduleOfExport(id) ? catalog.graph.nodeAt(status.file) : undefined;
  const isExported = module && catalog.graph.exportsOf(module).some(({ name }) => id.endsWith(`/${name}`));
  return /^(domain|resource):\S/.test(id) || (pathInId(id) && status.hashes) || isExported ? status : undefined;
}

/** Any text file that git lists can have an annotation. If it is not a node, its id is made from its path. */
function statusOfFile(catalog: Catalog, file: string): NodeStatus | undefined {
  const stored = [...catalog.statuses.values()].find((status) => status.file === file && !moduleOfExport(status.id));
  if (stored || !catalog.graph.sources.tree.has(file) || file === catalog.working.path) return stored;
  return sourceBytes(catalog.working.repo, file)?.includes(0) === false
    ? catalog.computeStatus(fileId(file), undefined)
    : undefined;
}

/** Returns the nodes that the text can refer to. The text is an id, a path or the end of either. */
export function candidatesFor(catalog: Catalog, text: string): NodeStatus[] {
  const { graph } = catalog;
  const path = asPath(catalog, text);
  const node =
    graph.nodes.get(path) ??
    graph.nodeAt(path) ??
    [...graph.nodes.values()].find(({ id }) => olderSpelling(id) === path);
  const exact =
    catalog.statuses.get(path) ??
    (node && catalog.statusOf(node)) ??
    catalog.statuses.get(`mod:${path}`) ??
    unlistedStatus(catalog, path) ??
    statusOfFile(catalog, path);
  if (exact) return [exact];
  const endsWithPath = (name: string | undefined): boolean => `/${name}`.endsWith(`/${path}`);
  const named = ({ id, file }: NodeStatus): boolean =>
    !moduleOfExport(id) && [shortName(id), file, file?.replace(/\.\w+$/, '')].some(endsWithPath);
  return path ? [...catalog.statuses.values()].filter(named) : [];
}

export function findNode(catalog: Catalog, text: string): NodeStatus {
  const [only, ...others] = candidatesFor(catalog, text);
  if (only && others.length === 0) return only;
  const fail = (reason: string): TendError => new TendError(reason, { rule: 'unknown-node' });
  if (only)
    throw fail(
      `"${text}" matches several nodes: ${[only, ...others]
        .slice(0, SUGGESTIONS)
        .map(({ id }) => id)
        .join(', ')}. Give a full id.`,
    );
  const wanted = shortName(asPath(catalog, text)).replace(/\.\w+$/, '');
  const tail = (steps: number) => (name: string) => shortName(name).split('/').slice(-steps).join('/');
  const ids = [...catalog.statuses.values()].filter(({ state }) => state !== 'orphan').map(({ id }) => id);
  const near = new Set(
    [wanted.split('/').length, 1].flatMap((steps) => nearest(tail(steps)(wanted), ids, SUGGESTIONS, tail(steps))),
  );
  const hint =
    near.size > 0
      ? `Nearest ids: ${[...near].slice(0, SUGGESTIONS).join(', ')}.`
      : 'Ignored, binary and very large files cannot have an annotation.';
  throw fail(`Unknown node "${text}". ${hint}`);
}

/** Returns whether a scope covers a node. Like repovine's scope hints, it matches by kind, package, folder or id. */
export function isInScope(catalog: Catalog, { id, file, node }: NodeStatus, scope: string): boolean {
  const hint = asPath(catalog, scope).replace(/(?<=.)\/$/, '');
  if (['', '.', 'root', 'repo', id.slice(0, id.indexOf(':'))].includes(hint)) return true;
  const rest = id.slice(id.indexOf(':') + 1);
  if (hint.startsWith('pkg:')) return rest.startsWith(`${hint.slice('pkg:'.length)}/`);
  const domain = domainNamed(catalog.domains, hint);
  if (domain && node && domain.members.has(node)) return true;
  if (domain && hint.startsWith('domain:')) return id === `domain:${domain.name}`;
  // tend does not infer domains, so a folder of that name is the closest match.
  if (hint.startsWith('domain:')) return `/${file}`.includes(`/${hint.slice('domain:'.length)}/`);
  const isPrefixOf = (name: string | undefined): boolean => name === hint || Boolean(name?.startsWith(`${hint}/`));
  return (
    [id, rest, file].some(isPrefixOf) || rest.startsWith(`${hint}-`) || hint.startsWith(`${rest.replace(/\/$/, '')}/`)
  );
}

/** Returns the scopes that cover no node. Such a scope is probably a typo, and must not be reported as clean. */
export function emptyScopes(catalog: Catalog, scopes: string[]): string[] {
  const statuses = [...catalog.statuses.values()];
  return scopes.filter((scope) => statuses.length > 0 && !statuses.some((status) => isInScope(catalog, status, scope)));
}
