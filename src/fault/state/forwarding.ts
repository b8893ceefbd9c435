import { rmSync } from 'node:fs';
import { reasonOf, refusal } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { request } from '../../base/http.ts';
import { listOf, type MaybeJson, own, parseOrUndefined } from '../../base/json.ts';
import { requireApprovable } from './approval-rules.ts';
import type { Decision } from './journal.ts';
import { readSession, type Session } from './session.ts';
import type { SessionStore } from './store.ts';

const TIMEOUT_MS = 10_000;
const SEARCHED_SESSIONS = 100;

export const agentUrl = (): string => host().env.OPENCODE_URL?.trim() || 'http://localhost:4096';
export const agentName = (): string => host().env.OPENCODE_AGENT?.trim() || 'network-troubleshooter';

async function call(path: string, body?: object): Promise<MaybeJson> {
  const { OPENCODE_SERVER_USERNAME: user, OPENCODE_SERVER_PASSWORD: password } = host().env;
  const base = agentUrl().replace(/\/+$/, '');
  const login = password && Buffer.from(`${user || 'opencode'}:${password}`).toString('base64');
  const failed = (error: unknown): never => {
    throw refusal(`opencode did not answer: ${reasonOf(error)}. Check OPENCODE_URL.`);
  };
  const response = await request(base + path, {
    method: body ? 'POST' : 'GET',
    headers: { 'Content-Type': 'application/json', ...(login && { Authorization: `Basic ${login}` }) },
    body: body && JSON.stringify(body),
    timeoutMs: TIMEOUT_MS,
    redirect: 'error',
  }).catch(failed);
  if (!response.ok)
    throw refusal(
      `opencode answered ${response.status}.${response.status === 401 ? ' Set OPENCODE_SERVER_PASSWORD.' : ''}`,
    );
  return parseOrUndefined(await response.text().catch(failed));
}

/**
 * Finds the opencode session whose alert names the incident, or else the one in which the agent created that incident
 * id. It never falls back to the latest session.
 */
async function agentSessionOf(incident: string, agent: string): Promise<string> {
  const ids = listOf(await call('/session')).flatMap((each) => (own(each, 'parentID') ? [] : String(own(each, 'id'))));
  const mentionsIncident = (message: MaybeJson): boolean =>
    JSON.stringify(own(message, 'parts') ?? '')
      .replace(/\\[nrt"]/g, ' ')
      .split(incident)
      .some((rest, at, all) => at > 0 && !/^[\w-]/.test(rest) && !/[\w-]$/.test(all[at - 1] ?? ''));
  const alerted: string[] = [];
  const mentioning: string[] = [];
  for (const id of incident ? ids.slice(0, SEARCHED_SESSIONS) : []) {
    const messages = listOf(await call(`/session/${encodeURIComponent(id)}/message`));
    if (own(own(messages[0], 'info'), 'agent') !== agent) continue;
    if (mentionsIncident(messages[0])) alerted.push(id);
    else if (!JSON.stringify(messages[0]).includes('incident_id') && messages.some(mentionsIncident))
      mentioning.push(id);
  }
  const [id, secondMatch] = alerted.length > 0 ? alerted : mentioning;
  if (!id || secondMatch)
    throw refusal(
      `${secondMatch ? 'more than one' : 'no'} opencode session of ${agent} is about ${incident || 'this log'}, so nothing was sent.`,
    );
  return id;
}

/** Returns a key that changes with each approval request that the agent logs. */
export const requestKey = ({ id, logged }: Session): string =>
  sha256(JSON.stringify([id, logged?.requestAt, logged?.commands])).slice(0, 20);

const markerPath = (store: SessionStore, session: Session): string =>
  store.path('forwarded', `${requestKey(session)}.json`);

/**
 * Sends a decision to a session of the original troubleshooting agent, in the words that it expects. Each request is
 * answered only once.
 */
export async function forward(store: SessionStore, session: Session, decision: Decision): Promise<void> {
  requireApprovable(store, undefined, decision);
  const agent = agentName();
  const id = await agentSessionOf(session.incidentId, agent);
  const current = readSession(store, session.id);
  if (current?.logged?.state !== 'waiting' || requestKey(current) !== requestKey(session))
    throw refusal('this request is no longer open, so nothing was sent.');
  const marker = markerPath(store, session);
  if (!store.createOnce(marker, decision))
    throw refusal(`${store.read<Decision>(marker)?.by} has answered this request already, so nothing was sent.`);
  const word = decision.verdict === 'approve' ? 'approved' : 'denied';
  const time = new Date(decision.at).toISOString().slice(0, 19).replace('T', ' ');
  const text = [
    `Human operator response: **${word.toUpperCase()}**`,
    `**Incident ${session.incidentId}** (Alert Definition ${session.alertId}) - change request **${word}** by **${decision.by}** at ${time} UTC.`,
    ...(decision.reason ? [`Reason: ${decision.reason}`] : []),
  ].join('\n');
  // Without `agent` the session would continue as opencode's `build` agent, which may edit files and run commands.
  await call(`/session/${encodeURIComponent(id)}/prompt_async`, { agent, parts: [{ type: 'text', text }] }).catch(
    (error: unknown) => {
      // After a timeout, or a proxy's 502 or 504, the decision may have arrived. The agent could then take a second
      // approval for the answer to its next request.
      if (error instanceof Error && /^opencode answered (?!50[24])|ECONNREFUSED/.test(error.message)) rmSync(marker);
      throw error;
    },
  );
}
