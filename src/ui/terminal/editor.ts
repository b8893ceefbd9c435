import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Drafts } from '../../base/drafts.ts';
import { attemptAsync, orUndefined, refusal, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { host } from '../../base/host.ts';

const NOT_FOUND = [126, 127];

/** Runs a program on the terminal and returns its exit status. The caller must have handed the terminal off. */
export async function runInTerminal(command: string, args: string[], cwd?: string): Promise<number> {
  const [status] = (await once(spawn(command, args, { cwd, env: host().env, stdio: 'inherit' }), 'close')) as [
    number | null,
  ];
  return status ?? 128;
}

/** Returns the editor's arguments. Only known editors get the line number, since others would open it as a file. */
function argumentsFor(editor: string, path: string, line: number | undefined): string[] {
  const isOneOf = (names: string): boolean =>
    line !== undefined && new RegExp(`(^|[/ "'])(${names})([ "']|$)`).test(editor);
  if (isOneOf('[gn]?vim?|nano|pico|emacs|emacsclient|micro|kak|joe|mg|ne|gedit')) return [`+${line}`, path];
  if (isOneOf('code|codium|cursor')) return ['--goto', `${path}:${line}`];
  return [isOneOf('hx|subl|zed') ? `${path}:${line}` : path];
}

export async function editFile(path: string, line?: number): Promise<void> {
  const editor = host().env.VISUAL || host().env.EDITOR || 'vi';
  if (editor === 'vi' && !host().stdin.isTTY)
    throw refusal('vi needs a terminal. Set VISUAL or EDITOR, or give a file.');
  // As in git, the editor setting is a shell command. The path is passed as an argument, so the shell never parses it.
  const status = await runInTerminal('sh', ['-c', `${editor} "$@"`, editor, ...argumentsFor(editor, path, line)]);
  if (NOT_FOUND.includes(status)) throw refusal(`The editor "${editor}" could not be started. Set VISUAL or EDITOR.`);
  if (status !== 0) throw refusal(`The editor exited with status ${status}, so tend saved nothing.`);
}

/**
 * Returns the text as the editor left it. A changed text stays on disk as the draft of `key`, until the caller drops that.
 * `name` gives the editor a hint of the syntax.
 */
export async function editText(drafts: Drafts, key: string, name: string, text: string): Promise<string> {
  const start = `${text}\n`;
  const path = drafts.create(name, start);
  const edited = await attemptAsync(editFile(path).then(() => readText(path, 'your edit') ?? ''));
  const isChanged = edited instanceof TendError ? !orUndefined(() => readText(path) === start) : edited !== start;
  // An unreadable text gets a key of its own, so that no later edit resumes from it.
  if (isChanged) drafts.adopt(edited instanceof TendError ? path : key, path);
  else drafts.remove(path);
  if (!(edited instanceof TendError)) return edited;
  throw isChanged
    ? new TendError(`${edited.message} Your text is kept in ${path}`, { exitCode: edited.exitCode })
    : edited;
}
