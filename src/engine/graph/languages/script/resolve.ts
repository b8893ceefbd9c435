import { posix } from 'node:path';
import { resolve as resolveManifest } from 'resolve.exports';
import { isInFolder } from '../../../../base/files.ts';
import { isObject, type MaybeJson } from '../../../../base/json.ts';
import type { FileTree } from '../language.ts';
import type { ScriptPackage, Workspace } from './packages.ts';

export const SUFFIXES = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts'];
const COMPILED_SUFFIX = /\.(d\.[cm]?ts|[cm]?js|jsx)$/;
const BUILD_FOLDER = /^(\.\/)?(dist|build|lib|out)(\/(esm|cjs|types|src))?\//;
const IN_ROUTE_FOLDER = /(pages|routes|handlers)\/.*/.source;
const NEXT_APP_FILE = /app\/(.*\/)?(page|route|layout)/.source;
const SVELTEKIT_FILE = /\+(page|server|layout)[^/]*/.source;
const HANDLER_FILE = /([^/]*[.-])?(handlers?|routes?)/.source;
const CONVENTIONAL_ENTRYPOINT = new RegExp(
  String.raw`(^|/)(${IN_ROUTE_FOLDER}|${NEXT_APP_FILE}|${SVELTEKIT_FILE}|${HANDLER_FILE})\.\w+$`,
);

function textsIn(value: MaybeJson): string[] {
  if (typeof value === 'string') return [value];
  return isObject(value) || Array.isArray(value) ? Object.values(value).flatMap(textsIn) : [];
}

export const SVELTE_SETTINGS = 'svelte.config.js';

