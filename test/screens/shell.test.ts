import { expect, onTestFinished, test, vi } from 'vitest';
import { TendError } from '../../src/base/errors.ts';
import { SCREENS } from '../../src/screens/registry.ts';
import { stopped, TestRepo } from '../support/repo.ts';
import { mouseReport } from '../support/screen.ts';
import { clashes, summaries } from '../support/stores.ts';
import { renderTend } from '../support/workbench.tsx';

test('a count cannot be taken for the key of the next tab, and a click switches tabs [soak]', async () => {
  const tend = await renderTend(stopped(clashes(['mod:a', 'mod:b'])), { columns: 140 });
  await tend.sees('1 Inbox(1)');
  expect(tend.text()).toMatch(/^ +1 Inbox\(1\) +\[2 Review\(2\)\] +3 Annotations/);
  await tend.mouse('click', 'Plan');
  expect(tend.text()).toContain('[8 Plan]');
});

test('a notice expires, and gives the status row back', async () => {
  const tend = await renderTend(new TestRepo());
  await tend.sees('0 items');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await tend.press('r');
  expect(tend.text()).toMatch(/\n No change was interrupted/);
  vi.advanceTimersByTime(10_000);
  await tend.settle();
  expect(tend.text()).toMatch(/\n 0 items/);
});

test('a screen that fails to open says why, and its key tries again', async () => {
  const tend = await renderTend(new TestRepo());
  const load = vi.spyOn(SCREENS[7], 'load').mockRejectedValueOnce(new TendError('The disk is gone.'));
  onTestFinished(() => load.mockRestore());
  await tend.press('8');
  expect(tend.pane('Plan')).toBe('The disk is gone.');
  await tend.press('8');
  expect(tend.pane('Plan')).toContain('There are none yet');
});

test('what lies beneath a dialog takes no click [soak]', async () => {
  const tend = await renderTend(stopped(clashes(['mod:aa', 'mod:bb'])), { columns: 140 });
  await tend.press('s');
  await tend.mouse('click', '1 Inbox');
  await tend.mouse('click', '  summary');
  await tend.press('escape');
  expect(tend.pane('ours')).toBe('Our mod:aa');
});

test("the help lists the screen's keys and the shared ones, and scrolls", async () => {
  const tend = await renderTend(stopped(summaries()));
  await tend.press('?');
  expect(tend.pane('Keys')).toMatch(/^Review o keep ours/);
  await tend.press('G');
  expect(tend.pane('Keys')).toMatch(/y Ctrl-O copy the selection.*\? show the keys$/);
});

test('the palette finds a command by its words, and runs it', async () => {
  const tend = await renderTend(stopped(summaries()));
  await tend.press(':', 'zebra');
  expect(tend.pane('Commands')).toBe(': zebra Nothing matches "zebra".');
  await tend.press('clearLine', 'with base');
  expect(tend.pane('Commands')).toMatch(/^: with base › b compare with the base/);
  await tend.press('enter');
  expect(tend.text()).toContain('base · before either side');
});

test('quitting asks about a draft, and opens on Cancel', async () => {
  const tend = await renderTend(stopped(summaries()));
  await tend.press('e', '!', 'escape', 'q', 'enter');
  expect(tend.exitCode).toBeUndefined();
  await tend.press('q', 'y');
  expect(tend.exitCode).toBe(0);
});

test('a click that was sent before a dialog was drawn does nothing, and a key says so', async () => {
  const tend = await renderTend(stopped(clashes(['mod:aa', 'mod:bb'])));
  await tend.press('O', 'j');
  const click = mouseReport('click', tend.text(), '› Keep');
  await tend.press('escape', `Oj${click}${click}`);
  expect(tend.text()).toContain('› Keep');
  await tend.press('k\r');
  expect(tend.text()).toContain('That key was typed ahead');
});

test("a dialog's text is searched, and `n` steps there in place of closing it", async () => {
  const tend = await renderTend(stopped(summaries()));
  await tend.press('?', '/', 'the clipboard', 'enter', 'n');
  expect([tend.pane('Keys'), tend.text()]).toEqual([
    expect.stringContaining('copy the selection'),
    expect.stringContaining('search: the clipboard (1 of 1)'),
  ]);
});
