// A program on a real pseudo-terminal, read through a terminal emulator. Stories and benchmarks share it.
import xterm from '@xterm/headless';
import pty from 'node-pty';

// The addon misreads its width table if Node hands it a slice of the shared buffer pool.
const { poolSize } = Buffer;
Buffer.poolSize = 0;
const { UnicodeGraphemesAddon } = await import('@xterm/addon-unicode-graphemes');
Buffer.poolSize = poolSize;

const GIVE_UP_MS = Number(process.env.TEND_GIVE_UP_MS ?? 40_000);

export function createTerminal(columns, rows) {
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  terminal.loadAddon(new UnicodeGraphemesAddon());
  return terminal;
}

export class Emulator {
  /** Every byte that the program has written. */
  output = '';
  /** When output last arrived, from `performance.now()`. */
  lastOutputAt = 0;
  exit = undefined;
  #unparsed = 0;
  #watchers = new Set();

  constructor(command, args, { cwd, env, columns, rows }) {
    this.terminal = createTerminal(columns, rows);
    this.startedAt = performance.now();
    this.child = pty.spawn(command, args, { name: 'xterm-256color', cwd, env, cols: columns, rows });
    // Some programs wait for the terminal's answers to their queries.
    this.terminal.onData((reply) => this.exit || this.child.write(reply));
    this.child.onData((data) => {
      this.lastOutputAt = performance.now();
      this.output += data;
      this.#unparsed++;
      this.terminal.write(data, () => {
        this.#unparsed--;
        this.#notify();
      });
    });
    this.child.onExit((exit) => {
      this.exit = exit;
      this.#notify();
    });
  }

  send(bytes) {
    this.child.write(bytes);
  }

  resize(columns, rows) {
    this.terminal.resize(columns, rows);
    this.child.resize(columns, rows);
  }

  lines() {
    const { active } = this.terminal.buffer;
    return Array.from({ length: this.terminal.rows }, (_, y) => active.getLine(active.baseY + y));
  }

  text() {
    return this.lines()
      .map((line) => line.translateToString(true, 0, this.terminal.cols).trimEnd())
      .join('\n');
  }

  /** Resolves once the condition holds on a whole frame. */
  until(condition, description = String(condition), giveUpMs = GIVE_UP_MS) {
    return new Promise((resolve, reject) => {
      const finish = (settle) => {
        clearTimeout(timer);
        this.#watchers.delete(check);
        settle();
      };
      const check = () => {
        const isMidFrame = this.output.lastIndexOf('\x1b[?2026h') > this.output.lastIndexOf('\x1b[?2026l');
        if (this.#unparsed === 0 && !isMidFrame && condition()) finish(resolve);
      };
      const giveUp = () => reject(new Error(`Never saw ${description} on:\n${this.text()}`));
      const timer = setTimeout(() => finish(giveUp), giveUpMs);
      this.#watchers.add(check);
      check();
    });
  }

  async close() {
    if (!this.exit) this.child.kill('SIGKILL');
    if (!this.exit) await new Promise((resolve) => this.child.onExit(resolve));
  }

  #notify() {
    for (const check of [...this.#watchers]) check();
  }
}
