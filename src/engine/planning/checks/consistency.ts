import { type Finding, findingFrom } from '../../../base/findings.ts';
import { archivedIds, archivedPhases } from '../archives.ts';
import { linesWithoutId, parseRequirements } from '../documents/requirements.ts';
import { type ParsedPhase, readPhases, unreadPhases } from '../documents/roadmap.ts';
import type { ResolvedStatus } from '../documents/statuses.ts';
import { docOf, type Planning } from '../reading.ts';

type Report = (severity: Finding['severity'], rule: string, line: number | undefined, message: string) => void;

function checkStatus(name: string, { status, unknown, conflicting }: ResolvedStatus<string>, report: Report): void {
  for (const { line, text } of unknown)
    report(
      'warning',
      'unknown-status',
      line,
      `"${text}" is not a status that tend knows, so ${name} counts as ${status}.`,
    );
  for (const { line, text, kind } of conflicting) {
    const boxState = text === ' ' ? 'not ticked' : 'ticked';
    const conflict = kind === 'box' ? `its box is ${boxState}` : `this says "${text}"`;
    report('warning', 'status-conflict', line, `${name} is ${status}, but ${conflict}. Set its status to fix that.`);
  }
}

/** Returns the phases in dependency cycles, by repeatedly removing those that have no dependency or no dependent. */
function inCycles(phases: ParsedPhase[]): ParsedPhase[] {
  const keys = new Set(phases.map(({ key }) => key));
  const needed = new Set(phases.flatMap(({ dependsOn }) => dependsOn));
  const left = phases.filter(({ key, dependsOn }) => needed.has(key) && dependsOn.some((other) => keys.has(other)));
  return left.length === phases.length ? left : inCycles(left);
}

/** Checks the roadmap against itself, the requirements and the log. */
export function checkConsistency(planning: Planning): Finding[] {
  const { sources, state } = planning;
  const findings = Object.values(sources).flatMap(({ error, file }) => (error ? findingFrom(error, file) : []));
  const reporterFor =
    (file: string): Report =>
    (severity, rule, line, message) =>
      void findings.push({ severity, rule, file, line: (line ?? 0) + 1, column: 1, message });
  const inRoadmap = reporterFor(sources.roadmap.file);
  const inRequirements = reporterFor(sources.requirements.file);
  const phases = readPhases(docOf(sources.roadmap));
  const requirements = parseRequirements(docOf(sources.requirements));
  const byKey = new Map(phases.map((phase) => [phase.key, phase]));
  const byId = new Map(requirements.map((each) => [each.id, each]));
  const hasDefinitions = requirements.some(({ definitions }) => definitions.length > 0);
  // The workbench runs this check on every change, so the archives are read only once something is missing.
  let oldPhases: Set<string> | undefined;
  let oldIds: Set<string> | undefined;
  const isMissing = (key: string): boolean => {
    if (byKey.has(key)) return false;
    oldPhases ??= archivedPhases(planning);
    return !oldPhases.has(key);
  };
  const isUndefined = (id: string): boolean => {
    if (!hasDefinitions || byId.get(id)?.definitions.length) return false;
    oldIds ??= archivedIds(planning);
    return !oldIds.has(id);
  };

  for (const { number, line } of unreadPhases(docOf(sources.roadmap)))
    inRoadmap('warning', 'unread-phase', line, `phase ${number} is left out. Give it a number such as 2, 2A or 2.1.`);
  for (const phase of phases) {
    const { key, status, dependsOn, mentions } = phase;
    const line = mentions[0]?.start;
    checkStatus(`phase ${key}`, phase, inRoadmap);
    if (phase.isDuplicate)
      inRoadmap('error', 'duplicate-id', mentions[1]?.start, `there is more than one phase ${key}.`);
    for (const other of dependsOn.filter(isMissing))
      inRoadmap('error', 'missing-phase', line, `phase ${key} depends on phase ${other}, which is not in the roadmap.`);
    for (const id of phase.requirements.filter(isUndefined))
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
      `these phases depend on each other: ${cycle.map(({ key }) => key).join(', ')}.`,
    );

  for (const line of linesWithoutId(docOf(sources.requirements)))
    inRequirements(
      'warning',
      'missing-id',
      line,
      'this item has no id, so it is not counted as a requirement. Start it with one, as in `**AUTH-01**: …`.',
    );

  const covered = new Set(state.coverage.covered);
  for (const requirement of requirements) {
    const { id, definitions, traces, status } = requirement;
    const [definition, duplicate] = definitions;
    const line = definition?.start ?? traces[0]?.line;
    const planned = phases.filter((phase) => phase.requirements.includes(id)).map(({ key }) => key);
    const traced = traces.flatMap((trace) => trace.phases);
    checkStatus(id, requirement, inRequirements);
    if (duplicate) inRequirements('error', 'duplicate-id', duplicate.start, `${id} is defined twice.`);
    if (isUndefined(id))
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
    else if (phases.length > 0 && traced.some(isMissing))
      inRequirements(
        'warning',
        'missing-phase',
        traces[0]?.line,
        `${id} is in phase ${traced.join(', ')}, which is not in the roadmap.`,
      );
    if (status === 'pending' && covered.has(id))
      inRequirements(
        'warning',
        'covered-but-pending',
        line,
        `the log says that ${id} is covered, but here it is pending.`,
      );
  }
  return findings;
}
