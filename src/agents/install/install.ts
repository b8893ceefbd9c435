import { join } from 'node:path';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { linkOnPath, statOf } from '../../base/files.ts';
import { isObject, type Json, type JsonObject, ownAt } from '../../base/json.ts';
import { plural } from '../../base/text.ts';
import { writeYaml } from '../../base/yaml.ts';
import { ENTRY } from '../../engine/bootstrap/context-files.ts';
import { shortHash } from '../../engine/bootstrap/inputs.ts';
import { textAt } from '../../engine/bootstrap/tree.ts';
import { readJsonSettings, withEntry } from '../../engine/clients/json-settings.ts';
import { BLANK_SETTINGS, SETTINGS_FILES } from '../../engine/clients/paths.ts';
import { findSameNamedFile } from '../../engine/clients/same-named-files.ts';
import { AGENT_DEFINITIONS, type AgentDefinition, permissionOf, SERVER_PREFIX } from './definitions.ts';
import { SKILLS } from './skills.ts';
import { TEAM_DEFINITIONS } from './team.ts';

const STAMP = /\n<!-- Written by tend agents install \(format 1, (\w+)\)\..*-->\s*$/m;

/**
 * Returns a file's text with a hash at its end. A later release uses the hash to tell its own text, which it may
 * replace, from a person's edits.
 */
function stamped(header: JsonObject, body: string): string {
  const text = `---\n${writeYaml(header)}---\n\n${body}\n`;
  return `${text}\n<!-- Written by tend agents install (format 1, ${shortHash(text)}). Once you edit it, it is kept. -->\n`;
}

function agentText(member: AgentDefinition): string {
  const { description, mode, instructions, goldenRules = [] } = member;
  const rules = goldenRules.map((rule, at) => `- **GR-${String(at + 1).padStart(3, '0')}:** ${rule}`);
  const body = [
    `Read ${ENTRY} first, if there is one.`,
    instructions,
    'These rules outrank all the rest:',
    `<!-- GOLDEN_RULES_START -->\n${rules.join('\n') || '_No golden rules defined yet._'}\n<!-- GOLDEN_RULES_END -->`,
  ];
  return stamped({ description, mode, permission: permissionOf(member) }, body.join('\n\n'));
}

function ownerOf(root: string, path: string): 'tend' | 'edited' | 'other' {
  if (linkOnPath(root, path) || findSameNamedFile(root, path)) return 'other';
  const text = textAt(root, path);
  if (text === undefined) return statOf(join(root, path)) ? 'other' : 'tend';
  const [, hash] = STAMP.exec(text) ?? [];
  if (!hash) return 'other';
  return shortHash(text.replace(STAMP, '')) === hash ? 'tend' : 'edited';
}

const agentFile = ({ name }: AgentDefinition): string => `.opencode/agents/${name}.md`;

/**
 * Adds the settings that are missing. `members` must not include someone else's agent, because an allow-list would
 * break it.
 */
function settingsChanges(root: string, members: AgentDefinition[]): FileChange[] {
  const { path, text, data } = readJsonSettings(root, SETTINGS_FILES, ['mcp', 'agent']);
  const blanket = typeof data.permission === 'string' ? { '*': data.permission } : undefined;
  const others = `${SERVER_PREFIX}*`;
  const entries: [string[], Json][] = [
    ...[...new Set(members.map(({ role }) => role))].map((role): [string[], Json] => [
      ['mcp', SERVER_PREFIX + role],
      { type: 'local', command: ['tend', 'mcp', '--role', role], enabled: true },
    ]),
    // No other agent gets these servers' tools.
    [['permission', others], 'deny'],
    ...members
      .filter(({ name }) => isObject(ownAt(data, 'agent', name) ?? {}))
      .map((member): [string[], Json] => [['agent', member.name, 'permission'], permissionOf(member)]),
  ];
  const start = blanket ? withEntry(text, BLANK_SETTINGS, ['permission'], blanket) : text;
  const after = entries
    .filter(([keys]) => ownAt(data, ...keys) === undefined)
    .reduce((edited: string | undefined, [keys, value]) => withEntry(edited, BLANK_SETTINGS, keys, value), start);
  return after === text ? [] : [{ kind: 'file', path, before: text, after }];
}

export function planInstall(root: string, team?: 'too' | 'only'): Plan<{ kept: string[] }> {
  const definitions = [...(team === 'only' ? [] : AGENT_DEFINITIONS), ...(team ? TEAM_DEFINITIONS : [])];
  const files = [
    ...definitions.map((member) => ({ path: agentFile(member), text: agentText(member) })),
    ...Object.entries(team === 'only' ? {} : SKILLS).map(([name, [description, body]]) => ({
      path: `.opencode/skills/${name}/SKILL.md`,
      text: stamped({ name, description }, body),
    })),
  ].map((file) => ({ ...file, owner: ownerOf(root, file.path) }));
  const kept = files.filter(({ owner }) => owner !== 'tend');
  const members = definitions.filter((member) => ownerOf(root, agentFile(member)) !== 'other');
  const changes = [
    ...(members.length > 0 ? settingsChanges(root, members) : []),
    ...files.flatMap(({ path, text, owner }) => (owner === 'tend' ? textChanges(root, path, text) : [])),
  ];
  return {
    set: { title: 'install the agents', changes },
    summary:
      changes.length > 0
        ? `Wrote ${plural(changes.length, 'file')}. Commit them; \`tend agents audit\` shows what each agent can do.`
        : 'The agents are installed already.',
    warnings: [
      ...kept.map(
        ({ path, owner }) =>
          `${findSameNamedFile(root, path) ?? path} ${owner === 'edited' ? 'was edited' : "is not tend's"}, and is kept. Move it out of that folder to get tend's.`,
      ),
      ...(statOf(join(root, ENTRY)) ? [] : [`The agents read ${ENTRY} first. \`tend context bootstrap\` writes it.`]),
    ],
    result: { kept: kept.map(({ path }) => path) },
  };
}
