import type { Finding } from '../../../base/findings.ts';
import { groupBy } from '../../../base/groups.ts';
import { shellQuote } from '../../../base/text.ts';
import type { Tree } from '../tree.ts';
import { readComponents } from './components.ts';
import { namingFacts, styleFacts, testLocationFacts, workflowFacts } from './conventions.ts';
import { type DeploymentFacts, readDeploymentFacts, terraformProjects } from './deployment.ts';
import { folderFacts, generatedFacts, languageFacts, purposeFacts, wellKnownFileFacts } from './layout.ts';
import { dotnetProjects, gradleProjects, mavenProjects } from './managed.ts';
import { cmakeProjects, goProjects, goWorkspaces, rustProjects } from './native.ts';
import { nodeProjects } from './node.ts';
import {
  type CommandKind,
  code,
  type Fact,
  folderOf,
  type Project,
  ProjectFiles,
  quote,
  shortList,
} from './project-files.ts';
import { pythonProjects } from './python.ts';
import { otherProjects, taskProjects } from './tasks.ts';

const READERS = [
  nodeProjects,
  pythonProjects,
  goWorkspaces,
  goProjects,
  rustProjects,
  mavenProjects,
  gradleProjects,
  dotnetProjects,
  taskProjects,
  cmakeProjects,
  terraformProjects,
  otherProjects,
];

type Topic =
  | CommandKind
  | 'purpose'
  | 'languages'
  | 'folders'
  | 'workspaces'
  | 'entries'
  | 'dependencies'
  | 'toolchain'
  | 'versions'
  | 'generated'
  | 'hubs'
  | 'components'
  | 'decisions'
  | 'owners'
  | 'interfaces'
  | 'style'
  | 'naming'
  | 'tests'
  | 'workflow';

export type Facts = Record<Topic, Fact[]> & DeploymentFacts;

/** Returns all projects, shallowest first. */
function projectsOf(survey: ProjectFiles): Project[] {
  const depth = ({ manifest }: Project): number => manifest.split('/').length;
  return READERS.flatMap((read) => read(survey)).sort((a, b) => depth(a) - depth(b));
}

/** Returns the commands of one kind. A workspace's command covers its members, so their own commands are left out. */
function commandFacts(projects: Project[], wanted: CommandKind): Fact[] {
  const covered = new Set(
    projects.flatMap(({ members = [], commands, manifest }) =>
      wanted === 'install' || commands.some(([kind]) => kind === wanted)
        ? members.filter((member) => member !== folderOf(manifest))
        : [],
    ),
  );
  return projects.flatMap(({ manifest: source, commands }) => {
    const folder = folderOf(source);
    return commands.flatMap(([kind, command, does]) => {
      const line = code(folder === '.' ? command : `cd ${shellQuote(folder)} && ${command}`);
      const isQuotable = does && does.length <= 80 && !/secret|token|password/i.test(does);
      return kind === wanted && !covered.has(folder)
        ? { text: isQuotable ? `${line} runs ${code(does)}` : line, source }
        : [];
    });
  });
}

export function manifestProblems(tree: Tree): Finding[] {
  const survey = new ProjectFiles(tree);
  readDeploymentFacts(survey, projectsOf(survey));
  return survey.problems;
}

/** Collects facts from the repository's files, without running any of them. */
export async function gatherFacts(tree: Tree): Promise<{ facts: Facts; problems: Finding[] }> {
  const survey = new ProjectFiles(tree);
  const projects = projectsOf(survey);
  const each = (describe: (project: Project) => string | string[] | undefined): Fact[] => {
    const facts = projects.flatMap((project) =>
      [describe(project) || []].flat().map((text) => ({ text, source: project.manifest })),
    );
    return [...groupBy(facts, ({ text }) => text).values()].flatMap((same) => same.slice(0, 1));
  };
  const operations = readDeploymentFacts(survey, projects);
  const commands = (kind: CommandKind): Fact[] => commandFacts(projects, kind);
  const facts: Facts = {
    ...operations,
    ci: [...operations.ci, ...wellKnownFileFacts(survey, [[/^\.?ci\/run(\.sh)?$/, 'CI runs this script']])],
    ...(await readComponents(survey, projects)),
    purpose: [
      ...purposeFacts(survey),
      ...each(({ name, description }) => description && quote(name ? `${name}: ${description}` : description)).slice(
        0,
        4,
      ),
    ],
    languages: languageFacts(survey),
    folders: folderFacts(survey),
    workspaces: each(({ members = [], manifest, toolchain, name }) => {
      if (members.length > 0) return `A workspace of ${shortList(members.map((member) => quote(member)))}`;
      const isMember = projects.some((other) => other.members?.includes(folderOf(manifest)));
      return manifest.includes('/') && !isMember
        ? `A project of its own in ${code(`${folderOf(manifest)}/`)}: ${quote([name, toolchain].filter(Boolean).join(', '))}`
        : undefined;
    }),
    entries: each(({ entries }) => entries),
    dependencies: each(({ dependencies = [] }) =>
      shortList(
        dependencies.map((name) => quote(name)),
        20,
      ),
    ),
    toolchain: each(({ toolchain }) => toolchain),
    versions: each(({ runtime }) => runtime && quote(runtime)),
    install: commands('install'),
    build: commands('build'),
    test: commands('test'),
    lint: commands('lint'),
    run: commands('run'),
    generated: generatedFacts(survey),
    decisions: wellKnownFileFacts(survey, [
      [/(^|\/)(adrs?|decisions)\/[^/]+\.md$/i, 'Decisions are recorded beside this file'],
      [/(^|\/)(architecture|design)\.md$/i, 'The design is described here'],
    ]),
    owners: wellKnownFileFacts(survey, [[/^(\.\w+\/|docs\/)?CODEOWNERS$/, 'Owners are listed here']]),
    interfaces: wellKnownFileFacts(survey, [
      [/(^|\/)(openapi|swagger)\.(ya?ml|json)$/, 'An HTTP API is described here'],
      [/\.proto$/, 'Protocol Buffers define an interface'],
      [/\.graphql$/, 'GraphQL defines an interface'],
      [/(^|\/)migrations\/[^/]+$/, 'Database migrations are kept beside this file'],
      [/(^|\/)\.env\.(example|sample)$/, 'The environment variables are listed here'],
    ]),
    style: styleFacts(survey),
    naming: namingFacts(survey),
    tests: testLocationFacts(survey),
    workflow: await workflowFacts(survey),
  };
  return { facts, problems: survey.problems };
}
