import { isIdle } from '../base/changes/change-set.ts';
import { refusal, TendError } from '../base/errors.ts';
import { visible } from '../base/safe-text.ts';
import { exitCodeFor } from '../base/signals.ts';
import type { Help } from '../engine/agents/help/help.ts';
import type { Task } from '../engine/agents/help/task.ts';
import { NOTHING_TO_TAKE } from '../inbox/changes.ts';
import { runPlan, type Target } from './changes.ts';
import { type Options, requireWritable } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function watched(root: string, task: Task): Promise<Help> {
  const { runHelp } = await import('../engine/agents/help/help.ts');
  const isShown = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const onProgress = (text: string): unknown =>
    isShown && process.stderr.write(`\r${visible(text).slice(0, Math.max(0, process.stderr.columns - 1))}\x1b[K`);
  // Exiting, unlike the default for a signal, ends opencode and removes the copy.
  const leave = (signal: NodeJS.Signals): never => process.exit(exitCodeFor(signal));
  for (const signal of SIGNALS) process.on(signal, leave);
  say(`Asking a model to ${task.title}. Ctrl-C cancels.`);
  try {
    return await runHelp(root, task, { signal: new AbortController().signal, onProgress });
  } catch (error) {
    if (!(error instanceof TendError)) throw error;
    // An error is one line, so the findings go before it.
    const [reason = '', ...findings] = error.message.split('\n');
    onProgress('');
    for (const finding of findings) say(finding);
    throw findings.length > 0 ? refusal(reason) : error;
  } finally {
    onProgress('');
    for (const signal of SIGNALS) process.off(signal, leave);
  }
}

/** Runs the task, and shows its diff to approve. */
export async function withModel(repo: Target, task: Task, options: Options): Promise<ExitCode> {
  requireWritable(options);
  // Or else the run would be paid for, and its result thrown away.
  if (!options.yes && !options.dryRun && (!process.stdin.isTTY || options.json))
    throw refusal('nobody is there to approve the result. Add --dry-run to see it, or --yes to take it.');
  const plan = await (await watched(repo.root, task)).plan();
  return runPlan(repo, isIdle(plan.set) ? { ...plan, summary: NOTHING_TO_TAKE } : plan, options, true);
}

/** Prints the task's answer, and changes nothing. */
export async function answerByModel(root: string, task: Task, options: Options): Promise<ExitCode> {
  const { answer, credit, plan } = await watched(root, task);
  if (options.json) printJson({ answer, ...(await plan()).result });
  else print(answer.trimEnd().split('\n'));
  say(`${credit}.`);
  return 0;
}
