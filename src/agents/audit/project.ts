import { join } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { namesIn } from '../../base/files.ts';
import { type Finding, fileFinding, findingFrom } from '../../base/findings.ts';
import { isObject, type JsonObject, keysOfAll, type MaybeJson, objectFrom, own, ownAt } from '../../base/json.ts';
import { textAt } from '../../engine/bootstrap/tree.ts';
import { readJsonSettings } from '../../engine/clients/json-settings.ts';
import { markdownUnder } from '../../engine/clients/markdown-files.ts';
import { AGENT_FOLDERS, CONFIG_FILES, MODE_FOLDERS, TOOL_FOLDERS } from '../../engine/clients/paths.ts';
import { changingToolsOf, isRole, roleOf } from '../roles.ts';
import { isAction, type Rule, rulesFrom } from '../rules.ts';
import { opencodeFrontMatter } from './documents.ts';

export interface Agent {
  name: string;
  mode: string;
  description: string;
  /** This is the last file that defines the agent. A built-in agent may have none. */
  file: string | undefined;
  isBuiltIn: boolean;
  /** The rules are in order: opencode's defaults, the project's rules, and then the agent's own. */
  rules: Rule[];
  ownRules: Rule[];
}

export interface Server {
  /** The names of the server's tools start with this prefix and an underscore. */
  prefix: string;
  /** This is the role of a `tend mcp` server. Other servers have none, and what their tools do is unknown. */
  role: string | undefined;
  /** These are the tools of that role which change files. */
  changingTools?: string[];
}

export interface Project {
  agents: Agent[];
  servers: Server[];
  /** These are the names of the project's own tool files. */
  tools: string[];
  /** Says how deeply sub-agents may be nested. */
  depth: number;
  findings: Finding[];
}

const allowing = (names: string): JsonObject => objectFrom(names.split(' ').map((name) => [name, 'allow']));

