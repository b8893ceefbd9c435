import { isEmptySet } from '../../base/changes/change-set.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import type { Outcome, Target } from '../../base/operations/operation.ts';
import { requireWritable } from '../../base/operations/writable.ts';
import { exitCodeFor } from '../../base/signals.ts';
import type { Help } from './help.ts';
import { NOTHING_TO_APPLY, type Task } from './task.ts';

/** Runs a task in the foreground of a command, with its progress on one line. */
export async function askModel(context: Context, root: string, task: Task): Promise<Help> {
  const { runHelp } = await import('./help.ts');
  const { say, showProgress, onSignal } = commandLineOf(context);
  // A signal's default action would skip the exit handlers, which end opencode and remove the copy.
  const stopListening = onSignal((signal) => process.exit(exitCodeFor(signal)));
  say(`Asking a model to ${task.title}. Ctrl-C cancels.`);
  try {
    return await runHelp(root, task, { signal: new AbortController().signal, onProgress: showProgress });
  } catch (error) {
    if (!(error instanceof TendError)) throw error;
    // An error is printed as one line, so the findings are printed before it.
    const [reason = '', ...findings] = error.message.split('\n');
    showProgress('');
    for (const finding of findings) say(finding);
    throw findings.length > 0 ? refusal(reason) : error;
  } finally {
    showProgress('');
    stopListening();
  }
}

/** Runs a task, and returns its result as a change to approve. */
export async function planWithModel(context: Context, target: Target, task: Task): Promise<Outcome> {
  requireWritable(context);
  // Otherwise the run would be paid for, and its result thrown away.
  if (!context.isDryRun && !commandLineOf(context).canApprove)
    throw refusal('nobody is there to approve the result. Add --dry-run to see it, or --yes to apply it.');
  const plan = await (await askModel(context, target.root, task)).plan();
  return { ...plan, target, asksFirst: true, summary: isEmptySet(plan.set) ? NOTHING_TO_APPLY : plan.summary };
}
