import type { Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { host } from '../../base/host.ts';
import { collapseSpace } from '../../base/text.ts';
import { afterRunningFor } from '../../base/timers.ts';
import { DeviceError } from './device.ts';
import type { Dialect } from './platforms/dialect.ts';
import { LOG_MESSAGE, PAGER, PROMPT, QUESTION } from './replies.ts';

const PASSWORD_QUESTION = /password: ?$/i;
const MAX_OUTPUT = 16 * 1024 * 1024;
const TAIL_LENGTH = 600;
/** The echo of a command is looked for in this many characters at the start of a reply. */
const HEAD_LENGTH = 8192;
/** A prompt or question counts after this much silence, because a line of a banner can look like one. */
const QUIET_MS = 120;
/** An unfinished line that only ends like a question is treated as one after this much silence. */
const QUESTION_MS = 2000;
const NO_ECHO_MS = 2000;
const quietMs = (): number => host().timeouts?.deviceQuiet ?? QUIET_MS;
/** A command may last at most this many times the timeout, even if output keeps arriving. */
const MAX_TIMEOUTS = 10;
/** IOS truncates the host name to this length in its configuration prompts. */
const PROMPT_NAME_LENGTH = 20;

export interface Reply {
  output: string;
  /** The device is waiting for an answer to this question. */
  question?: string;
}

/** Removes colour codes, and the characters that a pager writes to erase its prompt. */
const stripControls = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/[\b]{1,200}( {1,200}[\b]{1,200})?|\r {1,200}\r/g, '')
    .replace(/[\r\0]/g, '');

const lastLineOf = (text: string): string => text.slice(text.lastIndexOf('\n') + 1);
/** The host name can follow a user's name or a processor's place. */
const nameIn = (prompt: string): string | undefined =>
  PROMPT.exec(prompt)?.[1]
    ?.replace(/^.*[@:]/, '')
    .slice(0, PROMPT_NAME_LENGTH);
const quoted = (text: string): string => collapseSpace(text.trim().split('\n').slice(-3).join(' '));

