import { TendError } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import { isObject, parseOrUndefined } from '../../base/json.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import type { ChangeKind, RunState } from '../../ia/workflow/state.ts';
import type { Calendar } from '../../kb/context/calendar.ts';
import type { ReaderBlock } from '../../kb/context/context.ts';
import type { Alert } from '../alerts/alert.ts';
import type { Batch, SendResult } from '../devices/device.ts';
import type { DeviceSettings } from '../settings.ts';
import type { SessionStore } from './store.ts';

export const JOURNAL = 'journal.jsonl';
/** Version 2 adds entries and fields to version 1, which is read as it is. */
export const JOURNAL_VERSION = 2;

export type Ending = 'resolved' | 'escalated' | 'denied' | 'expired' | 'failed';

/** A published group, as it was when the session began. */
export interface Repair {
  alertId: string;
  faultName: string;
  /** These come from the signature. Version 1 has neither. */
  severity?: string;
  description?: string;
  folder: string;
  url: string | undefined;
  osVersions: string[];
  workflow: Workflow;
}

/** The first entry of a journal. It holds the alert, and the settings and artifacts that the session began with. */
export interface Opening {
  version: number;
  id: string;
  /** All repeats of the alert have this key. */
  key?: string;
  alert: Alert;
  source: 'relay' | 'local-fallback';
  approvalMinutes: number;
  device: DeviceSettings | undefined;
  repair: Repair | undefined;
  /** If the session cannot run its repair and must escalate, this says why. */
  obstacle: string | undefined;
  /** The session runs no workflow, but asks to undo what another session changed. */
  rollbackOf?: RollbackPlan;
}

/** A snapshot stands for a device's configuration at one time. Its masked text is in a file of the session. */
export interface Snapshot {
  /** The digest is that of the text before it was masked. */
  digest: string;
  at: number;
}

/** This is one change that is still in effect, or several that share their rollback. */
export interface StandingChange {
  /** These are the numbers of the requests that made it. */
  requests: number[];
  rollback: Batch;
  before: Snapshot | undefined;
  after: Snapshot | undefined;
}

export interface RollbackPlan {
  session: string;
  /** This says why the rollback is asked for. */
  cause: string;
  /** The newest change comes first. */
  changes: StandingChange[];
  /** This is the configuration before the session's first change. */
  first: Snapshot | undefined;
  /** This is the configuration as the session last read it. */
  latest: Snapshot | undefined;
}

export interface ConfigDiff {
  title: string;
  /** This says in a few words what differs. */
  summary: string;
  /** Each line of a hunk starts with a space, `-` or `+`. */
  hunks: string[][];
  /** The device accepted these lines in between. They can leave no difference, as a port bounce does. */
  accepted?: string[];
}

/** Returns the id of the matched group. The alert's log line may have matched another group than the alert names. */
export const alertIdOf = ({ alert, repair }: Pick<Opening, 'alert' | 'repair'>): string =>
  repair?.alertId ?? alert.alert_def_id;

export interface Evidence {
  command: string;
  lines: string[];
  matched: boolean;
  /** The index in the step path of the visit that produced this evidence. */
  visit: number;
  at: number;
}

/** These batches may follow a change without another question, so an approval covers them too. */
export interface FollowUps {
  rollback?: Batch;
  /** This confirms a timed commit. */
  confirm?: Batch;
  save?: Batch;
}

export interface Approval extends FollowUps {
  /** Requests are numbered from 1 within their session. */
  number: number;
  id: string;
  digest: string;
  about: ChangeKind | 'read';
  stepId: string;
  stepName: string;
  /** The whole batch, as it will be sent. */
  commands: string[];
  expiresAt: number;
  objective: string;
  afterwards: string;
  /** The workflow asks for a timed commit, and the device has none. */
  lacksTimer?: boolean;
  /** The curator's reason why the change has no rollback. */
  noRollback?: string;
  /** A rollback request undoes the change that the request with this number made, in the other session. */
  undoes?: number;
  evidence: Evidence[];
}

