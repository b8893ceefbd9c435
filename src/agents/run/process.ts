import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { refusal } from '../../base/errors.ts';
import { isOnPath } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { startGroup } from '../../base/process-group.ts';

const KEPT_STDERR = 4000;
/**
 * Matches the variables that opencode does not get: tend's own, a forge runner's, and those that would point git
 * outside the run's copy. A model provider's key must be passed on.
 */
const WITHHELD = /^(TEND_|GIT_|WEBEX_|RADKIT_|ACTIONS_|(GITEA|FORGEJO)_TOKEN$|WEBHOOK_SECRET$|REPOVINE_ROOT$)/;

export const NOT_INSTALLED =
  'model help needs opencode: `npm install --global opencode-ai`, then `opencode auth login`. All of it can be done by hand too.';

export const hasOpencode = (): boolean => isOnPath('opencode');

export interface Invocation {
  cwd: string;
  env: Record<string, string>;
  input?: string;
  signal: AbortSignal;
  onLine(line: string): void;
  /** The process is ended at once if its stderr matches this pattern. */
  fatal?: RegExp;
}

export interface ProcessResult {
  status: number | null;
  stderr: string;
}

/**
 * Returns the environment without the withheld variables, and without any other that contains a forge's token, as a
 * runner's `GITHUB_TOKEN` does.
 */
export function inheritedEnvironment(): NodeJS.ProcessEnv {
  const all = Object.entries(host().env);
  const tokens = all.flatMap(([name, value]) => (/^(TEND_\w+|GITEA|FORGEJO)_TOKEN$/.test(name) && value?.trim()) || []);
  return Object.fromEntries(
    all.filter(([name, value]) => !WITHHELD.test(name) && !tokens.some((token) => value?.includes(token))),
  );
}

export async function invoke(
  args: string[],
  { cwd, env, input, signal, onLine, fatal }: Invocation,
): Promise<ProcessResult> {
  if (!hasOpencode()) throw refusal(NOT_INSTALLED);
  // opencode trusts PWD more than its working directory, and waits for as long as its stdin is open.
  const { child, end, ended } = startGroup('opencode', args, {
    cwd,
    env: { ...inheritedEnvironment(), ...env, PWD: cwd },
    signal,
  });
  let stderr = '';
  child.stdin.on('error', () => {}).end(input);
  createInterface({ input: child.stdout }).on('line', onLine);
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk).slice(-KEPT_STDERR);
    if (fatal?.test(stderr)) end();
  });
  const status = await ended;
  signal.throwIfAborted();
  return { status, stderr: stripVTControlCharacters(stderr).trim() };
}
