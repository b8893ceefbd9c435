import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from './config.ts';
import { readGitFile } from './heads.ts';
import { hasStagedChanges } from './index-file.ts';
import type { Operation } from './operation.ts';
import { askPorcelain, runPorcelain } from './porcelain.ts';
import type { Repo } from './repo.ts';
import { type GitResult, runGit } from './run.ts';

export interface Continuation {
  label: string;
  args: string[];
  /** Git will ask for a commit message, so it needs the terminal. */
  interactive: boolean;
}

const stoppedAt = (repo: Repo): string => readGitFile(repo, 'rebase-merge/done')?.split('\n').at(-1) ?? '';
const asksForMessage = (steps: string): boolean => /^(reword|r|squash|s|fixup -c|merge -c) /m.test(steps);

/**
 * Returns the git command that continues the operation once nothing is unmerged. A stash pop and a squash have none.
 */
export function continuationOf(repo: Repo, { kind, isUnapplied }: Operation): Continuation | undefined {
  if (kind === 'stash' || kind === 'squash' || isUnapplied) return undefined;
  return {
    label: kind === 'merge' ? 'commit the merge' : `continue the ${kind}`,
    args: [kind, '--continue'],
    interactive: asksForMessage(`${stoppedAt(repo)}\n${readGitFile(repo, 'rebase-merge/git-rebase-todo') ?? ''}`),
  };
}

interface StoppedCommit {
  /** The message that git has prepared, with its own comments. */
  prepared: string;
  /** The message of the commit that is being replayed, if there is one. */
  original: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
}

/** Returns one commit in a format of `git log`, or an empty string if there is no such commit. */
async function formatCommit(repo: Repo, revision: string, format: string): Promise<string> {
  const { status, stdout } = await askPorcelain(repo.root, ['log', '-1', `--format=${format}`, revision, '--']);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : '';
}

const messageOf = (repo: Repo, revision: string): Promise<string> => formatCommit(repo, revision, '%B');

async function authorOf(repo: Repo, revision: string): Promise<NodeJS.ProcessEnv> {
  const author = await formatCommit(repo, revision, '%an%n%ae%n%aI');
  const [GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE] = author.split('\n');
  return author ? { GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE } : {};
}

/** Returns the commit that `--continue` would make first, or nothing if it makes none or asks the person for its message. */
async function stoppedCommit(repo: Repo, kind: string): Promise<StoppedCommit | undefined> {
  const isMerge = readGitFile(repo, 'MERGE_HEAD') !== undefined;
  if (!isMerge && !(await hasStagedChanges(repo))) return undefined;
  const prepared = readGitFile(repo, 'MERGE_MSG') ?? '';
  if (kind !== 'rebase') return { prepared, original: await messageOf(repo, 'CHERRY_PICK_HEAD'), args: [] };
  const step = stoppedAt(repo);
  if (!step || asksForMessage(step)) return undefined;
  // A rebase runs no commit hooks, and signs if it was asked to.
  const args = ['--no-verify', ...[readGitFile(repo, 'rebase-merge/gpg_sign_opt') ?? []].flat()];
  const original = await messageOf(repo, 'REBASE_HEAD');
  if (readGitFile(repo, 'rebase-merge/amend') === undefined)
    return {
      prepared: readGitFile(repo, 'rebase-merge/message') ?? prepared,
      original,
      args,
      env: await authorOf(repo, 'REBASE_HEAD'),
    };
  const amended = step.startsWith('fixup -C') ? original.replace(/^amend! .*\n+/, '') : await messageOf(repo, 'HEAD');
  return { prepared: amended, original: amended, args: [...args, '--amend'] };
}

/**
 * `--continue` passes the message through an editor, and then strips every line that starts with the comment character, such
 * as the subject "#412 Fix the total". So a commit with such a line is made here. Returns nothing for any other.
 */
async function commitKeepingMessage(repo: Repo, kind: string): Promise<GitResult | undefined> {
  const stopped = kind === 'am' ? undefined : await stoppedCommit(repo, kind);
  if (!stopped) return undefined;
  const configured = await readConfig(repo, 'core.commentChar');
  const mark = configured && configured !== 'auto' ? configured : '#';
  const original = new Set(stopped.original.split('\n'));
  const isGitComment = (line: string): boolean =>
    line.startsWith(mark) && /^(\s|$)/.test(line.slice(mark.length)) && !original.has(line);
  const lines = stopped.prepared.split('\n').filter((line) => !isGitComment(line));
  if (!lines.some((line) => line.startsWith(mark))) return undefined;
  const args = ['commit', '--cleanup=whitespace', '--file=-', ...stopped.args];
  return runPorcelain(repo.root, args, { input: lines.join('\n'), env: stopped.env });
}

/** Continues, skips or aborts. It commits with the commit messages that git prepared. `runInteractively` gives git the terminal. */
export async function continueOperation(
  repo: Repo,
  { args, interactive }: Continuation,
  runInteractively: (args: string[]) => Promise<number>,
): Promise<GitResult> {
  const committed = args[1] === '--continue' ? await commitKeepingMessage(repo, args[0] ?? '') : undefined;
  const hasMore = ['rebase-merge', 'sequencer'].some((name) => existsSync(join(repo.gitDir, name)));
  if (committed && (committed.status !== 0 || !hasMore)) return committed;
  if (interactive) return { status: await runInteractively(args), stdout: Buffer.alloc(0), stderr: '' };
  return runGit(repo.root, args, { env: { GIT_EDITOR: 'true' } });
}
