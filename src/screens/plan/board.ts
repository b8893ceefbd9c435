import type { Finding } from '../../base/findings.ts';
import { type ParsedRequirement, parseRequirements } from '../../engine/planning/documents/requirements.ts';
import { type ParsedPhase, readPhases } from '../../engine/planning/documents/roadmap.ts';
import type { DocumentName } from '../../engine/planning/models.ts';
import { DOCUMENT_NAMES, docOf, type Planning } from '../../engine/planning/reading.ts';
import { type PlanEvent, timelineOf } from '../../engine/planning/timeline.ts';

export const VIEWS = ['roadmap', 'requirements', 'timeline', 'documents', 'checks'] as const;
export type ViewName = (typeof VIEWS)[number];

export type Row = { id: string } & (
  | { kind: 'phase'; phase: ParsedPhase }
  | { kind: 'requirement'; requirement: ParsedRequirement }
  | { kind: 'event'; event: PlanEvent }
  | { kind: 'document'; name: DocumentName }
  | { kind: 'finding'; finding: Finding }
);

/** A board is one project, laid out for the screen. */
export interface Board {
  planning: Planning;
  phases: Map<string, ParsedPhase>;
  requirements: Map<string, ParsedRequirement>;
  rows: Record<ViewName, Row[]>;
}

export const isPending = ({ kind, details }: PlanEvent): boolean =>
  kind === 'escalation' && details.resolution === 'pending';

/** A decision can be ended while it stands. A rejection is no decision to end. */
export const canBeEnded = ({ kind, ref, details }: PlanEvent): boolean =>
  kind === 'decision' && ref !== '' && !details.status && !details.rejects;

export function boardOf(planning: Planning, findings: Finding[]): Board {
  const phases = readPhases(docOf(planning.sources.roadmap));
  const requirements = parseRequirements(docOf(planning.sources.requirements));
  const events = timelineOf(planning).toSorted((a, b) => Number(isPending(b)) - Number(isPending(a)));
  return {
    planning,
    phases: new Map(phases.map((phase) => [phase.key, phase])),
    requirements: new Map(requirements.map((requirement) => [requirement.id, requirement])),
    rows: {
      roadmap: phases.map((phase) => ({
        id: phase.key,
        kind: 'phase',
        phase,
      })),
      requirements: requirements.map((requirement) => ({ id: requirement.id, kind: 'requirement', requirement })),
      timeline: events.map((event) => ({
        id: `${event.kind} ${event.milestone} ${event.ref} ${event.text}`,
        kind: 'event',
        event,
      })),
      documents: DOCUMENT_NAMES.map((name) => ({ id: name, kind: 'document', name })),
      checks: findings.map((finding) => ({
        id: finding.file + finding.message,
        kind: 'finding',
        finding,
      })),
    },
  };
}

/** Returns the requirements that the roadmap gives a phase, and those whose own rows name that phase. */
export function requirementsOf({ requirements }: Board, { key, requirements: named }: ParsedPhase): string[] {
  const traced = [...requirements.values()].filter(({ traces }) => traces.some(({ phases }) => phases.includes(key)));
  return [...new Set([...named, ...traced.map(({ id }) => id)])];
}
