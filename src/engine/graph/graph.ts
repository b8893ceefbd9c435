import type { FileFacts } from './cache.ts';
import type { ExportedSymbol, Outline } from './languages/language.ts';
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

export class Graph {
  readonly nodes: Map<string, GraphNode>;
  readonly sources: Sources;
  private readonly byFile: Map<string, GraphNode>;
  private readonly searches = new Map<
    GraphNode,
    { origins: Map<string, Origin>; rest: Iterator<GraphNode, undefined> }
  >();
  private readonly exportLists = new Map<GraphNode, ExportedSymbol[]>();

  constructor(nodes: GraphNode[], sources: Sources) {
    this.sources = sources;
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.byFile = new Map(nodes.map((node) => [node.file, node]));
    for (const node of nodes) this.link(node);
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

  private resolve(specifier: string, from: GraphNode): GraphNode | undefined {
    return this.nodeAt(this.sources.projectOf(from.file)?.resolve(specifier, from.file));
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
    node.imports = distinct(imported);
    const used = distinct([...reexports.map(({ from }) => from), ...loads].map((from) => this.resolve(from, node)));
    node.uses = used.filter((target) => !node.imports.includes(target));
    for (const target of node.imports) target.importers.push(node);
    for (const target of node.uses) target.users.push(node);
  }
}
