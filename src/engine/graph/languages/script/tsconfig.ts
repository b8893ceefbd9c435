import { posix } from 'node:path';
import type { TsConfigJson, TsConfigJsonResolved } from 'get-tsconfig';
import { parse } from 'jsonc-parser';
import { isObject } from '../../../../base/json.ts';
import type { FileTree } from '../language.ts';

const CONFIG_FOLDER = /^\$\{configDir\}/;

/** Returns the folder of the workspace package with this name. */
export type FolderOf = (name: string) => string | undefined;

function findExtended({ has }: FileTree, specifier: string, from: string, folderOf: FolderOf): string | undefined {
  const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
  const folder = specifier.startsWith('.') ? posix.dirname(from) : folderOf(name);
  if (folder === undefined) return undefined;
  const path = posix.join(folder, specifier.startsWith('.') ? specifier : rest);
  return [path, `${path}.json`, posix.join(path, 'tsconfig.json')].find(has);
}

/** Returns the settings that matter here, with their paths relative to `folder`. */
function readRebased(
  tree: FileTree,
  path: string,
  folder: string,
  folderOf: FolderOf,
  seen: string[],
): TsConfigJsonResolved {
  const parsed: unknown = parse(tree.read(path) ?? '');
  const own = (isObject(parsed) ? parsed : {}) as TsConfigJson;
  const prefix = posix.relative(`/${folder}`, `/${posix.dirname(path)}`) || '.';
  const rebase = (item: string): string =>
    CONFIG_FOLDER.test(item) ? item.replace(CONFIG_FOLDER, '.') : `./${posix.join(prefix, item)}`;
  const inherited = [own.extends ?? []].flat().flatMap((specifier) => {
    const extended = findExtended(tree, specifier, path, folderOf);
    return extended && !seen.includes(extended) ? readRebased(tree, extended, folder, folderOf, [...seen, path]) : [];
  });
  const latest = <Value>(pick: (config: TsConfigJsonResolved) => Value | undefined): Value | undefined =>
    inherited.map(pick).findLast((value) => value !== undefined);
  const { baseUrl: ownBase, paths: ownPaths } = own.compilerOptions ?? {};
  const baseUrl = ownBase === undefined ? latest(({ compilerOptions }) => compilerOptions?.baseUrl) : rebase(ownBase);
  const targets = Object.entries(ownPaths ?? {}).map(([alias, list]) => [alias, baseUrl ? list : list.map(rebase)]);
  const paths = ownPaths ? Object.fromEntries(targets) : latest(({ compilerOptions }) => compilerOptions?.paths);
  const [files, include, exclude] = (['files', 'include', 'exclude'] as const).map(
    (key) => own[key]?.map(rebase) ?? latest((config) => config[key]),
  );
  return { files, include, exclude, references: own.references, compilerOptions: { baseUrl, paths } };
}

/** Reads a tsconfig. It extends only files that git lists, so that the graph is the same before and after an install or a build. */
export function readTsconfig(tree: FileTree, path: string, folderOf: FolderOf): TsConfigJsonResolved {
  return readRebased(tree, path, posix.dirname(path), folderOf, []);
}
