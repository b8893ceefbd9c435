import { join } from 'node:path';
import { refusal } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import type { Incident } from '../../kb/context/incident.ts';
import { Masker } from '../log/mask.ts';
import { parseLog, summarizeBlock } from '../log/parse.ts';
import { endOf, type Session } from '../state/session.ts';
import { summarizeSession } from './summary.ts';

/** Matches the log blocks that belong in an incident's timeline. The others are bookkeeping. */
const TIMELINE_LABEL = /^(step|approv|denied|expired|config|rollback|confirm|escalat|resol|fail|fault)/i;

/** Converts a finished session into an incident for the knowledge base. */
export function incidentOf(root: string, session: Session): Incident {
  const { id, file, history, incidentId, alertId, device } = session;
  if (!history) throw refusal(`${id} was not run from this clone, so what happened is not known.`);
  const { opening, startedAt, context } = history;
  const end = endOf(session, host().now());
  if (!end) throw refusal(`${id} has not ended yet.`);
  const { cause, remediation, approvals, verification, risk, entity } = summarizeSession(history);
  const timeline = parseLog(readText(join(root, file), file) ?? '')
    .blocks.map((block) => ({ clock: block.clock ?? '', ...summarizeBlock(block) }))
    .filter(({ clock, label }) => clock && TIMELINE_LABEL.test(label))
    // A step is logged when it is over, which is after the change that it made.
    .map((row) => (row.label.startsWith('step') ? { ...row, label: `${row.label} finished` } : row));
  return {
    id: incidentId,
    session: id,
    alertId,
    fault: opening.repair?.faultName ?? alertId,
    device,
    entity,
    severity: context?.kb_sev_level === 'unknown' ? undefined : context?.kb_sev_level,
    logLine: new Masker().maskOutput(opening.alert.raw_message ?? ''),
    startedAt,
    endedAt: end.at,
    ending: end.ending,
    message: end.message,
    cause,
    resolution: [remediation, approvals && `Approval: ${approvals}.`, verification && `Verified: ${verification}`],
    risk,
    timeline,
  };
}
