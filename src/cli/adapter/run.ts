import { type ChangeSet, isEmptySet } from '../../base/changes/change-set.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { type Finding, failsCheck } from '../../base/findings.ts';
import { host } from '../../base/host.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import { parseInput } from '../../base/operations/fields.ts';
import type { Operation, Outcome } from '../../base/operations/operation.ts';
import { changeReport, diffOf } from '../../workspace/changes.ts';
import { perform } from '../../workspace/perform.ts';
import { type AdapterFlags, askLine, withCommandContext } from '../command-line.ts';
import { type ExitCode, hasTerminal, print, printJson, say } from '../output.ts';
import { textOutputOf } from '../text/index.ts';
import { findingsIn, printFindings, printModelAnswer, sayDone, type TextOutput } from '../text/shared.ts';
import { nameInCommand } from './command.ts';

// Runs an operation as a command: its approval, its output and its exit code.

/** Shows a planned change where that is due, and throws unless it may be applied. */
async function review(
  operation: Operation,
  context: Context,
  flags: AdapterFlags,
  outcome: Outcome & { set: ChangeSet },
): Promise<void> {
  const asks = outcome.asksFirst ?? operation.asksFirst;
  if (!flags.json && (asks || flags.dryRun)) print([...(outcome.overview ?? []), ...diffOf(outcome.set)]);
  for (const warning of outcome.warnings ?? []) say(warning);
  if (flags.dryRun) return say('Dry run: nothing was written.');
  if (!asks || flags.yes) return;
  if (!commandLineOf(context).canApprove) throw refusal('Nothing was written. Add --yes to apply this.');
  if (!/^y(es)?$/i.test((await askLine('Apply this? [y/N] ')).trim())) throw refusal('Nothing was written.');
}

function jsonOf(
  operation: Operation,
  { result, set, warnings = [] }: Outcome,
  flags: AdapterFlags,
): object | undefined {
  return set && !operation.hasFixedResult ? { ...result, warnings, ...changeReport(set, !flags.dryRun) } : result;
}

function explainFailure(operation: Operation, flags: AdapterFlags, error: unknown): never {
  const report = error instanceof TendError ? operation.failure?.(error) : undefined;
  const findings: Finding[] = findingsIn(report);
  if (report && flags.json) printJson(report);
  else if (findings.length > 0) printFindings(findings);
  throw error;
}

async function report(
  operation: Operation,
  outcome: Outcome,
  input: Record<string, unknown>,
  flags: AdapterFlags,
  text?: TextOutput,
): Promise<void> {
  const wasReviewed = outcome.set && !isEmptySet(outcome.set);
  if (!wasReviewed) for (const warning of outcome.warnings ?? []) say(warning);
  const isDryRun = Boolean(flags.dryRun);
  if (flags.json) {
    const json = jsonOf(operation, outcome, flags);
    if (json) printJson(json);
    if ((operation.plansIf(input) && !operation.hasFixedResult) || operation.actsElsewhere) sayDone(outcome, isDryRun);
  } else if (text?.show) await text.show(outcome, { input, isDryRun });
  else if (operation.hasFindings) printFindings(findingsIn(outcome.result));
  else sayDone(outcome, isDryRun);
}

export async function runOperation(
  defined: Operation,
  typed: Record<string, unknown>,
  flags: AdapterFlags,
): Promise<ExitCode> {
  const input = parseInput(defined.input, typed, (key) => nameInCommand(defined, key));
  const operation = flags.withModel ? (await import('../../agents/help/variants.ts')).modelVariantOf(defined) : defined;
  const text = flags.json ? undefined : await textOutputOf(defined);
  if (text?.screen && hasTerminal()) {
    return (await import('../workbench.ts')).startWorkbench({ ...flags, ...input }, ...text.screen(input));
  }
  const outcome = await withCommandContext(flags, (context) =>
    perform(operation, context, input, {
      notify: say,
      review: (planned) => review(operation, context, flags, planned),
    }).catch((error: unknown) => explainFailure(operation, flags, error)),
  );
  await report(operation, outcome, input, flags, flags.withModel ? { show: printModelAnswer } : text);
  const failsItsCheck = operation.hasFindings && failsCheck(findingsIn(outcome.result), flags.strict);
  const exitCode = outcome.needsPerson || failsItsCheck ? 1 : 0;
  if (outcome.endsProcess) {
    const { stdout, exit } = host();
    stdout.write('', () => exit(exitCode));
  }
  return exitCode;
}
