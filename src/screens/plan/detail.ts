import { shortId } from '../../base/git/objects.ts';
import { capitalized } from '../../base/text.ts';
import { whyBlocked } from '../../engine/planning/blocked.ts';
import { endingOf } from '../../engine/planning/decisions.ts';
import type { ParsedRequirement } from '../../engine/planning/documents/requirements.ts';
import type { ParsedPhase } from '../../engine/planning/documents/roadmap.ts';
import { type PhaseStatus, phaseOf, type RequirementStatus } from '../../engine/planning/models.ts';
import type { PlanEvent } from '../../engine/planning/timeline.ts';
import { type Line, type Span, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { findingText } from '../shared/findings.ts';
import { type Board, canBeEnded, isPending, type Row, requirementsOf } from './board.ts';

export const MARKS: Record<PhaseStatus | RequirementStatus, Span> = {
  complete: span('✓ ', 'good'),
  in_progress: span('● ', 'accent'),
  not_started: span('○ ', 'dim'),
  pending: span('○ ', 'dim'),
  deferred: span('- ', 'dim'),
  blocked: span('✗ ', 'bad'),
};

export const spoken = (status: string): string => status.replace('_', ' ');

const part = (heading: string, lines: Line[]): Line =>
  lines.length > 0 ? [span(`\n${heading}\n`, 'strong'), ...lines.flatMap((line) => [...line, span('\n')])] : [];

function statusText({ status, unknown }: ParsedPhase | ParsedRequirement): Line {
  return [
    MARKS[status],
    span(spoken(status)),
    ...unknown.map(({ text }) => span(` (it says "${text}")`, 'bad')),
    span('\n'),
  ];
}

function phaseLine({ phases }: Board, key: string): Line {
  const phase = phases.get(key);
  return phase
    ? [MARKS[phase.status], span(`${key} ${phase.name}`)]
    : [span(`? ${key}, which is not in the roadmap`, 'bad')];
}

function phaseText(board: Board, phase: ParsedPhase): Line {
  const { key, description, dependsOn, successCriteria } = phase;
  const requirementLine = (id: string): Line => {
    const requirement = board.requirements.get(id);
    return [
      requirement ? MARKS[requirement.status] : span('  '),
      span(id),
      span(` ${requirement?.definitions[0]?.description ?? ''}`, 'dim'),
    ];
  };
  const { decisions, milestone } = board.planning.state;
  return [
    ...statusText(phase),
    span(description ? `\n${description}\n` : ''),
    ...part(
      'Depends on',
      dependsOn.map((other) => phaseLine(board, other)),
    ),
    ...part(
      'Needed by',
      [...board.phases.values()]
        .filter((other) => other.dependsOn.includes(key))
        .map((other) => phaseLine(board, other.key)),
    ),
    ...part('Requirements', requirementsOf(board, phase).map(requirementLine)),
    ...part(
      'Success criteria',
      successCriteria.map((text) => [span(`- ${text}`)]),
    ),
    ...part(
      'Decisions',
      decisions
        .filter((each) => phaseOf(each) === key && each.milestone === milestone && !endingOf(each) && !each.rejects)
        .slice(0, 20)
        .map(({ id, decision }) => [span(`- ${id} ${decision}`)]),
    ),
  ];
}

function requirementText(board: Board, requirement: ParsedRequirement): Line {
  const {
    id,
    definitions: [definition],
    traces,
  } = requirement;
  const { covered, partial } = board.planning.state.coverage;
  const otherwise = partial.includes(id) ? 'partly covered' : 'not mentioned';
  const planned = [...board.phases.values()]
    .filter(({ requirements }) => requirements.includes(id))
    .map(({ key }) => key);
  const phases = [...new Set([...traces.flatMap((trace) => trace.phases), ...planned])];
  return [
    ...statusText(requirement),
    span(`\n${definition?.description ?? 'It is not defined.'}\n`),
    span(definition ? `${[definition.version, definition.category].filter(Boolean).join(' · ')}\n` : '', 'dim'),
    ...part(
      'Why it is blocked',
      requirement.status === 'blocked'
        ? [[span(whyBlocked(board.planning, requirement) || 'No reason was given.')]]
        : [],
    ),
    ...part('Phase', phases.length > 0 ? phases.map((key) => phaseLine(board, key)) : [[span('none', 'dim')]]),
    ...part('In the log', [[span(covered.includes(id) ? 'covered' : otherwise)]]),
  ];
}

function eventText(event: PlanEvent): Line {
  const { text, details, commit, date, milestone } = event;
  return [
    span(`${text}\n`),
    ...Object.entries(details).flatMap(([label, value]) =>
      part(capitalized(label), [[span(label === 'type' ? value.replaceAll('_', ' ') : value)]]),
    ),
    span(
      `\n${date.slice(0, 10)} · ${milestone ?? 'no milestone'} · phase ${phaseOf(event) ?? '?'} · ${shortId(commit)}\n`,
      'dim',
    ),
    ...(isPending(event) ? prose('\nPress `s` to resolve it with a commit.') : []),
    ...(canBeEnded(event) ? prose('\nPress `s` to reject or supersede it.') : []),
  ];
}

/** Returns the title and the text of the pane beside a row. */
export function detailOf(board: Board, row: Exclude<Row, { kind: 'document' }>): { title: string; text: Line } {
  switch (row.kind) {
    case 'phase':
      return { title: `Phase ${row.phase.key}: ${row.phase.name}`, text: phaseText(board, row.phase) };
    case 'requirement':
      return { title: row.id, text: requirementText(board, row.requirement) };
    case 'event':
      return { title: `${row.event.kind} ${row.event.ref}`.trim(), text: eventText(row.event) };
    case 'finding': {
      const source = Object.values(board.planning.sources).find(({ file }) => file === row.finding.file);
      return { title: row.finding.file, text: findingText(row.finding, source?.text) };
    }
  }
}
