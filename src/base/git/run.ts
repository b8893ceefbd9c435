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
  /** No value removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** Takes stdout as it comes, which is then not kept. */
  onText?(text: string): void;
}

/** Looking at a repository must start no program that it names, take no lock and fetch nothing. */
export const PASSIVE_ARGS = ['-c', 'core.fsmonitor=false', '-c', 'log.showSignature=false'];
export const PASSIVE_ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_LITERAL_PATHSPECS: '1' };

/** As `askGit`, for NUL-ended records, which are handled while git is still at work. */
export async function eachGitRecord(cwd: string, args: string[], take: (record: string) => void): Promise<void> {
  let rest = '';
  const onText = (text: string): void => {
    const [first = '', ...others] = text.split('\0');
    const records = [rest + first, ...others];
    rest = records.pop() ?? '';
    for (const record of records) take(record);
  };
  // Git would otherwise write to the pipe once for each commit.
  await runGit(cwd, [...PASSIVE_ARGS, ...args], { env: { ...PASSIVE_ENV, GIT_FLUSH: '0' }, onText });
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

/** Plumbing whose exit status is an answer. */
export function askGit(cwd: string, args: string[], input?: string): Promise<GitResult> {
  return runGit(cwd, [...PASSIVE_ARGS, ...args], { input, env: PASSIVE_ENV });
}

/** As `gitAnswer`, for a caller that cannot wait for a promise. */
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

/** Plumbing that has to succeed. */
export async function git(cwd: string, args: string[], input?: string): Promise<string> {
  const result = await askGit(cwd, args, input);
  if (result.status !== 0) throw gitFailure(args[0] ?? '', result);
  return result.stdout.toString();
}

/** The output without its last newline, or `undefined` if git says no. */
export async function gitAnswer(cwd: string, args: string[]): Promise<string | undefined> {
  const { status, stdout } = await askGit(cwd, args);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}
