import * as z from 'zod';
import { CANNOT_UNDO, listUndoable, skipUndo } from '../../base/changes/undo.ts';
import { refusal, TendError } from '../../base/errors.ts';
import type { Context } from '../../base/operations/context.ts';
import { field, optionalSwitch } from '../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../base/operations/operation.ts';
import { requireWritable } from '../../base/operations/writable.ts';
import { changeReport, planLatestUndo } from '../changes.ts';
import { recoverIn } from '../perform.ts';
import { rollbackForUndo } from '../recovery.ts';

type Undone = Outcome<object> & { undoable?: { title: string; time: string }[] };

async function skipLatest(context: Context): Promise<Undone> {
  const repo = await context.repo();
  const skipped = context.isDryRun ? listUndoable(repo)[0]?.title : await skipUndo(repo);
  if (skipped === undefined) throw refusal('Nothing to undo.');
  return {
    result: { skipped, applied: !context.isDryRun },
    summary: `${context.isDryRun ? 'Would skip' : 'Skipped'}: ${skipped}.`,
  };
}

export const undoLatest = defineOperation({
  command: 'undo',
  summary: 'Take back the latest change that tend made',
  example: 'tend undo --dry-run',
  input: z.object({
    list: field(optionalSwitch, 'list what can be undone, newest first', { conflictsWith: ['skip'] }),
    skip: optionalSwitch.describe('keep the latest change, and make the one before it the next to undo'),
  }),
  recovers: true,
  async plan(context, { list, skip }): Promise<Undone> {
    const repo = await context.repo();
    if (list) {
      const undoable = listUndoable(repo);
      return { result: { undoable }, undoable, summary: undoable.length > 0 ? '' : 'Nothing to undo.' };
    }
    requireWritable(context);
    const rollback = (await recoverIn(repo, context, context.commandLine?.say)).findLast(({ isStep }) => isStep);
    if (skip) return skipLatest(context);
    // Rolling back an interrupted change takes back the latest thing that tend did, so it is the undo that was asked for.
    if (rollback) return { result: changeReport(rollback.set, true), summary: '' };
    const wouldRollBack = context.isDryRun && (await rollbackForUndo(repo));
    if (wouldRollBack) return { ...wouldRollBack, result: {} };
    const set = await planLatestUndo(repo).catch((error: unknown) => {
      const canSkip = error instanceof TendError && error.rule === CANNOT_UNDO;
      throw canSkip ? refusal(`${error.message} \`tend undo --skip\` skips it.`) : error;
    });
    return { set, result: {}, summary: `Undid: ${set.title}.` };
  },
});
