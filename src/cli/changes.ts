import { createInterface } from 'node:readline/promises';
import { applyOutsideGit } from '../base/changes/apply.ts';
import { type ChangeSet, isIdle, type Plan } from '../base/changes/change-set.ts';
import { unifiedDiff } from '../base/changes/preview.ts';
import { refusal } from '../base/errors.ts';
import type { Repo } from '../base/git/repo.ts';
import { apply, preview } from '../inbox/changes.ts';
import { type Options, requireWritable } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

function printDiff(set: ChangeSet): void {
  print(preview(set).flatMap(unifiedDiff));
}

/** A repository, or a folder outside git. */
export type Target = Repo | { root: string };

/** Applies the set, or with `--dry-run` prints it. */
export async function carryOut(target: Target, set: ChangeSet, options: Options): Promise<void> {
  requireWritable(options);
  if (options.dryRun) {
    if (!options.json) printDiff(set);
    say('Dry run: nothing was written.');
  } else if ('gitDir' in target) for (const remark of await apply(target, set)) say(remark);
  else await applyOutsideGit(target.root, set);
}

export async function askLine(question: string, signal?: AbortSignal): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false, signal });
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const answer = await Promise.race([prompt.question(question), closed]);
  prompt.close();
  return answer;
}

/** Shows the set and asks, unless `--yes` has answered already. */
export async function requireApproval(set: ChangeSet, options: Options, warnings: string[] = []): Promise<void> {
  requireWritable(options);
  if (!options.dryRun && !options.json) printDiff(set);
  for (const warning of warnings) say(warning);
  if (options.dryRun) return;
  if (options.yes) return;
  if (!process.stdin.isTTY || options.json) throw refusal('Nothing was written. Add --yes to apply this.');
  const answer = await askLine('Apply this? [y/N] ');
  if (!/^y(es)?$/i.test(answer.trim())) throw refusal('Nothing was written.');
}

export function changeReport(set: ChangeSet, { dryRun }: Options): object {
  const changes = preview(set).map((change) => ({ target: change.target, diff: unifiedDiff(change).join('\n') }));
  return { title: set.title, applied: !dryRun && changes.length > 0, changes };
}

/** Carries out a plan and reports on it. With `asksFirst`, its diff has to be approved. */
export async function runPlan(
  target: Target,
  { set, summary, warnings = [], result }: Plan,
  options: Options,
  asksFirst = false,
): Promise<ExitCode> {
  const writes = !isIdle(set);
  if (writes && asksFirst) await requireApproval(set, options, warnings);
  else for (const warning of warnings) say(warning);
  if (writes) await carryOut(target, set, options);
  if (options.json) printJson({ ...result, warnings, ...changeReport(set, options) });
  if (!writes || !options.dryRun) say(summary);
  return 0;
}
