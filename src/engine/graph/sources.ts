import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { pathInside, readBytes } from '../../base/files.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { listFiles } from '../../base/git/index-file.ts';
import type { Repo } from '../../base/git/repo.ts';
import { plainText } from '../../base/text.ts';
import { hashSource } from './hash.ts';
import { moduleOfExport, pathInId } from './ids.ts';
import { LANGUAGES } from './languages/index.ts';
import type { FileTree, Language, Project } from './languages/language.ts';

const MAX_SOURCE_BYTES = 20 * 1024 * 1024;
const SUFFIX = /(\.d(?=\.ts$))?\.\w+$/i;
/** repovine's plugins name modules of these languages in the same way. */
const OTHER_SOURCE = /\.(go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp|h|hpp|ex|dart|lua)$/;

const NAMING_MANIFEST = /(^|\/)(package\.json|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml)$/;
/** A file in a language that repovine does not know never takes an id from one that it knows. */
const LATER_LANGUAGE_RANK = 100;

export function sourceBytes(repo: Repo, file: string): Buffer | undefined {
  return orUndefined(() => readBytes(pathInside(repo.root, file), file, MAX_SOURCE_BYTES));
}

/** Returns the text of a source file, if it can be read. */
export function sourceText(repo: Repo, file: string): string | undefined {
  const bytes = sourceBytes(repo, file);
  return bytes && plainText(bytes.toString());
}

const suffixOf = (file: string): string => SUFFIX.exec(file)?.[0].toLowerCase() ?? '';

/** Maps files to node ids and back, without parsing any source. */
export class Sources {
  readonly tree: FileTree;
  private readonly repo: Repo;
  private readonly projects: Map<Language, Project>;
  /** Finds a file by its path with a lower-case suffix, because an id ignores the case of the suffix. */
  private readonly byLowerSuffix = new Map<string, string>();
  private otherSources: string[] | undefined;
  private absent: { submodules: string[]; hasManifest: boolean } | undefined;

  constructor(repo: Repo, files: string[]) {
    const listed = new Set(files);
    this.repo = repo;
    this.tree = { root: repo.root, files, has: (path) => listed.has(path), read: (path) => sourceText(repo, path) };
    // The languages that repovine does not know are opened only where they are used.
    const isUsed = ({ hasOwnFolderRules, suffixes, manifests }: Language): boolean =>
      !hasOwnFolderRules ||
      files.some(
        (file) => suffixes.some((suffix) => file.endsWith(suffix)) || manifests.some((name) => file.endsWith(name)),
      );
    this.projects = new Map(LANGUAGES.filter(isUsed).map((language) => [language, language.open(this.tree)]));
    for (const file of files)
      if (/\.\w*[A-Z]\w*$/.test(file)) this.byLowerSuffix.set(file.replace(SUFFIX, suffixOf(file)), file);
  }

  languageOf(file: string): Language | undefined {
    const suffix = suffixOf(file);
    return LANGUAGES.find(({ suffixes, keptSuffixes }) => suffixes.includes(suffix) || keptSuffixes?.includes(suffix));
  }

  projectOf(file: string): Project | undefined {
    const language = this.languageOf(file);
    return language && this.projects.get(language);
  }

  /** Returns a module's id and the file's rank. If several files have the same id, the lowest rank wins. */
  nameOf(file: string, isIncluded = false): { id: string; rank: number } | undefined {
    const language = this.languageOf(file);
    const owner = this.projectOf(file)?.ownerOf(file, isIncluded);
    if (!language || !owner) return undefined;
    const base =
      [owner.folder, ...(owner.outsideBases ?? [])].find((folder) => folder === '.' || file.startsWith(`${folder}/`)) ??
      '.';
    const rank = language.suffixes.indexOf(suffixOf(file));
    const stem = file.slice(base === '.' ? 0 : base.length + 1, rank < 0 ? undefined : -suffixOf(file).length);
    const { indexName = '' } = language;
    const isIndex = indexName !== '' && `/${stem}`.endsWith(`/${indexName}`);
    const path = isIndex ? stem.slice(0, -indexName.length).replace(/\/$/, '') : stem;
    return {
      id: `mod:${owner.name}/${path}`,
      rank: rank + (isIndex ? language.suffixes.length : 0) + (language.hasOwnFolderRules ? LATER_LANGUAGE_RANK : 0),
    };
  }

