import { type JsonObject, objectFrom } from '../../base/json.ts';
import { CONTEXT_FILES, CONTEXT_FOLDER, ENTRY, isSkill, POINTER } from '../../engine/bootstrap/context-files.ts';
import { SETTINGS_FILES } from '../../engine/clients/paths.ts';
import { type AgentDefinition, allowOnly, SERVER_PREFIX } from './definitions.ts';

export const ORCHESTRATOR = 'orchestrator';
const REPORTS = 'AgentsReport/*';
/** The settings are protected too, because they hold the limits. */
const PROTECTED = [POINTER, `${CONTEXT_FOLDER}/*`, ...SETTINGS_FILES];
/** A pattern with a `*` would also allow a redirection into a file. */
const GIT_READS = ['git status', 'git diff', 'git diff --staged', 'git diff HEAD', 'git show', 'git log --oneline -20'];

/** Returns the paths of the context files that a role owns, according to the table of owners. */
export const filesOwnedBy = (role: string): string[] =>
  CONTEXT_FILES.filter(({ owner }) => owner.toLowerCase().split(' and ').includes(role)).map(({ path }) => path);

interface Member {
  name: string;
  description: string;
  duty: string;
  /** The role changes the project's code and runs its commands. The others only read it. */
  changesCode?: boolean;
}

const MEMBERS: Member[] = [
  {
    name: 'explorer',
    description: 'Finds where things are in the code, and how they work.',
    duty: 'Answer the question from the code, with files and lines.',
  },
  {
    name: 'architect',
    description: 'Designs changes that cross components, and keeps their boundaries.',
    duty: 'Propose the simplest design that fits the existing components, and name what it affects.',
  },
  {
    name: 'builder',
    description: 'Makes changes to the code, and builds it.',
    duty: 'Make the change that the brief describes. Then run the commands that build and lint, and report what they printed.',
    changesCode: true,
  },
  {
    name: 'tester',
    description: 'Writes and runs tests.',
    duty: 'Test the behaviour that the brief describes. Report the commands that you ran, and what they printed.',
    changesCode: true,
  },
  {
    name: 'maintainer',
    description: 'Tidies code and documents, and looks for stale facts in the context.',
    duty: "Keep the code to its conventions. Call context_check, and report a stale or repeated fact in another role's file instead of changing it.",
    changesCode: true,
  },
  {
    name: 'reviewer',
    description: 'Reviews changes, and checks the context against the source. Read-only.',
    duty: `Review the change against its brief, and call context_check. Report what is wrong, and change nothing. You may run exactly: ${GIT_READS.join(', ')}.`,
  },
];

/** The last rule that matches wins, so a role's own files come after those that it must leave alone. */
function editRules(name: string, changesCode: boolean): JsonObject {
  const own = filesOwnedBy(name);
  if (!changesCode) return allowOnly(own.length > 0 ? [REPORTS, ...own] : []);
  return objectFrom([
    ['*', 'allow'],
    ...PROTECTED.map((path) => [path, 'deny'] as const),
    ...own.map((path) => [path, 'allow'] as const),
  ]);
}

function ownershipOf(name: string): string {
  const own = filesOwnedBy(name);
  return own.length === 0
    ? 'You edit no file of the context.'
    : `Of the context's files, you edit only ${own.join(' and ')}, and never through a shell. Add lasting facts that you have checked. Remove the file's marker when you do (line 1, or the generated-by and bootstrap-version lines), so that no refresh rewrites it.`;
}

const CONTEXT_SKILLS = CONTEXT_FILES.filter(isSkill).map(({ name }) => name);

const orchestrator: AgentDefinition = {
  name: ORCHESTRATOR,
  role: 'planner',
  tools: ['context_status', 'context_bootstrap', 'context_check', 'plan_show'],
  description: 'Leads a task: checks that the context is fresh, plans, and hands the work to the team.',
  mode: 'primary',
  skills: [],
  grants: {
    edit: editRules(ORCHESTRATOR, false),
    task: allowOnly(MEMBERS.map(({ name }) => name)),
    skill: 'allow',
    question: 'allow',
    todowrite: 'allow',
  },
  instructions: `Start every task with these steps:

1. Call ${SERVER_PREFIX}planner_context_status. If the context is stale or missing, call ${SERVER_PREFIX}planner_context_bootstrap.
2. Read ${ENTRY} again if that changed it, and then the skills that matter for the task: ${CONTEXT_SKILLS.join(', ')}.
3. Plan, and hand each part to one of: ${MEMBERS.map(({ name }) => name).join(', ')}. Name the relevant skills in each brief.
4. Have the reviewer check the result. Send a lasting discovery, or a false fact, to the role that owns its file.

You change no code yourself. ${ownershipOf(ORCHESTRATOR)}`,
};

/** These are the roles of the context's table of owners. */
export const TEAM_DEFINITIONS: AgentDefinition[] = [
  orchestrator,
  ...MEMBERS.map(
    ({ name, description, duty, changesCode = false }): AgentDefinition => ({
      name,
      role: 'reader',
      description,
      mode: 'subagent',
      skills: [],
      grants: {
        edit: editRules(name, changesCode),
        skill: 'allow',
        ...(changesCode && { bash: 'allow' }),
        ...(name === 'reviewer' && { bash: allowOnly(GIT_READS) }),
      },
      instructions: `${duty}\nRead the skills that your brief names, in ${CONTEXT_FOLDER}/skills/, and verify a fact before you rely on it.\n${ownershipOf(name)}`,
    }),
  ),
];
