import { attemptAsync, TendError } from '../base/errors.ts';
import { errorsIn, type Finding, findingFrom, firstError, formatFinding } from '../base/findings.ts';
import { type InboxItem, MAX_DETAILS } from '../base/inbox-item.ts';
import { plural } from '../base/text.ts';
import { type ContextCheck, checkContext } from '../engine/bootstrap/check.ts';
import { RECORD } from '../engine/bootstrap/context-files.ts';
import { isAboutLoading } from '../engine/bootstrap/instructions/loading.ts';
import { type ContextStatus, isContextBootstrapped, readStatus, reasonsOf } from '../engine/bootstrap/status.ts';
import { type Audit, auditAgents } from './audit/audit.ts';

/** Identifies the audit's row on the Context screen. */
export const AGENTS = 'agents';

export interface ContextSnapshot extends ContextCheck {
  status: ContextStatus | TendError;
  audit: Audit;
  items: InboxItem[];
}

async function checkOf(status: ContextStatus | TendError): Promise<ContextCheck> {
  if (status instanceof TendError)
    return { files: [], clients: [], instructionFindings: [], findings: [findingFrom(status, RECORD)], fixable: [] };
  const check = await checkContext(status);
  if (isContextBootstrapped(status)) return check;
  // Instruction files do not fail `tend check` in a repository that has not chosen to keep a context.
  const warnings = check.findings.map((finding): Finding => ({ ...finding, severity: 'warning' }));
  return { ...check, instructionFindings: warnings, findings: warnings };
}

function item(
  urgency: InboxItem['urgency'],
  title: string,
  command: string,
  details: string[],
  place?: string,
): InboxItem {
  return {
    system: 'context',
    title,
    urgency,
    command,
    details: details.slice(0, MAX_DETAILS),
    destination: { to: 'context', place },
  };
}

function auditItems({ findings }: Audit): InboxItem[] {
  const errors = errorsIn(findings);
  const title = `${plural(errors.length, 'error')} in the agents' limits and skills`;
  return errors.length > 0 ? [item('normal', title, 'tend agents audit', errors.map(formatFinding), AGENTS)] : [];
}

function instructionItems(findings: Finding[]): InboxItem[] {
  const title = findings.some(isAboutLoading)
    ? `${plural(findings.length, 'problem')} in the agents' instruction files`
    : `${plural(findings.length, 'claim')} in the agents' context no longer true`;
  const urgency = firstError(findings) ? 'normal' : 'low';
  return findings.length > 0
    ? [item(urgency, title, 'tend context check', findings.map(formatFinding), findings[0]?.file)]
    : [];
}

function stateItems(status: ContextStatus, { findings, instructionFindings }: ContextCheck): InboxItem[] {
  const warnings = findings.filter(
    (finding) => finding.severity === 'warning' && !instructionFindings.includes(finding),
  );
  const files = new Set(warnings.map(({ file }) => file));
  if (warnings.some(({ rule }) => rule === 'stale-context'))
    return [item('low', "The agents' context is out of date", 'tend context status', reasonsOf(status))];
  const title = `${plural(files.size, 'context file needs', 'context files need')} a look`;
  return files.size > 0 ? [item('low', title, 'tend context status', reasonsOf(status), warnings[0]?.file)] : [];
}

export async function readContext(root: string): Promise<ContextSnapshot> {
  const status = await attemptAsync(readStatus(root));
  const check = await checkOf(status);
  const audit = await auditAgents(root);
  const ownItems =
    status instanceof TendError
      ? [item('normal', status.message, 'tend context check', check.findings.map(formatFinding), RECORD)]
      : [...instructionItems(check.instructionFindings), ...stateItems(status, check)];
  return { ...check, status, audit, items: [...auditItems(audit), ...ownItems] };
}
