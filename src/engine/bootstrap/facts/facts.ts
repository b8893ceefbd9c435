import type { Finding } from '../../../base/findings.ts';
import { groupBy } from '../../../base/groups.ts';
import { CONTEXT_FOLDER } from '../context-files.ts';
import { distinctFiles, type InstructionFile, ON_REQUEST, readInstructions } from '../instructions/files.ts';
import { isMarked } from '../markers.ts';
import { code, folderOf, ProjectFiles, quote, shortList } from '../project-files.ts';
import type { Tree } from '../tree.ts';
import { CONTRIBUTOR_GUIDE, type Command, chooseCommands } from './commands.ts';
import { componentFacts } from './components.ts';
import { testLocationFacts, workflowFacts } from './conventions.ts';
import { type DeploymentFacts, readDeploymentFacts } from './deployment.ts';
import { generatedFacts, wellKnownFileFacts } from './layout.ts';
import type { CommandKind, Fact } from './project.ts';
import { isAtRoot, isProductCode, type Projects, readProjects } from './projects.ts';
import { descriptionFacts, purposeFacts } from './purpose.ts';
import { type Gate, kindOfCheck, readGates } from './workflows.ts';

/** A shorter file that names another one only sends the reader there. */
const MAX_POINTER_BYTES = 1500;
const MAX_PLACES = 5;
const MAX_ENTRIES = 3;
const MAX_TASK_BODY = 80;
const MAX_GATE_COMMANDS = 5;
/** An agent would look for these first anyway. */
const USUAL_ENTRY = /`(main\.go|(.*\/)?src\/main\.rs|index\.js|exe\/[^/]+)`$/;
const LABELS: Record<CommandKind, string> = {
  install: 'Install',
  build: 'Build',
  test: 'Test',
  lint: 'Lint',
  typecheck: 'Check types',
  format: 'Format',
  check: 'Run the checks',
  generate: 'Regenerate code',
  suite: 'More tests',
};

type Topic =
  | 'purpose'
  | 'description'
  | 'guides'
  | 'commands'
  | 'builds'
  | 'tests'
  | 'checks'
  | 'gates'
  | 'workspaces'
  | 'entries'
  | 'versions'
  | 'generated'
  | 'components'
  | 'decisions'
  | 'interfaces'
  | 'testPlaces'
  | 'workflow';

export type Facts = Record<Topic, Fact[]> & DeploymentFacts;

function commandFact({ kind, command, does, source }: Command): Fact {
  const isQuotable = kind === 'suite' && does && does.length <= MAX_TASK_BODY && !/secret|token|password/i.test(does);
  return { text: `${LABELS[kind]}: ${code(command)}${isQuotable ? `, which runs ${code(does)}` : ''}`, source };
}

/** Says which kinds of check CI runs that the context has no command for. */
function gateFacts({ file, commands }: Gate, said: Command[]): Fact[] {
  const more = commands
    .filter((line) => !said.some(({ kind }) => kind === kindOfCheck(line)))
    .slice(0, MAX_GATE_COMMANDS);
  return more.length > 0
    ? [{ text: `Before a change is merged, CI also runs ${more.map(code).join(', ')}`, source: file }]
    : [];
}

function workspaceFacts({ all, main }: Projects): Fact[] {
  const workspaces = all.filter(
    (project) => project.members?.length && (main.includes(project) || (isAtRoot(project) && !project.language)),
  );
  return workspaces.flatMap(({ members = [] }) => {
    const places = [
      ...groupBy(
        members.filter((member) => isProductCode(`${member}/`)),
        folderOf,
      ),
    ]
      .sort(([, a], [, b]) => b.length - a.length)
      .flatMap(([parent, inside]) => {
        return inside.length <= 2 || parent === '.' ? inside.map((member) => code(`${member}/`)) : code(`${parent}/*`);
      });
    return places.length > 0
      ? {
          text: `The project is one workspace, with packages in ${places.slice(0, MAX_PLACES).join(', ')}${places.length > MAX_PLACES ? ' and more' : ''}`,
        }
      : [];
  });
}

function entryFacts({ all, main, sizeOf }: Projects): Fact[] {
  const members = all.filter(({ manifest }) => main.some((project) => project.members?.includes(folderOf(manifest))));
  const [largest] = members.sort((a, b) => sizeOf(b) - sizeOf(a)).filter(({ entries }) => entries?.length);
  // A small member's program is usually a tool for the project's developers.
  const isProduct = largest && members.indexOf(largest) < MAX_ENTRIES;
  const entries = [...main, ...(isProduct ? [largest] : [])].flatMap((project) => project.entries ?? []);
  // Several commands may start in one place.
  const byPlace = groupBy(
    entries.filter((text) => !USUAL_ENTRY.test(text)),
    (text) => text.split(' ').at(-1),
  );
  return [...byPlace.values()].slice(0, MAX_ENTRIES).map(([text = '']) => ({ text }));
}

