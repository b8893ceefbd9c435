import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { isObject, keysOfAll, listOf, type MaybeJson, own, ownAt } from '../../../../base/json.ts';
import {
  type FileTree,
  foldersAbove,
  foldersWith,
  innermostOf,
  type Language,
  type Package,
  type Project,
  slugOf,
} from '../language.ts';
import { type Crate, RustLinker } from './linker.ts';
import { outline, roleOf } from './outline.ts';

/** Cargo makes a crate of each of these without being told. */
const CONVENTIONAL_ROOT = /^(src\/main|build|(src\/bin|examples)\/[^/]+(\/main)?)\.rs$/;

interface CargoPackage extends Package {
  manifest: MaybeJson;
}

function readManifest(text = ''): MaybeJson {
  try {
    return parse(text) as MaybeJson;
  } catch {
    // A manifest with conflict markers is not valid TOML, but its package must keep its name during the merge.
    return { package: { name: /^name\s*=\s*"([^"]+)"/m.exec(text)?.[1] ?? '' } };
  }
}

const asIdentifier = (name: MaybeJson): string => String(name).replaceAll('-', '_');
const libraryOf = ({ folder, manifest }: CargoPackage): string =>
  posix.join(folder, String(ownAt(manifest, 'lib', 'path') ?? 'src/lib.rs'));
const libraryName = ({ name, manifest }: CargoPackage): string => asIdentifier(ownAt(manifest, 'lib', 'name') ?? name);

/** Returns the libraries in the repository that a package depends on by path, by the names that its code uses. */
function dependenciesOf(owner: CargoPackage, byFolder: Map<string, CargoPackage>): Map<string, string> {
  const targets = own(owner.manifest, 'target');
  const sections = [owner.manifest, ...(isObject(targets) ? Object.values(targets) : [])];
  const tables = sections.flatMap((section) =>
    ['dependencies', 'dev-dependencies', 'build-dependencies'].map((key) => own(section, key)),
  );
  const workspace = foldersAbove(`${owner.folder}/Cargo.toml`)
    .map((folder) => byFolder.get(folder))
    .find((each) => own(each?.manifest, 'workspace'));
  const found = new Map([[libraryName(owner), libraryOf(owner)]]);
  for (const table of tables)
    for (const key of keysOfAll(table)) {
      const inherited = ownAt(table, key, 'workspace') ? workspace : undefined;
      const entry = inherited ? ownAt(inherited.manifest, 'workspace', 'dependencies', key) : own(table, key);
      const path = own(entry, 'path');
      const library =
        typeof path === 'string' && byFolder.get(posix.join((inherited ?? owner).folder, path, '.').replace(/\/$/, ''));
      if (library) found.set(own(entry, 'package') ? asIdentifier(key) : libraryName(library), libraryOf(library));
    }
  return found;
}

function open(tree: FileTree): Project {
  const packages = [...new Set([...foldersWith(tree, 'Cargo.toml'), '.'])].map((folder): CargoPackage => {
    const path = posix.join(folder, 'Cargo.toml');
    const manifest = tree.has(path) ? readManifest(tree.read(path)) : undefined;
    return { name: String(ownAt(manifest, 'package', 'name') || slugOf(folder)), folder, manifest };
  });
  const ownerOf = innermostOf(packages);
  const isRoot = (file: string): boolean => {
    const owner = ownerOf(file);
    if (!owner) return false;
    const listed = [
      ...listOf(own(owner.manifest, 'bin')).map((bin) => own(bin, 'path')),
      ownAt(owner.manifest, 'package', 'build'),
    ];
    const path = posix.relative(`/${owner.folder}`, `/${file}`);
    return (
      file === libraryOf(owner) ||
      CONVENTIONAL_ROOT.test(path) ||
      listed.some((each) => typeof each === 'string' && posix.normalize(each) === path)
    );
  };
  return {
    packages,
    ownerOf,
    linker(files) {
      const byFolder = new Map(packages.map((owner) => [owner.folder, owner]));
      const crates = [...files.keys()].filter(isRoot).flatMap((root): Crate[] => {
        const owner = ownerOf(root);
        return owner ? [{ root, dependencies: dependenciesOf(owner, byFolder) }] : [];
      });
      const linker = new RustLinker(crates, files);
      return (file) => linker.linksOf(file);
    },
    isEntrypoint: isRoot,
  };
}

export const rust: Language = {
  suffixes: ['.rs'],
  indexName: 'mod',
  tests: /(^|\/)(tests|benches|node_modules)\/|(^|\/)tests\.rs$|^(?!(.*\/)?src\/)(.*\/)?(target|vendor)\//,
  hasOwnFolderRules: true,
  manifests: ['Cargo.toml'],
  open,
  grammarOf: () => 'rust',
  syntax: { directive: () => /^\/\/\s*(rustfmt|clippy)::/, keepsSemicolons: true, roleOf },
  outline,
};
