import { isoTime } from '../../base/times.ts';
import { type Fields, oneLine } from '../log/blocks.ts';
import { logFileOf } from '../places.ts';
import type { StepReport } from '../run/log-entries.ts';
import type { SessionSummary } from '../run/summary.ts';
import { describeDecision } from '../state/answers.ts';
import type { ApprovalRequest, History } from '../state/history.ts';
import { alertIdOf } from '../state/journal.ts';

/** Webex accepts 7,439 bytes. The margin is for uploads, whose form encoding adds a byte to each line break. */
const MAX_BYTES = 7400;
const MAX_VALUE_LENGTH = 600;

/** Escapes a text so that Webex shows it as it is, without turning any of it into markup, a link or a mention. */
export function escapeWebexText(text: string): string {
  const line = oneLine(text);
  return (line.length > MAX_VALUE_LENGTH ? `${line.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…` : line)
    .replace(/[\\`*[\]~]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])/g, '\\$&')
    .replace(/[&<>]/g, (mark) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[mark] ?? mark);
}

/** Shortens a message to Webex's limit, without splitting a character. */
function withinLimit(markdown: string): string {
  if (Buffer.byteLength(markdown) <= MAX_BYTES) return markdown;
  const { read } = new TextEncoder().encodeInto(markdown, new Uint8Array(MAX_BYTES - 3));
  return `${markdown.slice(0, read)}…`;
}

const present = (fields: Fields): [string, string][] =>
  Object.entries(fields).flatMap(([label, value]): [string, string][] =>
    value === undefined || value === '' ? [] : [[label, escapeWebexText(String(value))]],
  );

function message(title: string, { opening }: History, facts: Fields, paragraphs: Fields = {}): string {
  const { alert } = opening;
  const identity = {
    Incident: alert.incident_id,
    Alert: alertIdOf(opening),
    Device: alert.device_hostname,
  };
  const list = present({ ...identity, ...facts }).map(([label, value]) => `- **${label}:** ${value}`);
  const rest = present(paragraphs).map(([label, value]) => `**${label}:** ${value}`);
  return withinLimit([title, list.join('\n'), ...rest].join('\n\n'));
}

export function receivedMessage(history: History, { title, entity }: SessionSummary): string {
  const { context, opening } = history;
  const link = opening.alert.alert_vars.splunk_results_link;
  return message('**🚨 Fault Alert Received — Beginning Remediation** <@all>', history, {
    Fault: title,
    Affected: entity,
    Severity: context?.kb_sev_level,
    'Response SLA': context?.kb_response_sla,
    'Change window active': context?.kb_change_window_active,
    'Known issue': context?.kb_known_issue_match,
    Workflow: opening.repair?.workflow.metadata.name,
    Artifacts: opening.repair?.url,
    Log: logFileOf(opening.id),
    Splunk: typeof link === 'string' && /^https?:\/\/\S+$/.test(link) ? link : undefined,
  });
}

export function progressMessage(history: History, step: StepReport): string {
  const title = `**Step ${escapeWebexText(step.step_id)} complete — ${escapeWebexText(step.step_name ?? '')}**`;
  const facts = { Outcome: step.outcome, Check: step.validation_result, Action: step.action_selected, Next: step.next };
  return message(title, history, facts, { Evidence: step.evidence });
}

/** Returns the message that replaces a card once it is closed. The wording is the original relay's. */
export function verdictMessage({ opening }: History, { decision, approval }: ApprovalRequest): string {
  const { alert } = opening;
  const start = `**Incident ${escapeWebexText(alert.incident_id)}** (Alert Definition ${escapeWebexText(alertIdOf(opening))}) - change request`;
  if (!decision?.by)
    return `${start} of step ${escapeWebexText(approval.stepId)} **${decision?.verdict === 'expire' ? 'expired' : 'withdrawn'}**. Nothing was sent.`;
  const time = isoTime(decision.at).replace('T', ' ').replace('Z', ' UTC');
  return `${start} **${decision.verdict === 'approve' ? 'approved' : 'denied'}** by **${escapeWebexText(decision.by)}** at ${time}.`;
}

export function noCardMessage(history: History, { approval }: ApprovalRequest, hasSecret: boolean): string {
  const why = hasSecret ? 'hold a secret' : 'do not fit a card';
  const Answer = `The ${approval.commands.length} lines ${why}, so they cannot be approved here. Read them in \`tend faults\`.`;
  return message('**Approval Required**', history, { Step: `${approval.stepId} ${approval.stepName}` }, { Answer });
}

export function denialMessage(history: History, { approval, decision }: ApprovalRequest, commands: string): string {
  const facts = { Step: `${approval.stepId} ${approval.stepName}`, Operator: decision && describeDecision(decision) };
  return message('**🛑 Config Change Denied**', history, facts, { Commands: commands });
}

export function finalMessage(history: History, summary: SessionSummary): string {
  const { end, context, run, stepId, opening } = history;
  const Log = logFileOf(opening.id);
  if (summary.outcome === 'resolved')
    return message(
      '**✅ Fault Resolved**',
      history,
      {
        Fault: summary.title,
        Affected: summary.entity,
        Severity: context?.kb_sev_level,
        'Steps run': run?.state.stepPath.length,
        Log,
      },
      {
        Result: end?.message,
        'Root cause': summary.cause,
        Remediation: summary.remediation,
        Verification: summary.verification,
        Approvals: summary.approvals,
        'Residual risk': summary.risk,
      },
    );
  return message(
    summary.outcome === 'failed' ? '**❌ Workflow Failed**' : '**⚠️ Escalation Required**',
    history,
    {
      Fault: summary.title,
      Affected: summary.entity,
      Step: stepId,
      'Escalate to': context?.kb_escalation_path,
      'Response SLA': context?.kb_response_sla,
      Log,
    },
    {
      Reason: end?.message,
      Evidence: summary.cause,
      Remediation: summary.remediation,
      'Next steps': summary.suggestion,
    },
  );
}
