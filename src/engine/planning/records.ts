import type { Plan } from '../../base/changes/change-set.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { logOfOtherBranches } from '../../base/git/other-branches.ts';
import type { CommitOptions } from './changes.ts';
import { type Commit, changeSetForCommit, positionOf } from './commits.ts';
import { lastingName, standingDecision } from './decisions.ts';
import { requirementNamed } from './documents/requirement-edits.ts';
import { escalationNames } from './escalations.ts';
import { commitsIn, entriesOf, LOG_ARGS } from './history.ts';
import {
  type CiBlock,
  type LoggedDecision,
  type PlanningState,
  phaseOf,
  type RECORD_KINDS,
  type RESOLUTIONS,
} from './models.ts';
import { docOf, type Planning } from './reading.ts';
import { meansId, qualifiedId } from './record-ids.ts';
import { pendingEscalations } from './timeline.ts';

/** `text` is what is recorded: for a resolution or a rejection the id of what it ends, and for coverage the requirements' ids. */
export interface RecordRequest extends CommitOptions {
  kind: (typeof RECORD_KINDS)[number];
  text: string;
  rationale?: string;
  confidence?: number;
  alternatives?: string[];
  /** This names the decision that a new one replaces. */
  supersedes?: string;
  /** This is the type of an escalation, or the category of a compound. */
  type?: string;
  solution?: string;
  resolution?: (typeof RESOLUTIONS)[number];
}

type RecordPlan = Plan<{ id?: string }>;

/**
 * Returns the next id. Ids repeat in real logs, so it is higher than all of them, including those on unmerged branches.
 */
function nextId({ history, project }: Planning, letter: 'D' | 'E'): string {
  const commits = [...history.commits, ...commitsIn(logOfOtherBranches(history.root, LOG_ARGS))];
  const ids = entriesOf({ ...history, commits }, project).flatMap(({ block }) =>
    (letter === 'D' ? block.decisions : block.escalations).map(({ id }) => id),
  );
  const highest = ids.reduce(
    (most, id) => Math.max(most, Number(new RegExp(`^${letter}-(\\d+)$`, 'i').exec(id)?.[1] ?? 0)),
    0,
  );
  return `${letter}-${String(highest + 1).padStart(3, '0')}`;
}

function resolutionCommit(planning: Planning, request: RecordRequest): Omit<Commit, 'changes'> & { id: string } {
  const isMeant = ({ id, description, milestone }: PlanningState['escalations'][number]): boolean =>
    [id, qualifiedId(id, description)].some((name) => meansId(request.text, name, 'E')) &&
    (!request.milestone || milestone === request.milestone);
  const nameOf = escalationNames(planning.state.escalations);
  const [escalation, other] = pendingEscalations(planning.state).filter(isMeant);
  if (!escalation) {
    const resolved = planning.state.escalations.find(isMeant);
    throw resolved
      ? refusal(`${resolved.id} is already resolved: ${resolved.resolution}.`)
      : new TendError(`there is no escalation ${request.text}.`);
  }
  if (other?.milestone === escalation.milestone) {
    const both = [escalation, other].map((each) => `${nameOf(each)} ("${each.description}")`).join(' and ');
    throw new TendError(`${escalation.id} is the id of ${both}. Name one of them.`);
  }
  if (other)
    throw new TendError(
      `${escalation.id} is pending in ${escalation.milestone} and in ${other.milestone}. Name one with --milestone.`,
    );
  const { id, type, description, milestone } = escalation;
  const position = positionOf(planning, { ...request, milestone: undefined });
  const escalations = [{ id, type, description, resolution: request.resolution ?? 'human' }];
  // An escalation is identified by its milestone. If that milestone is over, a second block resolves the escalation,
  // and the first block keeps the current state.
  const older = {
    ...position,
    phase: phaseOf(escalation) ?? position.phase,
    milestone: milestone ?? undefined,
    status: 'clarify',
    escalations,
  };
  return {
    id: nameOf(escalation),
    title: `settle ${id}`,
    blocks: milestone === position.milestone ? [{ ...position, escalations }] : [position, older],
    body: request.reason,
  };
}

/** Returns the answers to the questions that a decision of low confidence raised, which end with the decision. */
function settledWith(
  { state }: Planning,
  ended: LoggedDecision | undefined,
  { resolution = 'human' }: RecordRequest,
  milestone: string,
): CiBlock['escalations'] {
  return pendingEscalations(state)
    .filter((each) => ended && each.milestone === milestone && each.description === `${ended.id}: ${ended.decision}`)
    .map(({ id, type, description }) => ({ id, type, description, resolution }));
}