  /** Returns every path that the id could refer to, the most likely first. */
  pathsOf(id: string): string[] {
    const named = pathInId(id);
    if (named !== undefined) return [named];
    const module = moduleOfExport(id) ?? id;
    return [...this.projects].flatMap(([{ suffixes, keptSuffixes, indexName }, { packages }]) =>
      packages
        .filter(({ name }) => `${module}/`.startsWith(`mod:${name}/`))
        .flatMap(({ name, folder, outsideBases = [] }) => {
          const path = module.slice(`mod:${name}/`.length);
          const stems = [...(path ? [path] : []), ...(indexName ? [posix.join(path, indexName)] : [])];
          const names = keptSuffixes?.includes(suffixOf(path))
            ? [path]
            : stems.flatMap((stem) => suffixes.map((suffix) => stem + suffix));
          return [folder, ...outsideBases].flatMap((base) => names.map((file) => posix.join(base, file)));
        }),
    );
  }

  /** Returns the id's file, even if git ignores it or the scan excludes it. */
  fileOf(id: string): string | undefined {
    const paths = this.pathsOf(id).filter((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path));
    const listed = paths.map((path) => (this.tree.has(path) ? path : this.byLowerSuffix.get(path))).find(Boolean);
    return (
      listed ?? paths.find((path) => existsSync(join(this.repo.root, path))) ?? this.fileInOtherLanguage(id, paths)
    );
  }

  /**
   * Returns whether the id's file may just be absent from this checkout. Such a file is unknown rather than deleted.
   */
  mayBeOutsideCheckout(id: string): boolean {
    this.absent ??= this.findAbsent();
    const { submodules, hasManifest } = this.absent;
    const paths = this.pathsOf(id);
    // No path means that no manifest here names the id's package.
    if (paths.length === 0) return submodules.length > 0 || hasManifest;
    return paths.some((path) => submodules.some((folder) => `${path}/`.startsWith(`${folder}/`)));
  }

  /**
   * Returns the node's hash in the work tree. A file with conflict markers has no hash, because it is about to change.
   */
  hashOf(id: string): string | undefined {
    const file = moduleOfExport(id) ? undefined : this.fileOf(id);
    const bytes = file === undefined ? undefined : sourceBytes(this.repo, file);
    return bytes && firstConflictLine(bytes.toString()) === undefined ? hashSource(bytes) : undefined;
  }

  /** Finds the submodules that are not checked out, and whether a manifest is outside a sparse checkout or cannot be read. */
  private findAbsent(): NonNullable<Sources['absent']> {
    const { root, files, read } = this.tree;
    const submodules = files
      .filter((file) => posix.basename(file) === '.gitmodules')
      .flatMap((file) =>
        [...(read(file) ?? '').matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)].map(([, path = '']) =>
          posix.join(posix.dirname(file), path),
        ),
      )
      .filter((folder) => !existsSync(join(root, folder, '.git')));
    return { submodules, hasManifest: files.some((file) => NAMING_MANIFEST.test(file) && !read(file)?.trim()) };
  }

  private fileInOtherLanguage(id: string, paths: string[]): string | undefined {
    const module = moduleOfExport(id) ?? id;
    if (!module.startsWith('mod:')) return undefined;
    this.otherSources ??= this.tree.files.filter((file) => OTHER_SOURCE.test(file));
    const stems = new Set(paths.map((path) => path.replace(SUFFIX, '')));
    if (stems.size > 0) return this.otherSources.find((file) => stems.has(file.slice(0, file.lastIndexOf('.'))));
    // The package's folder is unknown, so a file matches if either path ends in the other.
    const afterName = module.slice(module.indexOf('/'));
    return this.otherSources.find((file) => {
      const stem = `/${file.replace(/(\/(mod|lib|main))?\.\w+$/, '')}`;
      return stem.endsWith(afterName) || module.endsWith(stem) || module.endsWith(`/${file.replace(SUFFIX, '')}`);
    });
  }
}

export async function openSources(repo: Repo): Promise<Sources> {
  return new Sources(repo, await listFiles(repo));
}
