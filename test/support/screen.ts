import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Emulator } from '../terminal/emulator.js';
import { TEND, temporaryFolder } from './repo.ts';

export const KEYS = {
  enter: '\r',
  escape: '\x1b',
  tab: '\t',
  down: '\x1b[B',
  home: '\x1b[H',
  clearLine: '\x15',
  space: ' ',
};
const BUTTONS = { click: 0, wheelUp: 64, wheelDown: 65 };

/** Returns what a terminal sends when a button is pressed and released over the first cell of `text`. */
export function mouseReport(button, frame, text) {
  const rows = frame.split('\n');
  const y = rows.findIndex((row) => row.includes(text));
  if (y < 0) throw new Error(`No "${text}" on:\n${frame}`);
  const place = `${BUTTONS[button]};${rows[y].indexOf(text) + 1};${y + 1}`;
  return `\x1b[<${place}M${button === 'click' ? `\x1b[<${place}m` : ''}`;
}

const IDLE = '\x1b]7777;idle';

export class Screen extends Emulator {
  /** Each key in a read of its own, waiting until it has had its effect. */
  async press(...keys) {
    for (const key of keys) {
      const seen = this.output.length;
      this.send(KEYS[key] ?? key);
      await this.until(() => this.exit || this.output.includes(IDLE, seen), `a frame after ${JSON.stringify(key)}`);
    }
  }

  sees(text) {
    return this.until(() => this.text().includes(text), `"${text}"`);
  }

  /** Presses a key, and waits for the text that says its work is done. */
  async act(key, outcome) {
    await this.press(key);
    await this.sees(outcome);
  }

  /** Clicks the first cell of this text, or turns the wheel there. */
  async mouse(button, text) {
    await this.press(mouseReport(button, this.text(), text));
  }

  async quit() {
    this.send('q');
    await this.until(() => this.exit, 'the exit');
  }

  /** The cells inside the pane whose title starts with this, row by row. */
  paneCells(title) {
    const grid = this.lines().map((line) => Array.from({ length: this.terminal.cols }, (_, x) => line.getCell(x)));
    const textFrom = (row, x) =>
      row
        .slice(x)
        .map((cell) => cell.getChars() || ' ')
        .join('');
    for (const [top, row] of grid.entries()) {
      const left = row.findIndex((cell, x) => cell.getChars() === '╭' && textFrom(row, x + 2).startsWith(title));
      if (left < 0) continue;
      const right = row.findIndex((cell, x) => x > left && cell.getChars() === '╮');
      const bottom = grid.findIndex((other, y) => y > top && other[left].getChars() === '╰');
      return grid.slice(top + 1, bottom).map((other) => other.slice(left + 2, right - 1));
    }
    throw new Error(`No pane "${title}" on:\n${this.text()}`);
  }

  /** A pane's text with its rows joined. `keep` chooses among the cells. */
  pane(title, keep = (_cell) => true) {
    const rowText = (row) =>
      row.map((cell) => (cell.getWidth() === 0 ? '' : (keep(cell) && cell.getChars()) || ' ')).join('');
    return this.paneCells(title).map(rowText).join(' ').replace(/ +/g, ' ').trim();
  }

  markedIn(title) {
    return this.pane(title, (cell) => cell.isInverse() && cell.isBold());
  }
}

export function start(command, args, cwd, { columns = 100, rows = 30, env = {} } = {}) {
  const screen = new Screen(command, args, {
    cwd,
    columns,
    rows,
    env: { ...process.env, TEND_SIGNAL_IDLE: '1', ...env },
  });
  onTestFinished(() => screen.close());
  return screen;
}

export async function openTend(repo, { args = [], ...options } = {}) {
  const screen = start(process.execPath, [TEND, ...args], repo.root, options);
  await screen.sees('? help');
  await screen.until(() => screen.output.includes(IDLE), 'the end of the start');
  return screen;
}

/** A shell script to use as the editor. */
export function stubEditor(script) {
  const path = join(temporaryFolder(), 'editor');
  writeFileSync(path, `#!/bin/sh\n${script}\n`);
  chmodSync(path, 0o755);
  return `'${path}'`;
}
