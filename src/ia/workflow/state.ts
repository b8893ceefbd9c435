import type { JsonObject } from '../../base/json.ts';
import type { Scope } from '../patterns/placeholders.ts';

export type Outcome = 'resolution' | 'escalation' | 'failure';
export type ChangeKind = 'exec_cli' | 'config_cli' | 'custom_action';

export interface Ending {
  outcome: Outcome;
  message: string;
  wasDenied?: boolean;
  /** The run ended because the device refused a command or gave no answer, and not by the workflow's own choice. */
  isDeviceError?: boolean;
  /** Holds the variables and command outputs that an `escalate` action asked for. */
  evidence?: JsonObject;
}

/** This is what `tend.yml` adds to a change. */
export interface Safeguards {
  /** These lines undo the change. They are of the same kind as its commands. */
  rollback?: string[];
  confirmWithin?: number;
}

export interface Rollback {
  about: ChangeKind;
  commands: string[];
}

/** An effect is what the host has to do next. The engine itself touches no device, clock or file. */
export type Effect =
  | { kind: 'read'; command: string; isEvidence: boolean }
  | { kind: 'logs'; seconds: number }
  | ({ kind: 'approval'; about: ChangeKind | 'read'; commands: string[] } & Safeguards)
  | ({ kind: 'change'; about: ChangeKind; commands: string[] } & Safeguards)
  | ({ kind: 'rollback' } & Rollback)
  | { kind: 'wait'; seconds: number }
  | ({ kind: 'end' } & Ending);

/** A run event is the host's answer to an effect. */
export type RunEvent =
  | { kind: 'output'; text: string }
  | { kind: 'decision'; isApproved: boolean }
  | { kind: 'done' }
  /** For a change, `failure` is a refusal, which may have altered the configuration, and `escalation` is an unknown outcome. */
  | { kind: 'failed'; outcome: Exclude<Outcome, 'resolution'>; message: string; isAltered?: boolean };

/** A trace event is one entry in a run's history, in the form that the JSON test report uses. */
export type TraceEvent = JsonObject & { type: string; step_id: string };

export type Phase =
  | { kind: 'validating'; reads: string[] }
  | { kind: 'acting'; actionId: string; group: number; next: number }
  | { kind: 'collecting'; commands: string[]; ending: Ending }
  | { kind: 'rolling-back'; ending: Ending }
  | { kind: 'ended'; ending: Ending };

/** The state is plain JSON, so that a host can store it and resume later. */
export interface RunState {
  scope: Scope;
  phase: Phase;
  /** This effect is waiting for the host's answer. */
  effect: Effect;
  /** Lists the step of every visit, so the last one is the current step. */
  stepPath: string[];
  branches: { stepId: string; actionId: string }[];
  /** A branch is listed here once for each time that it asked to revalidate. */
  revalidations: { stepId: string; actionId: string }[];
  /** These undo the changes that were made, oldest first. */
  rollbacks?: Rollback[];
  /** Says which step `revalidate` goes to. Older test bundles expect the current step. */
  revalidatesFrom: 'first-step' | 'same-step';
}

/** Records what one check looked for, and where it found it. */
export interface Observation {
  /** The list is empty for `eval_logs`. */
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
