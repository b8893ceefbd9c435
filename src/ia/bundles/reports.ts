import { posix } from 'node:path';
import { visible } from '../../base/safe-text.ts';
import type { TestResult } from './run.ts';
import { explanationOf, hasFailed, type Suite } from './suite.ts';

const LABELS = { pass: 'PASS', fail: 'FAIL', error: 'ERROR', skipped: 'SKIP' };
const MAX_JUNIT_MESSAGE = 200;

const resultsOf = (suites: Suite[]): TestResult[] => suites.flatMap(({ results }) => results);
const isSkipped = ({ status }: TestResult): boolean => status === 'skipped';

function coverageLines({ coverage }: Suite): string[] {
  if (!coverage) return [];
  const { total, uncovered } = coverage;
  return [
    `Branches covered: ${total - uncovered.length} of ${total}`,
    ...uncovered.map(({ label }) => `  not covered: ${label}`),
  ];
}

export function consoleReport(suites: Suite[]): string[] {
  const linesOf = (result: TestResult): string[] => [
    `${LABELS[result.status].padEnd(5)} ${result.name}`,
    ...explanationOf(result).map((line) => `      ${line}`),
  ];
  const sections = suites.flatMap((suite) => [
    `=== ${suite.file} ===`,
    ...suite.results.flatMap(linesOf),
    ...coverageLines(suite),
    '',
  ]);
  return [...sections, `Total failures: ${resultsOf(suites).filter(hasFailed).length}`];
}

export function markdownReport(suites: Suite[]): string[] {
  const all = resultsOf(suites);
  const escaped = (text: string): string => text.replace(/[\\`*[\]<>&]/g, '\\$&');
  const bullets = (result: TestResult): string[] => [
    `- ${LABELS[result.status]} \`${result.name}\``,
    ...explanationOf(result).map((line) => `  - ${escaped(line)}`),
  ];
  return [
    '# RAW test summary',
    '',
    `**Total:** ${all.length}  **Failed:** ${all.filter(hasFailed).length}  **Skipped:** ${all.filter(isSkipped).length}`,
    ...suites.flatMap(({ file, results }) => [
      '',
      `## ${escaped(posix.basename(file))}`,
      '',
      ...results.flatMap(bullets),
    ]),
  ];
}

export function junitReport(suites: Suite[]): string[] {
  const quoted = (text: string): string =>
    `"${visible(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)}"`;
  const suiteLines = ({ file, results }: Suite): string[] => {
    const name = quoted(posix.basename(file).replace(/\.ya?ml$/, ''));
    const cases = results.map((result) => {
      const message = quoted((result.error ?? result.diffs.join('; ')).slice(0, MAX_JUNIT_MESSAGE));
      let child = '';
      if (hasFailed(result)) child = `<failure message=${message}/>`;
      else if (isSkipped(result)) child = '<skipped message="needs a model"/>';
      return `    <testcase classname=${name} name=${quoted(result.name)}>${child}</testcase>`;
    });
    const counts = `tests="${results.length}" failures="${results.filter(hasFailed).length}" skipped="${results.filter(isSkipped).length}"`;
    return [`  <testsuite name=${name} ${counts}>`, ...cases, '  </testsuite>'];
  };
  return ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites>', ...suites.flatMap(suiteLines), '</testsuites>'];
}

export function jsonReport(suites: Suite[]): object {
  const entryOf = ({ name, status, expected, diffs, error, run }: TestResult): object => ({
    name,
    status,
    actual_outcome: run?.ending.outcome ?? null,
    actual_step_path: run?.state.stepPath ?? [],
    actual_action_ids: run?.state.branches.map(({ actionId }) => actionId) ?? [],
    actual_variables: run?.state.scope.variables ?? {},
    expected_outcome: expected?.outcome ?? null,
    expected_step_path: expected?.step_path ?? null,
    expected_action_ids: expected?.action_ids ?? null,
    expected_variables: expected?.variables ?? null,
    diffs,
    events: run?.events ?? [],
    error: error ?? null,
    final_message: run?.ending.message ?? null,
  });
  return Object.fromEntries(suites.map(({ file, results }) => [file, results.map(entryOf)]));
}
