import { collapseSpace } from '../../base/text.ts';
import { pythonRepr, type TestResult } from '../../ia/bundles/run.ts';
import { explanationOf, hasFailed } from '../../ia/bundles/suite.ts';
import { divergingVisitIndex, type Visit, visitsOf } from '../../ia/bundles/visits.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import type { Signature } from '../../ia/schemas/signature.ts';
import type { Action, Workflow } from '../../ia/schemas/workflow.ts';
import {
  describeAction,
  describeConditions,
  describeValidation,
  isChange,
  passesOf,
} from '../../ia/workflow/outline.ts';
import { type Line, span, type Tone } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { wrap } from '../../ui/text/wrap.ts';
import { testMark } from './outline.ts';

const SHOWN_OUTPUT_LINES = 30;

const labelled = (label: string, value: string | undefined, tone?: Tone): Line =>
  value ? [span(`  ${label.padEnd(9)}`, 'dim'), { ...span(`${value}\n`, tone), hangs: true }] : [];

export function signatureText({ metadata, conditions }: Signature): Line {
  const { logic, logic_lookback_time: window, events } = conditions;
  return [
    span(`${metadata.severity} · ${metadata.component} · ${metadata.tags.join(', ')}\n`, 'dim'),
    span(`${collapseSpace(metadata.description)}\n\n`),
    span(`Raised by ${logic}${window ? `, within ${window} s` : ''}\n`, 'strong'),
    ...events.flatMap(
      ({
        event: { id, type, message_type, message_sample, match_count, match_period, evaluation, clear_event: clear },
      }) => [
        span(
          `\n${id} ${message_type ?? type}${match_count > 1 ? `, ${match_count} times in ${match_period} s` : ''}\n`,
          'strong',
        ),
        ...labelled(
          evaluation.type,
          evaluation.value ?? [evaluation.operator, evaluation.threshold_value].join(' '),
          'accent',
        ),
        ...labelled('captures', evaluation.parameters?.map(({ name }) => name).join(', ')),
        ...labelled('sample', message_sample),
        ...labelled('clears', clear?.pattern, 'accent'),
      ],
    ),
  ];
}

function toneOf(action: Action): Tone {
  if (action.resolve) return 'good';
  if (action.escalate ?? action.fail) return 'bad';
  return isChange(action) ? 'accent' : 'plain';
}

/** Returns the steps with their branches hanging from them, and the row at which each step starts. */
export function workflowRows(
  workflow: Workflow,
  { coverage }: GroupStatus,
  width: number,
): { rows: Line[]; starts: Map<string, number> } {
  const rows: Line[] = [];
  const starts = new Map<string, number>();
  const put = (first: string, rest: string, text: Line): void => {
    rows.push(...wrap(text, width - first.length).map((row, at) => [span(at === 0 ? first : rest, 'dim'), ...row]));
  };
  for (const [step, { step_id, name, validation, action_select: branches }] of workflow.steps.entries()) {
    starts.set(step_id, rows.length);
    put('', '', [span(`${step_id} ${name}`, 'strong')]);
    for (const check of describeValidation(validation)) put('│ ', '│ ', [span(check, 'dim')]);
    for (const [at, branch] of branches.entries()) {
      const [corner, rail] = at === branches.length - 1 ? ['╰─', '  '] : ['├─', '│ '];
      const isUntested = coverage?.uncovered.some((place) => place.step === step && place.branch === at) ?? true;
      put(`${corner} `, `${rail} `, [
        span(`${branch.action_id} `, 'strong'),
        span(describeConditions(branch)),
        span(isUntested ? '  (no test)' : '', 'dim'),
      ]);
      for (const [pass, actions] of passesOf(workflow, branch).entries()) {
        if (pass > 0) put(`${rail}   `, '', [span('the next time:', 'dim')]);
        for (const action of actions)
          put(`${rail}   → `, `${rail}     `, [span(describeAction(action), toneOf(action))]);
      }
    }
    rows.push([]);
  }
  return { rows, starts };
}

