import { withJournal } from '../base/changes/apply.ts';
import {
  describeFile,
  describeInterruption,
  type Interruption,
  listInterruptions,
} from '../base/changes/interruptions.ts';
import { Journal } from '../base/changes/journal.ts';
import { unifiedDiff } from '../base/changes/preview.ts';
import { titleOf } from '../base/changes/record.ts';
import type { Recovery } from '../base/changes/recovery-plans.ts';
import { refusal, TendError } from '../base/errors.ts';
import type { Repo } from '../base/git/repo.ts';
import { plural } from '../base/text.ts';
import { previewRecovery } from '../inbox/changes.ts';
import { fileRows, planWayOut, type RecoveryChoice, recoveryChoices } from '../inbox/recovery.ts';
import { askLine, changeReport, runPlan } from './changes.ts';
import { type Options, repoFrom, requireWritable } from './options.ts';
import { type ExitCode, hasTerminal, print, printJson, say } from './output.ts';

const HEADINGS: Record<Recovery, string> = {
  finish: 'To finish it (--finish)',
  'roll-back': 'To roll it back (--roll-back)',
  keep: 'To keep things as they are (--keep)',
};

const ANSWERS = new Map<string, Recovery>([
  ['f', 'finish'],
  ['r', 'roll-back'],
  ['k', 'keep'],
]);

function chosenIn({ finish, rollBack, keep }: Options): Recovery | undefined {
  if (finish) return 'finish';
  if (rollBack) return 'roll-back';
  return keep ? 'keep' : undefined;
}

function choiceText({ recovery, plan }: RecoveryChoice): string[] {
  if (plan instanceof TendError) return ['', `${HEADINGS[recovery]}: not possible. ${plan.message}`];
  const diff = previewRecovery(plan.set).flatMap(unifiedDiff);
  return ['', `${HEADINGS[recovery]}:${diff.length > 0 ? '' : ' no file changes.'}`, ...plan.warnings, ...diff];
}

async function asJson(repo: Repo, interruption: Interruption): Promise<object> {
  const { record, files, hasGitMoved } = interruption;
  const choices = (await recoveryChoices(repo, interruption)).map(({ recovery, plan }) =>
    plan instanceof TendError
      ? { recovery, error: plan.message }
      : { recovery, warnings: plan.warnings, ...changeReport(plan.set, { dryRun: true }) },
  );
  return {
    title: titleOf(record),
    time: record.time,
    head_moved: hasGitMoved,
    files: files.map((file) => ({ path: file.record.path, state: file.state, description: describeFile(file) })),
    choices,
  };
}

/** Shows each way out with its diff, and returns the one that a person at a terminal chooses. */
async function offer(repo: Repo, interruption: Interruption, options: Options): Promise<Recovery> {
  const choices = await recoveryChoices(repo, interruption);
  print([describeInterruption(interruption), '', ...fileRows(interruption).map((row) => `  ${row}`)]);
  print([...choices.flatMap(choiceText), '']);
  if (!hasTerminal() || options.dryRun || options.readOnly)
    throw refusal('Nothing was written. Add --finish, --roll-back or --keep.');
  const answer = await askLine(
    'Finish it, roll it back, or keep things as they are? [f/r/k, or Enter to decide later] ',
  );
  const chosen = ANSWERS.get(answer.trim().toLowerCase().charAt(0));
  if (!chosen) throw refusal('Nothing was written.');
  return chosen;
}

export async function recover(options: Options): Promise<ExitCode> {
  const repo = await repoFrom(options);
  const given = chosenIn(options);
  if (given) requireWritable(options);
  // This waits for a commit that is still running, and rolls nothing back, so that the change can still be finished.
  if (!options.dryRun && !options.readOnly && new Journal(repo).hasPending()) await withJournal(repo, async () => {});
  const all = await listInterruptions(repo);
  const [latest] = all;
  if (options.json && !(given && latest)) {
    printJson({ interrupted: await Promise.all(all.map((interruption) => asJson(repo, interruption))) });
    return latest ? 1 : 0;
  }
  if (!latest) {
    say('No change was interrupted.');
    return 0;
  }
  const recovery = given ?? (await offer(repo, latest, options));
  const plan = await planWayOut(repo, latest, recovery);
  const summary = `${plan.summary} \`tend undo\` takes this back.`;
  await runPlan(repo, { ...plan, summary, result: { recovery, remaining: all.length - 1 } }, options);
  if (all.length > 1)
    say(`${plural(all.length - 1, 'earlier change waits', 'earlier changes wait')}: run \`tend recover\` again.`);
  return 0;
}
