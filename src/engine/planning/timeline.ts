import { bodyOf } from './blocks.ts';
import { decisionNames, endingOf, lastingName } from './decisions.ts';
import { escalationNames } from './escalations.ts';
import { type Origin, type PlanningState, phaseKey, phaseOf } from './models.ts';
import type { Planning } from './reading.ts';

export const EVENT_KINDS = ['decision', 'escalation', 'lesson', 'compound'] as const;

export interface PlanEvent extends Origin {
  kind: (typeof EVENT_KINDS)[number];
  id: string;
  /** It names this record alone, even where two branches gave the same id to different ones. */
  ref: string;
  text: string;
  /** The details are the record's other fields, by label. */
  details: Record<string, string>;
}

const originOf = ({ commit, date, phase, phaseLabel, milestone }: Origin): Origin => ({
  commit,
  date,
  phase,
  ...(phaseLabel && { phaseLabel }),
  milestone,
});

export const pendingEscalations = ({ escalations }: PlanningState): PlanningState['escalations'] =>
  escalations.filter(({ resolution }) => resolution === 'pending');

/** Returns the answer to an escalation, which is the commit's body. The block says only who resolved it. */
const answerIn = (message: string, id: string): string =>
  message.split('\n', 1)[0]?.endsWith(`: settle ${id}`) ? bodyOf(message) : '';

/** Returns all records, newest first. */
export function timelineOf({ state, history }: Planning): PlanEvent[] {
  const event = (
    kind: PlanEvent['kind'],
    origin: Origin,
    id: string,
    text: string,
    details: PlanEvent['details'] = {},
  ): PlanEvent => ({
    kind,
    id,
    ref: id,
    text,
    details: Object.fromEntries(Object.entries(details).filter(([, value]) => value)),
    ...originOf(origin),
  });
  const order = new Map(history.commits.map(({ hash }, at) => [hash, at]));
  const messageOf = ({ commit }: Origin): string => history.commits[order.get(commit) ?? -1]?.message ?? '';
  const nameOf = escalationNames(state.escalations);
  const refOf = decisionNames(state.decisions);
  const refByName = new Map<string | undefined, string>(
    state.decisions.filter(endingOf).map((each) => [lastingName(each), refOf(each)]),
  );
  const events = [
    ...state.decisions.map((each) => ({
      ...event('decision', each, each.id, each.decision, {
        status: endingOf(each),
        rationale: each.rationale,
        confidence: each.confidence?.toFixed(2) ?? '',
        alternatives: each.alternatives.join('; '),
        supersedes: refByName.get(each.supersedes) ?? each.supersedes ?? '',
        rejects: refByName.get(each.rejects) ?? each.rejects ?? '',
      }),
      ref: refOf(each),
    })),
    ...state.escalations.map((each) =>
      event('escalation', each, nameOf(each), each.description, {
        answer: answerIn(messageOf(each), each.id),
        type: each.type,
        resolution: each.resolution,
      }),
    ),
    ...state.lessons.map((each) => event('lesson', each, '', each.lesson)),
    ...state.compounds.map((each) =>
      event('compound', each, '', each.problem, { category: each.category, solution: each.solution }),
    ),
  ];
  return events.sort((a, b) => (order.get(a.commit) ?? 0) - (order.get(b.commit) ?? 0));
}

function matchesWords({ kind, ref, text, details, milestone }: PlanEvent, words: string): boolean {
  const all = [kind, ref, text, milestone, ...Object.values(details)].join(' ').toLowerCase();
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

export function filteredTimeline(
  planning: Planning,
  { words = '', kind, phase }: { words?: string; kind?: string; phase?: string },
): PlanEvent[] {
  return timelineOf(planning).filter(
    (event) =>
      matchesWords(event, words) &&
      (!kind || event.kind === kind) &&
      (phase === undefined || phaseOf(event) === phaseKey(phase)),
  );
}

/** Describes the current position, as in `v0.3, phase 2, execute`. */
export function positionText(state: PlanningState): string {
  const phase = phaseOf(state);
  return [state.milestone, phase && `phase ${phase}`, state.stage].filter(Boolean).join(', ') || 'no stage yet';
}
