import { reasonOf, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { Backoff, request } from '../../base/http.ts';
import { type Json, parseOrUndefined, textAt } from '../../base/json.ts';

const PUBLIC_API = 'https://webexapis.com/v1';
const PUBLIC_CATALOG = 'https://u2c.wbx2.com';
const TIMEOUT_MS = 10_000;
/** After Webex could not be reached, calls fail at once for this long, so that no queue of them builds up. */
const DOWN_MS = 10_000;
const RETRIES = 3;
const DEFAULT_RETRY_SECONDS = 15;
const MAX_RETRY_SECONDS = 120;

export class Webex {
  readonly token: string;
  readonly roomId: string;
  readonly base: string;
  private downUntil = 0;
  private readonly backoff = new Backoff(MAX_RETRY_SECONDS);

  constructor(token: string, roomId: string, base: string) {
    this.token = token;
    this.roomId = roomId;
    this.base = base;
  }

  static fromEnvironment(): Webex | undefined {
    const [token, room, base] = ['BOT_TOKEN', 'ROOM_ID', 'API_BASE'].map((name) => host().env[`WEBEX_${name}`]?.trim());
    return token && room ? new Webex(token, room, (base || PUBLIC_API).replace(/\/+$/, '')) : undefined;
  }

  /**
   * Returns the URL of the service catalog. With a custom API base it is on that host, so that the token goes nowhere
   * else.
   */
  get catalogUrl(): string {
    return new URL('/u2c/api/v1/catalog?format=hostmap', this.base === PUBLIC_API ? PUBLIC_CATALOG : this.base).href;
  }

  /**
   * Calls the API. `path` is relative to the API's base, or is a full URL that Webex returned. Every failure is a
   * TendError.
   */
  async call(method: string, path: string, body?: object, retries = RETRIES): Promise<Json | undefined> {
    if (!(await this.backoff.wait()))
      throw new TendError(`Webex asked for a pause, of which ${Math.ceil(this.backoff.secondsLeft)} s are left`);
    if (host().now() < this.downUntil) throw new TendError('Webex could not be reached a moment ago');
    const isJson = body !== undefined && !(body instanceof FormData);
    const send = async (): Promise<[Response, string]> => {
      const response = await request(path.startsWith('/') ? this.base + path : path, {
        method,
        headers: { Authorization: `Bearer ${this.token}`, ...(isJson && { 'Content-Type': 'application/json' }) },
        body: body instanceof FormData ? body : JSON.stringify(body),
        timeoutMs: body instanceof FormData ? 6 * TIMEOUT_MS : TIMEOUT_MS,
      });
      return [response, await response.text()];
    };
    const [{ ok, status, headers }, text] = await send().catch((error: unknown) => {
      this.downUntil = host().now() + DOWN_MS;
      throw new TendError(`Webex cannot be reached: ${reasonOf(error).replaceAll(this.token, '<token>')}`);
    });
    const answer = parseOrUndefined(text);
    if (ok) return answer;
    const isThrottled = status === 429 || (status === 423 && headers.has('Retry-After'));
    if (isThrottled) this.backoff.start(headers, DEFAULT_RETRY_SECONDS);
    if (isThrottled && retries > 0) return this.call(method, path, body, retries - 1);
    throw new TendError(`Webex answered ${status} ${textAt(answer, 'message') ?? ''}`.trim());
  }

  /** Posts a message to the room, and returns its id. */
  async post(message: object): Promise<string> {
    const body = message instanceof FormData ? message : { roomId: this.roomId, ...message };
    return textAt(await this.call('POST', '/messages', body), 'id') ?? 'unknown';
  }
}
