import { columns } from '../../base/columns.ts';
import { formatFinding, summarizeCounts } from '../../base/findings.ts';
import { collapseSpace, plural, shellQuote } from '../../base/text.ts';
import { writeYaml } from '../../base/yaml.ts';
import { consoleReport, junitReport, markdownReport } from '../../ia/bundles/reports.ts';
import type { GroupSummary } from '../../ia/catalog/status.ts';
import { describeFault, type Fault } from '../../ia/matching/detector.ts';
import { sparkline } from '../../ia/mining/mine.ts';
import {
  draftFault,
  listGroups,
  matchFault,
  mineTemplates,
  printSchema,
  runTests,
  scanForFaults,
  showGroup,
  startProject,
} from '../../ia/operations/index.ts';
import { outlineOf } from '../../ia/workflow/outline.ts';
import { print, printJson, say } from '../output.ts';
import { linesOf, sayDone, textFor } from './shared.ts';

const TEST_REPORTS = { console: consoleReport, junit: junitReport, markdown: markdownReport };
const MAX_TEMPLATE_LENGTH = 160;
const HEADINGS = ['ID', 'NAME', 'STATE', 'VERSION', 'SEVERITY', 'TESTS', 'BRANCHES', 'ERRORS', 'WARNINGS'];

function rowOf({
  alert_def_id,
  name,
  state,
  version,
  severity,
  tests,
  coverage,
  errors,
  warnings,
}: GroupSummary): string[] {
  const counts = [
    tests.total > 0 ? `${tests.passed}/${tests.total}` : '-',
    coverage ? `${coverage.covered}/${coverage.total}` : '-',
    errors,
    warnings,
  ];
  return [alert_def_id, name, state, version ?? '-', severity ?? '-', ...counts.map(String)];
}

function clearStatusOf({ cleared, clear_line: line }: Fault): string {
  if (cleared) return `cleared at line ${line}`;
  return line ? `open: the clear at line ${line} came too late` : 'open';
}

const faultRow = (fault: Fault): string =>
  `${describeFault(fault)}  (${clearStatusOf(fault)}${fault.repeats > 0 ? `, ${plural(fault.repeats, 'repeat')}` : ''})`;

export const TEXT = [
  textFor(listGroups, ({ result: { groups, others } }) => {
    const rows = [...groups.map(rowOf), ...others.map(({ id, name }) => [id ?? '-', name ?? '-', 'health'])];
    if (rows.length > 0) print(columns([HEADINGS, ...rows]));
  }),

  textFor(showGroup, ({ result: summary, status: { group, findings, results } }) => {
    const { signature, workflow } = summary;
    const section = (title: string, lines: string[]): string[] =>
      lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
    const events = signature?.conditions.events.map(
      ({ event: { id, match_count: count, match_period: seconds, evaluation } }) =>
        `${id}  ${evaluation.value ?? evaluation.type}${count > 1 ? `  (${count} times in ${seconds} s)` : ''}`,
    );
    print([
      [summary.alert_def_id, summary.name, summary.state, summary.version, summary.severity, summary.component]
        .filter(Boolean)
        .join('  '),
      ...(signature ? [collapseSpace(signature.metadata.description)] : []),
      ...section(
        'Files',
        group.artifacts.map(({ file }) => file),
      ),
      ...section(`Signature: ${signature?.conditions.logic}`, events ?? []),
      ...section('Workflow', workflow ? outlineOf(workflow) : []),
      ...section(
        'Tests',
        results.map((result) => `${result.status.padEnd(7)} ${result.name}`),
      ),
      ...section(`Findings: ${summarizeCounts(findings)}`, findings.map(formatFinding)),
    ]);
  }),

  textFor(runTests, ({ suites, mutations }, { input }) => {
    const counts = mutations.map(
      ({ folder, total, survivors }) => `${folder}: ${survivors.length} of ${plural(total, 'mutant')} survived`,
    );
    const survivors = mutations.flatMap((mutation) => mutation.survivors.map(formatFinding));
    print(mutations.length > 0 ? [...survivors, ...counts] : TEST_REPORTS[input.format ?? 'console'](suites));
  }),

  textFor(mineTemplates, ({ result: { templates }, summary }, { input }) => {
    const rows = templates.map(({ id, count, level, devices, trend, covered_by: signature, template }) => [
      id,
      String(count),
      level,
      devices.length > 1 ? plural(devices.length, 'device') : (devices[0] ?? '-'),
      sparkline(trend),
      signature ?? '-',
      template.slice(0, MAX_TEMPLATE_LENGTH),
    ]);
    if (rows.length > 0) print(columns([['ID', 'LINES', 'LEVEL', 'FROM', 'TREND', 'SIGNATURE', 'TEMPLATE'], ...rows]));
    say(summary);
    if (templates[0] && !templates[0].covered_by && input.logfile !== '-')
      say(
        `\`tend ia new --log ${shellQuote(input.logfile)} --template ${templates[0].id}\` drafts a fault from the first.`,
      );
  }),

  textFor(printSchema, ({ result }) => printJson(result)),

  textFor(matchFault, ({ block }) => print(linesOf(writeYaml(block)))),

  textFor(scanForFaults, ({ result, summary }) => {
    print(result?.faults.map(faultRow) ?? []);
    say(summary);
  }),

  textFor(startProject, (outcome, { isDryRun }) => {
    const { drafts, research, servers } = outcome.result;
    print([...drafts, ...research].map(({ folder, files }) => `${folder}: ${files.join(', ')}`));
    for (const [name, isSet] of Object.entries(servers))
      if (isSet) say(`Agents here can research through the MCP server ${name}.`);
    sayDone(outcome, isDryRun);
  }),

  textFor(draftFault, (outcome, { isDryRun }) => {
    const { captures, files } = outcome.result;
    sayDone(outcome, isDryRun);
    const descriptions = captures.map(
      ({ name, value, captured }) => `${name} = ${value}${captured ? '' : ' (not captured)'}`,
    );
    if (descriptions.length > 0) say(`Values: ${descriptions.join(', ')}. --capture chooses and renames them.`);
    if (!isDryRun) print(files);
  }),
];
