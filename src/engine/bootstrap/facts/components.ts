import { join } from 'node:path';
import { attemptAsync, TendError } from '../../../base/errors.ts';
import { groupBy } from '../../../base/groups.ts';
import { GraphBuilder } from '../../graph/builder.ts';
import type { GraphNode } from '../../graph/graph.ts';
import { code, folderOf, type ProjectFiles, quote, shortList } from '../project-files.ts';
import { isTest, languageOf } from './layout.ts';
import type { Fact, Project } from './project.ts';
import { isProductCode, type Projects } from './projects.ts';

const MAX_COMPONENTS = 20;
const MIN_IMPORTERS = 10;
/** Such a module is imported for the names that it passes on, or holds no logic. */
const GATHERS_NAMES = /(^|\/)(index|__init__|lib|mod)\.\w+$|\/annotations?\//;
const MAX_HUBS = 3;
const MAX_EDGES = 5;
const MAX_DESCRIPTION_LENGTH = 110;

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
  return projects.flatMap(({ language, name, manifest }) =>
    language === 'go'
      ? imports
          .filter((path) => `${path}/`.startsWith(`${name}/`))
          .map((path) => join(folderOf(manifest), path.slice(name?.length)))
      : [],
  );
}

/** Returns a package's own description, unless it is one that several packages share. */
function descriptionOf(folder: string, projects: Project[]): string | undefined {
  const { description } =
    projects.find((project) => folderOf(project.manifest) === folder && project.description) ?? {};
  const isShared = projects.filter((project) => project.description === description).length > 1;
  const [sentence = ''] = quote(description ?? '').split(/\.(?: |$)/);
  return isShared || sentence.length > MAX_DESCRIPTION_LENGTH || sentence.includes('${') ? undefined : sentence;
}

/** Returns the largest packages or folders, each with those that it uses most, and the modules that most others import. */
export async function readComponents(survey: ProjectFiles, { all: projects, main }: Projects): Promise<Components> {
  const { root, files: listed } = survey.tree;
  const gitDir = join(root, '.git');
  const builder = new GraphBuilder({ root, gitDir, stateDir: join(gitDir, 'tend') }, { readOnly: true, files: listed });
  const graph = await attemptAsync(builder.build());
  const nodeAt = (file: string): GraphNode | undefined => (graph instanceof TendError ? undefined : graph.nodeAt(file));
  const isOwn = (file: string): boolean =>
    main.length === 0 || main.some(({ language }) => language === languageOf(file));
  const files = survey.files.filter((file) => languageOf(file) && isOwn(file) && !isTest(file) && isProductCode(file));
  const own = [...new Set(projects.flatMap(({ manifest, language }) => (language ? folderOf(manifest) : [])))]
    .filter((folder) => folder !== '.')
    .sort((a, b) => b.length - a.length);
  const projectOf = new Map(files.map((file) => [file, own.find((folder) => file.startsWith(`${folder}/`))]));
  // One package that holds nearly all the code is shown by its folders.
  const largest = Math.max(...[...groupBy(files, (file) => projectOf.get(file)).values()].map(({ length }) => length));
  const isOneOfSeveral = largest < files.length * 0.9;
  const folders = splitIntoFolders(files.filter((file) => !isOneOfSeveral || !projectOf.get(file)));
  const componentOf = (file: string): string | undefined => folders.get(file) ?? projectOf.get(file);
  const byFolder = new Map(files.map((file) => [folderOf(file), componentOf(file)]));
  const members = groupBy(files, componentOf);
  const sizeOf = (folder: string): number => members.get(folder)?.length ?? 0;

  const components = [...members].flatMap(([folder = '.', inside]) => {
    const imported = inside.flatMap((file) => {
      const { imports = [], uses = [] } = nodeAt(file) ?? {};
      return file.endsWith('.go')
        ? goImports(survey, projects, file).map((path) => byFolder.get(path))
        : [...imports, ...uses].map((node) => componentOf(node.file));
    });
    const declared = projects.flatMap(({ manifest, uses = [] }) => (folderOf(manifest) === folder ? uses : []));
    const edges = [...imported, ...declared].flatMap((other) => other?.replace(/\/$/, '') ?? []);
    const used = [...groupBy(edges, (other) => other)]
      .filter(([other]) => !`${folder}/`.startsWith(`${other}/`) && other !== '.' && sizeOf(other) > 0)
      .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || sizeOf(b) - sizeOf(a))
      .map(([other]) => code(`${other}/`));
    const parts = [descriptionOf(folder, projects), used.length > 0 && `Uses ${shortList(used, MAX_EDGES)}`].filter(
      Boolean,
    );
    return folder !== '.' && parts.length > 0
      ? { size: inside.length, text: `${code(`${folder}/`)}: ${parts.join('. ')}` }
      : [];
  });
  const hubs = files
    .filter((file) => languageOf(file) === (main[0]?.language ?? languageOf(file)))
    .map((file) => ({ file, count: nodeAt(file)?.importers.filter((importer) => !isTest(importer.file)).length ?? 0 }))
    .filter(({ file, count }) => count >= MIN_IMPORTERS && !GATHERS_NAMES.test(file))
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_HUBS)
    .map(({ file }) => code(file));
  return {
    components: components.sort((a, b) => b.size - a.size).map(({ text }) => ({ text })),
    hubs:
      hubs.length > 0
        ? [{ text: `A change reaches furthest in the modules that most others import: ${hubs.join(', ')}` }]
        : [],
  };
}
