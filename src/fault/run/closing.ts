import { isExpected } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { plural } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { bullets, prose } from '../log/blocks.ts';
import { acknowledgementOf, repeatsOf, wantsAcknowledging } from '../state/session.ts';
import type { Notifier } from '../webex/notifier.ts';
import { writeBundle } from './bundle.ts';
import type { Recorder } from './recorder.ts';
import type { End } from './steps.ts';

const END_EVENTS: Record<End['ending'], string> = {
  resolved: 'RESOLUTION',
  failed: 'FAILURE',
  escalated: 'ESCALATION',
  denied: 'ESCALATION',
  expired: 'ESCALATION',
};

export function recordEnd(recorder: Recorder, end: End): void {
  const { ending } = end;
  const message = recorder.masker.quoting(end.message.trim()) || `The workflow ended: ${ending}`;
  const event = END_EVENTS[ending];
  const fields = {
    step_id: recorder.history.stepId,
    [ending === 'resolved' ? 'verification_result' : 'reason']: message,
  };
  const repeats = repeatsOf(recorder.store, recorder.id);
  const repeated = repeats > 0 ? recorder.block('ALERT_REPEATED', { details: plural(repeats, 'repeat') }) : '';
  recorder.record({ type: 'ended', ...end, message }, repeated + recorder.block(event, fields));
}

function summaryOf(recorder: Recorder): string {
  const { opening, run, requests, messagesSent, end } = recorder.history;
  const { outcome, cause, remediation, risk, suggestion } = recorder.account();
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
export async function close(recorder: Recorder, notifier: Notifier): Promise<void> {
  const { history, store, id } = recorder;
  const { reached, end } = history;
  await notifier.ended();
  if (!reached.has('summarized')) recorder.record({ type: 'summarized' }, summaryOf(recorder));
  if (!reached.has('bundled')) {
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
  if (!reached.has('closed')) recorder.record({ type: 'closed' });
  if (!end || !wantsAcknowledging(end.ending) || statOf(acknowledgementOf(store, id))) store.unmark(id);
}
