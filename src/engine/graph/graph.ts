import { groupBy } from '../../base/groups.ts';
import type { FileFacts } from './cache.ts';
import type { ExportedSymbol, Link, Outline } from './languages/language.ts';
import type { Meanings } from './meanings.ts';
import type { Sources } from './sources.ts';

/** A node is a file that can have an annotation: a module, a template or an infrastructure file. */
export interface GraphNode extends Omit<FileFacts, 'stamp'> {
  id: string;
  file: string;
  outline: Outline;
  isEntrypoint: boolean;
  /**
   * These are the modules that the baseline records: each imported module, and the one that declares each imported
   * name.
   */
  imports: GraphNode[];
  importers: GraphNode[];
  /** `uses` lists the modules that this one re-exports or loads at run time, and `users` is the reverse. */
  uses: GraphNode[];
  users: GraphNode[];
}

/** Identifies the module that declares a name, or that re-exports it `from` another module. */
interface Origin {
  node: GraphNode;
  from?: string;
  name: string;
}

/** Maps each module that a node depends on to the names that it takes from there. It takes everything if they are undefined. */
export type Dependencies = Map<GraphNode, Set<string> | undefined>;

function addDependency(dependencies: Dependencies, target: GraphNode, names: string[] | undefined): void {
  const known = dependencies.has(target) ? dependencies.get(target) : new Set<string>();
  for (const name of names ?? []) known?.add(name);
  dependencies.set(target, names && known);
}

export class Graph {
  readonly nodes: Map<string, GraphNode>;
  readonly sources: Sources;
  readonly meanings: Meanings;
  private readonly dependencies = new Map<GraphNode, Dependencies>();
  private dependents: Map<GraphNode, GraphNode[]> | undefined;
  private readonly byFile: Map<string, GraphNode>;
  private readonly searches = new Map<
    GraphNode,
    { origins: Map<string, Origin>; rest: Iterator<GraphNode, undefined> }
  >();
  private readonly exportLists = new Map<GraphNode, ExportedSymbol[]>();

  constructor(nodes: GraphNode[], sources: Sources, meanings: Meanings) {
    this.sources = sources;
    this.meanings = meanings;
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.byFile = new Map(nodes.map((node) => [node.file, node]));
    for (const node of nodes) if (!node.outline.names) this.link(node);
    const named = groupBy(
      nodes.filter(({ outline }) => outline.names),
      ({ file }) => sources.projectOf(file),
    );
    for (const [project, members] of named) {
      const linksOf = project?.linker?.(
        new Map(members.flatMap(({ file, outline: { names } }) => (names ? [[file, names]] : []))),
      );
      for (const node of members) this.linkByNames(node, linksOf?.(node.file) ?? []);
    }
  }

  get edgeCount(): number {
    return [...this.nodes.values()].reduce((count, { imports, uses }) => count + imports.length + uses.length, 0);
  }

  nodeAt(file: string | undefined): GraphNode | undefined {
    return file === undefined ? undefined : this.byFile.get(file);
  }

  /** Returns the node's own exports, followed by those that come from `export *`. */
  exportsOf(node: GraphNode): ExportedSymbol[] {
    const known = this.exportLists.get(node);
    if (known) return known;
    const symbols = new Map<string, ExportedSymbol>();
    for (const source of this.starSources(node)) {
      for (const symbol of source.outline.exports) {
        if (symbols.has(symbol.name) || (source !== node && symbol.name === 'default')) continue;
        symbols.set(
          symbol.name,
          source === node ? symbol : { name: symbol.name, kind: 're-export', lineRange: [1, 1] },
        );
      }
    }
    this.exportLists.set(node, [...symbols.values()]);
    return this.exportsOf(node);
  }

  /** Returns whether `export *` adds names from outside the repository, which cannot be listed. */
  hasUnknownExports(node: GraphNode): boolean {
    return [...this.starSources(node)].some((source) =>
      source.outline.reexports.some(({ name, from }) => name === '*' && !this.resolve(from, source)),
    );
  }

  /** Returns the node's imports with the names that it takes, and the modules which those names really come from. */
  dependenciesOf(node: GraphNode): Dependencies {
    const known = this.dependencies.get(node);
    if (known) return known;
    const found: Dependencies = new Map(node.imports.map((imported) => [imported, new Set()]));
    const submodule = this.sources.languageOf(node.file)?.submodule;
    for (const { from, names, taken = names, isWhole } of [
      ...node.outline.imports,
      ...(node.outline.lateImports ?? []),
    ]) {
      const module = this.resolve(from, node);
      if (module) addDependency(found, module, []);
      if (module && isWhole) this.takeAll(module, found);
      for (const name of taken) {
        const inner = submodule && this.resolve(submodule(from, name), node);
        if (inner) this.takeAll(inner, found);
        if (module && (!inner || this.originOf(name, module))) this.take(name, module, found);
      }
    }
    found.delete(node);
    this.dependencies.set(node, found);
    return found;
  }

  /** Returns the modules that import or load the node, also through a re-export. */
  dependentsOf(node: GraphNode): GraphNode[] {
    if (!this.dependents) {
      const edges = [...this.nodes.values()].flatMap((from) =>
        [...new Set([...this.dependenciesOf(from).keys(), ...from.uses])].map((to) => ({ from, to })),
      );
      this.dependents = new Map(
        [...groupBy(edges, ({ to }) => to)].map(([to, list]) => [to, list.map(({ from }) => from)]),
      );
    }
    return this.dependents.get(node) ?? [];
  }