function recordCommit(
  planning: Planning,
  request: RecordRequest,
): Omit<Commit, 'changes'> & { id?: string; warnings?: string[] } {
  const { kind, rationale = '', confidence = 1, alternatives = [], reason: body } = request;
  const text = request.text.trim();
  const block = (fields: Partial<CiBlock>): Commit['blocks'] => [
    { ...positionOf(planning, kind === 'stage' ? { ...request, stage: text } : request), ...fields },
  ];
  const escalation = (type: string, description: string): CiBlock['escalations'][number] => ({
    id: nextId(planning, 'E'),
    type,
    description,
    resolution: 'pending',
  });
  const settled = (ended: LoggedDecision | undefined): CiBlock['escalations'] =>
    settledWith(planning, ended, request, positionOf(planning, request).milestone);
  switch (kind) {
    case 'decision': {
      if (!(confidence >= 0 && confidence <= 1)) throw new TendError('the confidence must be from 0 to 1.');
      const id = nextId(planning, 'D');
      const old =
        request.supersedes === undefined ? undefined : standingDecision(planning.state.decisions, request.supersedes);
      const escalations =
        confidence < planning.registry.threshold ? [escalation('low_confidence_decision', `${id}: ${text}`)] : [];
      const warnings = escalations.map(
        (each) => `Its confidence is below ${planning.registry.threshold}, so ${each.id} asks a person.`,
      );
      return {
        id,
        warnings,
        title: `decide: ${text}`,
        body,
        blocks: block({
          decisions: [{ id, decision: text, rationale, confidence, alternatives, supersedes: old && lastingName(old) }],
          escalations: [...escalations, ...settled(old)],
        }),
      };
    }
    // A rejection is written as a decision, so that a tool which knows no `rejects` still shows it.
    case 'rejection': {
      const old = standingDecision(planning.state.decisions, text);
      const id = nextId(planning, 'D');
      const decision = `Reject ${old.id}: ${old.decision}`;
      return {
        id,
        title: `reject ${old.id}: ${old.decision}`,
        blocks: block({
          decisions: [
            { id, decision, rationale: body ?? '', confidence: 1, alternatives: [], rejects: lastingName(old) },
          ],
          escalations: settled(old),
        }),
      };
    }
    case 'escalation': {
      const raised = escalation(request.type?.trim() || 'question', text);
      return { id: raised.id, title: `ask: ${text}`, body, blocks: block({ escalations: [raised] }) };
    }
    case 'resolution':
      return resolutionCommit(planning, request);
    case 'lesson':
      return { title: `note: ${text}`, body, blocks: block({ lessons: [text] }) };
    case 'compound':
      if (!request.solution?.trim()) throw new TendError('a compound needs its solution.');
      return {
        type: 'compound',
        title: text,
        body,
        blocks: block({
          compound: { category: request.type?.trim() || 'implementation', problem: text, solution: request.solution },
        }),
      };
    case 'stage':
      return { title: `begin ${text}`, body, blocks: block({}) };
    default: {
      const { requirements: source } = planning.sources;
      const ids = text
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((id) => (source.text === undefined ? id : requirementNamed(docOf(source), id).id));
      return {
        title: `${ids.join(', ')} ${kind === 'covered' ? kind : 'partly covered'}`,
        body,
        blocks: block({ requirements: { covered: [], partial: [], [kind]: ids } }),
      };
    }
  }
}

/** Plans a commit that changes no file, because records are stored only in the log. */
export function planRecord(planning: Planning, request: RecordRequest): RecordPlan {
  if (request.text.trim() === '') throw new TendError(`give the ${request.kind} to record.`);
  const { id, warnings, ...commit } = recordCommit(planning, request);
  const noun = request.kind === 'covered' || request.kind === 'partial' ? 'coverage' : request.kind;
  const recorded = request.kind === 'rejection' ? `the rejection as ${id}` : (id ?? `the ${noun}`);
  const summary = request.kind === 'resolution' ? `Resolved ${id}.` : `Recorded ${recorded}.`;
  return {
    set: changeSetForCommit(planning.registry.root, { ...commit, changes: [] }),
    summary,
    warnings,
    result: { id },
  };
}
