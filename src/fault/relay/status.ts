import { orUndefined, reasonOf } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { request } from '../../base/http.ts';
import { mapInSlices } from '../../base/slices.ts';
import { fileTime } from '../../base/times.ts';
import { radkitUrl } from '../devices/inventory.ts';
import type { Runner } from '../run/runner.ts';
import { readFaultSettings } from '../settings.ts';
import { agentName, agentUrl } from '../state/forwarding.ts';
import type { SessionIndex } from '../state/session-index.ts';

const DEFAULT_TTL_SECONDS = 86_400;
const PROBE_MS = 5000;

const modeOf = (): string => host().env.REMEDIATION_MODE || 'strict';

/** Returns the body of `/health`. Its keys are those of the original relay, because monitors read them. */
export function health(): object {
  return {
    status: 'ok',
    opencode_url: agentUrl(),
    agent: agentName(),
    mode: modeOf(),
  };
}

async function radkitHealth(root: string): Promise<{ status: string }> {
  const devices = Object.values(orUndefined(() => readFaultSettings(root))?.devices ?? {});
  const url = radkitUrl().replace(/\/\/[^/]*@|\?.*/g, (part) => (part.startsWith('?') ? '' : '//'));
  if (!host().env.RADKIT_MCP_URL && !devices.some(({ via }) => via === 'radkit')) return { status: 'not_used' };
  return request(url, { method: 'HEAD', timeoutMs: PROBE_MS }).then(
    ({ status }) => ({ status: 'ok', url, http_status: status }),
    (error: unknown) => ({ status: 'unreachable', url, error: reasonOf(error) }),
  );
}

/** Returns the body of `/health/deep`. Only a component that is in use can make the status `degraded`. */
export async function deepHealth(runner: Runner): Promise<object> {
  const radkit = await radkitHealth(runner.sessionIndex.store.root);
  const [hasToken, hasRoom] = [host().env.WEBEX_BOT_TOKEN, host().env.WEBEX_ROOM_ID].map(Boolean);
  return {
    status: radkit.status === 'unreachable' || hasToken !== hasRoom ? 'degraded' : 'ok',
    mode: modeOf(),
    components: {
      opencode: { status: 'not_used', url: agentUrl(), detail: 'tend runs workflows itself' },
      radkit_mcp: radkit,
      webex: { status: runner.webex ? 'ok' : 'not_configured', bot_token_present: hasToken, room_id_present: hasRoom },
    },
  };
}

/**
 * Returns the recent sessions by incident id. A session is left out once its start or its last decision is older than
 * the TTL.
 */
export async function recentSessions(sessions: SessionIndex, now: number): Promise<object> {
  const ttl = Number(host().env.ACTIVE_SESSION_TTL_SECONDS || DEFAULT_TTL_SECONDS);
  const since = ttl > 0 ? now - ttl * 1000 : 0;
  // An id starts with its time, so most old sessions are skipped without being read.
  const earliest = fileTime(Math.max(0, since - DEFAULT_TTL_SECONDS * 1000));
  const iso = (at: number): string => new Date(at).toISOString().replace('Z', '+00:00');
  const ids = new Set([...sessions.store.openSessions().map(({ id }) => id), ...sessions.loggedIds()]);
  const entries = await mapInSlices([...ids].filter((id) => id >= earliest).sort(), (id) => {
    const { history, incidentId, alertId } = sessions.session(id) ?? {};
    const updatedAt = history?.requests.findLast(({ decision }) => decision)?.decision?.at ?? history?.startedAt;
    if (!history || !updatedAt || updatedAt < since) return [];
    const facts = { incident_id: incidentId, alert_def_id: alertId, session_id: id };
    return [[incidentId, { ...facts, created_at: iso(history.startedAt), last_updated_at: iso(updatedAt) }]];
  });
  return Object.fromEntries(entries.flat());
}
