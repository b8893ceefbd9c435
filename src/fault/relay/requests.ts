import { createHash, timingSafeEqual } from 'node:crypto';
import type { Context } from 'hono';
import { attempt, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { TooManyAlerts } from '../run/intake.ts';
import type { Relay } from './relay.ts';

const MB = 1024 * 1024;
const MAX_DROPPED_BYTES = 64 * MB;
/** All the bodies that are being received or stored hold at most this much together. */
const MAX_HELD_BYTES = 64 * MB;
let heldBytes = 0;

export function matchesSecret(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given ?? ''), digest(expected));
}

/** Checks the webhook secret. Stock Splunk cannot set a header, so it may be in the URL, and Grafana may send it as a password. */
export function isAuthorised({ req: request }: Context): boolean {
  const secret = host().env.WEBHOOK_SECRET;
  const [, scheme = '', value] = /^(\w+) (.*)$/.exec(request.header('Authorization') ?? '') ?? [];
  const given = {
    bearer: value,
    basic: Buffer.from(value ?? '', 'base64')
      .toString()
      .replace(/^[^:]*:/, ''),
  }[scheme.toLowerCase()];
  return (
    !secret ||
    matchesSecret(typeof given === 'string' ? given : undefined, secret) ||
    matchesSecret(request.query('secret'), secret)
  );
}

/**
 * Returns the body, or `undefined` if it is too large. The excess is still read and dropped, because a sender that is
 * cut off never sees the response.
 */
export async function bodyOf(
  { req: request }: Context,
  maxBytes: number,
  onChunk = (_bytes: number): boolean => true,
): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.raw.body ?? []) {
    size += chunk.length;
    if (size <= maxBytes && onChunk(chunk.length)) chunks.push(chunk);
    else if (size > MAX_DROPPED_BYTES) break;
  }
  return size <= maxBytes ? Buffer.concat(chunks) : undefined;
}

export interface AlertRoute {
  maxMegabytes: number;
  /** This status says that there is no room. Alertmanager tries again after a 503, and not after a 429. */
  busyStatus: 429 | 503;
  /** Returns the body of the 202. It throws a `MalformedBody` for a 400. */
  take(body: Buffer): Promise<object>;
}

class MalformedBody extends TendError {}

/** Returns what `parse` does, and turns its errors into those that get a 400. */
export function parsedBody<Value>(parse: () => Value): Value {
  const value = attempt(parse);
  if (value instanceof TendError) throw new MalformedBody(value.message);
  return value;
}

/** Returns the handler of a route that takes alerts. It checks the sender and the size, and counts and logs each refusal. */
export function alertHandler(
  { monitor }: Relay,
  { maxMegabytes, busyStatus, take }: AlertRoute,
): (context: Context) => Promise<Response> {
  return async (context) => {
    const refuse = (status: 400 | 401 | 403 | 413 | 429 | 503, detail: string): Response => {
      monitor.metrics.alerts.inc({ result: 'refused' });
      if (status === 413) monitor.metrics.senders.inc({ reason: 'oversized' });
      monitor.refused(`Refused a request: ${detail}`);
      return context.json({ detail }, status, status === busyStatus ? { 'Retry-After': '10' } : {});
    };
    const isAllowed = isAuthorised(context);
    let held = 0;
    let hasRoom = true;
    try {
      const body = await bodyOf(context, isAllowed ? maxMegabytes * MB : 0, (bytes) => {
        hasRoom &&= heldBytes + bytes <= MAX_HELD_BYTES;
        held += hasRoom ? bytes : 0;
        heldBytes += hasRoom ? bytes : 0;
        return hasRoom;
      });
      if (!isAllowed) return refuse(401, 'Invalid webhook secret');
      // Any page in a browser on this machine can post to loopback.
      if (context.req.header('Origin')) return refuse(403, 'Alerts are not taken from web pages');
      if (!body) return refuse(413, `The body is over the limit of ${maxMegabytes} MB`);
      if (!hasRoom)
        return refuse(busyStatus, `Too many alerts: over ${MAX_HELD_BYTES / MB} MB of them are arriving at once`);
      return context.json(await take(body), 202);
    } catch (error) {
      if (error instanceof MalformedBody) return refuse(400, error.message);
      if (error instanceof TooManyAlerts) return refuse(busyStatus, error.message);
      throw error;
    } finally {
      heldBytes -= held;
    }
  };
}
