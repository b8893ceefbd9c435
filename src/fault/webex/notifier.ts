import { join } from 'node:path';
import { attempt, attemptAsync, TendError } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import type { Notifier } from '../notify/notifiers.ts';
import { zipNameOf } from '../run/bundle.ts';
import type { StepReport } from '../run/log-entries.ts';
import type { Recorder } from '../run/recorder.ts';
import { asksForReasons } from '../state/approval-rules.ts';
import { warningsFor } from '../state/briefing.ts';
import type { ApprovalRequest } from '../state/history.ts';
import { relayIdOf } from '../state/relays.ts';
import { SessionIndex } from '../state/session-index.ts';
import type { Webex } from './api.ts';
import { cardMessage } from './card.ts';
import {
  denialMessage,
  finalMessage,
  noCardMessage,
  progressMessage,
  receivedMessage,
  verdictMessage,
} from './messages.ts';

const MAX_FILE_BYTES = 100 * 1024 * 1024;
const CARD_RETRY_MS = 15_000;
const FINAL_KINDS = { resolved: 'resolution', escalated: 'escalation', failed: 'failure' };

/** Posts one session's messages to the Webex room, in order. The session waits for them only when it ends. */
export class WebexNotifier implements Notifier {
  retryAt: number | undefined;
  private readonly recorder: Recorder;
  private readonly webex: Webex | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private queued = 0;
  /** The card of this request is being posted. */
  private posting: ApprovalRequest | undefined;

  constructor(recorder: Recorder, webex: Webex | undefined) {
    this.recorder = recorder;
    this.webex = webex;
  }

  get isBusy(): boolean {
    return this.queued > 0;
  }

  received(): void {
    const { recorder } = this;
    const { history } = recorder;
    if (history.notified.has('fault-received')) return;
    if (this.webex) this.send('fault-received', receivedMessage(history, recorder.summary()));
    else {
      const fields = { status: 'skipped', message_id: 'none', rendered_body: 'none', details: 'Webex is not set up' };
      recorder.record({ type: 'notified', kind: 'fault-received' }, recorder.block('WEBEX_FAULT_RECEIVED', fields));
    }
  }

  progress(step: StepReport): void {
    if (this.webex) this.send('step-progress', progressMessage(this.recorder.history, step));
  }

  /** Posts the approval card. A failed post is retried for as long as the request is open. */
  waiting(request: ApprovalRequest): void {
    if (!this.webex || request.cardId || this.posting === request || host().now() < (this.retryAt ?? 0)) return;
    this.posting = request;
    this.retryAt = undefined;
    const { history, masker, store } = this.recorder;
    this.enqueue(async (webex) => {
      if (request.cardId || request.decision || history.end) return;
      // A masked command differs from the one that is sent, so a batch with a secret gets no card.
      const { commands, rollback } = request.approval;
      const hasSecret = [...commands, ...(rollback?.lines ?? [])].some(
        (command) => masker.maskMessage(command) !== command,
      );
      const warnings = warningsFor(new SessionIndex(store), history, host().now()).map((text) =>
        masker.maskMessage(text),
      );
      const card = hasSecret
        ? undefined
        : cardMessage(history, request.approval, this.recorder.summary(), {
            warnings,
            asksForReason: asksForReasons(store),
            relayId: relayIdOf(store),
          });
      const message = card ?? { markdown: noCardMessage(history, request, hasSecret) };
      const result = await attemptAsync(webex.post(message));
      const hasFailed = result instanceof TendError;
      if (!hasFailed || !request.isCardTried)
        this.recordResult('approval-card', result, JSON.stringify(message), request.approval.number);
      if (hasFailed) this.retryAt = host().now() + CARD_RETRY_MS;
      this.posting = undefined;
    });
  }

  /** Deletes a request's card and posts the outcome, because a card cannot be edited. */
  answered(request: ApprovalRequest): void {
    this.retryAt = undefined;
    this.enqueue(async (webex) => {
      if (!request.cardId) return;
      await attemptAsync(webex.call('DELETE', `/messages/${encodeURIComponent(request.cardId)}`));
      const markdown = verdictMessage(this.recorder.history, request);
      this.recordResult('verdict', await attemptAsync(webex.post({ markdown })), markdown);
    });
  }

  /**
   * Posts any outstanding verdict or denial, and resolves once every message before the final summary has been sent.
   */
  async ended(): Promise<void> {
    const { history, masker } = this.recorder;
    const request = history.requests.at(-1);
    if (request && !request.decision && !history.notified.has('verdict')) this.answered(request);
    if (request && history.end?.ending === 'denied' && !history.notified.has('denial'))
      this.send('denial', denialMessage(history, request, masker.maskMessage(request.approval.commands.join('; '))));
    await this.queue;
  }

  /** Posts the final summary with the session's zip file, or without it if the file cannot be sent. */
  async final(): Promise<void> {
    const { recorder } = this;
    const summary = recorder.summary();
    const kind = FINAL_KINDS[summary.outcome ?? 'failed'];
    this.enqueue(async (webex) => {
      if (recorder.history.notified.has(kind)) return;
      const markdown = finalMessage(recorder.history, summary);
      const name = zipNameOf(recorder);
      const zip = attempt(() => readBytes(join(recorder.bundlePath, name), name, MAX_FILE_BYTES));
      const form = new FormData();
      form.set('roomId', webex.roomId);
      form.set('markdown', markdown);
      if (Buffer.isBuffer(zip)) form.set('files', new Blob([zip], { type: 'application/zip' }), name);
      const withFile = form.has('files') ? await attemptAsync(webex.post(form)) : undefined;
      this.recordResult(
        kind,
        typeof withFile === 'string' ? withFile : await attemptAsync(webex.post({ markdown })),
        markdown,
      );
    });
    await this.queue;
  }

  private send(kind: string, markdown: string): void {
    this.enqueue(async (webex) => this.recordResult(kind, await attemptAsync(webex.post({ markdown })), markdown));
  }

  private enqueue(work: (webex: Webex) => Promise<void>): void {
    const { webex } = this;
    if (!webex) return;
    this.queued++;
    this.queue = this.queue.then(() => work(webex)).finally(() => this.queued--);
    // Only a write to the journal can still fail here, and `ended` reports that.
    this.queue.catch(() => {});
  }

  private recordResult(kind: string, result: string | TendError, body: string, approval?: number): void {
    const { recorder } = this;
    const messageId = typeof result === 'string' ? result : undefined;
    const outcome =
      typeof result === 'string' ? { status: 'sent', message_id: result } : { status: 'failed', error: result.message };
    const event = `WEBEX_${kind.toUpperCase().replaceAll('-', '_')}`;
    recorder.record(
      { type: 'notified', kind, messageId, approval },
      recorder.block(event, { ...outcome, rendered_body: body }),
    );
  }
}