/** Reads the aliases that are written as plain texts. The file is a program, and is not run. */
function svelteAliasesIn(settings = ''): [name: string, target: string][] {
  const table = /\balias\s*:\s*\{([^{}]*)\}/.exec(settings)?.[1] ?? '';
  const pairs = table.matchAll(/(?<![^\s,'"])([^\s,:'"]+?)(?:\/\*)?['"]?\s*:\s*['"]([^'"]+?)(?:\/\*)?['"]/g);
  return [...Array.from(pairs, ([, name = '', target = '']): [string, string] => [name, target]), ['$lib', 'src/lib']];
}

function manifestTargets({ manifest }: ScriptPackage, specifier: string): string[] {
  try {
    const conditions = ['source', 'types', 'require'];
    return [...(resolveManifest(manifest as { name: string }, specifier, { conditions }) ?? [])];
  } catch {
    return [];
  }
}

/**
 * Resolves a specifier to a source file. It tries a relative path, then tsconfig paths, and then a workspace package.
 */
export class Resolver {
  private readonly tree: FileTree;
  private readonly workspace: Workspace;
  private readonly byName: Map<string, ScriptPackage>;
  private readonly resolved = new Map<string, string | undefined>();
  private readonly svelteAliases = new Map<string, [name: string, target: string][]>();
  private declaredEntrypoints: Set<string | undefined> | undefined;

  constructor(tree: FileTree, workspace: Workspace) {
    this.tree = tree;
    this.workspace = workspace;
    this.byName = new Map(
      workspace.packages.filter(({ manifest }) => manifest.name).map((owner) => [owner.name, owner]),
    );
  }

  resolve(specifier: string, from: string): string | undefined {
    const folder = posix.dirname(from);
    const key = `${folder}\n${specifier}`;
    if (!this.resolved.has(key)) {
      this.resolved.set(
        key,
        /^\.\.?(\/|$)/.test(specifier) ? this.fileAt(posix.join(folder, specifier)) : this.resolveBare(specifier, from),
      );
    }
    return this.resolved.get(key);
  }

  isEntrypoint(file: string): boolean {
    this.declaredEntrypoints ??= new Set(
      this.workspace.packages.flatMap((owner) =>
        ['bin', 'main', 'exports']
          .flatMap((key) => textsIn(owner.manifest[key]))
          .flatMap((target) => this.sourcesOf(owner, target)),
      ),
    );
    return this.declaredEntrypoints.has(file) || CONVENTIONAL_ENTRYPOINT.test(file);
  }

  private resolveBare(specifier: string, from: string): string | undefined {
    const above = this.workspace.above(from);
    const config = above
      .map((owner) => this.workspace.configOf(owner) ?? this.workspace.configOf(owner, 'jsconfig.json'))
      .find(Boolean);
    const aliased = config
      ?.pathsFor(specifier)
      .map((path) => this.fileAt(path))
      .find(Boolean);
    const [, name = '', subpath] = /^((?:@[^/]+\/)?[^/]+)(?:\/(.*))?$/.exec(specifier) ?? [];
    const owner = specifier.startsWith('#') ? above.find(({ manifest }) => manifest.imports) : this.byName.get(name);
    if (aliased || !owner) return aliased ?? this.svelteAlias(above, specifier);
    const targets = manifestTargets(owner, specifier);
    // A `#` import may name another package.
    const inPackage = targets.find((target) => !/^[.#]/.test(target));
    if (inPackage && specifier.startsWith('#')) return this.resolveBare(inPackage, from);
    const conventional = subpath
      ? [subpath, `src/${subpath}`]
      : [...['source', 'types', 'module', 'main'].flatMap((key) => textsIn(owner.manifest[key])), 'src', '.'];
    return [...targets, ...conventional].map((target) => this.sourceOf(owner, target)).find(Boolean);
  }

  /** SvelteKit declares `$lib` and the aliases of its settings in a tsconfig that it generates, which a fresh clone lacks. */
  private svelteAlias(above: ScriptPackage[], specifier: string): string | undefined {
    const paths = above.flatMap(({ folder }) => {
      const aliases =
        this.svelteAliases.get(folder) ??
        svelteAliasesIn(
          this.tree.has(posix.join(folder, SVELTE_SETTINGS)) ? this.tree.read(posix.join(folder, SVELTE_SETTINGS)) : '',
        );
      this.svelteAliases.set(folder, aliases);
      return aliases.flatMap(([name, target]) =>
        isInFolder(specifier, name) ? posix.join(folder, target, specifier.slice(name.length)) : [],
      );
    });
    return paths.map((path) => this.fileAt(path)).find(Boolean);
  }

  /** Returns the source file for a target in a manifest, which usually names a build output. */
  private sourceOf({ folder }: ScriptPackage, target: string): string | undefined {
    const paths = [target.replace(BUILD_FOLDER, 'src/'), target, target.replace(BUILD_FOLDER, '')];
    return paths.map((path) => this.fileAt(posix.join(folder, path))).find(Boolean);
  }

  private sourcesOf(owner: ScriptPackage, target: string): (string | undefined)[] {
    if (!target.includes('*')) return [this.sourceOf(owner, target)];
    const start = posix.join(owner.folder, target.slice(0, target.indexOf('*')).replace(BUILD_FOLDER, 'src/'));
    return this.tree.files.filter((file) => start === './' || file.startsWith(start));
  }

  /** Returns the file that an import path refers to. For example, `./a.js` may mean `a.ts`. */
  private fileAt(path: string): string | undefined {
    const { has } = this.tree;
    if (!COMPILED_SUFFIX.test(path) && has(path)) return path;
    const stem = path.replace(COMPILED_SUFFIX, '').replace(/\/$/, '');
    const typed = stem !== path && ['.ts', '.tsx', '.mts', '.cts'].find((suffix) => has(stem + suffix));
    if (typed) return stem + typed;
    if (has(path)) return path;
    for (const start of [stem, stem === '.' ? 'index' : `${stem}/index`]) {
      const suffix = SUFFIXES.find((candidate) => has(start + candidate));
      if (suffix) return start + suffix;
    }
    return undefined;
  }
}
