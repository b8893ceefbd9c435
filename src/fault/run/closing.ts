import { isExpected } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { plural } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { bullets, fenced, prose } from '../log/blocks.ts';
import type { Notifiers } from '../notify/notifiers.ts';
import { describeChanges } from '../state/changes.ts';
import { readRepeats } from '../state/repeats.ts';
import { acknowledgementOf, needsAcknowledgement } from '../state/session.ts';
import { writeBundle } from './bundle.ts';
import { needsRollbackRequest } from './continuing.ts';
import { type SessionEnd, sentences } from './finishing.ts';
import type { Recorder } from './recorder.ts';

const END_EVENTS: Record<SessionEnd['ending'], string> = {
  resolved: 'RESOLUTION',
  failed: 'FAILURE',
  escalated: 'ESCALATION',
  denied: 'ESCALATION',
  expired: 'ESCALATION',
};

export function recordEnd(recorder: Recorder, end: SessionEnd): void {
  const { ending } = end;
  const stated = end.message.trim() || `The workflow ended: ${ending}`;
  const request = needsRollbackRequest(recorder) && 'A rollback request follows.';
  const message = recorder.masker.maskMessage(
    ending === 'resolved' ? stated : sentences(describeChanges(recorder.history), stated, request),
  );
  const event = END_EVENTS[ending];
  const fields = {
    step_id: recorder.history.stepId,
    [ending === 'resolved' ? 'verification_result' : 'reason']: message,
  };
  const all = readRepeats(recorder.store, recorder.id);
  const repeats = all.length;
  const own = all.flatMap(({ ownLine }) => ownLine ?? []);
  const repeated =
    repeats > 0
      ? recorder.block('ALERT_REPEATED', {
          details:
            plural(repeats, 'repeat') + (own.length > 0 ? `, of which ${own.length} came from its own change` : ''),
        }) + fenced(own)
      : '';
  recorder.record({ type: 'ended', ...end, message }, repeated + recorder.block(event, fields));
}

function summaryOf(recorder: Recorder): string {
  const { opening, run, requests, messagesSent, end } = recorder.history;
  const { outcome, cause, remediation, risk, suggestion } = recorder.summary();
  const fields = bullets({
    incident_id: opening.alert.incident_id,
    outcome,
    steps_run: run?.state.stepPath.length ?? 0,
    approvals_requested: requests.length,
    webex_messages_sent: messagesSent,
    finished: isoTime(end?.at ?? host().now()),
  });
  const sections = { RCA: cause, Remediation: remediation, 'Residual Risk': risk, Suggestion: suggestion };
  return `\n## Session Summary\n${fields}${Object.entries(sections)
    .map(([heading, text]) => prose(heading, text))
    .join('')}`;
}

/** Writes the summary and the bundle, and sends the last notification. It skips what an earlier runner already did. */
export async function closeSession(recorder: Recorder, notifier: Notifiers): Promise<void> {
  const { history, store, id } = recorder;
  const { entryTypes, end } = history;
  await notifier.ended();
  if (!entryTypes.has('summarized')) recorder.record({ type: 'summarized' }, summaryOf(recorder));
  if (!entryTypes.has('bundled')) {
    let log: string;
    try {
      log = recorder.block('BUNDLE_GENERATED', { path: writeBundle(recorder) });
    } catch (error) {
      if (!isExpected(error)) throw error;
      log = recorder.block('BUNDLE_GENERATION_FAILED', { error: error.message });
    }
    recorder.record({ type: 'bundled' }, log);
  }
  await notifier.final();
  if (!entryTypes.has('closed')) recorder.record({ type: 'closed' });
  if (!end || !needsAcknowledgement(end.ending) || statOf(acknowledgementOf(store, id)))
    store.unmarkOpen(id, history.opening.key);
}
