import { type Finding, fileFinding } from '../../base/findings.ts';
import { listed } from '../../base/text.ts';
import { CONTEXT_FILES } from '../../engine/bootstrap/context-files.ts';
import { filesOwnedBy, ORCHESTRATOR, TEAM_DEFINITIONS } from '../install/team.ts';
import { actionFor, grantsOf } from '../rules.ts';
import type { Agent, Project } from './project.ts';
import { delegatesOf } from './writes.ts';

const editableBy = ({ rules }: Agent): string[] =>
  CONTEXT_FILES.map(({ path }) => path).filter((path) => actionFor(rules, 'edit', path) !== 'deny');

/** Any pattern with a `*` lets a command's output be redirected into a file. */
const hasShell = ({ rules }: Agent): boolean => grantsOf(rules, 'bash').some(({ pattern }) => pattern.includes('*'));

function findingsOn(agent: Agent, project: Project): Finding[] {
  const { name, file = '' } = agent;
  const own = filesOwnedBy(name);
  const foreignTo = (editor: Agent): string[] => editableBy(editor).filter((path) => !own.includes(path));
  const limit = own.length > 0 ? `owns only ${own.join(' and ')}` : 'owns no file of the context';
  // Handing work to the owners is what the orchestrator is for.
  const isOwner = (other: Agent): boolean =>
    name === ORCHESTRATOR && TEAM_DEFINITIONS.some((role) => role.name === other.name);
  const delegate = delegatesOf(agent, project).find(
    (each) => !each.isTooDeep && each.route.length === 1 && !isOwner(each.agent) && foreignTo(each.agent).length > 0,
  )?.agent;
  const warning = (how: string): Finding =>
    fileFinding('warning', 'edits-foreign-context', file, `${name} ${limit}, but it can ${how}.`);
  const shell = `${name} has a shell, so it could get round its limits and write any file of the context.`;
  return [
    ...(foreignTo(agent).length > 0 ? [warning(`edit ${listed(foreignTo(agent))}`)] : []),
    ...(delegate ? [warning(`call ${delegate.name}, which can edit ${listed(foreignTo(delegate))}`)] : []),
    ...(hasShell(agent) ? [fileFinding('note', 'shell-bypasses-ownership', file, shell)] : []),
  ];
}

/**
 * Checks that each role of the team can edit only the context files that it owns. Names such as `reviewer` are common,
 * so they count as roles only beside an orchestrator and an owner of a skill.
 */
export function ownershipFindings(project: Project): Finding[] {
  const team = project.agents.filter(({ name, file }) => file && TEAM_DEFINITIONS.some((role) => role.name === name));
  const owners = team.filter(({ name }) => filesOwnedBy(name).length > 0);
  const isTeam = owners.length > 1 && owners.some(({ name }) => name === ORCHESTRATOR);
  return isTeam ? team.flatMap((agent) => findingsOn(agent, project)) : [];
}
