import { type Action, actionFor, grantsOf, type Rule, strongest } from '../rules.ts';
import type { Agent, Project, Server } from './project.ts';

/** Describes one way in which an agent can change files by itself. */
export interface Write {
  /** This phrase completes the sentence "The agent can ...". */
  how: string;
  action: Action;
  /** The write depends on a server, a tool or a command whose effects are unknown. */
  isUncertain?: boolean;
}

/** A delegate is an agent that another agent can call through `task`. */
export interface Delegate {
  agent: Agent;
  /** The route lists the agents' names, from the first sub-agent to this one. */
  route: string[];
  action: Action;
  /** The route is longer than the project's `subagent_depth`, which a person's own settings may raise. */
  isTooDeep: boolean;
}

/** Matches complete command lines that are known to change nothing. */
const HARMLESS =
  /^(?!.*--output)(ls|pwd|cat|head|tail|wc|grep|echo|date|whoami|git (status|diff|log|show|blame|ls-files|rev-parse))( [^<>|;&`$]*)?$/;

const listed = (rules: Rule[]): string => rules.map(({ pattern }) => pattern).join(', ');
const actionOf = (rules: Rule[]): Action => strongest(rules.map(({ action }) => action));

/**
 * Returns the agent's strongest permission for a server whose tools are unknown. It considers the tools that the rules
 * name, and any other tool.
 */
export function serverAction({ rules }: Agent, { prefix }: Server): Action {
  const named = rules.map(({ permission }) => permission).filter((name) => name.startsWith(`${prefix}_`));
  const sampled = rules.flatMap(({ permission }) =>
    /^\*./.test(permission) ? prefix + permission.replace(/^\*_?/, '_') : [],
  );
  return strongest([`${prefix}_`, ...named, ...sampled].map((tool) => actionFor(rules, tool)));
}

function throughServer(agent: Agent, server: Server): Write {
  const known = server.changingTools;
  if (!known)
    return {
      how: `call the tools of ${server.prefix}, which may write`,
      action: serverAction(agent, server),
      isUncertain: true,
    };
  const open = known
    .map((name) => `${server.prefix}_${name}`)
    .filter((tool) => actionFor(agent.rules, tool) !== 'deny');
  return {
    how: `call ${open[0]}${open.length > 1 ? ` and ${open.length - 1} more tools that write` : ''}`,
    action: strongest(open.map((tool) => actionFor(agent.rules, tool))),
  };
}

/**
 * Describes a write through a project's tool file, which defines one tool with the file's name and one with a suffix
 * for each named export.
 */
function throughTool(agent: Agent, name: string): Write {
  return {
    how: `call the project's tool ${name}, which may write`,
    action: strongest([actionFor(agent.rules, name), serverAction(agent, { prefix: name, role: undefined })]),
    isUncertain: true,
  };
}

export function writesOf(agent: Agent, { servers, tools }: Project): Write[] {
  const edits = grantsOf(agent.rules, 'edit');
  // `echo *` also allows `echo x > file`. Only a pattern without `*` rules out a redirection.
  const shells = grantsOf(agent.rules, 'bash').filter(({ pattern }) => pattern.includes('*'));
  const commands = grantsOf(agent.rules, 'bash').filter(
    ({ pattern }) => !pattern.includes('*') && !HARMLESS.test(pattern),
  );
  const isOpen = (rules: Rule[]): boolean => rules.some(({ pattern }) => pattern === '*');
  return [
    { how: isOpen(edits) ? 'edit files' : `edit ${listed(edits)}`, action: actionOf(edits) },
    {
      how: isOpen(shells) ? 'run a shell' : `redirect the output of ${listed(shells)} into a file`,
      action: actionOf(shells),
    },
    { how: `run ${listed(commands)}, which may write`, action: actionOf(commands), isUncertain: true },
    ...servers.map((server) => throughServer(agent, server)),
    ...tools.map((name) => throughTool(agent, name)),
  ].filter(({ action }) => action !== 'deny');
}

/**
 * Returns the agents that `start` can call, each with its shortest route. Routes that need no approval come first.
 * `task` can also run a primary agent if it is named.
 */
export function delegatesOf(start: Agent, { agents, depth }: Project): Delegate[] {
  const found = new Map<Agent, Delegate>();
  for (const action of ['allow', 'ask'] as const) {
    const queue = [{ agent: start, route: [] as string[] }, ...found.values()];
    for (const { agent: caller, route } of queue) {
      const level = route.length + (start.mode === 'subagent' ? 1 : 0);
      // A sub-agent loses `task`, unless one of its rules names that tool explicitly.
      if (level > 0 && !caller.rules.some(({ permission }) => permission === 'task')) continue;
      for (const agent of agents) {
        if (agent === start || found.has(agent) || actionFor(caller.rules, 'task', agent.name) === 'deny') continue;
        if (action === 'allow' && actionFor(caller.rules, 'task', agent.name) === 'ask') continue;
        const reach = { agent, route: [...route, agent.name], action, isTooDeep: level >= depth };
        found.set(agent, reach);
        queue.push(reach);
      }
    }
  }
  return [...found.values()];
}
