import { type Finding, findingFrom } from '../../../base/findings.ts';
import { linesWithoutId, readRequirementsInFull } from '../documents/requirements.ts';
import { type PhaseReading, readPhases } from '../documents/roadmap.ts';
import type { Standing } from '../documents/statuses.ts';
import { docOf, type Planning } from '../reading.ts';

type Report = (severity: Finding['severity'], rule: string, line: number | undefined, message: string) => void;

function checkStanding(name: string, { status, unknown, dissenting }: Standing<string>, report: Report): void {
  for (const { line, text } of unknown)
    report(
      'warning',
      'unknown-status',
      line,
      `"${text}" is no status that tend knows, so ${name} counts as ${status}.`,
    );
  for (const { line, text, kind } of dissenting)
    report(
      'warning',
      'status-conflict',
      line,
      `${name} is ${status}, but ${kind === 'box' ? `its box is ${text === ' ' ? 'not ticked' : 'ticked'}` : `this says "${text}"`}. Setting its status mends that.`,
    );
}

/** The phases that are left once all are taken away that wait for nothing, or for which nothing waits. */
function inCycles(phases: PhaseReading[]): PhaseReading[] {
  const [keys, needed] = [new Set(phases.map(({ key }) => key)), new Set(phases.flatMap(({ dependsOn }) => dependsOn))];
  const left = phases.filter(({ key, dependsOn }) => needed.has(key) && dependsOn.some((other) => keys.has(other)));
  return left.length === phases.length ? left : inCycles(left);
}

/** The roadmap against itself, the requirements and the log. */
export function checkConsistency({ sources, state }: Planning): Finding[] {
  const findings = Object.values(sources).flatMap(({ error, file }) => (error ? findingFrom(error, file) : []));
  const on =
    (file: string): Report =>
    (severity, rule, line, message) =>
      void findings.push({ severity, rule, file, line: (line ?? 0) + 1, column: 1, message });
  const [inRoadmap, inRequirements] = [on(sources.roadmap.file), on(sources.requirements.file)];
  const [phases, requirements] = [
    readPhases(docOf(sources.roadmap)),
    readRequirementsInFull(docOf(sources.requirements)),
  ];
  const [byKey, byId] = [
    new Map(phases.map((phase) => [phase.key, phase])),
    new Map(requirements.map((each) => [each.id, each])),
  ];
  const hasDefinitions = requirements.some(({ definitions }) => definitions.length > 0);

  for (const phase of phases) {
    const { key, status, dependsOn, mentions } = phase;
    const line = mentions[0]?.start;
    checkStanding(`phase ${key}`, phase, inRoadmap);
    if (phase.isDuplicate)
      inRoadmap('error', 'duplicate-id', mentions[1]?.start, `there is more than one phase ${key}.`);
    for (const other of dependsOn.filter((each) => !byKey.has(each)))
      inRoadmap('error', 'missing-phase', line, `phase ${key} depends on phase ${other}, which is not in the roadmap.`);
    for (const id of phase.requirements.filter((each) => hasDefinitions && !byId.get(each)?.definitions.length))
      inRoadmap('error', 'undefined-requirement', line, `phase ${key} names ${id}, which is not defined.`);
    const open = [
      ...phase.requirements.filter((id) => (byId.get(id)?.status ?? 'complete') !== 'complete'),
      ...dependsOn
        .filter((other) => (byKey.get(other)?.status ?? 'complete') !== 'complete')
        .map((other) => `phase ${other}`),
    ];
    if (status === 'complete' && open.length > 0)
      inRoadmap('warning', 'unfinished-work', line, `phase ${key} is complete, but not ${open.join(', ')}.`);
  }
  const cycle = inCycles(phases);
  if (cycle[0])
    inRoadmap(
      'error',
      'dependency-cycle',
      cycle[0].mentions[0]?.start,
      `these phases wait for each other: ${cycle.map(({ key }) => key).join(', ')}.`,
    );

  for (const line of linesWithoutId(docOf(sources.requirements)))
    inRequirements(
      'warning',
      'missing-id',
      line,
      'an item with no id, as in `**AUTH-01**: …`, is not counted as a requirement.',
    );

  const covered = new Set(state.coverage.covered);
  for (const requirement of requirements) {
    const { id, definitions, traces, status } = requirement;
    const [definition, again] = definitions;
    const line = definition?.start ?? traces[0]?.line;
    const [planned, traced] = [
      phases.filter((phase) => phase.requirements.includes(id)).map(({ key }) => key),
      traces.flatMap((trace) => trace.phases),
    ];
    checkStanding(id, requirement, inRequirements);
    if (again) inRequirements('error', 'duplicate-id', again.start, `${id} is defined twice.`);
    if (!definition && hasDefinitions)
      inRequirements('error', 'undefined-requirement', line, `${id} has a row here, but is not defined.`);
    if (definition?.version === 'v1' && planned.length + traced.length === 0)
      inRequirements('warning', 'unplanned-requirement', line, `${id} is in no phase.`);
    if (planned.length > 0 && traced.length > 0 && !traced.some((key) => planned.includes(key)))
      inRequirements(
        'warning',
        'phase-mismatch',
        traces[0]?.line,
        `${id} is in phase ${traced.join(', ')} here, and in phase ${planned.join(', ')} in the roadmap.`,
      );
    else if (phases.length > 0 && traced.some((key) => !byKey.has(key)))
      inRequirements(
        'warning',
        'missing-phase',
        traces[0]?.line,
        `${id} is in phase ${traced.join(', ')}, which is not in the roadmap.`,
      );
    if (status === 'pending' && covered.has(id))
      inRequirements('warning', 'covered-but-pending', line, `the log has ${id} covered, and here it is pending.`);
  }
  return findings;
}