/** These are the default permissions of opencode 1.19.5. */
const DEFAULTS = {
  '*': 'allow',
  external_directory: 'ask',
  question: 'deny',
  read: { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
};
const BUILT_IN = new Map<string, { mode: string; permission: JsonObject }>([
  ['build', { mode: 'primary', permission: allowing('question') }],
  [
    'plan',
    {
      mode: 'primary',
      permission: {
        question: 'allow',
        task: { general: 'deny' },
        edit: { '*': 'deny', '.opencode/plans/*.md': 'allow' },
      },
    },
  ],
  ['general', { mode: 'subagent', permission: { todowrite: 'deny' } }],
  [
    'explore',
    { mode: 'subagent', permission: { '*': 'deny', ...allowing('grep glob list bash webfetch websearch read') } },
  ],
]);
/** These are opencode's internal agents, which have no tools. */
const HIDDEN = ['compaction', 'summary', 'title'];
const EDITING_TOOLS = ['write', 'edit', 'patch'];

/** Merges settings deeply. A key keeps its first position, which matters because the last matching rule wins. */
function merged(earlier: MaybeJson, later: MaybeJson): MaybeJson {
  if (!isObject(earlier) || !isObject(later)) return later ?? earlier;
  return objectFrom(keysOfAll(earlier, later).map((key) => [key, merged(own(earlier, key), own(later, key))]));
}

const asMap = (permission: MaybeJson): JsonObject =>
  isObject(permission) ? permission : objectFrom([['*', permission]]);

function fromTools(tools: MaybeJson): JsonObject {
  return objectFrom(
    Object.entries(isObject(tools) ? tools : {}).map(([tool, isOn]) => [
      EDITING_TOOLS.includes(tool) ? 'edit' : tool,
      isOn ? 'allow' : 'deny',
    ]),
  );
}

function problemOf(definition: MaybeJson): string | undefined {
  const values = Object.values(asMap(own(definition, 'permission')));
  const actions = values.flatMap((value) => (isObject(value) ? Object.values(value) : [value]));
  const wrong = actions.findIndex((action) => !isAction(action));
  const tools = own(definition, 'tools');
  const mode = own(definition, 'mode');
  if (wrong >= 0) return `the permission ${JSON.stringify(actions[wrong])} is not allow, ask or deny`;
  if (tools !== undefined && !(isObject(tools) && Object.values(tools).every((isOn) => typeof isOn === 'boolean')))
    return 'tools must map names to true or false';
  return typeof mode === 'string' && !/^(primary|subagent|all)$/.test(mode)
    ? `the mode "${mode}" is not primary, subagent or all`
    : undefined;
}

/**
 * Reads the repository's settings and agent files, and merges them as opencode does. A person's own settings are not
 * read.
 */
export async function readProject(root: string): Promise<Project> {
  const findings: Finding[] = [];
  const report = (file: string, rule: string, message: string): unknown =>
    findings.push(fileFinding('error', rule, file, message));
  const check = (file: string, definition: MaybeJson): void => {
    const problem = problemOf(definition);
    if (problem) report(file, 'invalid-agent', `opencode will not start: ${problem}.`);
  };
  const definitions = new Map<string, { file: string; settings: MaybeJson }>();
  const define = (name: string, file: string, given: MaybeJson): void => {
    check(file, given);
    const permission = { ...fromTools(own(given, 'tools')), ...asMap(own(given, 'permission')) };
    const settings = merged(definitions.get(name)?.settings, { ...(isObject(given) && given), permission });
    definitions.set(name, { file, settings });
  };

  let config: MaybeJson;
  for (const file of CONFIG_FILES) {
    const read = attempt(() => readJsonSettings(root, [file], ['agent', 'mcp']).data);
    if (read instanceof TendError) {
      findings.push(findingFrom(read, file));
      continue;
    }
    check(file, { ...read, mode: 'all' });
    config = merged(config, { ...read, permission: asMap(read.permission) });
    for (const name of keysOfAll(read.agent)) define(name, file, own(read.agent, name));
  }
  const modes = markdownUnder(root, MODE_FOLDERS).filter((path) => path.split('/').length === 3);
  for (const file of [...markdownUnder(root, AGENT_FOLDERS), ...modes].filter((path) => path.endsWith('.md'))) {
    const text = textAt(root, file) ?? '';
    const header = opencodeFrontMatter(text);
    if (typeof header === 'string' && /^(permission|tools):/m.test(text))
      report(file, 'ignored-limits', `opencode silently loads this agent without its limits: ${header}.`);
    const given: JsonObject = {
      ...(typeof header !== 'string' && header),
      ...(modes.includes(file) && { mode: 'primary' }),
    };
    define(typeof given.name === 'string' ? given.name : file.split('/').slice(2).join('/').slice(0, -3), file, given);
  }

  const shared = rulesFrom(merged(fromTools(own(config, 'tools')), own(config, 'permission')));
  const agents = [...new Set([...definitions.keys(), ...BUILT_IN.keys()])].flatMap((name): Agent[] => {
    const { file, settings } = definitions.get(name) ?? {};
    const builtIn = BUILT_IN.get(name);
    const ownRules = rulesFrom(own(settings, 'permission'));
    if (own(settings, 'disable') === true || HIDDEN.includes(name)) return [];
    return [
      {
        name,
        mode: String(own(settings, 'mode') ?? builtIn?.mode ?? 'all'),
        description: String(own(settings, 'description') ?? ''),
        file,
        isBuiltIn: builtIn !== undefined,
        rules: [...rulesFrom(DEFAULTS), ...rulesFrom(builtIn?.permission), ...shared, ...ownRules],
        ownRules,
      },
    ];
  });
  const mcp = own(config, 'mcp');
  const servers: Server[] = keysOfAll(mcp)
    .filter((name) => ownAt(mcp, name, 'enabled') !== false)
    .map((name) => ({
      prefix: name.replace(/[^\w-]/g, '_'),
      role: roleOf([ownAt(mcp, name, 'command') ?? []].flat().map(String)),
    }));
  for (const server of servers) if (isRole(server.role)) server.changingTools = await changingToolsOf(server.role);
  const tools = TOOL_FOLDERS.flatMap((folder) => namesIn(join(root, folder))).flatMap(
    (name) => /^(.+)\.[jt]s$/.exec(name)?.[1] ?? [],
  );
  const depth = own(config, 'subagent_depth');
  return { agents, servers, tools, depth: typeof depth === 'number' ? depth : 1, findings };
}
