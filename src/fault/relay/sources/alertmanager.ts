import { host } from '../../../base/host.ts';
import { decode } from '../../../base/text.ts';
import { alertOf, memberOf, slugOf } from '../../../ia/files/library.ts';
import type { Reader } from '../../../ia/files/reader.ts';
import { signatureGroups } from '../../../ia/matching/loading.ts';
import { parseBody } from '../../alerts/alert.ts';
import { alertsInGroup, comparableName } from '../../alerts/alertmanager.ts';
import { alertHandler, parsedBody } from '../requests.ts';
import { Spool } from '../spool.ts';
import type { Source } from './source.ts';

const MAX_REASONS = 10;

/** Returns a function that finds a published fault by its name, its folder's name or its id. It reads the groups on first use. */
function faultFinder(reader: Reader): (name: string) => string | undefined {
  let ids: Map<string, string> | undefined;
  return (name) => {
    ids ??= new Map(
      signatureGroups(reader).flatMap((group) =>
        [slugOf(group), memberOf(group, 'FS')?.name, alertOf(group)].flatMap((each) =>
          each ? [[comparableName(each), alertOf(group)] as const] : [],
        ),
      ),
    );
    return ids.get(comparableName(name));
  };
}

/** Takes the webhooks of Alertmanager and Grafana. One alert that cannot be used does not spoil the rest of its group. */
export const alertmanagerSource: Source = ({ app, relay }) => {
  const { monitor, runner } = relay;
  const spool = new Spool(relay);
  function take(bytes: Buffer): object {
    const all = parsedBody(() =>
      alertsInGroup(parseBody(decode(bytes, 'body'), 'body'), faultFinder(runner.sources.reader), host().now()),
    );
    const alerts = all.filter((each) => typeof each !== 'string');
    const reasons = all.filter((each) => typeof each === 'string');
    spool.add(alerts);
    monitor.metrics.alerts.inc({ result: 'taken' }, alerts.length);
    monitor.metrics.alerts.inc({ result: 'dropped' }, reasons.length);
    for (const reason of reasons) monitor.refused(`Dropped an alert: ${reason}`);
    return {
      status: 'accepted',
      accepted: alerts.length,
      dropped: reasons.length,
      reasons: [...new Set(reasons)].slice(0, MAX_REASONS),
    };
  }
  const handler = alertHandler(relay, {
    maxMegabytes: 16,
    busyStatus: 503,
    take: (bytes) => relay.turns.take(() => take(bytes)),
  });
  app.on(['POST', 'PUT'], '/alertmanager', handler);
  return undefined;
};
