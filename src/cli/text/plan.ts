import { columns } from '../../base/columns.ts';
import { plural } from '../../base/text.ts';
import { blockedRequirements, describeBlocked } from '../../engine/planning/blocked.ts';
import { parseRequirements } from '../../engine/planning/documents/requirements.ts';
import { readPhases } from '../../engine/planning/documents/roadmap.ts';
import { escalationNames } from '../../engine/planning/escalations.ts';
import { listProjects, searchLog, showPlan } from '../../engine/planning/operations/index.ts';
import { docOf } from '../../engine/planning/reading.ts';
import { pendingEscalations, positionText } from '../../engine/planning/timeline.ts';
import { print, say } from '../output.ts';
import { textFor } from './shared.ts';

export const TEXT = [
  textFor(showPlan, ({ result: report, planning }) => {
    const { project, state } = report;
    const phases = readPhases(docOf(planning.sources.roadmap));
    const nameOf = escalationNames(state.escalations);
    // A requirement with a checkbox counts even without a row under Traceability. A v2 requirement counts only once it
    // has a phase.
    const requirements = parseRequirements(docOf(planning.sources.requirements)).filter(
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
        phases.map(({ key, name, status, dependsOn }) => [
          key,
          name,
          status,
          dependsOn.length > 0 ? `after ${dependsOn.join(', ')}` : '',
        ]),
      ),
      ...(phases.length > 0 ? [''] : []),
      `Phases: ${done(phases)}. Requirements: ${done(requirements)}.`,
      `In the log: ${positionText(state)}; ${plural(state.decisions.length, 'decision')}, ${plural(state.lessons.length, 'lesson')}.`,
      ...blockedRequirements(planning).map(describeBlocked),
      ...pendingEscalations(state).map((each) => `${nameOf(each)} waits for a person: ${each.description}`),
    ]);
  }),

  textFor(listProjects, ({ result }) =>
    print(
      columns(
        result.projects.map(({ active, slug, name, folder }) => [active ? '*' : ' ', slug ?? '-', name, `${folder}/`]),
      ),
    ),
  ),

  textFor(searchLog, ({ result: { events } }) => {
    print(
      events.flatMap(({ date, commit, kind, ref, text, details, phase, phaseLabel, milestone }) => [
        `${date.slice(0, 10)}  ${commit.slice(0, 7)}  ${milestone ?? '-'} phase ${phaseLabel ?? phase ?? '-'}  ${ref || kind}  ${text}`,
        ...Object.entries(details).map(([label, value]) => `    ${label}: ${value.replaceAll('\n', '\n      ')}`),
      ]),
    );
    if (events.length === 0) say('Nothing in the log matches.');
  }),
];
