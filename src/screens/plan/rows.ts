import type { Finding } from '../../base/findings.ts';
import { type ParsedRequirement, parseRequirements } from '../../engine/planning/documents/requirements.ts';
import { type ParsedPhase, readPhases } from '../../engine/planning/documents/roadmap.ts';
import { DOCUMENTS, type DocumentName } from '../../engine/planning/models.ts';
import { DOCUMENT_NAMES, docOf, type Planning } from '../../engine/planning/reading.ts';
import { type PlanEvent, timelineOf } from '../../engine/planning/timeline.ts';

export const VIEWS = ['roadmap', 'requirements', 'timeline', 'documents', 'checks'] as const;
export type ViewName = (typeof VIEWS)[number];

/** `words` are what a filter looks in. */
export type Row = { id: string; words: string } & (
  | { kind: 'phase'; phase: ParsedPhase }
  | { kind: 'requirement'; requirement: ParsedRequirement }
  | { kind: 'event'; event: PlanEvent }
  | { kind: 'document'; name: DocumentName }
  | { kind: 'finding'; finding: Finding }
);

/** One project's reading, laid out for the screen. */
export interface Board {
  planning: Planning;
  phases: Map<string, ParsedPhase>;
  requirements: Map<string, ParsedRequirement>;
  rows: Record<ViewName, Row[]>;
}

export const isPending = ({ kind, details }: PlanEvent): boolean =>
  kind === 'escalation' && details.resolution === 'pending';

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
        words: `${phase.key} ${phase.name} ${phase.description} ${phase.status}`,
        kind: 'phase',
        phase,
      })),
      requirements: requirements.map((requirement) => {
        const {
          id,
          status,
          definitions: [definition],
        } = requirement;
        return {
          id,
          words: [id, status, definition?.description, definition?.category, definition?.version].join(' '),
          kind: 'requirement',
          requirement,
        };
      }),
      timeline: events.map((event) => {
        const { kind, ref, text, milestone, details } = event;
        return {
          id: `${kind} ${milestone} ${ref} ${text}`,
          words: [kind, ref, text, milestone, ...Object.values(details)].join(' '),
          kind: 'event',
          event,
        };
      }),
      documents: DOCUMENT_NAMES.map((name) => ({ id: name, words: DOCUMENTS[name], kind: 'document', name })),
      checks: findings.map((finding) => ({
        id: finding.file + finding.message,
        words: `${finding.file} ${finding.message} ${finding.rule}`,
        kind: 'finding',
        finding,
      })),
    },
  };
}

/** Those that the roadmap gives it, and those whose rows name it. */
export function requirementsOf({ requirements }: Board, { key, requirements: named }: ParsedPhase): string[] {
  const traced = [...requirements.values()].filter(({ traces }) => traces.some(({ phases }) => phases.includes(key)));
  return [...new Set([...named, ...traced.map(({ id }) => id)])];
}
