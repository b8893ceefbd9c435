import { join } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { namesIn } from '../../base/files.ts';
import { type Finding, fileFinding, findingFrom } from '../../base/findings.ts';
import { isObject, type JsonObject, keysOfAll, type MaybeJson, objectFrom, own, ownAt } from '../../base/json.ts';
import { textAt } from '../../engine/bootstrap/tree.ts';
import { readJsonSettings } from '../../engine/clients/json-settings.ts';
import { AGENT_FOLDERS, CONFIG_FILES, MODE_FOLDERS, TOOL_FOLDERS } from '../../engine/clients/places.ts';
import { isAction, type Rule, rulesFrom } from '../rules.ts';
import { roleOf } from '../servers.ts';
import { headerOf, markdownUnder } from './documents.ts';

export interface Agent {
  name: string;
  mode: string;
  description: string;
  /** Where it is last defined. A built-in one may have no file. */
  file: string | undefined;
  isBuiltIn: boolean;
  /** opencode's defaults, the project's rules, and then its own. */
  rules: Rule[];
  ownRules: Rule[];
}

export interface Server {
  /** Its tools' names start with this and an underscore. */
  prefix: string;
  /** Of `tend mcp`. What another server's tools do cannot be known. */
  role: string | undefined;
}

export interface Project {
  agents: Agent[];
  servers: Server[];
  /** The names of its own tools' files. */
  tools: string[];
  /** How many sub-agents may run inside one another. */
  depth: number;
  findings: Finding[];
}

const allowing = (names: string): JsonObject => objectFrom(names.split(' ').map((name) => [name, 'allow']));

/** As opencode 1.19.5 has them. */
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
/** Its own helpers, which have no tools. */
const HIDDEN = ['compaction', 'summary', 'title'];
const EDITING_TOOLS = ['write', 'edit', 'patch'];

/** A key keeps the place where it first stood, which matters since the last match wins. */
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
  const [wrong, tools, mode] = [
    actions.findIndex((action) => !isAction(action)),
    own(definition, 'tools'),
    own(definition, 'mode'),
  ];
  if (wrong >= 0) return `the permission ${JSON.stringify(actions[wrong])} is none of allow, ask and deny`;
  if (tools !== undefined && !(isObject(tools) && Object.values(tools).every((isOn) => typeof isOn === 'boolean')))
    return 'tools must map names to true or false';
  return typeof mode === 'string' && !/^(primary|subagent|all)$/.test(mode)
    ? `the mode "${mode}" is none of primary, subagent and all`
    : undefined;
}

/** The repository's settings and agent files, merged as opencode merges them. A person's own settings are not read. */
export function readProject(root: string): Project {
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
    const header = headerOf(text);
    if (typeof header === 'string' && /^(permission|tools):/m.test(text))
      report(file, 'ignored-limits', `opencode loads this agent without its limits, and says nothing: ${header}.`);
    const given: JsonObject = {
      ...(typeof header !== 'string' && header),
      ...(modes.includes(file) && { mode: 'primary' }),
    };
    define(typeof given.name === 'string' ? given.name : file.split('/').slice(2).join('/').slice(0, -3), file, given);
  }

  const shared = rulesFrom(merged(fromTools(own(config, 'tools')), own(config, 'permission')));
  const agents = [...new Set([...definitions.keys(), ...BUILT_IN.keys()])].flatMap((name): Agent[] => {
    const [{ file, settings } = { file: undefined, settings: undefined }, builtIn] = [
      definitions.get(name),
      BUILT_IN.get(name),
    ];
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
  const servers = keysOfAll(mcp)
    .filter((name) => ownAt(mcp, name, 'enabled') !== false)
    .map((name) => ({
      prefix: name.replace(/[^\w-]/g, '_'),
      role: roleOf([ownAt(mcp, name, 'command') ?? []].flat().map(String)),
    }));
  const tools = TOOL_FOLDERS.flatMap((folder) => namesIn(join(root, folder))).flatMap(
    (name) => /^(.+)\.[jt]s$/.exec(name)?.[1] ?? [],
  );
  const depth = own(config, 'subagent_depth');
  return { agents, servers, tools, depth: typeof depth === 'number' ? depth : 1, findings };
}
