import type { FileChange } from '../base/changes/change-set.ts';
import { attempt, TendError } from '../base/errors.ts';
import { isOnPath } from '../base/files.ts';
import { type Finding, fileFinding, findingFrom } from '../base/findings.ts';
import type { Repo } from '../base/git/repo.ts';
import { type JsonObject, type MaybeJson, own, ownAt } from '../base/json.ts';
import { type JsonSettings, readJsonSettings, withEntry } from '../engine/clients/json-settings.ts';
import { BLANK_SETTINGS, SETTINGS_FILES } from '../engine/clients/paths.ts';

const SERVER = 'tend';

interface Client {
  name: string;
  /** The first of these files that exists is used. If none exists, the last is created. */
  files: string[];
  section: string;
  /** The settings are shared through git, so the entry names the command and not its path on one machine. */
  entry: JsonObject;
  blank: JsonObject;
}

const CLIENTS: Client[] = [
  {
    name: 'opencode',
    files: SETTINGS_FILES,
    section: 'mcp',
    entry: { type: 'local', command: ['tend', 'mcp'], enabled: true },
    blank: BLANK_SETTINGS,
  },
  {
    name: 'Claude Code',
    files: ['.mcp.json'],
    section: 'mcpServers',
    entry: { command: 'tend', args: ['mcp'] },
    blank: {},
  },
];

function readSettings({ root }: Repo, { files, section }: Client): JsonSettings & { entry: MaybeJson } {
  const settings = readJsonSettings(root, files, [section]);
  return { ...settings, entry: ownAt(settings.data, section, SERVER) };
}

/** Adds the server to each client's project settings. An existing entry belongs to the user, and is kept. */
export function mcpSettingsChanges(repo: Repo): FileChange[] {
  return CLIENTS.flatMap((client) => {
    const { path, text, entry } = readSettings(repo, client);
    return entry === undefined
      ? {
          kind: 'file',
          path,
          before: text,
          after: withEntry(text, client.blank, [client.section, SERVER], client.entry),
        }
      : [];
  });
}

export function checkMcpSettings(repo: Repo): Finding[] {
  return CLIENTS.flatMap((client): Finding[] => {
    const settings = attempt(() => readSettings(repo, client));
    if (settings instanceof TendError) return [findingFrom(settings, '')];
    const { path: file, text, entry } = settings;
    if (entry === undefined) {
      const message = `${client.name} is not given tend's tools. Run \`tend setup\`.`;
      return text === undefined ? [] : [fileFinding('note', 'mcp-not-set-up', file, message)];
    }
    if ([own(entry, 'command')].flat()[0] !== 'tend' || isOnPath('tend')) return [];
    return [
      fileFinding(
        'warning',
        'mcp-command-missing',
        file,
        `${client.name} starts \`tend\`, which is not on PATH. Install it globally.`,
      ),
    ];
  });
}