/** Points to what people wrote for agents and contributors. */
function guideFacts(survey: ProjectFiles, guides: InstructionFile[], nested: InstructionFile[]): Fact[] {
  const ownWords = ({ path, text, bytes }: InstructionFile): boolean =>
    bytes > MAX_POINTER_BYTES ||
    !guides.some((other) => other.path !== path && other.bytes > bytes && text.includes(other.path));
  const first = [...guides.filter(ownWords).map(({ path }) => path), ...survey.matching(CONTRIBUTOR_GUIDE).slice(0, 1)];
  const folders = [...new Set(nested.map(({ folder }) => code(`${folder}/`)))];
  return [
    ...(first.length > 0
      ? [{ text: `Follow what the maintainers wrote in ${shortList(first.map(code), 4)}, before anything here` }]
      : []),
    ...(folders.length > 0 ? [{ text: `These folders have instructions of their own: ${shortList(folders, 5)}` }] : []),
  ];
}

/** Reads the manifests and workflows, so that `survey` has a finding for each one that is broken. */
export function manifestProblems(survey: ProjectFiles): Finding[] {
  readDeploymentFacts(survey, readProjects(survey));
  readGates(survey);
  return survey.problems;
}

/** Collects facts from the repository's files, without running any of them. */
export async function gatherFacts(tree: Tree, name: string): Promise<{ facts: Facts; problems: Finding[] }> {
  const survey = new ProjectFiles(tree);
  const projects = readProjects(survey);
  const handWritten = distinctFiles(readInstructions(survey)).filter(
    ({ path, text }) =>
      /\.md$/.test(path) &&
      !isMarked(text) &&
      !ON_REQUEST.test(path) &&
      !/\/(rules|instructions)\//.test(path) &&
      !path.startsWith(CONTEXT_FOLDER),
  );
  const isInstructionName = ({ path }: InstructionFile): boolean =>
    /(AGENTS|CLAUDE|GEMINI|instructions)\.md$/.test(path);
  const guides = handWritten
    .filter((file) => file.folder === '.' && isInstructionName(file))
    .sort((a, b) => b.bytes - a.bytes);
  const guidePaths = [...new Set(guides.flatMap(({ path, includes }) => [path, ...includes]))].filter(
    (path) => !isMarked(survey.text(path)),
  );
  const gates = readGates(survey);
  const { leading, others } = chooseCommands(survey, projects, guidePaths, gates);
  const ofKinds = (...kinds: CommandKind[]): Fact[] =>
    others.filter(({ kind }) => kinds.includes(kind)).map(commandFact);
  const wellKnown = (kinds: [RegExp, string][]): Fact[] =>
    wellKnownFileFacts(survey, kinds, (file) => isProductCode(file) || /^docs?\//.test(file));
  const purpose = purposeFacts(survey, projects, guidePaths, name);
  const details: Omit<Facts, 'purpose' | 'guides' | 'commands' | 'workspaces' | 'components' | 'entries'> = {
    ...readDeploymentFacts(survey, projects),
    description: purpose.length > 0 ? [] : descriptionFacts(projects),
    builds: ofKinds('install', 'build'),
    tests: ofKinds('test', 'suite'),
    checks: ofKinds('lint', 'typecheck', 'format', 'check', 'generate'),
    gates: gates.flatMap((gate) => gateFacts(gate, [...leading, ...others])),
    versions: [...groupBy(projects.main, ({ runtime }) => runtime)].flatMap(([runtime, [first]]) =>
      runtime ? { text: `It needs ${quote(runtime)}`, source: first?.manifest } : [],
    ),
    generated: generatedFacts(survey),
    decisions: wellKnown([
      [/(^|\/)(adrs?|decisions)\/(?=[^/]+\.md$)/i, 'Decisions are recorded in'],
      [/^(docs?\/)?(architecture|design)\.md$/i, 'The design is described in'],
    ]),
    interfaces: wellKnown([
      [/^([^/]+\/)?(openapi|swagger)\.(ya?ml|json)$/, 'The HTTP API is described in'],
      [/(^|\/)(db\/migrate|migrations)\/(?=\d)/, 'Database migrations are in'],
      [/^\.env\.(example|sample)$/, 'The environment variables are listed in'],
    ]),
    testPlaces: testLocationFacts(survey, projects.main[0]?.language),
    workflow: await workflowFacts(survey),
  };
  // The agent reads the maintainers' files anyway, so a detail that only names what they name is left out.
  const written = guides
    .map(({ text }) => text)
    .join('\n')
    .replaceAll(' run ', ' ');
  const isNew = ({ text }: Fact): boolean => {
    const names = [...text.replace(/, which runs .*/, '').matchAll(/`([^`]+?)\/?`/g)].map(([, each = '']) =>
      each.replace(' run ', ' '),
    );
    return names.length === 0 || !names.every((each) => written.includes(each));
  };
  const facts = {
    ...Object.fromEntries(Object.entries(details).map(([topic, each]) => [topic, each.filter(isNew)])),
    purpose,
    guides: guideFacts(
      survey,
      guides,
      handWritten.filter((file) => file.folder !== '.' && isInstructionName(file)),
    ),
    commands: leading.map(commandFact),
    workspaces: workspaceFacts(projects),
    components: componentFacts(survey, projects, purpose[0]?.text ?? ''),
    entries: entryFacts(projects),
  } as Facts;
  return { facts, problems: survey.problems };
}
