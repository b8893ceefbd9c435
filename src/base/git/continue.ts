import { type Operation, readGitFile } from './operation.ts';
import type { Repo } from './repo.ts';
import { type GitResult, runGit } from './run.ts';

export interface Continuation {
  label: string;
  args: string[];
  /** Git will ask for a commit message, so it needs the terminal. */
  interactive: boolean;
}

/** How to go on once nothing is unmerged. A stash pop or a squash has no next step of git's own. */
export function continuationOf(repo: Repo, { kind }: Operation): Continuation | undefined {
  if (kind === 'stash' || kind === 'squash') return undefined;
  const stoppedAt = readGitFile(repo, 'rebase-merge/done')?.split('\n').at(-1) ?? '';
  const ahead = `${stoppedAt}\n${readGitFile(repo, 'rebase-merge/git-rebase-todo') ?? ''}`;
  return {
    label: kind === 'merge' ? 'commit the merge' : `continue the ${kind}`,
    args: [kind, '--continue'],
    interactive: /^(reword|r|squash|s|fixup -c|merge -c) /m.test(ahead),
  };
}

/** Keeps the commit messages that git prepared. */
export function continueUnattended(repo: Repo, { args }: Continuation): Promise<GitResult> {
  return runGit(repo.root, args, { env: { GIT_EDITOR: 'true' } });
}
