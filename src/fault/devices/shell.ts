import type { Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { collapseSpace } from '../../base/text.ts';
import { DeviceError } from './device.ts';
import { NO_PAGING, PAGER, PROMPT, QUESTION } from './platforms.ts';

const MAX_OUTPUT = 16 * 1024 * 1024;
const TAIL_LENGTH = 600;
/** A banner's last line can look like a prompt, but more follows it at once. */
const SETTLE_MS = 120;
/** An unfinished line that ends like a question is taken for one after this long. */
const QUESTION_MS = 2000;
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
const quoted = (text: string): string => collapseSpace(text.trim().split('\n').slice(-3).join(' '));

/** A router's command line: one line in, and everything up to the next prompt out. It answers no question by itself. */
export class Shell {
  prompt = '';
  private readonly channel: Duplex;
  private readonly timeoutMs: number;
  private name: string | undefined;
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
    this.name = PROMPT.exec(this.prompt)?.[1]?.slice(0, PROMPT_NAME_LENGTH);
    await this.send(NO_PAGING);
  }

  async send(line: string): Promise<Reply> {
    if (!this.isClosed) this.channel.write(`${line}\n`);
    const reply = await this.reply();
    const [echo = ''] = reply.output.split('\n', 1);
    // A line wider than the terminal is echoed with its start scrolled away.
    const isEcho = echo.trimEnd().endsWith(line.trim().slice(-40));
    const output = isEcho ? reply.output.slice(echo.length + 1) : reply.output;
    return { output, question: reply.question && quoted(output.slice(-TAIL_LENGTH)) };
  }

  /** Whether nothing came for this long. */
  private isQuietFor(ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms, true);
      this.wake = () => {
        clearTimeout(timer);
        resolve(false);
      };
    });
  }

  private take(): string {
    const text = cleaned(this.earlier.join('') + this.tail);
    Object.assign(this, { earlier: [], tail: '', size: 0 });
    return text;
  }

  private async reply(): Promise<Reply> {
    const deadline = Date.now() + MOST_TIMEOUTS * this.timeoutMs;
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
      const isPrompt = PROMPT.test(last) && last.startsWith(this.name ?? '');
      if (isPrompt && this.name === undefined && !(await this.isQuietFor(SETTLE_MS)) && !this.isClosed) continue;
      if (isPrompt) {
        this.prompt = last;
        return { output: this.take().slice(0, -last.length) };
      }
      if (this.size > MAX_OUTPUT) throw giveUp('the output is over the limit of 16 MB', false);
      if (this.isClosed) throw giveUp('the device closed the connection');
      if (Date.now() > deadline) throw giveUp('the output did not end');
      if (PAGER.test(last)) {
        this.tail = this.tail.slice(0, this.tail.lastIndexOf('\n') + 1);
        this.channel.write(' ');
      }
      const patience = QUESTION.test(last) ? SETTLE_MS : /[?:\]]\s*$/.test(last) ? QUESTION_MS : undefined;
      if (!(await this.isQuietFor(Math.min(patience ?? Infinity, this.timeoutMs)))) continue;
      if (patience) return { output: this.take(), question: quoted(recent) };
      throw giveUp(`no router prompt came within ${this.timeoutMs / 1000} s`);
    }
  }
}
