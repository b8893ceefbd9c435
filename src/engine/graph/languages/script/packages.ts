import { join, posix, relative } from 'node:path';
import { createFilesMatcher, createPathsMatcher } from 'get-tsconfig';
import { isObject, type JsonObject, parseOrUndefined } from '../../../../base/json.ts';
import { type FileTree, foldersAbove, foldersWith, type Package, slugOf } from '../language.ts';
import { type FolderOf, readTsconfig } from './tsconfig.ts';

const ENTRY_FILE = /(^|\/)(main|index|polyfills|server|app)\.[^/]+$/;

export interface ScriptPackage extends Package {
  manifest: JsonObject;
}

/** Answers questions about a package's tsconfig. */
interface Config {
  lists(file: string): boolean;
  /** Returns the paths, relative to the repository root, that a bare specifier may resolve to. */
  pathsFor(specifier: string): string[];
}

function configAt(tree: FileTree, path: string, folderOf: FolderOf, isReference = false): Config {
  const config = readTsconfig(tree, path, folderOf);
  const folder = posix.dirname(path);
  const listsOnlyEntries =
    !config.include &&
    config.files?.length &&
    config.files.length <= 3 &&
    config.files.every((file) => ENTRY_FILE.test(file));
  const tsconfig = {
    path: join(tree.root, path),
    config: {
      ...config,
      ...(listsOnlyEntries && { include: ['src'] }),
      compilerOptions: { ...config.compilerOptions, allowJs: true },
    },
  };
  const matchesFile = createFilesMatcher(tsconfig, true);
  const matchPaths = createPathsMatcher(tsconfig);
  const references = (isReference ? [] : (config.references ?? []))
    .map((reference) => posix.join(folder, reference.path))
    .filter((target) => target.endsWith('.json') && posix.dirname(target) === folder)
    .map((target) => configAt(tree, target, folderOf, true));
  return {
    lists: (file) => matchesFile(`${tree.root}/${file}`) !== undefined || references.some((other) => other.lists(file)),
    pathsFor: (specifier) => [
      ...(matchPaths?.(specifier) ?? []).map((target) => relative(tree.root, target)),
      ...references.flatMap((other) => other.pathsFor(specifier)),
    ],
  };
}

/**
 * Finds the TypeScript and JavaScript packages. repovine knows only packages with a tsconfig, so those take precedence.
 */
export class Workspace {
  readonly packages: ScriptPackage[];
  private readonly tree: FileTree;
  private readonly byFolder: Map<string, ScriptPackage>;
  private readonly enclosing = new Map<string, ScriptPackage[]>();
  private readonly configs = new Map<string, Config | undefined>();

  constructor(tree: FileTree) {
    this.tree = tree;
    this.packages = [
      ...new Set([...foldersWith(tree, 'tsconfig.json'), ...foldersWith(tree, 'package.json'), '.']),
    ].map((folder) => {
      const parsed = parseOrUndefined(tree.read(posix.join(folder, 'package.json')));
      const manifest = isObject(parsed) ? parsed : {};
      // A manifest with conflict markers is not valid JSON, but its package must keep its name during the merge.
      const name =
        manifest.name ??
        (parsed ? '' : /"name"\s*:\s*"([^"]+)"/.exec(tree.read(posix.join(folder, 'package.json')) ?? '')?.[1]);
      const listsOutside = /"(include|files)"\s*:\s*\[[^\]]*"\.\.\//.test(
        tree.read(posix.join(folder, 'tsconfig.json')) ?? '',
      );
      const outsideBases = listsOutside ? [posix.dirname(folder), '.'] : undefined;
      return { name: typeof name === 'string' && name ? name : slugOf(folder), folder, manifest, outsideBases };
    });
    this.byFolder = new Map(this.packages.map((owner) => [owner.folder, owner]));
  }

  /** Returns the packages that contain the file, innermost first. */
  above(file: string): ScriptPackage[] {
    const key = posix.dirname(file);
    const found = this.enclosing.get(key) ?? foldersAbove(file).flatMap((folder) => this.byFolder.get(folder) ?? []);
    this.enclosing.set(key, found);
    return found;
  }

  configOf({ folder }: Package, name = 'tsconfig.json'): Config | undefined {
    const path = folder === '.' ? name : `${folder}/${name}`;
    if (!this.configs.has(path)) this.configs.set(path, this.tree.has(path) ? this.loadConfig(path) : undefined);
    return this.configs.get(path);
  }

  ownerOf(file: string, isIncluded: boolean): ScriptPackage | undefined {
    if (/\.d\.ts$/i.test(file) && !isIncluded) return undefined;
    const above = this.above(file);
    const lists = (owner: ScriptPackage): boolean | undefined => this.configOf(owner)?.lists(file);
    const isAlwaysListed = isIncluded || /\.(vue|svelte)$/i.test(file);
    const lister = above.find((owner) => lists(owner) === true || (isAlwaysListed && this.configOf(owner)));
    const [nearest] = above;
    return (
      lister ??
      this.packages.find((owner) => owner.outsideBases && lists(owner)) ??
      (nearest && !this.configOf(nearest) ? nearest : undefined)
    );
  }

  /** Loads a tsconfig. An invalid one still marks a package, which then includes every file in its folder. */
  private loadConfig(path: string): Config {
    try {
      return configAt(this.tree, path, (name) => this.packages.find((owner) => owner.name === name)?.folder);
    } catch {
      return { lists: () => true, pathsFor: () => [] };
    }
  }
}
