import { attemptAsync, TendError } from '../base/errors.ts';
import { type Finding, findingFrom, formatFinding } from '../base/findings.ts';
import { type InboxItem, MAX_DETAILS } from '../base/inbox-item.ts';
import { plural } from '../base/text.ts';
import { checkContext } from '../engine/bootstrap/check.ts';
import { ENTRY, RECORD } from '../engine/bootstrap/context-files.ts';
import { type ContextStatus, readStatus, reasonsOf } from '../engine/bootstrap/status.ts';
import { type Audit, auditAgents } from './audit/audit.ts';

/** Identifies the audit's row on the Context screen. */
export const AGENTS = 'agents';

export interface ContextSnapshot {
  status: ContextStatus | TendError;
  findings: Finding[];
  audit: Audit;
  items: InboxItem[];
}

/**
 * Returns whether the context has been bootstrapped. An `.opencode/` folder or an AGENTS.md alone does not show that.
 */
export const isContextBootstrapped = ({ files, record }: ContextStatus): boolean =>
  record.inputs !== undefined || files.some(({ path, state }) => path === ENTRY && state !== 'absent');

async function findingsOf(status: ContextStatus | TendError): Promise<Finding[]> {
  if (status instanceof TendError) return [findingFrom(status, RECORD)];
  return isContextBootstrapped(status) ? checkContext(status) : [];
}

export async function readContext(root: string): Promise<ContextSnapshot> {
  const status = await attemptAsync(readStatus(root));
  const isRead = !(status instanceof TendError);
  const findings = await findingsOf(status);
  const errors = findings.filter(({ severity }) => severity === 'error');
  const files = new Set(
    findings.flatMap(({ severity, rule, file }) => (severity === 'warning' && rule !== 'stale-context' ? file : [])),
  );
  const isStale = findings.some(({ rule }) => rule === 'stale-context');
  const item = (
    urgency: InboxItem['urgency'],
    title: string,
    command: string,
    details: string[],
    place?: string,
  ): InboxItem => ({
    system: 'context',
    title,
    urgency,
    command,
    details: details.slice(0, MAX_DETAILS),
    destination: { to: 'context', place },
  });
  const audit = await auditAgents(root);
  const auditErrors = audit.findings.filter(({ severity }) => severity === 'error');
  const items = [
    ...(auditErrors.length > 0
      ? [
          item(
            'normal',
            `${plural(auditErrors.length, 'error')} in the agents' limits and skills`,
            'tend agents audit',
            auditErrors.map(formatFinding),
            AGENTS,
          ),
        ]
      : []),
    ...(errors.length > 0
      ? [
          item(
            'normal',
            isRead ? `${plural(errors.length, 'claim')} in the agents' context no longer true` : status.message,
            'tend context check',
            errors.map(formatFinding),
            errors[0]?.file,
          ),
        ]
      : []),
    ...(isRead && (isStale || files.size > 0)
      ? [
          item(
            'low',
            isStale
              ? "The agents' context is out of date"
              : `${plural(files.size, 'context file needs', 'context files need')} a look`,
            'tend context status',
            reasonsOf(status),
            isStale ? undefined : [...files][0],
          ),
        ]
      : []),
  ];
  return { status, findings, audit, items };
}
