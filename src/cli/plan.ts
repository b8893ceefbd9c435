import { relative, sep } from 'node:path';
import { columns } from '../base/columns.ts';
import { TendError } from '../base/errors.ts';
import { followLinks, statOf } from '../base/files.ts';
import { type Finding, formatFinding } from '../base/findings.ts';
import { type Repo, repoAround } from '../base/git/repo.ts';
import { plural } from '../base/text.ts';
import { readRequirementsInFull } from '../engine/planning/documents/requirements.ts';
import { escalationNames } from '../engine/planning/escalations.ts';
import { readHistory } from '../engine/planning/history.ts';
import { DOCUMENTS } from '../engine/planning/models.ts';
import { docOf, type Planning, planningOf, planReport, readPlanning } from '../engine/planning/reading.ts';
import { documentsIn, type Registry, readRegistry } from '../engine/planning/registry.ts';
import { filteredTimeline, pendingEscalations, standingText } from '../engine/planning/timeline.ts';
import { reportFindings } from './findings.ts';
import { type Options, pathFrom, repoFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

const errorsOf = ({ findings }: Registry): Finding[] => findings.filter(({ severity }) => severity === 'error');

/** A folder that `--dir` names need not be in git, in which case there is no repository. */
export async function planningFrom(options: Options): Promise<{ repo: Repo | undefined; planning: Planning }> {
  if (options.dir === undefined) {
    const repo = await repoFrom(options);
    const planning = await readPlanning(repo.root, { project: options.project }).catch((error: unknown) => {
      // A config.json that cannot be read names no active project, and that is the thing to mend.
      for (const finding of errorsOf(readRegistry(repo.root))) say(formatFinding(finding));
      throw error;
    });
    return { repo, planning };
  }
  const path = followLinks(pathFrom(options, options.dir));
  if (!statOf(path)?.isDirectory()) throw new TendError('no such folder.', { place: { file: options.dir } });
  const repo = await repoAround(path);
  const root = repo?.root ?? path;
  const folder = relative(root, path).split(sep).join('/') || '.';
  const hasDocuments = documentsIn(root, folder).length > 0;
  if (!hasDocuments && folder !== '.ciagent')
    throw new TendError(`holds none of ${Object.values(DOCUMENTS).join(', ')}.`, { place: { file: options.dir } });
  return { repo, planning: await readPlanning(root, hasDocuments ? { folder } : {}) };
}

function sayProblems({ registry, sources, history, project }: Planning): void {
  const errors = project.kind === 'foreign' ? [] : errorsOf(registry);
  for (const finding of errors) say(formatFinding(finding));
  for (const { error } of Object.values(sources)) if (error) say(error.message);
  const broken = history.commits.filter(({ problems }) => problems.length > 0).length;
  if (broken > 0)
    say(`${plural(broken, 'commit has', 'commits have')} a block with something wrong. \`tend plan check\` says what.`);
  if (history.isShallow) say('This clone is shallow, so what older commits recorded is missing.');
}

export async function show(options: Options): Promise<ExitCode> {
  const { planning } = await planningFrom(options);
  const report = planReport(planning);
  const { project, roadmap, state } = report;
  sayProblems(planning);
  if (options.json) printJson(report);
  else {
    const phases = roadmap?.phases ?? [];
    const nameOf = escalationNames(state.escalations);
    // A checkbox is enough, with no row under Traceability. Those of v2 count once they have a phase.
    const requirements = readRequirementsInFull(docOf(planning.sources.requirements)).filter(
      ({ definitions, traces }) => traces.length > 0 || definitions.some(({ version }) => version === 'v1'),
    );
    for (const { file, text, error } of [planning.sources.roadmap, planning.sources.requirements])
      if (text === undefined && !error) say(`There is no ${file}.`);
    const done = (items: { status: string }[]): string =>
      `${items.filter(({ status }) => status === 'complete').length} of ${items.length} complete`;
    print([
      `${project?.name || planning.project.name} (${report.folder}/)`,
      ...(project?.coreValue ? project.coreValue.split('\n') : []),
      '',
      ...columns(
        phases.map(({ number, label, name, status, dependsOn }) => [
          label ?? String(number),
          name,
          status,
          dependsOn.length > 0 ? `after ${dependsOn.join(', ')}` : '',
        ]),
      ),
      ...(phases.length > 0 ? [''] : []),
      `Phases: ${done(phases)}. Requirements: ${done(requirements)}.`,
      `In the log: ${standingText(state)}; ${plural(state.decisions.length, 'decision')}, ${plural(state.lessons.length, 'lesson')}.`,
      ...pendingEscalations(state).map((each) => `${nameOf(each)} waits for a person: ${each.description}`),
    ]);
  }
  return 0;
}

export async function list(options: Options): Promise<ExitCode> {
  const { projects, active, findings } = readRegistry((await repoFrom(options)).root);
  const rows = projects.map(({ slug = null, name, folder, kind }) => ({
    slug,
    name,
    folder,
    kind,
    active: slug === active || projects.length === 1,
  }));
  if (options.json) printJson({ projects: rows });
  else print(columns(rows.map((row) => [row.active ? '*' : ' ', row.slug ?? '-', row.name, `${row.folder}/`])));
  for (const finding of findings) say(formatFinding(finding));
  if (rows.length === 0) say('There are no planning files. `tend plan init NAME` makes them.');
  return 0;
}

/** Without a terminal, the screen prints the plan if there is one. */
export async function printed(options: Options): Promise<ExitCode> {
  return readRegistry((await repoFrom(options)).root).projects.length > 0 ? show(options) : list(options);
}

export async function log(options: Options, ...words: string[]): Promise<ExitCode> {
  const { planning } = await planningFrom(options);
  const events = filteredTimeline(planning, { ...options, words: words.join(' ') }).slice(0, options.limit);
  sayProblems(planning);
  if (options.json) printJson({ events });
  else
    print(
      events.flatMap(({ date, commit, kind, ref, text, details, phase, phaseLabel, milestone }) => [
        `${date.slice(0, 10)}  ${commit.slice(0, 7)}  ${milestone ?? '-'} phase ${phaseLabel ?? phase ?? '-'}  ${ref || kind}  ${text}`,
        ...Object.entries(details).map(([label, value]) => `    ${label}: ${value.replaceAll('\n', '\n      ')}`),
      ]),
    );
  if (events.length === 0) say('Nothing is recorded that fits.');
  return 0;
}

export async function check(options: Options): Promise<ExitCode> {
  const { checkPlanning } = await import('../engine/planning/checks/check.ts');
  if (options.dir ?? options.project) {
    const { planning } = await planningFrom(options);
    return reportFindings(await checkPlanning(planning.registry, planning.history, [planning]), options);
  }
  const { root } = await repoFrom(options);
  const [registry, history] = [readRegistry(root), await readHistory(root)];
  return reportFindings(
    await checkPlanning(
      registry,
      history,
      registry.projects.map((project) => planningOf(registry, project, history)),
    ),
    options,
  );
}