  /** Returns whether the node imports names from the target itself, and not through a re-export. */
  importsByName(node: GraphNode, target: GraphNode): boolean {
    return node.outline.imports.some(({ from, names }) => names.length > 0 && this.resolve(from, node) === target);
  }

  private takeAll(module: GraphNode, found: Dependencies): void {
    const reached = new Set([module]);
    for (const each of reached) {
      addDependency(found, each, undefined);
      // Every import of a Python module is a re-export too, but only a package is meant to pass names on.
      if (each.file.endsWith('.py') && !each.file.endsWith('__init__.py')) continue;
      for (const { from } of [...each.outline.reexports, ...(each.outline.forwards ?? [])]) {
        const next = this.resolve(from, each);
        if (next) reached.add(next);
      }
    }
  }

  /** Follows a name to its declaration. Each module on the way that names it counts too. */
  private take(wanted: string, module: GraphNode, found: Dependencies, passed = new Set<Origin>()): void {
    if (passed.size === 0) addDependency(found, module, [wanted]);
    const origin = this.originOf(wanted, module);
    if (!origin || passed.has(origin)) return;
    passed.add(origin);
    const forward = origin.node.outline.forwards?.find(({ as }) => as === wanted);
    const { from, name } = forward ?? origin;
    const next = from === undefined ? undefined : this.resolve(from, origin.node);
    addDependency(found, origin.node, [wanted]);
    if (next && name === undefined) this.takeAll(next, found);
    else if (next && name !== undefined && this.originOf(name, next)) this.take(name, next, found, passed);
    else if (next) addDependency(found, next, name === undefined ? undefined : [name]);
    // Under `try`, Python can import one name from either of two modules.
    for (const other of origin.node.outline.reexports) {
      const module = other.as === wanted && other.from !== from && this.resolve(other.from, origin.node);
      if (module) this.take(other.name, module, found, passed);
    }
  }

  private linkByNames(node: GraphNode, links: Link[]): void {
    const found: Dependencies = new Map();
    const loaded = new Set<GraphNode>();
    for (const { file, names, isLoad } of links) {
      const target = this.nodeAt(file);
      if (!target || target === node) continue;
      if (isLoad) loaded.add(target);
      else addDependency(found, target, names);
    }
    this.dependencies.set(node, found);
    this.connect(node, [...found.keys()], [...loaded]);
  }

  private connect(node: GraphNode, imports: GraphNode[], used: GraphNode[]): void {
    node.imports = imports;
    node.uses = used.filter((target) => !imports.includes(target));
    for (const target of node.imports) target.importers.push(node);
    for (const target of node.uses) target.users.push(node);
  }

  private resolve(specifier: string, from: GraphNode): GraphNode | undefined {
    return this.nodeAt(this.sources.projectOf(from.file)?.resolve?.(specifier, from.file));
  }

  /** Yields the node, and then every module that it re-exports with `export *`, nearest first. */
  private *starSources(node: GraphNode): Generator<GraphNode, undefined> {
    const found = new Set([node]);
    for (const source of found) {
      yield source;
      for (const { from, name } of source.outline.reexports) {
        const target = name === '*' && this.resolve(from, source);
        if (target) found.add(target);
      }
    }
    return undefined;
  }

  /**
   * Finds where an exported name comes from. A barrel is searched only as far as needed, and the results are cached.
   */
  private originOf(wanted: string, node: GraphNode): Origin | undefined {
    const search = this.searches.get(node) ?? { origins: new Map<string, Origin>(), rest: this.starSources(node) };
    this.searches.set(node, search);
    const { origins, rest } = search;
    while (!origins.has(wanted)) {
      const source = rest.next().value;
      if (!source) break;
      for (const { from, name, as } of source.outline.reexports)
        if (!origins.has(as)) origins.set(as, { node: source, from, name });
      for (const { name } of source.outline.exports) if (!origins.has(name)) origins.set(name, { node: source, name });
    }
    return origins.get(wanted);
  }

  private declarerOf(name: string, module: GraphNode): GraphNode | undefined {
    const passed = new Set<object>();
    let origin = module.outline.reexports.length > 0 ? this.originOf(name, module) : undefined;
    while (origin?.from !== undefined && !passed.has(origin)) {
      passed.add(origin);
      const next = this.resolve(origin.from, origin.node);
      origin = next && this.originOf(origin.name, next);
    }
    return origin?.node;
  }

  private link(node: GraphNode): void {
    const { imports, reexports, loads } = node.outline;
    const submodule = this.sources.languageOf(node.file)?.submodule;
    const imported = imports.flatMap(({ from, names }) => {
      const module = this.resolve(from, node);
      const declarers = names.map(
        (name) => (submodule && this.resolve(submodule(from, name), node)) ?? (module && this.declarerOf(name, module)),
      );
      return [module, ...declarers];
    });
    const distinct = (targets: (GraphNode | undefined)[]): GraphNode[] =>
      [...new Set(targets)].filter((target): target is GraphNode => target !== undefined && target !== node);
    const used = distinct([...reexports.map(({ from }) => from), ...loads].map((from) => this.resolve(from, node)));
    this.connect(node, distinct(imported), used);
  }
}
