import { entityOf } from '../alerts/variables.ts';
import { DIALECTS } from '../devices/platforms/index.ts';
import { describeDecision } from '../state/answers.ts';
import { describeChanges, isOutcomeUnknown, mayHaveAltered } from '../state/changes.ts';
import type { History } from '../state/history.ts';
import { platformOf } from './requests.ts';

/** Describes a session for the log's summary, the report and Webex. It states only what the journal shows. */
export interface SessionSummary {
  title: string;
  entity: string;
  /** The original tool has only these three outcomes, so a denial or an expiry counts as `escalated`. */
  outcome: 'resolved' | 'escalated' | 'failed' | undefined;
  cause: string;
  remediation: string;
  approvals: string;
  verification: string;
  risk: string;
  suggestion: string;
}

function suggestionOf({ opening, end, stepId }: History): string {
  const { repair, id } = opening;
  if (!end || end.ending === 'resolved' || end.ending === 'denied') return '';
  if (!repair) return 'If this fault comes again, `tend ia new` drafts a signature and a workflow from its log line.';
  if (!end.isByWorkflow) return '';
  if (stepId === undefined) return `Have the search emit every input of ${repair.workflow.metadata.name}.`;
  return `If step ${stepId} should handle this case, \`tend ia capture ${id}\` keeps it as a test to work against.`;
}

/** `isUnknown` means that a change was sent, but failed or has no recorded result. */
function describeRemediation(changed: string, isUnknown: boolean): string {
  if (changed) return changed;
  return isUnknown ? 'A change was begun, and did not finish.' : 'Nothing was changed.';
}

function describeRisk(isUnsaved: boolean, isUnknown: boolean, isResolved: boolean): string {
  if (isUnknown) return 'Look at the device: a change may be partly applied.';
  if (!isResolved) return 'The fault may still be there.';
  return isUnsaved ? 'The running configuration was not saved.' : '';
}

export function summarizeSession(history: History): SessionSummary {
  const { opening, end, evidence, requests } = history;
  const { alert, repair } = opening;
  const isResolved = end?.ending === 'resolved';
  const isUnknown = requests.some(
    (request) => isOutcomeUnknown(request) || (request.problem && !request.undoneBy && mayHaveAltered(request)),
  );
  const firstChange = requests.find(({ approval }) => approval.about !== 'read')?.approval;
  const findings = (firstChange?.evidence ?? evidence).flatMap(({ lines }) => lines);
  const changed = describeChanges(history);
  const platform = platformOf(opening);
  const needsSaving =
    platform &&
    DIALECTS[platform].save &&
    requests.some(({ approval, isSent }) => isSent && approval.about === 'config_cli');
  const isUnsaved = Boolean(needsSaving) && !requests.some(({ followUps }) => followUps.save);
  return {
    title: `${repair?.faultName ?? alert.alert_def_id} on ${alert.device_hostname}`,
    entity: entityOf(opening),
    outcome: end && (end.ending === 'denied' || end.ending === 'expired' ? 'escalated' : end.ending),
    cause: findings.length > 0 ? `The workflow found: ${[...new Set(findings)].slice(-5).join(' · ')}` : '',
    remediation: describeRemediation(changed, isUnknown),
    approvals: requests
      .map(
        ({ approval, decision }) => `step ${approval.stepId} ${decision ? describeDecision(decision) : 'unanswered'}`,
      )
      .join('; '),
    verification: isResolved ? (evidence.at(-1)?.lines.join(' · ') ?? '') : '',
    risk: describeRisk(isUnsaved, isUnknown, isResolved),
    suggestion: suggestionOf(history),
  };
}
