import { appendFileSync, mkdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { SessionFilter } from '../../src/screens/faults/session-filter.ts';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const logOf = (device) => `logs/troubleshooting/20260701T081500Z-AD000002-${device}.md`;
const session = (device, event, body) => ({
  [logOf(device)]:
    `# Troubleshooting session: INC-1 / AD000002 on ${device}\n\n## 2026-07-01T08:15:41Z — ${event}\n${body}\n`,
});
const asking = () => new TestRepo(session('edge-7', 'AWAITING_APPROVAL', '- commands: no shutdown'));

function following(text) {
  const repo = new TestRepo({ 'plain.log': text });
  return { repo, options: { screen: 'faults', destination: { to: 'log', paths: [repo.path('plain.log')] } } };
}

test('with no sessions, it says how alerts arrive [soak]', async () => {
  const tend = await renderTend(new TestRepo(), { screen: 'faults' });
  expect(tend.pane('Faults')).toContain('No relay is alive');
});

test("the filter looks in each session's log", async () => {
  const repo = new TestRepo({
    ...session('edge-1', 'NOTE', 'The fan is slow.'),
    ...session('edge-2', 'NOTE', 'The port is down.'),
  });
  const tend = await renderTend(repo, { screen: 'faults' });
  await tend.press('/', 'fan', 'enter');
  await tend.until(() => expect(tend.pane('Sessions').match(/edge-\d/g)).toEqual(['edge-1']));
});

test('a filter over many logs hands back control before it has read them all, and reads each once', async () => {
  const ids = Array.from({ length: 6 }, (_, at) => `edge-${at}`);
  const read = [];
  const textOf = (id) => {
    read.push(id);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    return id === 'edge-4' ? 'The fan is slow.' : '';
  };
  const filter = new SessionFilter(textOf, () => filter.matchesAmong(ids, 'fa'));
  expect([filter.matchesAmong(ids, 'fa'), filter.isSearching]).toEqual([[], true]);
  await vi.waitUntil(() => !filter.isSearching, 20_000);
  expect([filter.matchesAmong(ids, 'fan'), read]).toEqual([['edge-4'], [...ids, 'edge-4']]);
});

test('no click, on any cell, answers a request, even with the name typed', async () => {
  const tend = await renderTend(asking(), { screen: 'faults', columns: 60, rows: 20 });
  const clickEveryCell = async () => {
    for (let at = 0; at < 60 * 19 * 2; at++)
      tend.shell.queue.press([{ name: 'click', at: { x: (at >> 1) % 60, y: Math.floor(at / 120) + 1 } }]);
    await tend.settle();
  };
  await clickEveryCell();
  expect(tend.pane('Approval')).toContain('a approves');
  await tend.press('a', 'edge-7');
  await clickEveryCell();
  expect(tend.pane('Approval')).toContain('Type edge-7 to approve: edge-7');
});

test('the commands of a request are copied', async () => {
  const tend = await renderTend(asking(), { screen: 'faults' });
  await tend.press('y', 'j', 'enter');
  expect(tend.clipboard()).toBe('no shutdown');
});

test('the wheel pauses a log, which then counts what arrives', async () => {
  const { repo, options } = following(Array.from({ length: 100 }, (_, at) => `line ${at}.\n`).join(''));
  const tend = await renderTend(repo, options);
  await tend.mouse('wheelUp', 'line 99.');
  appendFileSync(repo.path('plain.log'), 'one\ntwo\n');
  await tend.sees('paused, 2 new lines');
  expect(tend.text()).toMatch(/line 96\. +[│┃]\n╰/);
  expect(tend.footer()).toContain('G follow');
});

test('a log that cannot be read says why', async () => {
  const { repo, options } = following('');
  mkdirSync(repo.path('folder'));
  const tend = await renderTend(repo, { ...options, destination: { to: 'log', paths: [repo.path('folder')] } });
  expect(tend.pane('Log')).toContain('not a regular file');
});
