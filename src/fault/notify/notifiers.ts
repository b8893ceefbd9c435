import type { StepReport } from '../run/log-entries.ts';
import type { ApprovalRequest } from '../state/history.ts';

/** A notifier tells people about one session. A resumed session calls it again, so it must not repeat what the journal says was sent. */
export interface Notifier {
  received?(): void;
  progress?(step: StepReport): void;
  /** This is called again and again while a request waits. */
  waiting(request: ApprovalRequest, isExpiring: boolean): void;
  answered?(request: ApprovalRequest): void;
  /** The session has ended, and its summary is about to be written. */
  ended?(): Promise<void>;
  /** The session's bundle has been written. */
  final(): Promise<void> | void;
  /** It may still write to the session's journal. */
  readonly isBusy?: boolean;
  /** It wants `waiting` to be called again at this time. */
  readonly retryAt?: number;
}

/** Passes a session's events to every notifier. */
export class Notifiers {
  private readonly all: Notifier[];

  constructor(all: Notifier[]) {
    this.all = all;
  }

  get isBusy(): boolean {
    return this.all.some(({ isBusy }) => isBusy);
  }

  get retryAt(): number {
    return Math.min(...this.all.map(({ retryAt = Infinity }) => retryAt));
  }

  received(): void {
    for (const each of this.all) each.received?.();
  }

  progress(step: StepReport): void {
    for (const each of this.all) each.progress?.(step);
  }

  waiting(request: ApprovalRequest, isExpiring: boolean): void {
    for (const each of this.all) each.waiting(request, isExpiring);
  }

  answered(request: ApprovalRequest): void {
    for (const each of this.all) each.answered?.(request);
  }

  async ended(): Promise<void> {
    await Promise.all(this.all.map((each) => each.ended?.()));
  }

  async final(): Promise<void> {
    await Promise.all(this.all.map((each) => each.final()));
  }
}
