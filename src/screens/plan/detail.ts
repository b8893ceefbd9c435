import { shortId } from '../../base/git/objects.ts';
import { capitalized } from '../../base/text.ts';
import type { ParsedRequirement } from '../../engine/planning/documents/requirements.ts';
import type { ParsedPhase } from '../../engine/planning/documents/roadmap.ts';
import { DOCUMENTS, type PhaseStatus, phaseOf, type RequirementStatus } from '../../engine/planning/models.ts';
import type { PlanEvent } from '../../engine/planning/timeline.ts';
import { type Line, type Span, span } from '../../ui/line.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { findingText } from '../findings.ts';
import { markdownPane } from '../markdown-pane.ts';
import type { PlanModel } from './model.ts';
import { type Board, isPending, type Row, requirementsOf, type ViewName } from './rows.ts';

export const MARKS: Record<PhaseStatus | RequirementStatus, Span> = {
  complete: span('✓ ', 'good'),
  in_progress: span('● ', 'accent'),
  not_started: span('○ ', 'dim'),
  pending: span('○ ', 'dim'),
  deferred: span('- ', 'dim'),
  blocked: span('✗ ', 'bad'),
};
const NOTHING: Record<ViewName, string> = {
  roadmap: 'The roadmap has no phases yet. Press e, and write each as "### Phase 1: Name".',
  requirements: 'There are no requirements yet. Press e, and write each under v1 as "- [ ] **PAY-01**: What it does".',
  timeline: 'Nothing is recorded in the log yet. Press r to record a decision.',
  documents: '',
  checks: 'No problems found.',
};

export const spoken = (status: string): string => status.replace('_', ' ');

const part = (heading: string, lines: Line[]): Line =>
  lines.length > 0 ? [span(`\n${heading}\n`, 'strong'), ...lines.flatMap((line) => [...line, span('\n')])] : [];

function standingText({ status, unknown }: ParsedPhase | ParsedRequirement): Line {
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
    ...standingText(phase),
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
        .filter((each) => phaseOf(each) === key && each.milestone === milestone)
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
  const planned = [...board.phases.values()]
    .filter(({ requirements }) => requirements.includes(id))
    .map(({ key }) => key);
  const phases = [...new Set([...traces.flatMap((trace) => trace.phases), ...planned])];
  return [
    ...standingText(requirement),
    span(`\n${definition?.description ?? 'It is not defined.'}\n`),
    span(definition ? `${[definition.version, definition.category].filter(Boolean).join(' · ')}\n` : '', 'dim'),
    ...part('Phase', phases.length > 0 ? phases.map((key) => phaseLine(board, key)) : [[span('none', 'dim')]]),
    ...part('In the log', [
      [span(covered.includes(id) ? 'covered' : partial.includes(id) ? 'partly covered' : 'not mentioned')],
    ]),
  ];
}

function eventText(event: PlanEvent): Line {
  const { text, details, commit, date, milestone, phase } = event;
  return [
    span(`${text}\n`),
    ...Object.entries(details).flatMap(([label, value]) =>
      part(capitalized(label), [[span(label === 'type' ? value.replaceAll('_', ' ') : value)]]),
    ),
    span(
      `\n${date.slice(0, 10)} · ${milestone ?? 'no milestone'} · phase ${phase ?? '?'} · ${shortId(commit)}\n`,
      'dim',
    ),
    ...(isPending(event) ? [span('\ns', 'title'), span(' settles it with a commit.')] : []),
  ];
}

function textOf(board: Board, row: Exclude<Row, { kind: 'document' }>): [string, Line] {
  if (row.kind === 'phase') return [`Phase ${row.phase.key}: ${row.phase.name}`, phaseText(board, row.phase)];
  if (row.kind === 'requirement') return [row.id, requirementText(board, row.requirement)];
  if (row.kind === 'event') return [`${row.event.kind} ${row.event.ref}`.trim(), eventText(row.event)];
  const source = Object.values(board.planning.sources).find(({ file }) => file === row.finding.file);
  return [row.finding.file, findingText(row.finding, source?.text)];
}

export function detailPane({ row, state, scrollers }: PlanModel, board: Board): Pane {
  const { sources } = board.planning;
  if (row && row.kind !== 'document') return textPane(...textOf(board, row), scrollers.detail);
  if (row) {
    const { file, text, error } = sources[row.name];
    return markdownPane(
      file,
      text ?? '',
      scrollers.detail,
      text === undefined ? [span(error?.message ?? `There is no ${DOCUMENTS[row.name]}. Press e to start it.`)] : [],
    );
  }
  // A document with no structure that we know is still shown.
  const source =
    !state.filter && (state.view === 'roadmap' || state.view === 'requirements') ? sources[state.view] : undefined;
  return markdownPane(source?.file ?? 'Details', source?.text ?? '', scrollers.detail, [
    span(`${state.filter ? 'Nothing matches.' : NOTHING[state.view]}\n`, 'dim'),
  ]);
}
