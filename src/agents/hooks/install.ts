import type { FileChange } from '../../base/changes/change-set.ts';
import { readWorkFile, textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import type { Repo } from '../../base/git/repo.ts';
import { type JsonObject, ownAt } from '../../base/json.ts';
import { readJsonSettings, withEntry, withItem } from '../../engine/clients/json-settings.ts';

const CLAUDE_SETTINGS = '.claude/settings.json';
const PLUGIN = '.opencode/plugins/tend.js';
const CALL = 'tend hook claude-code';
/** The settings are shared through git. Someone with no tend, or an older one that exits with 2, must not be blocked. */
const HOOKS = [{ type: 'command', command: `${CALL} 2>/dev/null || true`, timeout: 5 }];
/** The model sees a hook's text only beside the tool's result, so it has to come with the read before an edit. */
const EVENTS: Record<string, JsonObject> = {
  PreToolUse: { matcher: 'Read|Edit|MultiEdit|Write|NotebookEdit', hooks: HOOKS },
  SessionStart: { hooks: HOOKS },
};

const PLUGIN_HEADER = '// Written by `tend setup --only hooks`.';
const PLUGIN_TEXT = String.raw`${PLUGIN_HEADER} It tells an agent what a file's annotation says, and never blocks a tool.
import { execFile } from 'node:child_process';

export const TendAnnotations = async ({ directory }) => {
  const ask = (event) =>
    new Promise((resolve) => {
      const child = execFile('tend', ['hook', 'opencode'], { timeout: 5000 }, (_error, stdout) => resolve(stdout));
      child.stdin.on('error', () => {}).end(JSON.stringify({ cwd: directory, ...event }));
    })
      .then((stdout) => JSON.parse(stdout).hookSpecificOutput.additionalContext)
      .catch(() => '');
  const starts = new Map();
  return {
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      if (!starts.has(sessionID)) starts.set(sessionID, ask({ hook_event_name: 'SessionStart', session_id: sessionID }));
      const text = await starts.get(sessionID);
      if (text) system.push(text);
    },
    async 'tool.execute.after'({ tool, sessionID, args }, output) {
      if (!['read', 'edit', 'write', 'apply_patch'].includes(tool) || typeof output?.output !== 'string') return;
      const patched = [...String(args?.patchText).matchAll(/^\*\*\* (?:Update|Delete) File: (.+)$/gm)].map((match) => match[1]);
      for (const file_path of args?.filePath ? [args.filePath] : patched) {
        const text = await ask({ hook_event_name: 'PostToolUse', session_id: sessionID, tool_input: { file_path } });
        if (text) output.output += '\n\n' + text;
      }
    },
    async event({ event }) {
      if (event.type === 'session.compacted')
        await ask({ hook_event_name: 'SessionStart', source: 'compact', session_id: event.properties?.sessionID });
    },
  };
};
`;

function claudeChanges({ root }: Repo): FileChange[] {
  const { path, text: before, data } = readJsonSettings(root, [CLAUDE_SETTINGS], ['hooks']);
  let after = before;
  for (const [event, entry] of Object.entries(EVENTS)) {
    const existing = ownAt(data, 'hooks', event);
    if (existing !== undefined && !Array.isArray(existing))
      throw new TendError(`hooks.${event} must be a list.`, { place: { file: path } });
    if (JSON.stringify(existing ?? []).includes(CALL)) continue;
    after =
      existing && after ? withItem(after, ['hooks', event], entry) : withEntry(after, {}, ['hooks', event], [entry]);
  }
  return after === before ? [] : [{ kind: 'file', path, before, after }];
}

/** Returns the changes that install the hooks for Claude Code and the plugin for opencode. Other hooks are kept. */
export function hookChanges(repo: Repo): FileChange[] {
  if (readWorkFile(repo.root, PLUGIN)?.includes(PLUGIN_HEADER) === false)
    throw refusal(`${PLUGIN} was not written by tend. Rename it, and try again.`);
  return [...claudeChanges(repo), ...textChanges(repo.root, PLUGIN, PLUGIN_TEXT)];
}
