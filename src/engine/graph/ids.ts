export type NodeType = 'module' | 'template' | 'export-symbol' | 'domain' | 'runtime-resource';

const TYPE_BY_PREFIX = new Map<string, NodeType>([
  ['mod', 'module'],
  ['infra', 'module'],
  ['template', 'template'],
  ['export', 'export-symbol'],
  ['domain', 'domain'],
  ['resource', 'runtime-resource'],
]);

export function typeOfId(id: string): NodeType | undefined {
  return TYPE_BY_PREFIX.get(id.slice(0, id.indexOf(':')));
}

/** Returns the file path in an `infra:` or `template:` id. */
export function pathInId(id: string): string | undefined {
  return /^(?:template|infra:[^:]*):(.+)$/s.exec(id)?.[1];
}

/** Returns the id of a file that is not a node. repovine reads it as an infrastructure file of an unknown kind. */
export const fileId = (path: string): string => `infra:file:${path}`;

export function moduleOfExport(id: string): string | undefined {
  return id.startsWith('export:') ? `mod:${id.slice('export:'.length, id.lastIndexOf('/'))}` : undefined;
}

export function exportId(moduleId: string, name: string): string {
  return `export:${moduleId.slice('mod:'.length)}/${name}`;
}

/** Returns whether the id refers to a file. Only such an id can be an orphan. */
export function namesFile(id: string): boolean {
  return /^(mod|export):/.test(id) || pathInId(id) !== undefined;
}

/**
 * Returns `mod:name/index` for `mod:name/`, which is how earlier builds of repovine spelled the id of a package's
 * index.
 */
export function olderSpelling(id: string): string | undefined {
  return id.endsWith('/') ? `${id}index` : undefined;
}

export function shortName(id: string): string {
  return id.replace(/^mod:/, '');
}

/** Splits a module id into its package name and path. A name that starts with `@` has two segments. */
export function splitModuleId(id: string): [name: string, path: string] | undefined {
  const [, name, path] = /^mod:((?:@[^/]+\/)?[^/]+)\/(.*)$/s.exec(id) ?? [];
  return name === undefined || path === undefined ? undefined : [name, path];
}
