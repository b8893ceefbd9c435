import { spawn, spawnSync } from 'node:child_process';
import { errorCode, TendError } from '../errors.ts';
import { host } from '../host.ts';

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

interface GitOptions {
  input?: string;
  /** A variable whose value is `undefined` is removed from the environment. */
  env?: NodeJS.ProcessEnv;
  /** Receives standard output as it arrives. The result then has none. */
  onText?(text: string): void;
}

/**
 * These settings make a read passive: it starts no program that the repository names, takes no lock and fetches
 * nothing.
 */
export const PASSIVE_ARGS = ['-c', 'core.fsmonitor=false', '-c', 'log.showSignature=false'];
export const PASSIVE_ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_LITERAL_PATHSPECS: '1' };

/**
 * Runs git with the passive settings, and passes each NUL-terminated record to `onRecord` while git is still running.
 */
export async function eachGitRecord(
  cwd: string,
  args: string[],
  onRecord: (record: string) => void,
): Promise<GitResult> {
  let rest = '';
  const onText = (text: string): void => {
    const [first = '', ...others] = text.split('\0');
    const records = [rest + first, ...others];
    rest = records.pop() ?? '';
    for (const record of records) onRecord(record);
  };
  // Git would otherwise write to the pipe once for each commit.
  return runGit(cwd, [...PASSIVE_ARGS, ...args], { env: { ...PASSIVE_ENV, GIT_FLUSH: '0' }, onText });
}

/** Runs git as the user would, hooks included. */
export function runGit(cwd: string, args: string[], { input, env, onText }: GitOptions = {}): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, { cwd, env: { ...host().env, ...env } });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    if (onText) child.stdout.setEncoding('utf8').on('data', onText);
    else child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    // Git may exit without reading its input; its status says why.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => {
      reject(
        errorCode(error) === 'ENOENT' ? new TendError('git was not found. Install it, or add it to PATH.') : error,
      );
    });
    child.on('close', (status) => {
      resolve({ status: status ?? 128, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
  });
}

/**
 * Runs git with the passive settings. A non-zero exit status is returned and not thrown, because it may be the answer.
 */
export function askGit(cwd: string, args: string[], input?: string): Promise<GitResult> {
  return runGit(cwd, [...PASSIVE_ARGS, ...args], { input, env: PASSIVE_ENV });
}

/** Runs git synchronously. Returns its output without the last newline, or `undefined` if it fails. */
export function gitAnswerSync(cwd: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', [...PASSIVE_ARGS, ...args], {
    cwd,
    env: { ...host().env, ...PASSIVE_ENV },
    maxBuffer: Infinity,
  });
  return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}

export function gitFailure(command: string, { stderr, stdout }: GitResult): TendError {
  const lines = (stderr.trim() || stdout.toString().trim()).split('\n');
  const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0];
  return new TendError(`git ${command} failed: ${cause || 'it was stopped, or a hook refused without a message.'}`);
}

/** Runs git with the passive settings and returns its output. Throws if it fails. */
export async function git(cwd: string, args: string[], input?: string): Promise<string> {
  const result = await askGit(cwd, args, input);
  if (result.status !== 0) throw gitFailure(args[0] ?? '', result);
  return result.stdout.toString();
}

/** Returns git's output without the last newline, or `undefined` if it fails. */
export async function gitAnswer(cwd: string, args: string[]): Promise<string | undefined> {
  const { status, stdout } = await askGit(cwd, args);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}
