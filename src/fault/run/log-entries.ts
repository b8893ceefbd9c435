import type { Observation, Transition } from '../../ia/workflow/state.ts';
import { type Calendar, describeFreeze, freezesAt } from '../../kb/context/calendar.ts';
import type { ReaderBlock } from '../../kb/context/context.ts';
import { type Fields, fenced } from '../log/blocks.ts';
import { describeKbContext } from '../state/briefing.ts';
import type { Capture, Evidence } from '../state/journal.ts';
import type { DeviceOutput, Recorder } from './recorder.ts';

const MAX_EVIDENCE_LINES = 3;
const MAX_EVIDENCE_WIDTH = 200;

/** Returns the lines that the pattern matched. If there are many, it keeps those that contain a captured group. */
function evidenceLines({ found, pattern }: Observation): string[] {
  if (!found) return [`nothing matches /${pattern}/`];
  const { input, index, 0: whole } = found;
  const end = input.indexOf('\n', index + whole.trimEnd().length);
  const lines = input.slice(input.lastIndexOf('\n', index) + 1, end < 0 ? undefined : end).split('\n');
  const captured = found.slice(1).flatMap((group) => lines.findLast((line) => group && line.includes(group)) ?? []);
  const relevant = lines.length > MAX_EVIDENCE_LINES && captured.length > 0 ? [...new Set(captured)] : lines;
  return relevant
    .map((line) => line.trim())
    .filter(Boolean)
    .slice(-MAX_EVIDENCE_LINES);
}

export function evidenceOf(
  { masker }: Recorder,
  observation: Observation,
): Pick<Evidence, 'command' | 'lines' | 'matched'> {
  // The whole output is masked, because a line of a private key can be recognised only from the lines around it.
  const masked = new Set(
    masker
      .maskOutput(observation.found?.input ?? '')
      .split('\n')
      .map((line) => line.trim()),
  );
  const safe = (line: string): string =>
    masked.has(line) || masker.maskOutput(line) !== line || !observation.found ? masker.maskMessage(line) : '<masked>';
  return {
    command: masker.maskMessage(observation.commands.join('; ') || 'the log'),
    lines: evidenceLines(observation).map((line) => safe(line).slice(0, MAX_EVIDENCE_WIDTH)),
    matched: observation.matched,
  };
}

/** Writes a capture file for each output, and returns the captures with their log blocks. */
export function outputBlocks(
  recorder: Recorder,
  outputs: DeviceOutput[],
  observations: Observation[],
  event = 'COMMAND_OUTPUT',
  fields: Fields = {},
): { log: string; captures: Capture[] } {
  const unused = [...observations];
  const parts = outputs.map((output) => {
    const { stepId, commands, text, role, at } = output;
    const check = unused.find(
      (each) => each.commands.includes(commands[0] ?? '') || each.commands.length + commands.length === 0,
    );
    const isItsLast = check && check.commands.at(-1) === commands[0];
    if (isItsLast) unused.splice(unused.indexOf(check), 1);
    const capture = recorder.capture(output, check?.matched);
    const own = {
      step_id: stepId,
      command: commands.join('; ') || 'the log',
      purpose: role,
      matched: check?.matched,
      evidence: isItsLast ? evidenceOf(recorder, check).lines.join(' · ') : undefined,
      capture_path: capture.path,
    };
    const lines = text.trim() ? recorder.masker.maskOutput(text).trimEnd().split('\n') : [];
    return { capture, log: recorder.block(event, { ...own, ...fields }, at) + fenced(lines) };
  });
  return { log: parts.map(({ log }) => log).join(''), captures: parts.map(({ capture }) => capture) };
}

export interface StepReport extends Fields {
  step_id: string;
  step_name: string | undefined;
  outcome: string;
  validation_result: string | undefined;
  action_selected: string | undefined;
  evidence: string;
  next: string | undefined;
}

function validationResult(evidence: Evidence[]): string | undefined {
  if (evidence.length === 0) return undefined;
  return evidence.at(-1)?.matched ? 'matched' : 'not-matched';
}

/** Returns a report for each step that this transition finished, including the step that ends the run. */
export function finishedSteps(recorder: Recorder, { state, trace }: Transition, fresh: Evidence[]): StepReport[] {
  const { stepPath, branches, effect } = state;
  const { repair } = recorder.history.opening;
  const completed = trace.filter(({ type }) => type === 'step-complete').length;
  const first = stepPath.length - 1 - completed;
  const visits =
    stepPath.length === 0
      ? []
      : Array.from({ length: completed + Number(effect.kind === 'end') }, (_, at) => first + at);
  return visits.map((visit) => {
    const stepId = stepPath[visit] ?? '';
    const step = repair?.workflow.steps.find(({ step_id: id }) => id === stepId);
    const branch = step?.action_select.find(({ action_id: id }) => id === branches[visit]?.actionId);
    const evidence = [...recorder.history.evidence, ...fresh].filter((each) => each.visit === visit);
    const next = stepPath[visit + 1];
    return {
      step_id: stepId,
      step_name: step?.name,
      outcome: next === undefined && effect.kind === 'end' ? effect.outcome : 'complete',
      validation_result: validationResult(evidence),
      action_selected: branch && `${branch.action_id} ${branch.name}`,
      evidence: evidence
        .flatMap(({ lines }) => lines)
        .slice(-5)
        .join(' · '),
      next: next && `step ${next}`,
    };
  });
}

export function contextFields(context: ReaderBlock, calendar: Calendar | undefined, at: number): Fields {
  return {
    severity: `${context.kb_sev_level} (${context.kb_response_sla} response SLA)`,
    change_window_active: context.kb_change_window_active,
    known_issue_match: context.kb_known_issue_match,
    incident_match: context.kb_incident_match,
    pages_read: context.pages_read.join(', ') || 'none',
    wiki_query_mode: context.wiki_query_mode,
    escalation_path: context.kb_escalation_path,
    workflow_influence_summary: describeKbContext({ context, calendar }, at),
    freezes: calendar && freezesAt(calendar, at).map(describeFreeze).join('; '),
  };
}
