import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { reasonOf, TendError } from '../../base/errors.ts';
import { openTunnel } from '../../base/http.ts';
import { type Json, own, parseOrUndefined, textAt } from '../../base/json.ts';
import type { Webex } from './api.ts';
import type { ClickHandler } from './clicks.ts';

/** Webex closes a websocket with this code when another connection of the same device has replaced it. */
const REPLACED = 4000;
const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 120_000;
const PING_MS = 30_000;

async function socketUrl(webex: Webex, name: string, isStale: boolean): Promise<string> {
  const registry = textAt(await webex.call('GET', webex.catalogUrl), 'serviceLinks', 'wdm');
  if (!registry) throw new TendError("Webex's catalog names no device registry");
  const devices = isStale ? [] : own(await webex.call('GET', `${registry}/devices`).catch(() => undefined), 'devices');
  const description = {
    deviceName: name,
    deviceType: 'DESKTOP',
    localizedModel: name,
    model: name,
    name: name,
    systemName: name,
    systemVersion: '1',
  };
  const device =
    [devices].flat().findLast((each) => textAt(each, 'name') === name) ??
    (await webex.call('POST', `${registry}/devices`, description));
  const url = textAt(device, 'webSocketUrl');
  if (!url) throw new TendError('Webex gave no websocket address');
  return url;
}

/**
 * Returns the public id of the click that a frame announces, if any. The frame has only the internal id, so Webex is
 * asked.
 */
async function clickIn(webex: Webex, frame: Json | undefined): Promise<string | undefined> {
  const at = (...path: string[]): string | undefined => textAt(frame, 'data', 'activity', ...path);
  if (textAt(frame, 'data', 'eventType') !== 'conversation.activity' || at('verb') !== 'cardAction') return undefined;
  const url = at('target', 'url')?.replace(
    `conversations/${at('target', 'id')}`,
    () => `attachment/actions/${at('id')}`,
  );
  return url && textAt(await webex.call('GET', url), 'id');
}

interface Closing {
  wasOpen: boolean;
  reason: string;
  code?: number;
}

/** Opens a websocket and handles its clicks. Resolves with the reason once the connection has closed. */
async function runConnection(
  webex: Webex,
  url: string,
  clicks: ClickHandler,
  report: (message: string) => void,
): Promise<Closing> {
  const tunnel = await openTunnel(new URL(url), PING_MS);
  return new Promise((resolve) => {
    const socket = new WebSocket(url, {
      handshakeTimeout: PING_MS,
      ...(tunnel && { createConnection: () => tunnel as Socket }),
      headers: { Authorization: `Bearer ${webex.token}` },
    });
    const send = (frame: object): void => socket.send(JSON.stringify(frame), () => {});
    const outcome = { wasOpen: false, reason: 'the connection closed' };
    let hasPong = true;
    // A connection that a NAT has forgotten never closes by itself.
    const heartbeat = setInterval(() => {
      if (!hasPong) socket.terminate();
      else if (outcome.wasOpen) socket.ping();
      hasPong = false;
    }, PING_MS);
    const handleFrame = async (text: string): Promise<void> => {
      const id = await clickIn(webex, parseOrUndefined(text));
      if (!id) return;
      await clicks.handle(id);
      send({ type: 'ack', messageId: id });
    };
    socket
      .on('open', () => {
        outcome.wasOpen = true;
        send({ id: randomUUID(), type: 'authorization', data: { token: `Bearer ${webex.token}` } });
      })
      .on('pong', () => {
        hasPong = true;
      })
      .on('message', (data) =>
        handleFrame(String(data)).catch((error: unknown) =>
          report(`A Webex click could not be handled: ${reasonOf(error)}`),
        ),
      )
      .on('error', (error) => {
        outcome.reason = error.message;
      })
      .on('close', (code) => {
        clearInterval(heartbeat);
        resolve({ ...outcome, code });
      });
  });
}

/** Listens for clicks for as long as the process runs. It makes only outgoing connections, so it works behind NAT. Webex gives one websocket to each `name`. */
export async function listenForClicks(
  webex: Webex,
  clicks: ClickHandler,
  name: string,
  report: (message: string) => void,
): Promise<void> {
  let pause = FIRST_PAUSE_MS;
  let isStale = false;
  for (;;) {
    const { wasOpen, reason, code }: Closing = await socketUrl(webex, name, isStale)
      .then((url) => runConnection(webex, url, clicks, report))
      .catch((error: unknown) => ({ wasOpen: false, reason: reasonOf(error) }));
    if (code === REPLACED)
      return report(
        'Another runner of this repository has taken over the Webex websocket, and gets the clicks from now on.',
      );
    isStale = !wasOpen && reason.includes('404');
    if (wasOpen) pause = FIRST_PAUSE_MS;
    report(`No Webex websocket: ${reason}. Trying again in ${pause / 1000} s.`);
    await sleep(pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  }
}
