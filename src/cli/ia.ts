import { columns } from '../base/columns.ts';
import { TendError } from '../base/errors.ts';
import { formatFinding, tally } from '../base/findings.ts';
import type { Repo } from '../base/git/repo.ts';
import { collapseSpace } from '../base/text.ts';
import { consoleReport, jsonReport, junitReport, markdownReport } from '../ia/bundles/reports.ts';
import { hasFailed, runSuites } from '../ia/bundles/suite.ts';
import { groupNamed, scopeOf } from '../ia/catalog/scope.ts';
import { type GroupSummary, statusOf, summariesOf, summaryOf } from '../ia/catalog/status.ts';
import { checkLibrary } from '../ia/checks/library.ts';
import { artifactsOf, type Library, loadLibrary, memberOf } from '../ia/files/library.ts';
import { DRAFTS, PUBLISHED } from '../ia/files/places.ts';
import { Reader } from '../ia/files/reader.ts';
import { jsonSchemas } from '../ia/schemas/json-schemas.ts';
import { outlineOf } from '../ia/workflow/outline.ts';
import { reportFindings } from './findings.ts';
import { type Options, pathInRepo, repoFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

const TEXT_REPORTS = { console: consoleReport, junit: junitReport, markdown: markdownReport };
const EMPTY = `There are no artifacts in ${PUBLISHED}/ or ${DRAFTS}/. \`tend ia new\` drafts one.`;

export async function libraryFrom(options: Options): Promise<{ repo: Repo; library: Library }> {
  const repo = await repoFrom(options);
  return { repo, library: loadLibrary(new Reader(repo.root)) };
}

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

export async function list(options: Options): Promise<ExitCode> {
  const { library } = await libraryFrom(options);
  const groups = summariesOf(library);
  const others = artifactsOf(library).flatMap(({ kind, id = null, name = null, file }) =>
    kind === 'CL' || kind === 'PARSE' || kind === 'HCR' ? { id, name, file } : [],
  );
  const heads = ['ID', 'NAME', 'STATE', 'VERSION', 'SEVERITY', 'TESTS', 'BRANCHES', 'ERRORS', 'WARNINGS'];
  if (options.json) printJson({ groups, others });
  else if (groups.length + others.length === 0) say(EMPTY);
  else
    print(columns([heads, ...groups.map(rowOf), ...others.map(({ id, name }) => [id ?? '-', name ?? '-', 'health'])]));
  return 0;
}

export async function show(options: Options, name: string): Promise<ExitCode> {
  const { library } = await libraryFrom(options);
  const status = statusOf(library, groupNamed(library, name, options.drafts ? 'draft' : 'published'));
  const { group, findings, results } = status;
  const [signature, workflow] = [memberOf(group, 'FS')?.signature, memberOf(group, 'RAW')?.workflow];
  const summary = summaryOf(status);
  if (options.json) {
    printJson({ ...summary, signature: signature ?? null, workflow: workflow ?? null, findings });
    return 0;
  }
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
    ...section(`Findings: ${tally(findings)}`, findings.map(formatFinding)),
  ]);
  return 0;
}

export async function validate(options: Options, path?: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const covers = scopeOf(library, path === undefined ? '' : pathInRepo(options, repo.root, path), path);
  if (artifactsOf(library).length === 0) say(EMPTY);
  return reportFindings(
    checkLibrary(library).filter(({ file }) => covers(file)),
    options,
  );
}

export async function test(options: Options, path?: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const scope = path === undefined ? undefined : scopeOf(library, pathInRepo(options, repo.root, path), path);
  const suites = runSuites(library, scope, { only: options.test, revalidatesFrom: options.revalidate });
  if (options.json) printJson(jsonReport(suites));
  else print(TEXT_REPORTS[options.format ?? 'console'](suites));
  return suites.some(({ results }) => results.some(hasFailed)) ? 1 : 0;
}

export async function schema(_options: Options, kind?: string): Promise<ExitCode> {
  const schemas = jsonSchemas();
  const chosen = schemas.get(kind?.toLowerCase() ?? '');
  if (kind !== undefined && !chosen)
    throw new TendError(`there is no schema "${kind}". There are ${[...schemas.keys()].join(', ')}.`);
  printJson(chosen ?? Object.fromEntries(schemas));
  return 0;
}
