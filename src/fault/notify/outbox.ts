import { rmSync } from 'node:fs';
import { unescape as unescapeUrl } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { request, retryAfterSeconds } from '../../base/http.ts';
import { DAY_MS } from '../../base/times.ts';
import { FileQueue } from '../state/file-queue.ts';
import { tryLock } from '../state/locks.ts';
import type { SessionStore } from '../state/store.ts';

const TIMEOUT_MS = 10_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
const KEPT_MS = DAY_MS;
/** A message that the server itself keeps failing on must not hold up the others for a day. */
const MAX_SERVER_ERRORS = 10;

interface Message {
  body: object;
  staleAt: number;
}

export type DeliveryListener = (outcome: 'sent' | 'retried' | 'dropped', reason?: string) => void;

/** Delivers notifications in order. They are kept on disk until then, so no session waits and a restart loses none. */
export class Outbox {
  listener: DeliveryListener = () => {};
  private readonly url: string;
  private readonly store: SessionStore;
  private readonly queue: FileQueue<Message>;
  private delivering: Promise<void> | undefined;

  constructor(store: SessionStore, url: string) {
    this.url = url;
    this.store = store;
    this.queue = new FileQueue(store, 'outbox');
  }

  static fromEnvironment(store: SessionStore): Outbox | undefined {
    const url = host().env.TEND_NOTIFY_URL?.trim();
    if (url && !(/^https?:\/\//i.test(url) && URL.canParse(url)))
      throw new TendError('TEND_NOTIFY_URL must be an address that starts with https:// or http://.');
    return url ? new Outbox(store, url) : undefined;
  }

  add(body: object, staleAt = host().now() + KEPT_MS): void {
    this.queue.add({ body, staleAt }, false);
    void this.deliver();
  }

  /** Delivers what is in the outbox, unless another process is doing that, and resolves once it is empty. */
  deliver(): Promise<void> {
    this.delivering ??= this.deliverAll()
      .catch((error: unknown) => this.listener('retried', reasonOf(error)))
      .finally(() => {
        this.delivering = undefined;
      });
    return this.delivering;
  }

  private async deliverAll(): Promise<void> {
    const release = this.queue.paths().length > 0 && tryLock(this.store, this.store.path('outbox-lock'));
    if (!release) return;
    try {
      for (let paths = this.queue.paths(); paths.length > 0; paths = this.queue.paths())
        for (const path of paths) {
          const message = this.queue.read(path);
          if (message) await this.send(message);
          rmSync(path, { force: true });
        }
    } finally {
      release();
    }
  }

  private async send({ body, staleAt }: Message): Promise<void> {
    let serverErrors = 0;
    for (let pause = FIRST_PAUSE_MS; host().now() < staleAt; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const { status, reason, waitMs = pause } = await this.post(body);
      if (status >= 200 && status < 300) return this.listener('sent');
      const mayPass =
        status === 0 || status === 408 || status === 429 || (status >= 500 && ++serverErrors < MAX_SERVER_ERRORS);
      this.listener(mayPass ? 'retried' : 'dropped', reason);
      if (!mayPass) return;
      await sleep(waitMs, undefined, { ref: false });
    }
    this.listener('dropped', 'it was out of date before TEND_NOTIFY_URL took it');
  }

  /** The address is a secret, so no reason quotes it. The status is 0 if there was no answer. */
  private async post(body: object): Promise<{ status: number; reason: string; waitMs?: number }> {
    const url = new URL(this.url);
    const login =
      url.username && Buffer.from(`${unescapeUrl(url.username)}:${unescapeUrl(url.password)}`).toString('base64');
    Object.assign(url, { username: '', password: '' });
    try {
      const response = await request(url, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', ...(login && { Authorization: `Basic ${login}` }) },
        body: JSON.stringify(body),
        timeoutMs: TIMEOUT_MS,
        redirect: 'manual',
      });
      await response.body?.cancel();
      const seconds = retryAfterSeconds(response.headers);
      return {
        status: response.status,
        reason: `TEND_NOTIFY_URL answered ${response.status}`,
        waitMs: seconds && Math.min(1000 * seconds, 10 * LONGEST_PAUSE_MS),
      };
    } catch (error) {
      return {
        status: 0,
        reason: `TEND_NOTIFY_URL cannot be reached: ${reasonOf(error).replaceAll(url.href, 'the address')}`,
      };
    }
  }
}
