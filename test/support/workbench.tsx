import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { onTestFinished, vi } from 'vitest';
import { App } from '../../src/app.tsx';
import { openRepo } from '../../src/base/git/repo.ts';
import { withHost } from '../../src/base/host.ts';
import { readPersonalSettings } from '../../src/screens/shell/personal-settings.ts';
import { Shell } from '../../src/screens/shell/shell.ts';
import { KeyDecoder } from '../../src/ui/input/keys.ts';
import { rendered } from '../../src/ui/stores/store.ts';
import { takeSnapshot } from '../../src/workspace/snapshot.ts';
import { testHost } from './host.js';
import { KEYS, mouseReport } from './screen.ts';

const WAITING = { timeout: Number(process.env.TEND_GIVE_UP_MS ?? 40_000), interval: 10 };

/** Renders a tree with ink-testing-library at this width, which is otherwise fixed. */
export function renderAt(columns, tree) {
  const instance = render(null);
  Object.defineProperty(instance.stdout, 'columns', { value: columns });
  instance.rerender(tree);
  onTestFinished(() => instance.unmount());
  return instance;
}

/** The workbench's components under ink-testing-library, with no painter and no terminal. */
class Workbench {
  /** These are the control sequences that were meant for the terminal. */
  written = [];
  exitCode = undefined;

  frame() {
    return this.ink.lastFrame();
  }

  text() {
    return stripVTControlCharacters(this.frame());
  }

  footer() {
    return this.text().split('\n').at(-1);
  }

  /** Returns the rows inside the pane whose title starts with this. */
  paneRows(title) {
    const rows = this.text().split('\n');
    const top = rows.findIndex((row) => row.includes(`╭ ${title}`));
    if (top < 0) throw new Error(`No pane "${title}" on:\n${this.text()}`);
    const left = rows[top].indexOf(`╭ ${title}`);
    const right = rows[top].indexOf('╮', left);
    const bottom = rows.findIndex((row, y) => y > top && row[left] === '╰');
    return rows.slice(top + 1, bottom).map((row) => row.slice(left + 2, right - 1).trimEnd());
  }

  pane(title) {
    return this.paneRows(title).join(' ').replace(/ +/g, ' ').trim();
  }

  clipboard() {
    const [, encoded = ''] = /]52;c;([\w+/=]*)/.exec(this.written.at(-1)) ?? [];
    return Buffer.from(encoded, 'base64').toString();
  }

  until(check) {
    return vi.waitFor(check, WAITING);
  }

  async settle() {
    await rendered();
    if (this.shell.isBusy) await vi.waitUntil(() => !this.shell.isBusy, WAITING);
    if (this.prepares) withHost(this.host, () => this.shell.screen.prepare());
    await rendered();
  }

  sees(text) {
    return this.until(() => {
      if (!this.text().includes(text)) throw new Error(`Never saw "${text}" on:\n${this.text()}`);
    });
  }

  /** Sends each key in a read of its own, and waits until it has had its effect. */
  async press(...keys) {
    for (const key of keys) {
      const decoder = new KeyDecoder();
      withHost(this.host, () => this.shell.queue.press([...decoder.feed(KEYS[key] ?? key), ...decoder.flush()]));
      await this.settle();
    }
  }

  mouse(button, text) {
    return this.press(mouseReport(button, this.text(), text));
  }
}

export async function renderTend(
  { root },
  { screen, destination, columns = 100, rows = 30, readOnly = false, env = {}, waits = true, prepares = false } = {},
) {
  const workbench = new Workbench();
  // The real workbench does a screen's `prepare` in the pause after each frame.
  workbench.prepares = prepares;
  const stopping = new AbortController();
  workbench.close = () => {
    stopping.abort();
    workbench.ink.unmount();
  };
  onTestFinished(() => stopping.abort());
  workbench.host = testHost({ cwd: root, env: { ...process.env, ...env } }).host;
  await withHost(workbench.host, async () => {
    const launch = { snapshot: await takeSnapshot(await openRepo(root)), screen, destination, named: {}, readOnly };
    workbench.shell = new Shell(launch, await readPersonalSettings(), {
      size: () => ({ width: columns, height: rows }),
      write: (sequence) => workbench.written.push(sequence),
      handOff: (work) => work(),
      repaint: () => {},
      suspend: async () => {},
      exit: (code) => Object.assign(workbench, { exitCode: code }),
    });
    const started = workbench.shell.start().then(() => workbench.shell.watch(stopping.signal));
    if (waits) await started;
    workbench.ink = renderAt(columns, <App shell={workbench.shell} />);
  });
  if (waits) await workbench.settle();
  return workbench;
}
