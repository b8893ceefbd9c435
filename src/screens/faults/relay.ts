import { plural } from '../../base/text.ts';
import { describeRefusal, type RelayStatus, recentRefusals } from '../../fault/state/relays.ts';
import { span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import type { FaultsStore } from './store.ts';

const refusalCount = (relays: RelayStatus[], now: number): number =>
  relays.flatMap((relay) => recentRefusals(relay, now)).reduce((sum, { count }) => sum + count, 0);

/** Says in a few words whether a relay is alive, and whether it has refused anything. */
export function relayLabel(relays: RelayStatus[], now: number): string {
  const refused = refusalCount(relays, now);
  if (relays.length === 0) return 'no relay';
  return refused > 0 ? `relay: ${plural(refused, 'refusal')}` : 'relay alive';
}

export function relaySentence(relays: RelayStatus[], now: number): string {
  const refused = refusalCount(relays, now);
  if (relays.length === 0) return 'No relay is alive, and `tend fault serve` starts one.';
  return `A relay is alive${refused > 0 ? `, with ${plural(refused, 'refusal')}` : ''}, and \`r\` says more.`;
}

export async function showRelay({ workbench, snapshot: { relays } }: FaultsStore): Promise<void> {
  const now = Date.now();
  const text = relays.flatMap((relay) => {
    const refusals = recentRefusals(relay, now).map((refusal) => `  ${describeRefusal(refusal, now)}\n`);
    return [
      span(`Alive as process ${relay.pid}. It takes:\n`, 'strong'),
      span((relay.listens ?? [`alerts on ${relay.url}`]).map((each) => `  ${each}\n`).join('')),
      span(refusals.length > 0 ? '\nIn the last day:\n' : '\nIt has refused nothing in the last day.\n', 'strong'),
      span(refusals.join(''), 'bad'),
    ];
  });
  const none = prose(
    'No relay is alive, so no alert or log line starts a repair. Run `tend fault serve` in another terminal.',
  );
  await workbench.ask({ title: 'Relay', text: relays.length > 0 ? text : none, isWide: relays.length > 0 });
}
