import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { refusal } from '../base/errors.ts';
import { readText } from '../base/files.ts';

const NOT_FOUND = [126, 127];

/** Runs a program on the terminal, which the caller has handed off. */
export async function runInTerminal(command: string, args: string[], cwd?: string): Promise<number> {
  const [status] = (await once(spawn(command, args, { cwd, stdio: 'inherit' }), 'close')) as [number | null];
  return status ?? 128;
}

/** Only editors that are known to take a line get one: any other would open it as a file. */
function argumentsFor(editor: string, path: string, line: number | undefined): string[] {
  const isOneOf = (names: string): boolean =>
    line !== undefined && new RegExp(`(^|[/ "'])(${names})([ "']|$)`).test(editor);
  if (isOneOf('[gn]?vim?|nano|pico|emacs|emacsclient|micro|kak|joe|mg|ne|gedit')) return [`+${line}`, path];
  if (isOneOf('code|codium|cursor')) return ['--goto', `${path}:${line}`];
  return [isOneOf('hx|subl|zed') ? `${path}:${line}` : path];
}

export async function editFile(path: string, line?: number): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  if (editor === 'vi' && !process.stdin.isTTY)
    throw refusal('vi needs a terminal. Set VISUAL or EDITOR, or give a file.');
  // As in git: the setting is a shell command, and the path is only ever an argument.
  const status = await runInTerminal('sh', ['-c', `${editor} "$@"`, editor, ...argumentsFor(editor, path, line)]);
  if (NOT_FOUND.includes(status)) throw refusal(`The editor "${editor}" could not be started. Set VISUAL or EDITOR.`);
  if (status !== 0) throw refusal(`The editor exited with status ${status}, so tend saved nothing.`);
}

/** The text as the editor left it. `name` gives the editor a hint of the syntax. */
export async function editText(text: string, name: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'tend-'));
  const path = join(folder, name.replace(/[^\w.-]+/g, '-').slice(-80));
  try {
    writeFileSync(path, `${text}\n`);
    await editFile(path);
    return readText(path, 'your edit') ?? '';
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
