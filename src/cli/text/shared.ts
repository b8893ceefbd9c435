import { isEmptySet } from '../../base/changes/change-set.ts';
import { type Finding, formatFinding, summarizeCounts } from '../../base/findings.ts';
import type { Destination } from '../../base/inbox-item.ts';
import type { Operation, Outcome } from '../../base/operations/operation.ts';
import { print, say } from '../output.ts';

interface Run<Input> {
  input: Input;
  isDryRun: boolean;
}

/**
 * Defines how a command prints its outcome without `--json`. A command that has no `TextOutput` prints its findings, or
 * else its summary.
 */
export interface TextOutput<Input = Record<string, unknown>, Done = Outcome> {
  show(outcome: Done, run: Run<Input>): void | Promise<void>;
  /** Returns the screen that the command opens, instead of running, when it is used at a terminal. */
  screen?(input: Input): [screen: string, destination: Destination];
}

export type TextEntry = [operation: object, output: TextOutput];

export function textFor<Input, Done extends Outcome>(
  operation: Operation<Input, Done>,
  show: TextOutput<Input, Done>['show'],
  screen?: TextOutput<Input, Done>['screen'],
): TextEntry {
  return [operation, { show, screen } as TextOutput];
}

/** Prints the summary, unless it describes a change that a dry run did not make. */
export function sayDone({ set, summary }: Outcome, isDryRun: boolean): void {
  if (summary && !(isDryRun && set && !isEmptySet(set))) say(summary);
}

export const findingsIn = (result: object | undefined): Finding[] =>
  result && 'findings' in result ? (result.findings as Finding[]) : [];

export function printFindings(findings: Finding[]): void {
  print(findings.map(formatFinding));
  say(`${summarizeCounts(findings) || 'No problems found'}.`);
}

export const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');

export function printModelAnswer(outcome: Outcome & { answer?: string }, { isDryRun }: Run<unknown>): void {
  if (outcome.answer !== undefined) print(linesOf(outcome.answer.trimEnd()));
  sayDone(outcome, isDryRun);
}
