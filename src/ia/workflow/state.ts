import type { JsonObject } from '../../base/json.ts';
import type { Scope } from '../patterns/placeholders.ts';

export type Outcome = 'resolution' | 'escalation' | 'failure';
export type ChangeKind = 'exec_cli' | 'config_cli' | 'custom_action';

export interface Ending {
  outcome: Outcome;
  message: string;
  wasDenied?: boolean;
  /** Of an `escalate`: the variables and the command outputs that it asked for. */
  evidence?: JsonObject;
}

/** What the host has to do next. The engine itself touches no device, clock or file. */
export type Effect =
  | { kind: 'read'; command: string; isEvidence: boolean }
  | { kind: 'logs'; seconds: number }
  | { kind: 'approval'; about: ChangeKind | 'read'; commands: string[] }
  | { kind: 'change'; about: ChangeKind; commands: string[] }
  | { kind: 'wait'; seconds: number }
  | ({ kind: 'end' } & Ending);

/** The host's answer to the effect. */
export type RunEvent =
  | { kind: 'output'; text: string }
  | { kind: 'decision'; isApproved: boolean }
  | { kind: 'done' }
  | { kind: 'failed'; outcome: Exclude<Outcome, 'resolution'>; message: string };

/** One line of a run's history, in the form of the JSON test report. */
export type TraceEvent = JsonObject & { type: string; step_id: string };

export type Phase =
  | { kind: 'validating'; reads: string[] }
  | { kind: 'acting'; actionId: string; group: number; next: number }
  | { kind: 'collecting'; commands: string[]; ending: Ending }
  | { kind: 'ended'; ending: Ending };

/** Plain JSON, so that a host can store it and go on later. */
export interface RunState {
  scope: Scope;
  phase: Phase;
  /** The effect that waits for an answer. */
  effect: Effect;
  /** Every visit, so the last is the current step. */
  stepPath: string[];
  branches: { stepId: string; actionId: string }[];
  /** The branches that have asked to revalidate, once for each time. */
  revalidations: { stepId: string; actionId: string }[];
  /** Where `revalidate` goes. Older bundles expect the current step. */
  revalidatesFrom: 'first-step' | 'same-step';
}

/** What one check looked for, and where it found it. */
export interface Observation {
  /** None for `eval_logs`. */
  commands: string[];
  pattern: string;
  matched: boolean;
  found: RegExpExecArray | undefined;
}

export interface Transition {
  state: RunState;
  trace: TraceEvent[];
  observations: Observation[];
}