export interface Decision {
  verdict: 'approve' | 'deny' | 'expire' | 'withdraw';
  by: string;
  via: 'screen' | 'command line' | 'Webex' | 'clock' | 'device';
  at: number;
  digest?: string;
  reason?: string;
}

/** One file of the bundle's `cli/` folder. */
export interface Capture {
  path: string;
  stepId: string;
  role: 'check' | 'logs' | 'recheck' | 'evidence' | 'change' | 'error';
  commands: string[];
}

export type Event =
  | ({ type: 'opened' } & Opening)
  | { type: 'informed'; context: ReaderBlock; calendar?: Calendar }
  | {
      type: 'advanced';
      state: RunState;
      evidence: Evidence[];
      approvedRead?: [command: string, output: string];
      /** The secrets that `state` already contains are listed, so that the next runner can mask them. */
      secrets?: string[];
      /** The state comes from a recheck, which read these captures. It replaces the run since the last change. */
      rechecked?: { captures: Capture[]; difference: string };
      /** The reads for this state began at `readAt`, when the alert had been repeated this often. */
      repeats?: number;
      readAt?: number;
    }
  | { type: 'asked'; approval: Approval }
  | { type: 'answered'; decision: Decision }
  /** The device was read after this many reports that the fault had cleared, and it had not. */
  | { type: 'not-cleared'; clears: number }
  | { type: 'withdrawn'; reason: string }
  | { type: 'sending'; before?: Snapshot }
  /** Version 1 has only `hasFailed` in place of the problem. */
  | { type: 'sent'; hasFailed?: boolean; applied: string[]; problem?: SendResult['problem']; isTimerOff?: boolean }
  /** The configuration was read. With `isAfter`, that was right after the pending request was sent. */
  | { type: 'compared'; snapshot?: Snapshot; diff?: ConfigDiff; isAfter?: boolean; isEdit?: boolean }
  | { type: 'following-up'; kind: keyof FollowUps; request: number }
  | {
      type: 'followed-up';
      kind: keyof FollowUps;
      request: number;
      applied: string[];
      problem?: string;
      isRefused?: boolean;
    }
  | { type: 'timer-ended'; request: number }
  | { type: 'undone'; requests: number[]; by: 'rollback' | 'timer' }
  /** Another session goes on from this one, with its rollback or with an alert that came too late for it. */
  | { type: 'continued'; session: string; isRollback: boolean }
  | { type: 'notified'; kind: string; messageId?: string; approval?: number }
  | { type: 'ended'; ending: Ending; message: string; isByWorkflow: boolean }
  | { type: 'noted' | 'summarized' | 'bundled' | 'closed' };

/** One line of the journal. The Markdown log is the `log` texts of all entries, joined in order. */
export type Entry = Event & { at: number; log?: string; captures?: Capture[] };

/** Reads a session's journal. `bytes` is the length of its complete lines, since a kill may truncate the last one. */
export function readJournal(store: SessionStore, id: string): { entries: Entry[]; bytes: number } {
  const file = store.sessionFile(id, JOURNAL);
  const content = readBytes(file) ?? Buffer.alloc(0);
  const bytes = content.lastIndexOf('\n') + 1;
  const entries = content.toString('utf8', 0, bytes).split('\n').slice(0, -1).map(parseOrUndefined);
  const damaged = entries.findIndex((entry, at) => !isObject(entry) || (entry.type === 'opened') !== (at === 0));
  if (damaged >= 0)
    throw new TendError('the journal is damaged, so this session cannot be resumed.', {
      place: { file, line: damaged + 1 },
    });
  const [first] = entries;
  if (isObject(first) && first.version !== 1 && first.version !== JOURNAL_VERSION)
    throw new TendError('a newer tend wrote this journal. Upgrade tend to read it.', { place: { file } });
  return { entries: entries as unknown as Entry[], bytes };
}