/** Returns the text up to its last prompt, if nothing but whole log messages follows that. */
function withoutLateLogs(text: string): string {
  const [, start, rest] = /^(.*[#>] ?)(\n[^#>]*\n)$/s.exec(text) ?? [];
  const lines = rest?.split('\n').filter((line) => line.trim() !== '') ?? [];
  return start && lines.length > 0 && lines.every((line) => LOG_MESSAGE.test(line)) ? start : text;
}

/** Returns how long to wait for more output before treating the line as a question, if it looks like one. */
function questionDelayMs(line: string): number | undefined {
  if (QUESTION.test(line) || PASSWORD_QUESTION.test(line)) return quietMs();
  return /[?:\]]\s*$/.test(line) ? (host().timeouts?.deviceQuestion ?? QUESTION_MS) : undefined;
}

/**
 * Returns the offset at which the echo of `line` ends. Log messages may come before the echo, and the device redraws
 * its prompt after each of them.
 */
function endOfEcho(text: string, line: string): number | undefined {
  // A line wider than the terminal is echoed with its start scrolled away.
  const ending = line.trim().slice(-40);
  let end = 0;
  for (const row of text.slice(0, HEAD_LENGTH).split('\n').slice(0, -1)) {
    const shown = row.trimEnd();
    const before = shown.slice(0, -line.trim().length).trim();
    const isEcho = shown.endsWith(ending) && (end === 0 || before === '' || PROMPT.test(before));
    end += row.length + 1;
    if (isEcho) return end;
  }
  return undefined;
}

/** Drives a router's command line: sends one line, and reads up to the next prompt. It never answers a question. */
export class Shell {
  prompt = '';
  private readonly channel: Duplex;
  private readonly timeoutMs: number;
  private readonly names = new Set<string | undefined>();
  private head = '';
  private earlier: string[] = [];
  private tail = '';
  private size = 0;
  private isClosed = false;
  private wake = (): void => {};

  constructor(channel: Duplex, timeoutMs: number) {
    this.channel = channel;
    this.timeoutMs = timeoutMs;
    channel.setEncoding('utf8').on('data', (text: string) => {
      const all = this.tail + text;
      if (this.head.length < HEAD_LENGTH) this.head += text;
      this.earlier.push(all.slice(0, -TAIL_LENGTH));
      this.tail = all.slice(-TAIL_LENGTH);
      this.size += text.length;
      this.wake();
    });
    for (const event of ['close', 'error'])
      channel.on(event, () => {
        this.isClosed = true;
        this.wake();
      });
  }

  /** Waits for the first prompt and turns paging off. If the device still pages, `readReply` advances the pager. */
  async begin({ setUp, enable }: Dialect, enablePassword: string | undefined): Promise<void> {
    const { question } = await this.reply();
    if (question) throw new DeviceError(`at login the device asked "${question}"`);
    this.names.add(nameIn(this.prompt));
    if (enable && enablePassword !== undefined && this.isUnprivileged) await this.enable(enable, enablePassword);
    for (const line of setUp) await this.send(line);
  }

  /** From now on a prompt with this host name counts too. */
  expectName(name: string): void {
    this.names.add(name.slice(0, PROMPT_NAME_LENGTH));
  }

  private get isUnprivileged(): boolean {
    return this.prompt.trimEnd().endsWith('>');
  }

  private async enable(command: string, password: string): Promise<void> {
    const { question = '' } = await this.send(command);
    if (PASSWORD_QUESTION.test(question)) {
      this.channel.write(`${password}\n`);
      // The reply is dropped, since a device may echo the password. It is never tried twice.
      await this.reply().catch(() => undefined);
    }
    if (this.isUnprivileged) throw new DeviceError(`the device refused "${command}"`);
  }

  async send(line: string): Promise<Reply> {
    if (!this.isClosed) this.channel.write(`${line}\n`);
    const reply = await this.reply(line);
    const output = reply.output.slice(endOfEcho(reply.output, line));
    return { output, question: reply.question && quoted(output.slice(-TAIL_LENGTH)) };
  }

  /** Resolves to true if nothing arrives within `ms`, and to false as soon as something does. */
  private isQuietFor(ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = afterRunningFor(ms, () => resolve(true));
      this.wake = () => {
        cancel();
        resolve(false);
      };
    });
  }

  private takeOutput(): string {
    const text = stripControls(this.earlier.join('') + this.tail);
    Object.assign(this, { head: '', earlier: [], tail: '', size: 0 });
    return text;
  }

  private reply(line?: string): Promise<Reply> {
    const deadline = new AbortController();
    const cancel = afterRunningFor(MAX_TIMEOUTS * this.timeoutMs, () => deadline.abort());
    return this.readReply(line, deadline.signal).finally(cancel);
  }

  /** Returns how long the device must stay silent before a prompt counts as the end of the reply to `line`. */
  private promptDelayMs(line: string | undefined): number {
    if (line === undefined) return quietMs();
    // A prompt that comes before the echo is an old one, unless the device has no echo.
    return endOfEcho(stripControls(this.head), line) ? 0 : NO_ECHO_MS;
  }

  private async readReply(line: string | undefined, deadline: AbortSignal): Promise<Reply> {
    const giveUp = (reason: string, canRetry = true): DeviceError => {
      const output = this.takeOutput();
      return new DeviceError(`${reason}${output.trim() ? `, after "${quoted(output.slice(-300))}"` : ''}`, {
        isTransient: canRetry,
        output,
      });
    };
    for (;;) {
      const recent = stripControls(this.tail);
      const last = lastLineOf(recent);
      const beforeLogs = withoutLateLogs(recent);
      const prompt = lastLineOf(beforeLogs);
      const isPrompt = this.names.size === 0 ? PROMPT.test(prompt) : this.names.has(nameIn(prompt) ?? '');
      if (deadline.aborted) throw giveUp('the output did not end');
      if (isPrompt) {
        const logsLength = recent.length - beforeLogs.length;
        const delay = Math.max(this.promptDelayMs(line), logsLength > 0 ? quietMs() : 0);
        if (delay && !this.isClosed && !(await this.isQuietFor(delay))) continue;
        this.prompt = prompt;
        return { output: this.takeOutput().slice(0, -prompt.length - logsLength) };
      }
      if (this.size > MAX_OUTPUT) throw giveUp('the output is over the limit of 16 MB', false);
      if (this.isClosed) throw giveUp('the device closed the connection');
      if (PAGER.test(last)) {
        this.tail = this.tail.slice(0, this.tail.lastIndexOf('\n') + 1);
        this.channel.write(' ');
      }
      const questionDelay = questionDelayMs(last);
      if (!(await this.isQuietFor(Math.min(questionDelay ?? Infinity, this.timeoutMs)))) continue;
      if (questionDelay) return { output: this.takeOutput(), question: quoted(recent) };
      throw giveUp(`no router prompt came within ${this.timeoutMs / 1000} s`);
    }
  }
}
