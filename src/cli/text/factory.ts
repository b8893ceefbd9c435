import { columns } from '../../base/columns.ts';
import { plural } from '../../base/text.ts';
import { type IssueStatus, stageName } from '../../factory/issue-status.ts';
import {
  addUpCosts,
  answerForgeEvent,
  listIssues,
  type Runs,
  showIssue,
  showSpec,
  watchForge,
} from '../../factory/operations/index.ts';
import { issueNumber } from '../../factory/operations/shared.ts';
import { costText, type Totals } from '../../factory/thread/records.ts';
import { print, say } from '../output.ts';
import { sayDone, textFor } from './shared.ts';

const issueRow = (standing: IssueStatus): string[] => [
  `#${standing.thread.issue.number}`,
  stageName(standing),
  standing.thread.issue.title,
];

const costCells = (totals: Totals): string[] => [
  plural(totals.runs, 'run'),
  plural(totals.tokens, 'token'),
  costText(totals),
];

function printPending(outcome: Runs): void {
  print((outcome.pending ?? []).map(({ issue, phase, trigger }) => `#${issue}  ${phase}  ${trigger}`));
  sayDone(outcome, false);
}

export const TEXT = [
  textFor(listIssues, ({ standings }) => print(columns(standings.map(issueRow)))),

  textFor(
    showIssue,
    ({ standings }) => print(columns(standings.map((standing) => [...issueRow(standing), standing.summary]))),
    ({ issue }) => ['factory', { to: 'factory', issue: issueNumber(issue) }],
  ),

  textFor(showSpec, ({ result, summary }) => {
    print(result.spec.split('\n'));
    say(summary);
  }),

  textFor(addUpCosts, ({ result: { issues, total } }) =>
    print(
      columns([
        ...issues.map((each) => [`#${each.number}`, ...costCells(each), each.title]),
        ['all', ...costCells(total), ''],
      ]),
    ),
  ),

  textFor(watchForge, printPending),
  textFor(answerForgeEvent, printPending),
];
