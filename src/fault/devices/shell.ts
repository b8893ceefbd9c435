import type { Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { host } from '../../base/host.ts';
import { collapseSpace } from '../../base/text.ts';
import { afterRunningFor } from '../../base/timers.ts';
import { DeviceError } from './device.ts';
import { NO_PAGING, PAGER, PROMPT, QUESTION } from './platforms.ts';

const MAX_OUTPUT = 16 * 1024 * 1024;
const TAIL_LENGTH = 600;
/** An echo is looked for this far into a reply. */
const HEAD_LENGTH = 8192;
/** A banner's last line can look like a prompt, but more follows it at once. */
const SETTLE_MS = 120;
/** An unfinished line that ends like a question is taken for one after this long. */
const QUESTION_MS = 2000;
const NO_ECHO_MS = 2000;
/** However steadily output comes, a command gets this many timeouts in all. */
const MOST_TIMEOUTS = 10;
/** IOS cuts a longer name in its configuration prompts. */
const PROMPT_NAME_LENGTH = 20;

export interface Reply {
  output: string;
  /** The device waits for the answer to this. */
  question?: string;
}

/** Without colours, and without what a pager writes to erase itself. */
const cleaned = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/[\b]{1,200}( {1,200}[\b]{1,200})?|\r {1,200}\r/g, '')
    .replace(/[\r\0]/g, '');

const lastLineOf = (text: string): string => text.slice(text.lastIndexOf('\n') + 1);
const nameIn = (prompt: string): string | undefined => PROMPT.exec(prompt)?.[1]?.slice(0, PROMPT_NAME_LENGTH);
const quoted = (text: string): string => collapseSpace(text.trim().split('\n').slice(-3).join(' '));

/** Where the echo of `line` ends. Log messages may come before it, each with the prompt drawn again. */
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

/** A router's command line: one line in, and everything up to the next prompt out. It answers no question by itself. */
export class Shell {
  prompt = '';
  private readonly channel: Duplex;
  private readonly timeoutMs: number;
  private readonly questionMs = host().timeouts?.deviceQuestion ?? QUESTION_MS;
  private name: string | undefined;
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

  /** If paging cannot be turned off, `reply` turns the pages. */
  async begin(): Promise<void> {
    const { question } = await this.reply();
    if (question) throw new DeviceError(`at login the device asked "${question}"`);
    this.name = nameIn(this.prompt);
    await this.send(NO_PAGING);
  }

  async send(line: string): Promise<Reply> {
    if (!this.isClosed) this.channel.write(`${line}\n`);
    const reply = await this.reply(line);
    const output = reply.output.slice(endOfEcho(reply.output, line));
    return { output, question: reply.question && quoted(output.slice(-TAIL_LENGTH)) };
  }

  /** Whether nothing came for this long. */
  private isQuietFor(ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      const cancel = afterRunningFor(ms, () => resolve(true));
      this.wake = () => {
        cancel();
        resolve(false);
      };
    });
  }

  private take(): string {
    const text = cleaned(this.earlier.join('') + this.tail);
    Object.assign(this, { head: '', earlier: [], tail: '', size: 0 });
    return text;
  }

  private reply(line?: string): Promise<Reply> {
    const deadline = new AbortController();
    const cancel = afterRunningFor(MOST_TIMEOUTS * this.timeoutMs, () => deadline.abort());
    return this.readReply(line, deadline.signal).finally(cancel);
  }

  private async readReply(line: string | undefined, deadline: AbortSignal): Promise<Reply> {
    const giveUp = (reason: string, mayPass = true): DeviceError => {
      const output = this.take();
      return new DeviceError(`${reason}${output.trim() ? `, after "${quoted(output.slice(-300))}"` : ''}`, {
        mayPass,
        output,
      });
    };
    for (;;) {
      const recent = cleaned(this.tail);
      const last = lastLineOf(recent);
      const isPrompt = this.name === undefined ? PROMPT.test(last) : nameIn(last) === this.name;
      if (deadline.aborted) throw giveUp('the output did not end');
      if (isPrompt) {
        // A prompt that comes before the echo is an old one, unless the device has no echo.
        const doubt = line === undefined ? SETTLE_MS : endOfEcho(cleaned(this.head), line) ? 0 : NO_ECHO_MS;
        if (doubt && !this.isClosed && !(await this.isQuietFor(doubt))) continue;
        this.prompt = last;
        return { output: this.take().slice(0, -last.length) };
      }
      if (this.size > MAX_OUTPUT) throw giveUp('the output is over the limit of 16 MB', false);
      if (this.isClosed) throw giveUp('the device closed the connection');
      if (PAGER.test(last)) {
        this.tail = this.tail.slice(0, this.tail.lastIndexOf('\n') + 1);
        this.channel.write(' ');
      }
      const patience = QUESTION.test(last) ? SETTLE_MS : /[?:\]]\s*$/.test(last) ? this.questionMs : undefined;
      if (!(await this.isQuietFor(Math.min(patience ?? Infinity, this.timeoutMs)))) continue;
      if (patience) return { output: this.take(), question: quoted(recent) };
      throw giveUp(`no router prompt came within ${this.timeoutMs / 1000} s`);
    }
  }
}
