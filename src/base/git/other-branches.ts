import { gitAnswerSync } from './run.ts';

/**
 * Runs `git log` over the commits that other branches have and HEAD lacks. Whatever takes the next number asks this, because
 * two branches that both take it collide when they are merged.
 */
export function logOfOtherBranches(root: string, logArgs: string[], paths: string[] = []): string {
  return gitAnswerSync(root, [...logArgs, '--branches', '--remotes', '--not', 'HEAD', '--', ...paths]) ?? '';
}
