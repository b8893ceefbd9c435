import * as z from 'zod';
import { withJournal } from '../../base/changes/apply.ts';
import {
  describeFile,
  describeInterruption,
  type Interruption,
  listInterruptions,
} from '../../base/changes/interruptions.ts';
import { Journal } from '../../base/changes/journal.ts';
import { unifiedDiff } from '../../base/changes/preview.ts';
import { titleOf } from '../../base/changes/record.ts';
import type { Recovery } from '../../base/changes/recovery-plans.ts';
import { refusal, TendError } from '../../base/errors.ts';
import type { Repo } from '../../base/git/repo.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import { field, optionalSwitch } from '../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../base/operations/operation.ts';
import { requireWritable } from '../../base/operations/writable.ts';
import { visible } from '../../base/safe-text.ts';
import { plural } from '../../base/text.ts';
import { changeReport, previewRecovery } from '../changes.ts';
import { fileRows, planChosenRecovery, type RecoveryChoice, recoveryChoices } from '../recovery.ts';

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

function chosenIn({
  finish,
  rollBack,
  keep,
}: Partial<Record<'finish' | 'rollBack' | 'keep', boolean>>): Recovery | undefined {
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
      : { recovery, warnings: plan.warnings, ...changeReport(plan.set, false) },
  );
  return {
    title: titleOf(record),
    time: record.time,
    head_moved: hasGitMoved,
    files: files.map((file) => ({ path: file.record.path, state: file.state, description: describeFile(file) })),
    choices,
  };
}

/** Shows each recovery option with its diff, and returns the one that a person at a terminal chooses. */
async function askForRecovery(context: Context, interruption: Interruption): Promise<Recovery> {
  const { write, ask, canAsk } = commandLineOf(context);
  const choices = await recoveryChoices(await context.repo(), interruption);
  const rows = fileRows(interruption).map((row) => `  ${row}`);
  const lines = [describeInterruption(interruption), '', ...rows, ...choices.flatMap(choiceText), ''];
  await write(lines.map((line) => `${visible(line)}\n`).join(''));
  if (!canAsk || context.isDryRun || context.isReadOnly)
    throw refusal('Nothing was written. Add --finish, --roll-back or --keep.');
  const answer = await ask('Finish it, roll it back, or keep things as they are? [f/r/k, or Enter to decide later] ');
  const chosen = ANSWERS.get(answer.trim().toLowerCase().charAt(0));
  if (!chosen) throw refusal('Nothing was written.');
  return chosen;
}

export const recoverChange = defineOperation({
  command: 'recover',
  summary: 'Finish, roll back or keep a change that was interrupted',
  example: 'tend recover --roll-back --dry-run',
  input: z.object({
    finish: field(optionalSwitch, 'make the rest of the change', { conflictsWith: ['rollBack', 'keep'] }),
    rollBack: field(optionalSwitch, 'give its files their old texts', { conflictsWith: ['keep'] }),
    keep: optionalSwitch.describe('leave the files as they are, and stop reporting it'),
  }),
  recovers: true,
  async plan(context, input): Promise<Outcome> {
    const repo = await context.repo();
    const given = chosenIn(input);
    if (given) requireWritable(context);
    // This waits for a commit that is still running, and rolls nothing back, so that the change can still be finished.
    if (!context.isDryRun && !context.isReadOnly && new Journal(repo).hasPending())
      await withJournal(repo, async () => {});
    const [latest, ...earlier] = await listInterruptions(repo);
    if (!latest) return { result: { interrupted: [] }, summary: 'No change was interrupted.' };
    if (!given && context.commandLine?.isJson) {
      const interrupted = await Promise.all([latest, ...earlier].map((each) => asJson(repo, each)));
      return { result: { interrupted }, summary: '', needsPerson: true };
    }
    const recovery = given ?? (await askForRecovery(context, latest));
    const plan = await planChosenRecovery(repo, latest, recovery);
    const more =
      earlier.length > 0
        ? ` ${plural(earlier.length, 'earlier change waits', 'earlier changes wait')}: run \`tend recover\` again.`
        : '';
    return {
      ...plan,
      summary: `${plan.summary} \`tend undo\` takes this back.${more}`,
      result: { recovery, remaining: earlier.length },
    };
  },
});
