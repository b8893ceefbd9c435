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

/** The file that an `infra:` or `template:` id spells out. */
export function pathInId(id: string): string | undefined {
  return /^(?:template|infra:[^:]*):(.+)$/s.exec(id)?.[1];
}

export function moduleOfExport(id: string): string | undefined {
  return id.startsWith('export:') ? `mod:${id.slice('export:'.length, id.lastIndexOf('/'))}` : undefined;
}

export function exportId(moduleId: string, name: string): string {
  return `export:${moduleId.slice('mod:'.length)}/${name}`;
}

/** Whether the id stands for a file, so that it can be an orphan. */
export function namesFile(id: string): boolean {
  return /^(mod|export):/.test(id) || pathInId(id) !== undefined;
}

/** Earlier builds of repovine called a package's own index `mod:name/index`. */
export function olderSpelling(id: string): string | undefined {
  return id.endsWith('/') ? `${id}index` : undefined;
}

export function shortName(id: string): string {
  return id.replace(/^mod:/, '');
}

/** A package's name spans two steps if it starts with `@`. */
export function splitModuleId(id: string): [name: string, path: string] | undefined {
  const [, name, path] = /^mod:((?:@[^/]+\/)?[^/]+)\/(.*)$/s.exec(id) ?? [];
  return name === undefined || path === undefined ? undefined : [name, path];
}
