import { host } from '../../../base/host.ts';
import { decode } from '../../../base/text.ts';
import { alertFrom, parseBody } from '../../alerts/alert.ts';
import type { Admission } from '../../run/intake.ts';
import { alertHandler, parsedBody } from '../requests.ts';
import type { Source } from './source.ts';

export const acceptance = ({ id, incidentId, alertId, repeats }: Admission): object => ({
  status: 'accepted',
  incident_id: incidentId,
  alert_def_id: alertId,
  session_id: id,
  repeats,
});

/** Takes Splunk's webhook. Its answer names the session, so an alert goes to the disk as the first entry of its journal. */
export const splunkSource: Source = ({ app, relay }) => {
  async function take(body: Buffer): Promise<object> {
    const alert = parsedBody(() => alertFrom(parseBody(decode(body, 'body'), 'body'), host().now()));
    const admission = await relay.admit(alert, { beforeNew: () => relay.requireRoom(1) });
    relay.monitor.metrics.alerts.inc({ result: 'taken' });
    return acceptance(admission);
  }
  app.post('/fault-alert', alertHandler(relay, { maxMegabytes: 1, busyStatus: 429, take }));
  return undefined;
};
