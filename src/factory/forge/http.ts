import { reasonOf, TendError } from '../../base/errors.ts';
import { Backoff, request, retryAfterSeconds } from '../../base/http.ts';
import { own, parseOrUndefined } from '../../base/json.ts';
import { collapseSpace } from '../../base/text.ts';
import { URL_VARIABLE } from '../places.ts';

const TIMEOUT_MS = 30_000;
const RETRIES = 2;
const MAX_PAUSE_SECONDS = 20;
const MAX_REDIRECTS = 3;

export interface Credential {
  /** Messages name this environment variable, and never show the token. */
  variable: string;
  token: string;
}

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

export interface ForgeResponse {
  status: number;
  text: string;
  headers: Headers;
}

export class ForgeError extends TendError {
  /** The status is `undefined` if the forge was not reached. */
  readonly status: number | undefined;
  readonly pauseSeconds: number | undefined;

  constructor(reason: string, rule: string, status?: number, pauseSeconds?: number) {
    super(reason, { rule });
    this.status = status;
    this.pauseSeconds = pauseSeconds;
  }
}

/** Resolves to the result, or to `undefined` if the forge answered with one of these statuses. */
export function ignoreStatuses<Result>(statuses: number[], work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => {
    if (error instanceof ForgeError && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  });
}

/** Sends requests to one forge's API. The token is sent to that origin and to no other. */
export class ForgeHttp {
  readonly base: string;
  readonly credential: Credential;

  constructor(base: string, credential: Credential) {
    this.base = base;
    this.credential = credential;
  }

  /**
   * Sends a request, and retries it after a 429. After a 5xx only a read is retried, because a write may have taken
   * effect.
   */
  async send(method: Method, path: string, body?: object): Promise<ForgeResponse> {
    const backoff = new Backoff(MAX_PAUSE_SECONDS);
    for (let tries = 0; ; tries++) {
      const answer = await this.followRedirects(method, new URL(`${this.base}/api/v1${path}`), body);
      if (answer.status < 300) return answer;
      backoff.start(answer.headers, 0.5 * 2 ** tries);
      const mayRetry = answer.status === 429 || (answer.status >= 500 && method === 'GET');
      if (!mayRetry || tries === RETRIES || !(await backoff.wait()))
        throw this.failure(answer, `${method} ${path.replace(/\?.*/, '')}`);
    }
  }

  private async followRedirects(method: Method, url: URL, body?: object, redirects = 0): Promise<ForgeResponse> {
    const answer = await this.fetch(method, url, body);
    const location = answer.status >= 300 && answer.status < 400 ? answer.headers.get('Location') : null;
    if (location === null) return answer;
    const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    if (next?.origin === url.origin && redirects < MAX_REDIRECTS)
      return this.followRedirects(method, next, body, redirects + 1);
    throw new ForgeError(
      `the forge redirects to ${next?.origin ?? 'no valid address'}, which tend does not follow with a token. Check ${URL_VARIABLE}.`,
      'forge-redirects',
    );
  }

  private async fetch(method: Method, url: URL, body?: object): Promise<ForgeResponse> {
    try {
      const response = await request(url, {
        method,
        headers: { Authorization: `token ${this.credential.token}`, 'Content-Type': 'application/json' },
        body: body && JSON.stringify(body),
        redirect: 'manual',
        timeoutMs: TIMEOUT_MS,
      });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      throw new ForgeError(
        `the forge at ${url.origin} cannot be reached: ${this.masked(reasonOf(error))}. Check ${URL_VARIABLE}.`,
        'forge-unreachable',
      );
    }
  }

  private masked(text: string): string {
    return collapseSpace(text.replaceAll(this.credential.token, '[secret]')).slice(0, 300);
  }

  private failure({ status, text, headers }: ForgeResponse, endpoint: string): ForgeError {
    const pause = retryAfterSeconds(headers);
    const { variable } = this.credential;
    const detail = this.masked(String(own(parseOrUndefined(text), 'message') ?? '')).replace(/\.$/, '');
    const scope = /scope.*?\b((?:read|write):\w+)/.exec(detail)?.[1];
    const error = (rule: string, reason: string): ForgeError => new ForgeError(reason, rule, status, pause);
    if (status === 401)
      return error('wrong-token', `the forge does not accept ${variable}. Make a token under Settings > Applications.`);
    if (status === 403 && scope)
      return error('missing-scope', `${variable} lacks the scope ${scope}. Make a token that has it.`);
    if (status === 429)
      return error(
        'forge-busy',
        `the forge has had too many requests (429). Try again ${pause ? `in ${Math.ceil(pause)} s` : 'later'}.`,
      );
    if (status >= 500) return error('forge-fault', `the forge failed with ${status} at ${endpoint}. Try again later.`);
    return error('forge-refuses', `the forge refused ${endpoint} with ${status}${detail && `: ${detail}`}.`);
  }
}