export function testsText({ results, coverage }: GroupStatus): Line {
  const { total = 0, uncovered = [] } = coverage ?? {};
  return [
    ...results.flatMap((result) => [
      testMark(result),
      span(`${result.name}\n`),
      ...explanationOf(result)
        .slice(0, 1)
        .map((why) => span(`  ${why}\n`, 'dim')),
    ]),
    span(coverage ? `\n${total - uncovered.length} of ${total} branches are covered\n` : '', 'strong'),
    ...uncovered.map(({ label }) => span(`- no passing test takes ${label}\n`)),
  ];
}

function visitText({ step, reads, tried }: Visit): Line {
  const output = (text: string): string =>
    text
      .trimEnd()
      .split('\n', SHOWN_OUTPUT_LINES)
      .map((line) => `  ${line}\n`)
      .join('');
  return [
    span(`step ${step.step_id} ${step.name}\n`, 'strong'),
    ...reads.flatMap(({ command = 'the logs', text }) => [span(`> ${command}\n`, 'accent'), span(output(text), 'dim')]),
    ...tried.flatMap(({ branch, isTaken, values }) => [
      isTaken ? span('✓ ', 'good') : span('✗ ', 'dim'),
      span(`${branch.action_id} ${describeConditions(branch)}`),
      span(`${values.map(([name, value]) => `, with ${name} = ${pythonRepr(value)}`).join('')}\n`, 'dim'),
    ]),
  ];
}

/** Compares the path that was taken with the expected one. For a failure, the step that decided it comes first. */
export function testText(result: TestResult, workflow: Workflow | undefined): Line {
  const { run, expected, status } = result;
  if (!run || !workflow || !expected)
    return [
      span(
        status === 'skipped' ? 'Skipped: it needs a model.' : explanationOf(result).join('\n'),
        status === 'skipped' ? 'dim' : 'bad',
      ),
    ];
  const visits = visitsOf(workflow, run);
  const turn = hasFailed(result) ? divergingVisitIndex(result) : -1;
  const byBranch = expected.action_ids !== undefined || !expected.step_path;
  const taken = byBranch ? run.state.branches.map(({ actionId }) => actionId) : run.state.stepPath;
  const wanted = (byBranch ? expected.action_ids : expected.step_path) ?? [
    `through ${expected.must_visit?.join(', ')}`,
  ];
  const path = (label: string, ids: string[], outcome: string, other: string[]): Line => [
    span(label.padEnd(10), 'dim'),
    ...[...ids, outcome].flatMap((id, at) => [
      span(at > 0 ? ' → ' : '', 'dim'),
      span(id, turn >= 0 && id !== other[at] ? 'bad' : 'plain'),
    ]),
    span('\n'),
  ];
  const decisive = visits[turn];
  const outcome = run.ending.wasDenied && expected.outcome === 'denial' ? 'denial' : run.ending.outcome;
  return [
    ...(run.missing && hasFailed(result)
      ? prose(
          `Step ${run.missing.step_id} runs "${run.missing.command}", and this test has no output for it. Press \`A\` to add one.\n\n`,
          'bad',
        )
      : []),
    ...path('expected', wanted, expected.outcome, [...taken, outcome]),
    ...path('taken', taken, outcome, [...wanted, expected.outcome]),
    ...result.diffs
      .filter((difference) => /^(variables|must_|commands)/.test(difference))
      .map((difference) => span(`${difference}\n`, 'bad')),
    ...(decisive ? [span('\nDecided at ', 'strong'), ...visitText(decisive)] : []),
    span(`\nIt ended with: ${collapseSpace(run.ending.message)}\n`),
    ...(decisive && visits.length === 1
      ? []
      : [
          span(decisive ? '\nThe whole run\n' : '', 'strong'),
          ...visits.flatMap((visit) => [span('\n'), ...visitText(visit)]),
        ]),
  ];
}
