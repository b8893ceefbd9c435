import { TendError } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import { isObject, parseOrUndefined } from '../../base/json.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import type { ChangeKind, RunState } from '../../ia/workflow/state.ts';
import type { ReaderBlock } from '../../kb/context/context.ts';
import type { Alert } from '../alerts/alert.ts';
import type { DeviceSettings } from '../settings.ts';
import type { Store } from './store.ts';

export const JOURNAL = 'journal.jsonl';
export const JOURNAL_VERSION = 1;

export type Ending = 'resolved' | 'escalated' | 'denied' | 'expired' | 'failed';

/** A published group, as it was when the session began. */
export interface Repair {
  alertId: string;
  faultName: string;
  folder: string;
  url: string | undefined;
  osVersions: string[];
  workflow: Workflow;
}

export interface Opening {
  version: number;
  id: string;
  alert: Alert;
  source: 'relay' | 'local-fallback';
  approvalMinutes: number;
  device: DeviceSettings | undefined;
  repair: Repair | undefined;
  /** Why the session can only escalate. */
  obstacle: string | undefined;
}

/** A line that came with an alert may have found another group than the one that it names. */
export const alertIdOf = ({ alert, repair }: Pick<Opening, 'alert' | 'repair'>): string =>
  repair?.alertId ?? alert.alert_def_id;

export interface Evidence {
  command: string;
  lines: string[];
  matched: boolean;
  /** Its place in the step path. */
  visit: number;
  at: number;
}

export interface Approval {
  /** From 1, within its session. */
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
  evidence: Evidence[];
}

export interface Decision {
  verdict: 'approve' | 'deny' | 'expire';
  by: string;
  via: 'screen' | 'command line' | 'Webex' | 'clock';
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
  | { type: 'informed'; context: ReaderBlock }
  | {
      type: 'advanced';
      state: RunState;
      evidence: Evidence[];
      approvedRead?: [command: string, output: string];
      /** Those that the state holds anyway, for the next runner to mask. */
      secrets?: string[];
    }
  | { type: 'asked'; approval: Approval }
  | { type: 'answered'; decision: Decision }
  | { type: 'sending' }
  | { type: 'sent'; applied: string[]; hasFailed: boolean }
  | { type: 'notified'; kind: string; messageId?: string; approval?: number }
  | { type: 'ended'; ending: Ending; message: string; isByWorkflow: boolean }
  | { type: 'noted' | 'summarized' | 'bundled' | 'closed' };

/** The Markdown log is the `log` of each entry, one after another. */
export type Entry = Event & { at: number; log?: string; captures?: Capture[] };

/** `bytes` leaves out a last line that a kill cut short. */
export function readJournal(store: Store, id: string): { entries: Entry[]; bytes: number } {
  const file = store.ofSession(id, JOURNAL);
  const content = readBytes(file) ?? Buffer.alloc(0);
  const bytes = content.lastIndexOf('\n') + 1;
  const entries = content.toString('utf8', 0, bytes).split('\n').slice(0, -1).map(parseOrUndefined);
  const damaged = entries.findIndex((entry, at) => !isObject(entry) || (entry.type === 'opened') !== (at === 0));
  if (damaged >= 0)
    throw new TendError('the journal is damaged, so this session cannot go on.', {
      place: { file, line: damaged + 1 },
    });
  const [first] = entries;
  if (isObject(first) && first.version !== JOURNAL_VERSION)
    throw new TendError('a newer tend wrote this journal. Upgrade to follow it.', { place: { file } });
  return { entries: entries as unknown as Entry[], bytes };
}
