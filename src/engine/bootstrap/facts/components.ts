import { join } from 'node:path';
import { attemptAsync, TendError } from '../../../base/errors.ts';
import { groupBy } from '../../../base/groups.ts';
import { plural } from '../../../base/text.ts';
import { GraphBuilder } from '../../graph/builder.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { isSource, isTest } from './layout.ts';
import { code, type Fact, folderOf, type Project, type ProjectFiles, shortList } from './project-files.ts';

const MAX_COMPONENTS = 20;
const MIN_IMPORTERS = 5;

export interface Components {
  components: Fact[];
  /** The hubs are the modules that most others import. */
  hubs: Fact[];
}

/** Maps each file to its component's folder. A folder that holds most of the code is split into its subfolders. */
function splitIntoFolders(files: string[]): Map<string, string> {
  const prefixOf = (file: string, depth: number): string =>
    file.split('/').slice(0, -1).slice(0, depth).join('/') || '.';
  const folders = new Map(files.map((file) => [file, prefixOf(file, 1)]));
  for (let depth = 2; depth < 8; depth++)
    for (const [, inside] of groupBy(files, (file) => folders.get(file)))
      if (
        inside.length > files.length / 2 &&
        new Set(inside.map((file) => prefixOf(file, depth))).size <= MAX_COMPONENTS * 2
      )
        for (const file of inside) folders.set(file, prefixOf(file, depth));
  return folders;
}

/** Returns the folders that a Go file imports. The code graph does not cover Go, but its imports name folders. */
function goImports(survey: ProjectFiles, projects: Project[], file: string): string[] {
  const imports = [...survey.text(file).matchAll(/^import (?:\([^)]*\)|.*)/gm)].flatMap(
    ([clause]) => clause.match(/(?<=")[\w./-]+(?=")/g) ?? [],
  );
  return projects.flatMap(({ toolchain, name, manifest }) =>
    toolchain === 'Go'
      ? imports
          .filter((path) => `${path}/`.startsWith(`${name}/`))
          .map((path) => join(folderOf(manifest), path.slice(name?.length)))
      : [],
  );
}

export async function readComponents(survey: ProjectFiles, projects: Project[]): Promise<Components> {
  const { root, files: listed } = survey.tree;
  const gitDir = join(root, '.git');
  const builder = new GraphBuilder({ root, gitDir, stateDir: join(gitDir, 'tend') }, { readOnly: true, files: listed });
  const graph = await attemptAsync(builder.build());
  const nodeAt = (file: string): GraphNode | undefined => (graph instanceof TendError ? undefined : graph.nodeAt(file));
  const files = survey.files.filter((file) => isSource(file) && !isTest(file));
  const own = [...new Set(projects.map(({ manifest }) => folderOf(manifest)))]
    .filter((folder) => folder !== '.')
    .sort((a, b) => b.length - a.length);
  const projectOf = new Map(files.map((file) => [file, own.find((folder) => file.startsWith(`${folder}/`))]));
  const isOneOfSeveral = new Set(projectOf.values()).size > 1;
  const folders = splitIntoFolders(files.filter((file) => !isOneOfSeveral || !projectOf.get(file)));
  const componentOf = (file: string): string | undefined => folders.get(file) ?? projectOf.get(file);
  const byFolder = new Map(files.map((file) => [folderOf(file), componentOf(file)]));

  const components = [...groupBy(files, componentOf)].map(([folder = '.', inside]) => {
    const imported = inside.flatMap((file) => {
      const { imports = [], uses = [] } = nodeAt(file) ?? {};
      return file.endsWith('.go')
        ? goImports(survey, projects, file).map((path) => byFolder.get(path))
        : [...imports, ...uses].map((node) => componentOf(node.file));
    });
    const declared = projects.flatMap(({ manifest, uses = [] }) => (folderOf(manifest) === folder ? uses : []));
    const used = [...new Set([...imported, ...declared])]
      .flatMap((other) => (other && other !== folder ? other.replace(/\/$/, '') : []))
      .sort();
    const nameOf = (path: string): string => (path === '.' ? 'the root' : code(`${path}/`));
    const text = `${plural(inside.length, 'source file')}${folder === '.' ? ' in the root' : ''}${used.length > 0 ? `; depends on ${shortList(used.map(nameOf), 10)}` : ''}`;
    return { size: inside.length, text, source: folder === '.' ? (inside[0] ?? '') : `${folder}/` };
  });
  const hubs = files
    .map((source) => ({ source, count: nodeAt(source)?.importers.filter(({ file }) => !isTest(file)).length ?? 0 }))
    .filter(({ count }) => count >= MIN_IMPORTERS)
    .sort((a, b) => b.count - a.count);
  return {
    components: components.sort((a, b) => b.size - a.size),
    hubs: hubs.slice(0, 5).map(({ source, count }) => ({ text: `${count} modules import this one`, source })),
  };
}
