import type { RunState } from '../../ia/workflow/state.ts';
import type { Calendar } from '../../kb/context/calendar.ts';
import type { ReaderBlock } from '../../kb/context/context.ts';
import type { SendResult } from '../devices/device.ts';
import type {
  Approval,
  Capture,
  ConfigDiff,
  Decision,
  Ending,
  Entry,
  Evidence,
  FollowUps,
  Opening,
  Snapshot,
} from './journal.ts';

type EntryOf<Type> = Extract<Entry, { type: Type }>;

export interface ApprovalRequest {
  approval: Approval;
  decision?: Decision;
  /** The request was withdrawn for this reason, and its batch was not sent. */
  withdrawal?: string;
  /** The request's batch may have reached the device. */
  isSent?: boolean;
  /** Sending began and ended at these times. A timer starts between the two. */
  sendingAt?: number;
  sentAt?: number;
  /** The lines that are known to have been applied. */
  applied?: string[];
  problem?: SendResult['problem'];
  before?: Snapshot;
  after?: Snapshot;
  /** The runner has tried to read the configuration after the change. */
  isCompared?: boolean;
  /** The device may still undo the change by itself. */
  hasTimer?: boolean;
  /** A follow-up is here once it may have reached the device. */
  followUps: Partial<Record<keyof FollowUps, { isFinished: boolean; problem?: string; isRefused?: boolean }>>;
  undoneBy?: EntryOf<'undone'>['by'];
  cardId?: string;
  isCardTried?: boolean;
}

/** The state of a session, built by replaying its journal. */
export class History {
  readonly opening: Opening;
  readonly startedAt: number;
  readonly requests: ApprovalRequest[] = [];
  readonly captures: Capture[] = [];
  /** These captures are what the run's present state rests on, so a test that replays them takes the same path. */
  checks: Capture[] = [];
  readonly evidence: Evidence[] = [];
  readonly diffs: ConfigDiff[] = [];
  /** These lines were applied, in order, with those of rollbacks. */
  readonly allApplied: string[] = [];
  /** The types of entry that the journal contains. */
  readonly entryTypes = new Set<Entry['type']>();
  readonly notified = new Set<string>();
  lastAt: number;
  messagesSent = 0;
  context: ReaderBlock | undefined;
  calendar: Calendar | undefined;
  run: { state: RunState; at: number } | undefined;
  /** The request at which the run has stopped. */
  pending: ApprovalRequest | undefined;
  /** The run since its last change, or its start: the state and the time then, and the outputs of the reads that were approved. */
  sinceChange:
    | { start: RunState; at: number; approvedReads: [command: string, output: string][]; firstCheck: number }
    | undefined;
  /** The alert had been repeated this often when the device was first read after the last change or wait. */
  repeatsVerified: number | undefined;
  /** That read was made at this time. */
  verifiedAt: number | undefined;
  clearsChecked = 0;
  /** The session last rolled something back, or saw a timer do so, at this time. */
  rolledBackAt: number | undefined;
  latestSnapshot: Snapshot | undefined;
  /** Someone else has edited the configuration since a change of this session. */
  wasEdited = false;
  end: { ending: Ending; message: string; isByWorkflow: boolean; at: number } | undefined;
  continuation: EntryOf<'continued'> | undefined;

  constructor(first: Opening & { at: number }) {
    this.opening = first;
    this.startedAt = first.at;
    this.lastAt = first.at;
    this.latestSnapshot = first.rollbackOf?.latest;
  }

  static of([first, ...rest]: Entry[]): History | undefined {
    const history = first?.type === 'opened' ? new History(first) : undefined;
    for (const entry of rest) history?.add(entry);
    return history;
  }

  get stepId(): string | undefined {
    return this.run?.state.stepPath.at(-1);
  }

  get applied(): string[] {
    return this.requests.flatMap(({ applied = [] }) => applied);
  }

  /** The device may still undo this request's change by itself. */
  get timed(): ApprovalRequest | undefined {
    return this.requests.find(({ hasTimer }) => hasTimer);
  }

