import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { FileChange } from '../../base/changes/change-set.ts';
import { readWorkFile } from '../../base/changes/work-files.ts';
import { attempt, TendError } from '../../base/errors.ts';
import { isOnPath } from '../../base/files.ts';
import { type Finding, findingFrom } from '../../base/findings.ts';
import type { Repo } from '../../base/git/repo.ts';
import { isObject, type Json, type JsonObject, type MaybeJson, own } from '../../base/json.ts';

const SERVER = 'tend';

interface Client {
  name: string;
  /** The first that exists is used, else the last is made. */
  files: string[];
  section: string;
  /** The files are shared through git, so they name the command and not this machine's path to it. */
  entry: JsonObject;
  blank: JsonObject;
}

const CLIENTS: Client[] = [
  {
    name: 'opencode',
    files: ['opencode.jsonc', 'opencode.json'],
    section: 'mcp',
    entry: { type: 'local', command: ['tend', 'mcp'], enabled: true },
    // opencode rewrites a file that lacks this.
    blank: { $schema: 'https://opencode.ai/config.json' },
  },
  {
    name: 'Claude Code',
    files: ['.mcp.json'],
    section: 'mcpServers',
    entry: { command: 'tend', args: ['mcp'] },
    blank: {},
  },
];

interface Settings {
  path: string;
  text: string | undefined;
  /** Our server's entry, if there is one. */
  entry: MaybeJson;
}

function readSettings(repo: Repo, { files, section }: Client): Settings {
  const path = files.find((file) => readWorkFile(repo.root, file) !== undefined) ?? files.at(-1) ?? '';
  const text = readWorkFile(repo.root, path);
  const source = text?.replace('\uFEFF', ' ') ?? '';
  const errors: ParseError[] = [];
  const settings = (parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}) as Json;
  const [error] = errors;
  const place = { file: path, line: source.slice(0, error?.offset ?? 0).split('\n').length };
  if (error)
    throw new TendError(`not valid JSON (${printParseErrorCode(error.error)}). Correct it there.`, {
      rule: 'invalid-json',
      place,
    });
  if (!isObject(settings) || !isObject(own(settings, section) ?? {})) {
    throw new TendError(`the file and its "${section}" must be objects.`, { rule: 'invalid-config', place });
  }
  return { path, text, entry: own(own(settings, section), SERVER) };
}

/** Inserts the entry in the file's own indentation and line endings. Comments and other keys stay. */
function withServer(text: string | undefined, { section, entry, blank }: Client): string {
  const bom = text?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const source = text?.trim() ? text.slice(bom.length) : `${JSON.stringify(blank, null, 2)}\n`;
  const indent = /^[ \t]+(?=")/m.exec(source)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent.length,
    eol: source.includes('\r\n') ? '\r\n' : '\n',
  };
  // Laid out here, since the library's formatter also rewrites the neighbouring lines.
  const hasSection = own(parse(source) as Json, section) !== undefined;
  const plain = modify(source, [section, SERVER], entry, {});
  const [edit] = plain;
  if (!edit || plain.length > 1 || !/^,/.test(edit.content) || !source.trim().includes('\n')) {
    return bom + applyEdits(source, modify(source, [section, SERVER], entry, { formattingOptions }));
  }
  const margin = formattingOptions.eol + indent.repeat(hasSection ? 2 : 1);
  const [key, value] = hasSection ? [SERVER, entry] : [section, { [SERVER]: entry }];
  const property = `${margin}"${key}": ${JSON.stringify(value, null, indent).replaceAll('\n', margin)}`;
  // A comment at the end of the last line stays with that line.
  const [tail = '', comma = '', comment = ''] =
    /^(?:[ \t]*(,))?([ \t]*\/\/[^\r\n]*)?/.exec(source.slice(edit.offset)) ?? [];
  return `${bom}${source.slice(0, edit.offset)},${comment}${property}${comma}${source.slice(edit.offset + tail.length)}`;
}

/** Adds the server to each client's project settings. An entry that is there already is the user's, and stays. */
export function mcpSettingsChanges(repo: Repo): FileChange[] {
  return CLIENTS.flatMap((client) => {
    const { path, text, entry } = readSettings(repo, client);
    return entry === undefined ? { kind: 'file', path, before: text, after: withServer(text, client) } : [];
  });
}

export function checkMcpSettings(repo: Repo): Finding[] {
  return CLIENTS.flatMap((client): Finding[] => {
    const settings = attempt(() => readSettings(repo, client));
    if (settings instanceof TendError) return [findingFrom(settings, '')];
    const { path: file, text, entry } = settings;
    const place = { file, line: 1, column: 1 };
    if (entry === undefined) {
      const message = `${client.name} is not given tend's tools. Run \`tend setup\`.`;
      return text === undefined ? [] : [{ severity: 'note', rule: 'mcp-not-set-up', ...place, message }];
    }
    if ([own(entry, 'command')].flat()[0] !== 'tend' || isOnPath('tend')) return [];
    return [
      {
        severity: 'warning',
        rule: 'mcp-command-missing',
        ...place,
        message: `${client.name} starts \`tend\`, which is not on PATH. Install it globally.`,
      },
    ];
  });
}
