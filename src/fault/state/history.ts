import type { RunState } from '../../ia/workflow/state.ts';
import type { ReaderBlock } from '../../kb/context/context.ts';
import type { Approval, Capture, Decision, Ending, Entry, Evidence, Opening } from './journal.ts';

export interface ApprovalRequest {
  approval: Approval;
  decision?: Decision;
  /** The request's batch may have reached the device. */
  isSent?: boolean;
  /** The lines that are known to have been applied. */
  applied?: string[];
  hasFailed?: boolean;
  cardId?: string;
}

/** The state of a session, built by replaying its journal. */
export class History {
  readonly opening: Opening;
  readonly startedAt: number;
  readonly requests: ApprovalRequest[] = [];
  readonly captures: Capture[] = [];
  readonly evidence: Evidence[] = [];
  /** The types of entry that the journal contains. */
  readonly entryTypes = new Set<Entry['type']>();
  readonly notified = new Set<string>();
  lastAt: number;
  messagesSent = 0;
  context: ReaderBlock | undefined;
  run: { state: RunState; at: number } | undefined;
  /** The request at which the run has stopped. */
  pending: ApprovalRequest | undefined;
  /** The run since its last change, or its start: the state and the time then, and the outputs of the reads that were approved. */
  sinceChange: { start: RunState; at: number; approvedReads: [command: string, output: string][] } | undefined;
  end: { ending: Ending; message: string; isByWorkflow: boolean; at: number } | undefined;

  constructor(first: Opening & { at: number }) {
    this.opening = first;
    this.startedAt = first.at;
    this.lastAt = first.at;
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

  add(entry: Entry): void {
    this.lastAt = entry.at;
    this.entryTypes.add(entry.type);
    this.captures.push(...(entry.captures ?? []));
    const { pending } = this;
    if (entry.type === 'informed') this.context = entry.context;
    else if (entry.type === 'advanced') this.advance(entry);
    else if (entry.type === 'ended') this.end = entry;
    else if (entry.type === 'asked') {
      this.pending = { approval: entry.approval };
      this.requests.push(this.pending);
    } else if (entry.type === 'notified') {
      const request = this.requests[(entry.approval ?? 0) - 1];
      this.notified.add(entry.kind);
      if (entry.messageId) this.messagesSent++;
      if (request) request.cardId = entry.messageId;
    } else if (pending && entry.type === 'answered') pending.decision = entry.decision;
    else if (pending && entry.type === 'sending') pending.isSent = true;
    else if (pending && entry.type === 'sent')
      Object.assign(pending, { applied: entry.applied, hasFailed: entry.hasFailed });
  }

  private advance({ state, at, evidence, approvedRead }: Extract<Entry, { type: 'advanced' }>): void {
    if (approvedRead) this.sinceChange?.approvedReads.push(approvedRead);
    else if (this.pending || !this.run) this.sinceChange = { start: state, at, approvedReads: [] };
    this.run = { state, at };
    this.pending = undefined;
    this.evidence.push(...evidence);
  }
}
