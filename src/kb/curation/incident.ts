import { refusal } from '../../base/errors.ts';
import { objectFrom } from '../../base/json.ts';
import { fenced } from '../../base/markdown.ts';
import { tableRow } from '../../base/markdown-tables.ts';
import { dayOf } from '../../base/text.ts';
import type { Incident } from '../context/incident.ts';
import { propertyOf } from '../pages/page.ts';
import { escapeMarkdown } from '../pages/syntax.ts';
import { requireLayout, type Vault } from '../vault/vault.ts';
import { type PagePlan, planSave } from './save.ts';

const MAX_ROWS = 40;
const MAX_CELL = 200;

function textOf(incident: Incident, device: string): string {
  const { fault, alertId, entity, ending, message, logLine, cause, resolution, risk, timeline } = incident;
  const rows = timeline
    .slice(-MAX_ROWS)
    .map(({ clock, label, detail }) => [clock, label, escapeMarkdown(detail.slice(0, MAX_CELL))]);
  const sections = {
    Symptoms: logLine && fenced(logLine),
    Timeline:
      rows.length > 0 ? [['UTC', 'Event', 'Detail'], ['---', '---', '---'], ...rows].map(tableRow).join('\n') : '',
    'Root Cause': escapeMarkdown(cause),
    Resolution: resolution.filter(Boolean).map(escapeMarkdown).join('\n\n'),
    'Follow-up Actions': risk && `- [ ] ${escapeMarkdown(risk)}`,
  };
  return [
    `${escapeMarkdown(`${fault} (${alertId})`)} on ${device}${entity && `, with ${escapeMarkdown(entity)}`}: ${ending}. ${escapeMarkdown(message)}`,
    ...Object.entries(sections).flatMap(([heading, text]) => (text ? `## ${heading}\n\n${text}` : [])),
  ].join('\n\n');
}

/**
 * Plans an incident page, from which the next session of this fault gets its history. Sections whose content is unknown
 * are left out.
 */
export function planIncident(vault: Vault, incident: Incident, now: Date): PagePlan {
  const { id, session, alertId, fault, device, severity, startedAt, endedAt, ending } = incident;
  const earlier = requireLayout(vault).pages.find((page) => propertyOf(page, 'session') === session);
  if (earlier) throw refusal(`this session is filed already, as ${vault.fileOf(earlier.path)}.`);
  const [path] = vault.resolver.named(`${device}.md`);
  const properties = objectFrom(
    Object.entries({
      status: ending === 'resolved' ? 'resolved' : 'open',
      incident_date: dayOf(new Date(startedAt)),
      severity,
      affected_systems: [device],
      duration_minutes: Math.ceil((endedAt - startedAt) / 60_000),
      alert_def_id: alertId,
      session,
    }),
  );
  const text = textOf(incident, path ? vault.resolver.linkTo(path) : escapeMarkdown(device));
  const title = `${id} — ${fault.replaceAll('_', ' ')} ${device}`;
  return planSave(vault, { title, text, type: 'incident', properties, from: `the session ${session}` }, now);
}
