import { gitAnswerSync } from './run.ts';

/**
 * Runs `git log` over the commits that other branches have and HEAD lacks. Code that allocates the next id calls this,
 * because two branches that allocate the same id collide when they are merged.
 */
export function logOfOtherBranches(root: string, logArgs: string[], paths: string[] = []): string {
  return gitAnswerSync(root, [...logArgs, '--branches', '--remotes', '--not', 'HEAD', '--', ...paths]) ?? '';
}