  add(entry: Entry): void {
    const { captures = [] } = entry;
    this.lastAt = entry.at;
    this.entryTypes.add(entry.type);
    this.captures.push(...captures);
    this.checks.push(...captures.filter(({ role }) => role !== 'recheck' && role !== 'change'));
    if (entry.type === 'undone' || ('kind' in entry && entry.kind === 'rollback')) this.rolledBackAt = entry.at;
    if ('applied' in entry) this.allApplied.push(...entry.applied);
    switch (entry.type) {
      case 'informed':
        this.context = entry.context;
        this.calendar = entry.calendar;
        break;
      case 'advanced':
        this.advance(entry);
        break;
      case 'ended':
        this.end = entry;
        break;
      case 'not-cleared':
        this.clearsChecked = entry.clears;
        break;
      case 'continued':
        this.continuation = entry;
        break;
      case 'asked':
        this.pending = { approval: entry.approval, followUps: {} };
        this.requests.push(this.pending);
        break;
      case 'notified':
        this.notified.add(entry.kind);
        if (entry.messageId) this.messagesSent++;
        this.update(entry.approval, { cardId: entry.messageId, isCardTried: true });
        break;
      case 'compared':
        this.compare(entry);
        break;
      default:
        this.addToRequest(entry);
    }
  }

  private update(number: number | undefined, fields: Partial<ApprovalRequest>): void {
    const request = this.requests[(number ?? 0) - 1];
    if (request) Object.assign(request, fields);
  }

  private addToRequest(entry: Entry): void {
    const { number, confirm } = this.pending?.approval ?? {};
    switch (entry.type) {
      case 'answered':
        this.update(number, { decision: entry.decision });
        break;
      case 'withdrawn':
        this.update(number, { withdrawal: entry.reason });
        this.pending = undefined;
        break;
      case 'sending':
        this.update(number, { isSent: true, sendingAt: entry.at, before: entry.before, hasTimer: Boolean(confirm) });
        this.latestSnapshot = entry.before ?? this.latestSnapshot;
        break;
      case 'sent': {
        const { applied, hasFailed, isTimerOff, at } = entry;
        const problem =
          entry.problem ?? (hasFailed ? { outcome: 'failure' as const, message: 'it failed' } : undefined);
        this.update(number, { applied, problem, sentAt: at, ...(isTimerOff && { hasTimer: false }) });
        break;
      }
      case 'following-up':
      case 'followed-up': {
        const followUps = this.requests[entry.request - 1]?.followUps ?? {};
        followUps[entry.kind] =
          entry.type === 'followed-up'
            ? { isFinished: true, problem: entry.problem, isRefused: entry.isRefused }
            : { isFinished: false };
        break;
      }
      case 'timer-ended':
        this.update(entry.request, { hasTimer: false });
        break;
      case 'undone':
        for (const each of entry.requests) this.update(each, { undoneBy: entry.by, hasTimer: false });
    }
  }

  private compare({ snapshot, diff, isAfter, isEdit }: EntryOf<'compared'>): void {
    this.latestSnapshot = snapshot ?? this.latestSnapshot;
    this.wasEdited ||= Boolean(isEdit);
    if (diff) this.diffs.push(diff);
    if (isAfter) this.update(this.pending?.approval.number, { after: snapshot, isCompared: true });
  }

  private advance({ state, at, evidence, approvedRead, rechecked, repeats, readAt }: EntryOf<'advanced'>): void {
    const isAfterChange = this.pending !== undefined && !approvedRead && !rechecked;
    if (rechecked) this.replaceChecks(rechecked);
    if (approvedRead) this.sinceChange?.approvedReads.push(approvedRead);
    if (isAfterChange || !this.run)
      this.sinceChange = { start: state, at, approvedReads: [], firstCheck: this.checks.length };
    const isFresh = isAfterChange || rechecked || this.run?.state.effect.kind === 'wait';
    this.repeatsVerified = isFresh ? repeats : (this.repeatsVerified ?? repeats);
    this.verifiedAt =
      this.repeatsVerified === undefined ? undefined : ((isFresh ? undefined : this.verifiedAt) ?? readAt);
    this.run = { state, at };
    this.pending = undefined;
    this.evidence.push(...evidence);
  }

  private replaceChecks({ captures: rechecked, difference }: NonNullable<EntryOf<'advanced'>['rechecked']>): void {
    this.update(this.pending?.approval.number, { withdrawal: difference });
    const isReadAgain = ({ stepId, commands }: Capture): boolean =>
      rechecked.some((other) => other.stepId === stepId && other.commands[0] === commands[0]);
    const kept = this.checks.filter((check, at) => at < (this.sinceChange?.firstCheck ?? 0) || !isReadAgain(check));
    const roleOf = ({ commands }: Capture): Capture['role'] => (commands.length > 0 ? 'check' : 'logs');
    this.checks = [...kept, ...rechecked.map((capture) => ({ ...capture, role: roleOf(capture) }))];
  }
}
