import { mayNeedRecovery, withJournal } from '../../base/changes/apply.ts';
import { describeInterruption, listInterruptions } from '../../base/changes/interruptions.ts';
import type { Recovery } from '../../base/changes/recovery-plans.ts';
import { TendError } from '../../base/errors.ts';
import { withoutFullStop } from '../../base/text.ts';
import { patchText } from '../../ui/text/diff.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { previewRecovery, recoverFirst } from '../../workspace/changes.ts';
import { fileRows, type RecoveryChoice, recoveryChoices } from '../../workspace/recovery.ts';
import type { Workbench } from '../workbench.ts';

const LABELS: Record<Recovery, string> = {
  finish: 'Finish it',
  'roll-back': 'Roll it back',
  keep: 'Keep things as they are',
};

/** Warnings come before the diffs, which can be many pages long. */
function warningsOf({ recovery, plan }: RecoveryChoice): Line {
  const warnings = plan instanceof TendError ? [`Not possible. ${plan.message}`] : plan.warnings;
  return warnings.map((warning) => span(`${LABELS[recovery]}: ${warning}\n\n`, 'bad'));
}

function choiceText({ recovery, plan }: RecoveryChoice): Line {
  if (plan instanceof TendError) return [];
  const previews = previewRecovery(plan.set);
  return [
    span(`If you ${LABELS[recovery].toLowerCase()}:\n`, 'strong'),
    ...(previews.length > 0 ? patchText(previews) : [span('No file changes.\n\n', 'dim')]),
  ];
}

/** Shows the latest interrupted change with the diff of each way out, and applies the one that is chosen. */
export async function offerRecovery(workbench: Workbench): Promise<void> {
  const { repo } = workbench.disk.snapshot;
  if (!workbench.readOnly) await withJournal(repo, async () => {});
  // A snapshot that was taken while the record moved may have missed it.
  await workbench.disk.refresh();
  const [interruption] = await listInterruptions(repo);
  if (!interruption) return workbench.notify('No change was interrupted');
  const choices = await recoveryChoices(repo, interruption);
  const possible = choices.flatMap(({ recovery, plan }) => (plan instanceof TendError ? [] : { recovery, plan }));
  const position = await workbench.choose({
    title: workbench.readOnly ? 'Interrupted change (read-only)' : 'Recover from an interrupted change?',
    text: [
      span(`${describeInterruption(interruption)}\n\n`),
      ...choices.flatMap(warningsOf),
      span(`${fileRows(interruption).join('\n')}\n\n`, 'dim'),
      ...choices.flatMap(choiceText),
    ],
    choices: workbench.readOnly ? undefined : ['Decide later', ...possible.map(({ recovery }) => LABELS[recovery])],
    isWide: true,
  });
  const chosen = possible[position - 1];
  if (!chosen) return;
  await workbench.apply(chosen.plan.set);
  workbench.notify(withoutFullStop(chosen.plan.summary), 'good');
}

/** Runs a key that writes. After a rollback it does not, because the key was pressed on a view of half-changed files. */
export function afterRecovery(workbench: Workbench, run: () => unknown): unknown {
  const { repo } = workbench.disk.snapshot;
  if (!mayNeedRecovery(repo)) return run();
  return recoverFirst(repo).then(async (rollbacks) => {
    if (rollbacks.length === 0) return run();
    await workbench.disk.refresh();
    const lines = [...rollbacks.map(({ summary }) => summary), 'Look again, then press the key once more.'];
    return workbench.ask({ title: 'Rolled back first', text: [span(lines.join('\n\n'))] });
  });
}
