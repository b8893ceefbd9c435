import type { FileChange } from '../base/changes/change-set.ts';
import { readWorkFile, textChanges } from '../base/changes/work-files.ts';
import { attempt, reasonOf, TendError } from '../base/errors.ts';
import { isOnPath } from '../base/files.ts';
import { type Finding, fileFinding, findingFrom } from '../base/findings.ts';
import type { Repo } from '../base/git/repo.ts';
import { type JsonObject, type MaybeJson, own, ownAt } from '../base/json.ts';
import { plainText } from '../base/text.ts';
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

const CURSOR: Client = {
  name: 'Cursor',
  files: ['.cursor/mcp.json'],
  section: 'mcpServers',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor expands this, since it may start a server in another folder.
  entry: { type: 'stdio', command: 'tend', args: ['mcp', '-C', '${workspaceFolder}'] },
  blank: {},
};
const CODEX_FILE = '.codex/config.toml';
const CODEX_TABLE = `[mcp_servers.${SERVER}]\ncommand = "tend"\nargs = ["mcp"]\n`;

function readSettings({ root }: Repo, { files, section }: Client): JsonSettings & { entry: MaybeJson } {
  const settings = readJsonSettings(root, files, [section]);
  return { ...settings, entry: ownAt(settings.data, section, SERVER) };
}

/** Adds the server to each client's project settings. An existing entry belongs to the user, and is kept. */
export function mcpSettingsChanges(repo: Repo, clients = CLIENTS): FileChange[] {
  return clients.flatMap((client) => {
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

export const cursorChanges = (repo: Repo): FileChange[] => mcpSettingsChanges(repo, [CURSOR]);

export async function codexChanges({ root }: Repo): Promise<FileChange[]> {
  const { parse } = await import('smol-toml');
  const serversIn = (text: string, problem: string): MaybeJson => {
    try {
      return own(parse(text) as MaybeJson, 'mcp_servers');
    } catch (error) {
      throw new TendError(`${problem}: ${reasonOf(error).split('\n')[0]}`, {
        rule: 'invalid-config',
        place: { file: CODEX_FILE },
      });
    }
  };
  const before = plainText(readWorkFile(root, CODEX_FILE) ?? '');
  if (own(serversIn(before, 'it is not valid TOML'), SERVER) !== undefined) return [];
  const after = before.trim() === '' ? CODEX_TABLE : `${before.trimEnd()}\n\n${CODEX_TABLE}`;
  serversIn(after, 'a table cannot be added to mcp_servers as it is written, so add the server by hand');
  return textChanges(root, CODEX_FILE, after);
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
