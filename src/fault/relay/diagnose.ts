import { orUndefined } from '../../base/errors.ts';
import { type Finding, fileFinding } from '../../base/findings.ts';
import type { Repo } from '../../base/git/repo.ts';
import { host } from '../../base/host.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { readFaultSettings } from '../settings.ts';
import { describeRefusal, recentRefusals, runningRelays } from '../state/relays.ts';
import { SessionStore } from '../state/store.ts';

/** Says whether a relay is alive, what it listens to, and what it has refused lately. */
export function diagnoseRelays(repo: Repo): Finding[] {
  const { faults, devices = {} } = orUndefined(() => readFaultSettings(repo.root)) ?? {};
  const store = new SessionStore(repo);
  const relays = runningRelays(store);
  const now = host().now();
  const finding = (severity: Finding['severity'], rule: string, message: string): Finding =>
    fileFinding(severity, rule, SETTINGS_FILE, `${message}.`);
  if (relays.length === 0)
    return Object.values(devices).some(({ via }) => via !== 'simulated') || store.openSessions().length > 0
      ? [finding('note', 'no-relay', 'no relay is alive, so no alert starts a repair. Run `tend fault serve`')]
      : [];
  return relays.flatMap((relay) => [
    finding(
      'note',
      'relay',
      `a relay is alive as process ${relay.pid}, and takes ${(relay.listens ?? [`alerts on ${relay.url}`]).join('; ')}`,
    ),
    ...(relay.isPublic && !faults?.protect_status
      ? [
          finding(
            'warning',
            'open-status',
            'other machines can read /sessions, /health/deep and /metrics without the secret. Set faults.protect_status: true',
          ),
        ]
      : []),
    ...recentRefusals(relay, now).map((refusal) => finding('warning', 'relay-refusal', describeRefusal(refusal, now))),
  ]);
}
