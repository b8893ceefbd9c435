import { attempt, TendError } from '../../base/errors.ts';
import { fingerprint, isObject, type Json, type JsonObject, objectFrom, own, textAt } from '../../base/json.ts';
import { type Alert, alertOf } from './alert.ts';

/** Grafana sends these with its rule's labels when a query fails, which says nothing about the device. */
const QUERY_FAILURES = ['DatasourceNoData', 'DatasourceError'];
const CHOOSING_LABELS = ['alert_def_id', 'device'];

export interface GroupedAlert {
  alert: Alert;
  /** This is the same each time that one firing is sent. */
  identity: string;
  isResolved: boolean;
}

/** Returns a form in which `BgpNeighborDown` and `BGP_NEIGHBOR_DOWN` are equal. */
export const comparableName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** An IPv6 address has colons of its own, so it has a port only if it is in brackets. */
const withoutPort = (instance: string): string =>
  /^\[(.*)\](?::\d+)?$/.exec(instance)?.[1] ?? instance.replace(/^([^:]*):\d+$/, '$1');

function groupedAlert(
  item: Json,
  via: string,
  faultNamed: (name: string) => string | undefined,
  now: number,
): GroupedAlert {
  const labels = own(item, 'labels');
  if (!isObject(labels)) throw new TendError('it has no labels');
  const label = (name: string): string | undefined => textAt(labels, name)?.trim() || undefined;
  const name = label('alertname') ?? '';
  if (QUERY_FAILURES.includes(name)) throw new TendError(`${name} is about Grafana's query, and not about a device`);
  const alertId = label('alert_def_id') ?? faultNamed(name);
  const device = label('device') ?? withoutPort(label('instance') ?? '');
  if (!alertId) throw new TendError(`no published fault is named "${name}", and the alert has no label alert_def_id`);
  if (!device) throw new TendError(`"${name || alertId}" has neither the label device nor instance`);
  const notes = ['summary', 'description'].map((key) => [`_${key}`, textAt(item, 'annotations', key)] as const);
  const variables: JsonObject = objectFrom([
    ...Object.entries(labels).filter(([key]) => !CHOOSING_LABELS.includes(key)),
    ...notes,
  ]);
  const startsAt = textAt(item, 'startsAt') ?? '';
  return {
    alert: alertOf({ alertId, device, variables, via }, now),
    identity: `${textAt(item, 'fingerprint') ?? fingerprint(labels)} ${Date.parse(startsAt) || startsAt}`,
    isResolved: textAt(item, 'status')?.toLowerCase() === 'resolved',
  };
}

/** Reads a body from Alertmanager or Grafana. For an alert that cannot start a repair, it gives a text that says why. */
export function alertsInGroup(
  body: Json,
  faultNamed: (name: string) => string | undefined,
  now: number,
): (GroupedAlert | string)[] {
  const items = own(body, 'alerts');
  if (!Array.isArray(items)) throw new TendError('The body has no list of alerts, as Alertmanager and Grafana send');
  const via = own(body, 'orgId') === undefined ? 'Alertmanager' : 'Grafana';
  return items.map((item) => {
    const grouped = attempt(() => groupedAlert(item, via, faultNamed, now));
    return grouped instanceof TendError ? grouped.message : grouped;
  });
}
