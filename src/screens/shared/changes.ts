import { type ChangeSet, isEmptySet, type Plan } from '../../base/changes/change-set.ts';
import type { ChangePreview } from '../../base/changes/preview.ts';
import { CANNOT_UNDO, skipUndo } from '../../base/changes/undo.ts';
import { TendError } from '../../base/errors.ts';
import { withoutFullStop } from '../../base/text.ts';
import { patchText } from '../../ui/text/diff.ts';
import { span } from '../../ui/text/line.ts';
import { planLatestUndo, planSetup, preview, recoverFirst } from '../../workspace/changes.ts';
import type { Workbench } from '../workbench.ts';

/** A diff of more changes than this starts with their number. */
const MANY = 5;
const NAMED = 3;

function targetsText(previews: ChangePreview[]): string {
  const named = previews.slice(0, NAMED).map(({ target }) => target.split(': ')[0]);
  return `${previews.length} changes: ${[...new Set(named)].join(', ')}${previews.length > NAMED ? ', …' : ''}`;
}

/** Shows a change set in the diff dialog, and returns whether to apply it. */
export function approve(
  workbench: Workbench,
  set: ChangeSet,
  title: string,
  verb: string,
  overview: string[] = [],
): Promise<boolean> {
  const previews = preview(set);
  const files = overview.length === 0 && previews.length > MANY ? [targetsText(previews)] : [];
  const heading = [...overview, ...files].length > 0 ? [span(`${[...overview, ...files].join('\n')}\n\n`)] : [];
  return workbench.ask({
    title,
    text: [...heading, ...patchText(previews)],
    choices: ['Cancel', verb],
    isWide: true,
  });
}

/** Shows a plan with its warnings, and applies it once it is approved. Returns whether it was. */
export async function propose(
  workbench: Workbench,
  { set, summary, warnings }: Plan,
  title: string,
  verb: string,
): Promise<boolean> {
  const writes = !isEmptySet(set);
  if (writes && !(await approve(workbench, set, title, verb, warnings))) return false;
  await workbench.apply(set);
  workbench.notify(withoutFullStop(summary), writes ? 'good' : 'strong');
  return true;
}

export async function undo(workbench: Workbench, showFirst: boolean): Promise<void> {
  const { repo } = workbench.disk.snapshot;
  const rollback = (await recoverFirst(repo)).findLast(({ isStep }) => isStep);
  if (rollback) {
    await workbench.disk.refresh();
    return workbench.notify(withoutFullStop(rollback.summary), 'good');
  }
  const set = await planLatestUndo(repo).catch((error: unknown) => {
    if (error instanceof TendError && error.rule === CANNOT_UNDO) return error;
    throw error;
  });
  if (set instanceof TendError) {
    const choices: [string, string] = ['Close', 'Skip it, so that the next undo reaches the change before'];
    if (await workbench.ask({ title: 'Not undone', text: [span(set.message)], choices })) await skipUndo(repo);
    return;
  }
  if (showFirst && !(await approve(workbench, set, `Undo "${set.title}"?`, 'Undo it'))) return;
  await workbench.apply(set);
  workbench.notify(`Undid: ${set.title}`, 'good');
}

export async function setUp(workbench: Workbench, only?: 'driver'): Promise<void> {
  const set = await planSetup(workbench.disk.snapshot.repo, only);
  if (set.changes.length === 0) return workbench.notify('Everything is set up already');
  const title = only ? 'Set up the merge driver?' : 'Set up the merge driver and the MCP server?';
  if (!(await approve(workbench, set, title, 'Apply'))) return;
  await workbench.apply(set);
  workbench.notify('Setup is done', 'good');
}
