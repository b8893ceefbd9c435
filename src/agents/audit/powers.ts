import { type Action, actionFor, grantsOf, type Rule, strongest } from '../rules.ts';
import { CHANGING_TOOLS } from '../servers.ts';
import type { Agent, Project, Server } from './project.ts';

/** One way in which an agent itself can change files. */
export interface Write {
  /** Reads after "can". */
  how: string;
  action: Action;
  /** It goes through a server, a tool or a command that we do not know. */
  isUncertain?: boolean;
}

/** An agent that another can reach through `task`. */
export interface Reach {
  agent: Agent;
  /** The names from the first sub-agent to this one. */
  route: string[];
  action: Action;
  /** Beyond the project's `subagent_depth`, which a person's own settings may raise. */
  isTooDeep: boolean;
}

/** Whole command lines that are known to change nothing. */
const HARMLESS =
  /^(?!.*--output)(ls|pwd|cat|head|tail|wc|grep|echo|date|whoami|git (status|diff|log|show|blame|ls-files|rev-parse))( [^<>|;&`$]*)?$/;

const listed = (rules: Rule[]): string => rules.map(({ pattern }) => pattern).join(', ');
const actionOf = (rules: Rule[]): Action => strongest(rules.map(({ action }) => action));

/** For a server whose tools are not known: whatever its rules name, and any other tool. */
export function serverAction({ rules }: Agent, { prefix }: Server): Action {
  const named = rules.map(({ permission }) => permission).filter((name) => name.startsWith(`${prefix}_`));
  const sampled = rules.flatMap(({ permission }) =>
    /^\*./.test(permission) ? prefix + permission.replace(/^\*_?/, '_') : [],
  );
  return strongest([`${prefix}_`, ...named, ...sampled].map((tool) => actionFor(rules, tool)));
}

function throughServer(agent: Agent, server: Server): Write {
  const known = CHANGING_TOOLS.get(server.role ?? '');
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

/** A file gives a tool of its own name, and one with a suffix for each named export. */
function throughTool(agent: Agent, name: string): Write {
  return {
    how: `call the project's tool ${name}, which may write`,
    action: strongest([actionFor(agent.rules, name), serverAction(agent, { prefix: name, role: undefined })]),
    isUncertain: true,
  };
}

export function writesOf(agent: Agent, { servers, tools }: Project): Write[] {
  const edits = grantsOf(agent.rules, 'edit');
  // `echo *` also allows `echo x > file`. Only a whole command line cannot be added to.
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

/** Each by its shortest route, and first those for which nobody is asked. `task` runs a primary agent too, if it is named. */
export function reachOf(start: Agent, { agents, depth }: Project): Reach[] {
  const found = new Map<Agent, Reach>();
  for (const action of ['allow', 'ask'] as const) {
    const queue = [{ agent: start, route: [] as string[] }, ...found.values()];
    for (const { agent: caller, route } of queue) {
      const level = route.length + (start.mode === 'subagent' ? 1 : 0);
      // As a sub-agent it loses `task`, unless a rule names that very tool.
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
