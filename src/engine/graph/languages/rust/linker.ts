import { posix } from 'node:path';
import { groupBy } from '../../../../base/groups.ts';
import type { Link, NameUse } from '../language.ts';
import { scoped } from './outline.ts';

/** A crate is known by its root file. `dependencies` maps each name that it may use to the root of a library in the repository. */
export interface Crate {
  root: string;
  dependencies: Map<string, string>;
}

interface Module {
  file: string;
  /** This names the inline modules around it, and is empty for a whole file. */
  scope: string;
  crate: Crate;
  parent: Module | undefined;
  /** Under `cfg`, one name can stand for several modules. */
  children: Map<string, Module[]>;
  declared: Set<string>;
  aliases: NameUse['aliases'];
}

/** A path leads to a module or to an item. The trail has each file that declares it or passes it on. */
interface Target {
  module?: Module;
  trail: Link[];
}

/** Follows `mod` declarations from each crate's root, and then paths through the modules, as the compiler does. */
export class RustLinker {
  private readonly files: Map<string, NameUse>;
  private readonly unscoped: Map<string, { file: string }[]>;
  private readonly roots = new Map<string, Module>();
  private readonly byFile = new Map<string, Module[]>();
  private readonly lookups = new Map<Module, Map<string, Target[]>>();

  constructor(crates: Crate[], files: Map<string, NameUse>) {
    this.files = files;
    const unscoped = [...files].flatMap(([file, use]) => [...new Set(use.unscoped)].map((name) => ({ file, name })));
    this.unscoped = groupBy(unscoped, ({ name }) => name);
    for (const crate of crates)
      this.roots.set(crate.root, this.addModule(crate.root, '', posix.dirname(crate.root), crate, undefined));
  }

  linksOf(file: string): Link[] {
    const { mentioned = [] } = this.files.get(file) ?? {};
    return (this.byFile.get(file) ?? []).flatMap((module) => {
      const own = mentioned.flatMap((text) => {
        const [path = '', scope = ''] = text.split(' ').reverse();
        return scope === module.scope ? path : [];
      });
      const imported = module.aliases.flatMap(({ path }) => this.resolve(module, path));
      const named = own.flatMap((path) => this.resolve(module, path));
      const loaded = [...[...module.children.values()].flat(), ...imported.flatMap((target) => target.module ?? [])];
      const trails = [...imported, ...named].flatMap(({ trail }) => trail);
      // A star can bring in a trait, whose methods are called without its name.
      const starred = module.aliases.flatMap(({ as, path }) => (as === '*' ? this.resolve(module, path) : []));
      return [
        ...trails,
        ...starred.flatMap((target) => (target.module ? { file: target.module.file } : [])),
        ...this.unscopedLinks(module, own, trails),
        ...loaded.map((each) => ({ file: each.file, isLoad: true })),
      ];
    });
  }

  /** Finds the macros that a module names, and the `impl` blocks of the types that it uses, anywhere in their crates. */
  private unscopedLinks({ crate, declared }: Module, paths: string[], trails: Link[]): Link[] {
    const crateOf = (file: string): Crate | undefined => this.byFile.get(file)?.[0]?.crate;
    const wanted = [
      ...paths.filter((name) => /^[a-z_]\w*$/.test(name) || declared.has(name)).map((name) => ({ name, crate })),
      ...trails.flatMap(({ file, names = [] }) => names.map((name) => ({ name, crate: crateOf(file) }))),
    ];
    // A file that declares a type of the same name implements its own.
    const isForeign = (file: string, name: string): boolean =>
      /^[a-z_]/.test(name) || !this.files.get(file)?.declared.includes(name);
    return wanted.flatMap(({ name, crate: owner }) =>
      (this.unscoped.get(name) ?? []).flatMap(({ file }) =>
        crateOf(file) === owner && isForeign(file, name) ? { file, names: [name] } : [],
      ),
    );
  }

  /** `folder` is where the files of the module's children are. */
  private addModule(file: string, scope: string, folder: string, crate: Crate, parent: Module | undefined): Module {
    const { declared = [], aliases = [], submodules = [] } = this.files.get(file) ?? {};
    const ownName = (name: string): string[] => {
      const last = name.split('::').at(-1) ?? '';
      return scoped(scope, last) === name ? [last] : [];
    };
    const module: Module = {
      file,
      scope,
      crate,
      parent,
      children: new Map(),
      declared: new Set(declared.flatMap(ownName)),
      aliases: aliases.filter((alias) => alias.scope === scope),
    };
    this.byFile.set(file, [...(this.byFile.get(file) ?? []), module]);
    for (const { name: full, path, isInline } of submodules) {
      const [name] = ownName(full);
      if (name === undefined) continue;
      const inner = posix.join(folder, name.replace(/^r#/, ''));
      const candidates = path
        ? [posix.join(scope ? folder : posix.dirname(file), path)]
        : [`${inner}.rs`, `${inner}/mod.rs`];
      const target = candidates.find((each) => this.files.has(each));
      const child = isInline
        ? this.addModule(file, full, inner, crate, module)
        : target &&
          (this.byFile.get(target)?.[0] ??
            this.addModule(target, '', path ? posix.dirname(target) : inner, crate, module));
      if (child) module.children.set(name, [...(module.children.get(name) ?? []), child]);
    }
    return module;
  }

  private resolve(from: Module, path: string): Target[] {
    const [first = '', ...rest] = path.split('::');
    const library = this.roots.get(from.crate.dependencies.get(first) ?? '');
    const local =
      first === 'crate' ? [{ module: this.roots.get(from.crate.root), trail: [] }] : this.lookUp(from, first);
    let targets: Target[] = local.length === 0 && library ? [{ module: library, trail: [] }] : local;
    for (const name of rest)
      targets = targets.flatMap(({ module, trail }) => {
        if (!module) return { trail };
        const found = this.lookUp(module, name);
        // A macro may have made the item, so the whole module counts.
        return found.length === 0
          ? { trail: [...trail, { file: module.file }] }
          : found.map((next) => ({ ...next, trail: [...trail, ...next.trail] }));
      });
    return targets;
  }

  private lookUp(module: Module, name: string): Target[] {
    if (name === 'self' || name === 'super') return [{ module: name === 'self' ? module : module.parent, trail: [] }];
    const known = this.lookups.get(module) ?? new Map<string, Target[]>();
    this.lookups.set(module, known);
    const cached = known.get(name);
    if (cached) return cached;
    // Imports can form a cycle, in which the name is not found a second time.
    known.set(name, []);
    const found = this.search(module, name);
    known.set(name, found);
    return found;
  }

  private search(module: Module, name: string): Target[] {
    const here: Link = { file: module.file, names: [module.scope.split('::')[0] || name] };
    const passedOn = (target: Target): Target => ({ ...target, trail: [here, ...target.trail] });
    const direct = [
      ...(module.children.get(name) ?? []).map((child) => ({ module: child, trail: [] })),
      ...(module.declared.has(name) ? [{ trail: [here] }] : []),
    ];
    const aliases = module.aliases.filter(({ as }) => as === name);
    if (direct.length > 0 || aliases.length > 0) {
      const aliased = aliases.flatMap(({ path }) => this.resolve(module, path));
      return [...direct, ...(direct.length + aliased.length > 0 ? aliased : [{ trail: [] }]).map(passedOn)];
    }
    const starred = module.aliases.filter(
      ({ as, path }) => as === '*' && !path.startsWith(`${name}::`) && path !== name,
    );
    return starred
      .flatMap(({ path }) => this.resolve(module, path))
      .flatMap((source) => (source.module ? this.lookUp(source.module, name) : []));
  }
}
