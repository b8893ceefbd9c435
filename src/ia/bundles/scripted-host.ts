import type { Bundle, Test } from '../schemas/bundle.ts';
import type { TestSettings } from '../schemas/group-settings.ts';
import type { Effect, Ending, RunEvent, TraceEvent } from '../workflow/state.ts';

export interface MissingResponse {
  step_id: string;
  command: string;
}

/** Plays the device and the operator, with the responses and decisions of one test. */
export class ScriptedHost {
  readonly trace: TraceEvent[] = [];
  private readonly unanswered = new Map<string, MissingResponse>();
  private readonly test: Test;
  private readonly approvals: Test['approvals'];
  private readonly refused: TestSettings['refused'];
  private readonly uses = new Map<string, number>();

  constructor(bundle: Pick<Bundle, 'default_approvals'>, test: Test, { refused }: TestSettings) {
    this.test = test;
    this.refused = refused;
    this.approvals = test.approvals ?? bundle.default_approvals;
  }

  answer(effect: Effect, stepId: string): RunEvent {
    const refusal = this.refusalOf(effect, stepId);
    if (refusal) return refusal;
    if (effect.kind === 'logs') return { kind: 'output', text: this.logs(effect.seconds) };
    if (effect.kind === 'approval') {
      const decisions = effect.commands.map((command) => ({
        command,
        scripted_decision: this.decisionFor(stepId, command),
      }));
      this.trace.push(
        ...decisions.map((line) => ({ type: 'approval-needed', step_id: stepId, kind: effect.about, ...line })),
      );
      return { kind: 'decision', isApproved: decisions.every((line) => line.scripted_decision === 'APPROVED') };
    }
    if (effect.kind === 'change') {
      const rejection = effect.commands
        .map((command) => this.responseTo(stepId, command))
        .find((output) => output?.includes('Failed to commit'));
      return rejection ? { kind: 'failed', outcome: 'failure', message: rejection.trim() } : { kind: 'done' };
    }
    if (effect.kind !== 'read') return { kind: 'done' };
    const text = this.responseTo(stepId, effect.command);
    const message = `missing canned response: step ${stepId}, command ${JSON.stringify(effect.command)}`;
    if (text === undefined) this.unanswered.set(message, { step_id: stepId, command: effect.command });
    return text === undefined ? { kind: 'failed', outcome: 'failure', message } : { kind: 'output', text };
  }

  /**
   * Returns the read that ended the run because the test had no response for it. Evidence commands need no response.
   */
  missingAt({ message }: Ending): MissingResponse | undefined {
    return [...this.unanswered].find(([text]) => message.includes(text))?.[1];
  }

  /** Returns the refusal that `tend.yml` asks for. A read with several responses is refused at the last of them. */
  private refusalOf(effect: Effect, stepId: string): RunEvent | undefined {
    if (this.refused?.step_id !== stepId) return undefined;
    const { command, altered: isAltered } = this.refused;
    const message = `At step ${stepId} the device refused ${command === undefined ? 'to give its log' : `"${command}"`}`;
    if (effect.kind === 'change' && effect.commands.some((line) => line === command))
      return { kind: 'failed', outcome: 'failure', message, isAltered };
    const responses = this.test.responses.filter((each) => each.step_id === stepId && each.command === command);
    const isLast = (this.uses.get(JSON.stringify([stepId, command])) ?? 0) >= responses.length - 1;
    const isRead =
      effect.kind === 'read' ? effect.command === command : effect.kind === 'logs' && command === undefined;
    return isRead && isLast ? { kind: 'failed', outcome: 'escalation', message } : undefined;
  }

  /** Returns the test's next output for a command. Several responses are used in order, and the last one repeats. */
  private responseTo(stepId: string, command: string): string | undefined {
    const forStep = (id: string | undefined): Test['responses'] =>
      this.test.responses.filter((response) => response.step_id === id && response.command === command);
    const responses = forStep(stepId).length > 0 ? forStep(stepId) : forStep(undefined);
    const key = JSON.stringify([stepId, command]);
    const used = this.uses.get(key) ?? 0;
    this.uses.set(key, used + 1);
    return responses[Math.min(used, responses.length - 1)]?.output;
  }

  private decisionFor(stepId: string, command: string): string {
    const { overrides = [], default: fallback = 'APPROVED' } = this.approvals ?? {};
    const list = Array.isArray(overrides)
      ? overrides
      : Object.entries(overrides).map(([id, given]) => ({
          step_id: id,
          command,
          ...(typeof given === 'string' ? { decision: given } : given),
        }));
    return list.find((override) => override.step_id === stepId && override.command === command)?.decision ?? fallback;
  }

  /**
   * Returns the log entries within `seconds` of the newest time stamp. An entry without a time stamp is always
   * included.
   */
  private logs(seconds: number): string {
    const entries = (this.test.log_entries ?? []).map((entry) =>
      typeof entry === 'string'
        ? { message: entry, time: Number.NaN }
        : { message: entry.message, time: Date.parse(entry.timestamp ?? '') },
    );
    const newest = entries.reduce((latest, { time }) => (Number.isNaN(time) ? latest : Math.max(time, latest)), 0);
    return entries
      .filter(({ time }) => Number.isNaN(time) || newest - time <= seconds * 1000)
      .map(({ message }) => message)
      .join('\n');
  }
}
