import { createInterface } from 'node:readline/promises';
import type { ChangeSet } from '../base/changes/change-set.ts';
import { unifiedDiff } from '../base/changes/preview.ts';
import { refusal } from '../base/errors.ts';
import type { Repo } from '../base/git/repo.ts';
import { apply, preview } from '../inbox/changes.ts';
import { type Options, requireWritable } from './options.ts';
import { print, say } from './output.ts';

function printDiff(set: ChangeSet): void {
  print(preview(set).flatMap(unifiedDiff));
}

/** Applies the set, or with `--dry-run` prints it. */
export async function carryOut(repo: Repo, set: ChangeSet, options: Options): Promise<void> {
  requireWritable(options);
  if (!options.dryRun) return apply(repo, set);
  if (!options.json) printDiff(set);
  say('Dry run: nothing was written.');
}

/** Shows the set and asks, unless `--yes` has answered already. */
export async function requireApproval(set: ChangeSet, options: Options): Promise<void> {
  requireWritable(options);
  if (options.dryRun) return;
  if (!options.json) printDiff(set);
  if (options.yes) return;
  if (!process.stdin.isTTY || options.json) throw refusal('Nothing was written. Add --yes to apply this.');
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const answer = await Promise.race([prompt.question('Apply this? [y/N] '), closed]);
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw refusal('Nothing was written.');
}

export function changeReport(set: ChangeSet, { dryRun }: Options): object {
  const changes = preview(set).map((change) => ({ target: change.target, diff: unifiedDiff(change).join('\n') }));
  return { title: set.title, applied: !dryRun && changes.length > 0, changes };
}
