import type { SimpleGit } from 'simple-git';
import { host } from '../host.ts';
import { type GitResult, PASSIVE_ARGS, PASSIVE_ENV } from './run.ts';

// Runs git through simple-git, which is loaded on first use. docs/architecture.md says which commands go this way.

interface PorcelainOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
}

/** Runs git as the user would, with their hooks and their whole environment. The caller checks the status. */
export async function runPorcelain(
  cwd: string,
  args: string[],
  { input, env: overrides }: PorcelainOptions = {},
): Promise<GitResult> {
  const { simpleGit } = await import('simple-git');
  const env = { ...host().env, ...overrides };
  let result: GitResult = { status: 128, stdout: Buffer.alloc(0), stderr: '' };
  const client = simpleGit({
    baseDir: cwd,
    // The environment is the user's own, and the settings in `args` are constants, so neither needs simple-git's guards.
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    // The first admits what `git -c` passes to a hook or an alias. The second lets hooks abbreviate git's options.
    unsafe: { allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true },
    // By default it stops reading 50 ms after git exits, which can cut the output on a busy machine.
    completion: { onClose: true, onExit: false },
    // It leaves standard input open if the text is empty, and git would wait for ever.
    input: () => (input === '' ? '\n' : input),
    // Its own check takes a silent failure, or an end by a signal, for success.
    errors(_error, { exitCode, stdOut, stdErr }) {
      result = { status: exitCode ?? 128, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() };
      return undefined;
    },
  });
  await client.env(env).raw(args);
  return result;
}

/** Runs a command that only reads, with the same passive settings as `askGit`. */
export function askPorcelain(cwd: string, args: string[]): Promise<GitResult> {
  return runPorcelain(cwd, [...PASSIVE_ARGS, ...args], { env: PASSIVE_ENV });
}

/** Returns a client that ignores inherited GIT_* variables, for a repository that must come out the same for everyone. */
export async function isolatedGit(cwd: string): Promise<SimpleGit> {
  const { simpleGit } = await import('simple-git');
  return simpleGit(cwd);
}
