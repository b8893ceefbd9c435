import { closeSync, existsSync, openSync, rmSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { followLinks, makeFolder, namesIn, readText, statOf } from '../../base/files.ts';
import type { Repo } from '../../base/git/repo.ts';
import { sha256 } from '../../base/hash.ts';
import { type MaybeJson, own, ownAt } from '../../base/json.ts';
import { fileText, sessionText } from './texts.ts';

const KEEP_MS = 7 * 24 * 60 * 60 * 1000;
/** Claude Code replaces a longer text with a preview. */
const MAX_LENGTH = 9000;

/** Finds the work tree around a folder without starting git, which would take a third of the hook's time. */
function repoAround(folder: string): Repo | undefined {
  const marker = join(folder, '.git');
  if (!existsSync(marker)) return dirname(folder) === folder ? undefined : repoAround(dirname(folder));
  const linked = statOf(marker)?.isFile() ? /^gitdir: (.+)/.exec(readText(marker) ?? '')?.[1] : undefined;
  const gitDir = linked ? resolve(folder, linked.trim()) : marker;
  return { root: folder, gitDir, stateDir: join(gitDir, 'tend') };
}

const sessionsFolder = ({ stateDir }: Repo): string => join(stateDir, 'cache', 'hooks');
const sessionFolder = (repo: Repo, event: MaybeJson): string =>
  join(sessionsFolder(repo), sha256(String(own(event, 'session_id'))).slice(0, 16));

/** Returns whether this agent has yet to be told about the file. A subagent shares its session's id, but not its memory. */
function isFirstTime(repo: Repo, event: MaybeJson, file: string): boolean {
  const marker = join(sessionFolder(repo, event), sha256(`${own(event, 'agent_id')} ${file}`).slice(0, 16));
  try {
    makeFolder(dirname(marker));
    closeSync(openSync(marker, 'wx'));
    return true;
  } catch {
    // Where nothing can be written, saying it again is better than never.
    return !existsSync(marker);
  }
}

function startSession(repo: Repo, event: MaybeJson): Promise<string> {
  const isOld = (path: string): boolean => (statOf(path)?.mtimeMs ?? 0) < Date.now() - KEEP_MS;
  const old = namesIn(sessionsFolder(repo))
    .map((name) => join(sessionsFolder(repo), name))
    .filter(isOld);
  // After these the model has forgotten what it was told.
  const hasForgotten = ['compact', 'clear'].includes(String(own(event, 'source')));
  for (const folder of [...old, ...(hasForgotten ? [sessionFolder(repo, event)] : [])])
    rmSync(folder, { recursive: true, force: true });
  return sessionText(repo);
}

async function textFor(event: MaybeJson): Promise<string> {
  const cwd = String(own(event, 'cwd') ?? '.');
  if (own(event, 'hook_event_name') === 'SessionStart') {
    const repo = repoAround(followLinks(resolve(cwd)));
    return repo ? startSession(repo, event) : '';
  }
  const named = ownAt(event, 'tool_input', 'file_path') ?? ownAt(event, 'tool_input', 'notebook_path');
  const path = typeof named === 'string' ? followLinks(resolve(cwd, named)) : undefined;
  const repo = path && repoAround(dirname(path));
  if (!path || !repo) return '';
  const file = relative(repo.root, path);
  const text = fileText(repo, file);
  return text && isFirstTime(repo, event, file) ? text : '';
}

/** Answers an event in Claude Code's format. The answer only adds text: it has no decision, so it neither blocks nor allows. */
export async function answerEvent(event: MaybeJson): Promise<object | undefined> {
  const hookEventName = own(event, 'hook_event_name');
  const text = ['SessionStart', 'PreToolUse', 'PostToolUse'].includes(String(hookEventName))
    ? await textFor(event)
    : '';
  return text ? { hookSpecificOutput: { hookEventName, additionalContext: text.slice(0, MAX_LENGTH) } } : undefined;
}
