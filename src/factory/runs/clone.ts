import { refusal } from '../../base/errors.ts';
import { type GitResult, gitFailure, runGit } from '../../base/git/run.ts';
import { host } from '../../base/host.ts';
import type { Forge } from '../forge/client.ts';

/** This many commits give an agent enough history to learn from. */
const DEPTH = 50;
/** A run adds at most two commits, and a push needs their parents. */
const COPIED_DEPTH = 4;
const STALLED_SECONDS = 60;
/** An agent with a shell could have written to the user's or the system's git settings, so neither is read. */
const CLEAN_ENV = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
const WITHHELD = /^(TEND_|GIT_(?!SSL_|EXEC_PATH)|SSH_ASKPASS$)/;

/**
 * A private git repository with no remote and no hooks. Only its fetches and pushes have the token in their
 * environment.
 */
export class Clone {
  readonly folder: string;
  private readonly forge: Forge;
  private readonly signal: AbortSignal;

  constructor(folder: string, forge: Forge, signal: AbortSignal) {
    this.folder = folder;
    this.forge = forge;
    this.signal = signal;
  }

  async git(args: string[], { input, env }: { input?: string; env?: Record<string, string> } = {}): Promise<string> {
    const result = await this.run(args, env, input);
    if (result.status !== 0) throw gitFailure(args.find((word) => /^[a-z][a-z-]*$/.test(word)) ?? '', result);
    return result.stdout.toString().replace(/\n$/, '');
  }

  /** Fetches a ref or a commit, and returns the commit's id. */
  async fetch(wanted: string, depth = DEPTH): Promise<string> {
    const args = [
      'fetch',
      '--quiet',
      '--no-tags',
      `--depth=${Math.min(depth, 2 ** 31 - 1)}`,
      this.forge.gitUrl,
      wanted,
    ];
    await this.git(args, { env: this.transferEnv() });
    return this.git(['rev-parse', 'FETCH_HEAD']);
  }

  /**
   * Creates the repository with a commit of another private one, and that commit's nearest ancestors. A commit's id
   * vouches for its content, so this is safe even if a model's code has had access to the other repository.
   */
  async copy(source: Clone, commit: string): Promise<void> {
    await this.init(commit);
    await this.git([
      '-c',
      'protocol.version=2',
      'fetch',
      '--quiet',
      '--no-tags',
      `--depth=${COPIED_DEPTH}`,
      source.folder,
      commit,
    ]);
  }

  /** Creates the repository. `like` is any commit id from the forge, whose length shows which hash to use. */
  async init(like: string): Promise<void> {
    await this.git(['init', '--quiet', '--template=', `--object-format=${like.length === 64 ? 'sha256' : 'sha1'}`]);
  }

  /** Returns the tip of a branch on the forge, or undefined if there is no such branch. */
  async tipOf(branch: string): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`;
    const listed = await this.git(['ls-remote', this.forge.gitUrl, ref], { env: this.transferEnv() });
    return listed
      .split('\n')
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split('\t')[0];
  }

  /**
   * Pushes the commit. With `replaces`, it takes the place of that tip, but only if the branch is still there. Without
   * it, nothing is forced.
   */
  async push(commit: string, branch: string, replaces?: string): Promise<void> {
    const ref = `refs/heads/${branch}`;
    const args = [
      'push',
      '--quiet',
      ...(replaces === undefined ? [] : [`--force-with-lease=${ref}:${replaces}`]),
      this.forge.gitUrl,
      `${commit}:${ref}`,
    ];
    const result = await this.run(args, this.transferEnv());
    if (result.status === 0) return;
    if (!/stale info|fetch first|non-fast-forward/.test(result.stderr)) throw gitFailure('push', result);
    throw refusal(`someone pushed to ${branch} during the run. Their work is kept, and this run's is not.`);
  }

  private transferEnv(): Record<string, string> {
    const settings = [
      [`http.${this.forge.gitUrl}.extraHeader`, `Authorization: token ${this.forge.http.credential.token}`],
      ['http.followRedirects', 'false'],
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', String(STALLED_SECONDS)],
    ];
    return Object.fromEntries([
      ['GIT_CONFIG_COUNT', String(settings.length)],
      ...settings.flatMap(([key, value], at) => [
        [`GIT_CONFIG_KEY_${at}`, key],
        [`GIT_CONFIG_VALUE_${at}`, value],
      ]),
    ]);
  }

  /** Runs git, and leaves it to the caller to judge the exit status. */
  run(args: string[], env?: Record<string, string>, input?: string): Promise<GitResult> {
    this.signal.throwIfAborted();
    const withheld = Object.keys(host().env).flatMap((name) => (WITHHELD.test(name) ? [[name, undefined]] : []));
    return runGit(this.folder, args, { input, env: { ...Object.fromEntries(withheld), ...CLEAN_ENV, ...env } });
  }
}
