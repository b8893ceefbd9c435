import { TendError } from '../../../base/errors.ts';
import { textAt } from '../../../base/json.ts';
import { decode } from '../../../base/text.ts';
import { checkedName, parseBody } from '../../alerts/alert.ts';
import { alertHandler, parsedBody } from '../requests.ts';
import type { Source } from './source.ts';
import { acceptance } from './splunk.ts';

function lineIn(bytes: Buffer): { line: string; device: string } {
  const body = parseBody(decode(bytes, 'body'), 'body');
  const [line, device] = ['line', 'device'].map((key) => textAt(body, key));
  if (!line || !device || /[\r\n]/.test(line)) throw new TendError('The body needs one line and its device');
  return { line, device: checkedName('device', device) };
}

/** Takes the line of `tend fault send` that does not raise a fault on its own, so that it counts towards one. */
export const sentLineSource: Source = ({ app, relay, lines }) => {
  async function take(body: Buffer): Promise<object> {
    const { line, device } = parsedBody(() => lineIn(body));
    const admission = await lines.takeOne(line, device);
    return admission ? acceptance(admission) : { status: 'counted', session_id: null, repeats: 0 };
  }
  app.post('/log-line', alertHandler(relay, { maxMegabytes: 1, busyStatus: 429, take }));
  return undefined;
};
