import { type Finding, fileFinding, sortFindings } from '../../base/findings.ts';
import { type Action, actionFor, grantsOf, strongest } from '../rules.ts';
import { ownershipFindings } from './ownership.ts';
import { type Agent, type Project, readProject } from './project.ts';
import { readSkills, type Skills } from './skills.ts';
import { delegatesOf, serverAction, type Write, writesOf } from './writes.ts';

/** `some` means that the agent is allowed only the patterns that its rules name. */
export type Ability = Action | 'some';

export interface AgentReport {
  name: string;
  mode: string;
  file: string | null;
  /** Says how the agent is meant to be restricted. It is null if the agent is meant to write. */
  intent: 'read-only' | 'live' | null;
  can: Record<keyof typeof CAPABILITIES, Ability>;
  servers: string[];
  /** These are the agents that it can call through `task`, directly or indirectly. */
  delegates: string[];
  /** Lists the ways in which the agent can write. `via` is empty if it needs no other agent for that. */
  writes: { via: string[]; how: string; asks: boolean; certain: boolean }[];
}

export interface Audit {
  agents: AgentReport[];
  skills: string[];
  findings: Finding[];
}

export const CAPABILITIES = { read: 'read', edit: 'edit', shell: 'bash', web: 'webfetch', task: 'task' };
const BUILT_IN_SKILL = 'customize-opencode';
const DEVICE_SERVER = /^radkit/i;
const READER_NAME = /(^|[^a-z])reader$|read-?only/i;
/** Matches a description that calls the agent itself read-only, but not one that mentions "a read-only replica". */
const READER_DESCRIPTION = /(^|[.:] )(an? )?read[- ]only\b|\bread[- ]only (\w+ )?(sub-?)?(agent|assistant|reviewer)\b/i;

function abilityOf({ rules }: Agent, permission: string): Ability {
  const grants = grantsOf(rules, permission);
  const action = strongest(grants.map((grant) => grant.action));
  return action === 'allow' && actionFor(rules, permission, '\0') !== 'allow' ? 'some' : action;
}

interface Intent {
  intent: AgentReport['intent'];
  /**
   * The agent states this intent, or its rules clearly aim at it. Denying `edit` is not enough, because such an agent
   * may well be meant to run commands.
   */
  isDeclared: boolean;
}

function intentOf(agent: Agent, { servers }: Project): Intent {
  const { name, description, ownRules, rules } = agent;
  const live = servers.filter(({ role }) => role === 'troubleshooter').map(({ prefix }) => prefix);
  const reachesDevices = ownRules.some(
    ({ permission, action }) =>
      action !== 'deny' && (DEVICE_SERVER.test(permission) || live.some((prefix) => permission.startsWith(prefix))),
  );
  if (reachesDevices || /network.troubleshooter$/i.test(name)) return { intent: 'live', isDeclared: true };
  const claimsReadOnly = READER_NAME.test(name) || READER_DESCRIPTION.test(description);
  const deniesEdit = actionFor(ownRules, 'edit') === 'deny' && grantsOf(rules, 'edit').length === 0;
  // An agent that was given a writing tool by name is not meant to be read-only.
  const isGivenTools = servers.some(({ prefix }) =>
    ownRules.some(({ permission, action }) => action !== 'deny' && permission.startsWith(`${prefix}_`)),
  );
  return {
    intent: claimsReadOnly || deniesEdit ? 'read-only' : null,
    isDeclared: claimsReadOnly || (deniesEdit && !isGivenTools && actionFor(ownRules, 'bash') === 'deny'),
  };
}

function reportOn(agent: Agent, { intent }: Intent, project: Project): AgentReport {
  const delegates = delegatesOf(agent, project);
  const describe =
    (via: string[], through: Action, isTooDeep = false) =>
    ({ how, action, isUncertain }: Write) => ({
      via,
      how: isTooDeep ? `${how} (if subagent_depth is raised)` : how,
      asks: action === 'ask' || through === 'ask',
      certain: !isUncertain && !isTooDeep,
    });
  // Reaching devices is what a live agent is for.
  const relevant = {
    ...project,
    servers: project.servers.filter(({ prefix }) => intent !== 'live' || !DEVICE_SERVER.test(prefix)),
  };
  return {
    name: agent.name,
    mode: agent.mode,
    file: agent.file ?? null,
    intent,
    can: Object.fromEntries(
      Object.entries(CAPABILITIES).map(([name, permission]) => [name, abilityOf(agent, permission)]),
    ) as AgentReport['can'],
    servers: project.servers.filter((server) => serverAction(agent, server) !== 'deny').map(({ prefix }) => prefix),
    delegates: delegates.map((each) => each.agent.name),
    writes: [
      ...writesOf(agent, relevant).map(describe([], 'allow')),
      ...delegates.flatMap((each) =>
        writesOf(each.agent, relevant).map(describe(each.route, each.action, each.isTooDeep)),
      ),
    ],
  };
}

/** Returns an agent's findings: one for each route to a write, and one for each unknown skill or agent. */
function findingsOn(
  agent: Agent,
  { intent, isDeclared }: Intent,
  { writes }: AgentReport,
  project: Project,
  skills: Skills,
): Finding[] {
  const { name, file, ownRules } = agent;
  if (!file) return [];
  const finding = (severity: Finding['severity'], rule: string, message: string): Finding =>
    fileFinding(severity, rule, file, message);
  const routes = [...new Set(intent ? writes.map(({ via }) => via) : [])].map((via) => {
    const ways = writes.filter((write) => write.via === via);
    const isError = isDeclared && ways.some(({ asks, certain }) => certain && !asks);
    const hows = ways.map(({ how, asks }) => `${how}${asks ? ' (after asking)' : ''}`).join('; ');
    const lead = via.length > 0 ? `it can call ${via.join(', which can call ')}, which can` : 'it can';
    return finding(isError ? 'error' : 'warning', 'path-to-write', `${name} is ${intent}, but ${lead} ${hows}.`);
  });
  const absent = (permission: string, known: (name: string) => boolean): string[] =>
    ownRules
      .filter((rule) => rule.permission === permission && rule.action !== 'deny' && !/[*?]/.test(rule.pattern))
      .map(({ pattern }) => pattern)
      .filter((pattern) => !known(pattern));
  return [
    ...routes,
    ...absent('skill', (skill) => skills.loaded.has(skill) || skill === BUILT_IN_SKILL).map((skill) =>
      finding('warning', 'unknown-skill', `${name} may use the skill ${skill}, which this repository does not load.`),
    ),
    ...absent('task', (other) => project.agents.some((each) => each.name === other)).map((other) =>
      finding('warning', 'unknown-agent', `${name} may call ${other}, which this repository does not define.`),
    ),
  ];
}

/** Works out what each agent can really do, from the repository's files alone. */
export async function auditAgents(root: string): Promise<Audit> {
  const project = await readProject(root);
  const skills = readSkills(root);
  const reports = project.agents.map((agent) => {
    const intent = intentOf(agent, project);
    return { agent, intent, report: reportOn(agent, intent, project) };
  });
  return {
    agents: reports.map(({ report }) => report),
    skills: [...skills.loaded.keys()],
    findings: sortFindings([
      ...project.findings,
      ...reports.flatMap(({ agent, intent, report }) => findingsOn(agent, intent, report, project, skills)),
      ...ownershipFindings(project),
      ...skills.findings,
    ]),
  };
}
