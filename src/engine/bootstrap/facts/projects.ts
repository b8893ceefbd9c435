import { folderOf, foldersUpFrom, type ProjectFiles } from '../project-files.ts';
import { IN_TESTS } from '../samples.ts';
import { helmProjects, terraformProjects } from './infrastructure.ts';
import { isTest, languageOf } from './layout.ts';
import { dotnetProjects, gradleProjects, mavenProjects } from './managed.ts';
import { cmakeProjects, goProjects, goWorkspaces, rustProjects } from './native.ts';
import { nodeProjects } from './node.ts';
import type { Project } from './project.ts';
import { pythonProjects } from './python.ts';
import { rubyProjects } from './ruby.ts';
import { taskProjects } from './tasks.ts';

const READERS = [
  taskProjects,
  nodeProjects,
  pythonProjects,
  goWorkspaces,
  goProjects,
  rustProjects,
  mavenProjects,
  gradleProjects,
  dotnetProjects,
  rubyProjects,
  cmakeProjects,
  terraformProjects,
  helmProjects,
];
/** A project with a smaller share of the source files is taken for a tool of the others. */
const MIN_SHARE = 0.1;
const MAX_MAIN_PROJECTS = 4;
const NOT_THE_PRODUCT = /(^|\/)(docs?(_\w+)?|website|scripts?|\.[\w-]+)\//;

export interface Projects {
  /** All projects are listed, shallowest first. */
  all: Project[];
  /** These hold most of the code, and are not members of a workspace. The largest comes first. */
  main: Project[];
  /** Returns how many source files a project has, including those of the projects below it. */
  sizeOf(project: Project): number;
}

export const isAtRoot = ({ manifest }: Project): boolean => !manifest.includes('/');
export const isProductCode = (file: string): boolean => !IN_TESTS.test(file) && !NOT_THE_PRODUCT.test(file);

export function readProjects(survey: ProjectFiles): Projects {
  const depth = ({ manifest }: Project): number => manifest.split('/').length;
  const all = READERS.flatMap((read) => read(survey))
    .filter(({ manifest }) => isProductCode(manifest))
    .sort((a, b) => depth(a) - depth(b));
  const sizes = new Map<string, number>();
  for (const file of survey.files) {
    const language = languageOf(file);
    if (!language || isTest(file) || !isProductCode(file)) continue;
    for (const key of ['', ...foldersUpFrom(folderOf(file)).map((folder) => `${language} ${folder}`)])
      sizes.set(key, (sizes.get(key) ?? 0) + 1);
  }
  const sizeOf = ({ language, manifest }: Project): number => sizes.get(`${language} ${folderOf(manifest)}`) ?? 0;
  const isPart = (project: Project): boolean =>
    all.some(
      (other) =>
        other !== project &&
        other.language === project.language &&
        (other.members?.includes(folderOf(project.manifest)) ||
          (isAtRoot(other) && !isAtRoot(project) && sizeOf(project) < sizeOf(other) * 2 * MIN_SHARE)),
    );
  const candidates = all
    .filter((project) => project.language && !isPart(project))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const total = sizes.get('') ?? 0;
  // A manifest at the root may serve only the tooling, while separate projects below it hold the code.
  const ownSizeOf = (project: Project): number =>
    all
      .filter((other) => isAtRoot(project) && !project.members?.length && other.language === project.language)
      .filter(({ manifest }) => manifest.split('/').length === 2)
      .reduce((rest, other) => rest - sizeOf(other), sizeOf(project));
  const large = candidates.filter((project) => ownSizeOf(project) >= total * MIN_SHARE);
  return { all, main: (large.length > 0 ? large : candidates.filter(isAtRoot)).slice(0, MAX_MAIN_PROJECTS), sizeOf };
}
