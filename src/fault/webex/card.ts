import { visibleCommand } from '../../base/safe-text.ts';
import { isoTime } from '../../base/times.ts';
import { oneLine } from '../log/blocks.ts';
import type { SessionSummary } from '../run/summary.ts';
import { riskOf } from '../state/briefing.ts';
import type { History } from '../state/history.ts';
import type { Approval } from '../state/journal.ts';
import { followUpSections } from '../state/request-sections.ts';
import { escapeWebexText } from './messages.ts';

export const CALLBACK = 'fault_approval';
const MAX_BYTES = 22_740;

/** Returns a card element that shows the text as it is. Webex never reads a TextRun as Markdown. */
const verbatim = (text: string, style: object = {}): object => ({
  type: 'RichTextBlock',
  inlines: [{ type: 'TextRun', text: text || ' ', ...style }],
});

function commandBlock(command: string): object {
  const text = visibleCommand(command);
  // A TextBlock would turn some characters into markup, and so show a different command from the one that is sent.
  const isPlain = /^ {0,3}[A-Za-z][A-Za-z\d .,:/|"=-]*$/.test(text);
  const block = isPlain
    ? { type: 'TextBlock', text, fontType: 'Monospace', wrap: true }
    : verbatim(text, { fontType: 'Monospace' });
  return { ...block, spacing: 'None' };
}

/**
 * Returns the approval card, or `undefined` if the whole batch does not fit. Nobody may approve a batch that they see
 * only in part.
 */
export function cardMessage(
  { opening, context }: History,
  approval: Approval,
  summary: SessionSummary,
  { warnings, asksForReason, relayId }: { warnings: string[]; asksForReason: boolean; relayId: string },
): object | undefined {
  const followUps = followUpSections(approval, opening.rollbackOf !== undefined);
  const { alert, repair, id: sessionId } = opening;
  const facts = {
    'Incident ID': alert.incident_id,
    Fault: repair?.faultName,
    Device: alert.device_hostname,
    Affected: summary.entity,
    Step: `${approval.stepId} ${approval.stepName}`,
    Severity: context?.kb_sev_level,
    'Change window active': context?.kb_change_window_active,
    'Known issue match': context?.kb_known_issue_match,
    Expires: isoTime(approval.expiresAt),
  };
  const labelled = (label: string, text: string): object[] =>
    text ? [verbatim(`${label}: ${oneLine(text).slice(0, 600).toWellFormed()}`)] : [];
  const button = (title: string, decision: string): object => ({
    type: 'Action.Submit',
    title,
    data: {
      callback_keyword: CALLBACK,
      incident_id: alert.incident_id,
      decision,
      alert_def_id: repair?.alertId,
      test_run_id: '',
      relay_id: relayId,
      session_id: sessionId,
      approval_id: approval.id,
      digest: approval.digest,
    },
  });
  const content = {
    type: 'AdaptiveCard',
    version: '1.3',
    body: [
      { type: 'TextBlock', text: 'Approval Required', size: 'Large', weight: 'Bolder' },
      verbatim(oneLine(summary.title)),
      {
        type: 'FactSet',
        facts: Object.entries(facts).map(([title, value]) => ({
          title,
          value: escapeWebexText(String(value ?? '')) || '-',
        })),
      },
      ...labelled('Objective', approval.objective),
      ...labelled(
        'Evidence',
        approval.evidence
          .flatMap(({ lines }) => lines)
          .slice(-4)
          .join(' · '),
      ),
      {
        type: 'TextBlock',
        text: approval.about === 'custom_action' ? 'The task' : 'The whole batch, as it will be sent',
        weight: 'Bolder',
      },
      ...approval.commands.map(commandBlock),
      ...followUps.flatMap(({ heading, commands, isWarning }) => [
        verbatim(heading, { weight: 'Bolder', ...(isWarning && { color: 'Attention' }) }),
        ...commands.map(commandBlock),
      ]),
      ...warnings.map((warning) => verbatim(oneLine(warning), { color: 'Attention' })),
      ...labelled('Risk', riskOf(approval, alert.device_hostname)),
      ...labelled('Then', approval.afterwards),
      ...(context?.kb_change_window_active === true
        ? []
        : [verbatim('Outside a change window, CAB or ECAB approval may be needed.', { isSubtle: true })]),
      ...(asksForReason ? [{ type: 'Input.Text', id: 'reason', placeholder: 'Reason' }] : []),
    ],
    actions: [button('Approve', 'APPROVED'), button('Deny', 'DENIED')],
  };
  const message = {
    text: `Approval required for ${alert.incident_id} on ${alert.device_hostname}. Answer on the card, or in tend.`,
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }],
  };
  return Buffer.byteLength(JSON.stringify(message)) <= MAX_BYTES ? message : undefined;
}
