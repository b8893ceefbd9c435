import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const clock = (second) => new Date(1000 * second).toISOString().slice(11, 19);
const lines = (count, textOf, from = 0) =>
  Array.from({ length: count }, (_, at) => `Nov  2 ${clock(60 * (from + at))} r1 ${textOf(from + at)}\n`).join('');
const mixed = (at) => (at % 50 === 7 ? `bgpd[640]: ERROR peer ${at} lost` : `cron[${at}]: job ${at} done`);

async function viewing(files) {
  const repo = new TestRepo(files);
  const destination = { to: 'log', paths: [repo.path(Object.keys(files)[0])] };
  const tend = await renderTend(repo, { screen: 'faults', destination });
  const cursor = () =>
    tend
      .text()
      .split('\n')
      .find((row) => row.includes('▌'));
  return { repo, tend, cursor };
}

test('the first error after a time is found, and a range from there is copied [soak]', async () => {
  const { tend, cursor } = await viewing({ 'r1.log': lines(300, mixed) });
  await tend.press('T', '01:00', 'enter', ']');
  expect([cursor(), tend.text()]).toEqual([
    expect.stringMatching(/108 .*peer 107 lost/),
    expect.stringContaining('line 108 of 300'),
  ]);
  await tend.press('v', 'k', 'k', 'y');
  expect(tend.clipboard()).toBe(lines(3, mixed, 105).trimEnd());
  await tend.press('T', '8', 'enter', 'm', 'G', "'", '[');
  expect([cursor(), tend.text()]).toEqual([
    expect.stringMatching(/\* +8 .*peer 7 lost/),
    expect.stringContaining('no error above'),
  ]);
});

test('one key hides the messages like this one, a search counts what is left, and the view is saved [soak]', async () => {
  const { repo, tend, cursor } = await viewing({ 'r1.log': lines(300, mixed) });
  await tend.press('I', 'enter');
  await tend.sees('6 lines · not');
  await tend.press('/', 'bgpd[640].*', 'escape', '/', String.raw`peer \d{3} `, 'enter', 'N');
  await tend.sees('(3 of 4)');
  expect(cursor()).toContain('peer 207');
  await tend.press('W', 'enter');
  expect(repo.read('filtered.log')).toBe(lines(300, mixed).replace(/.*cron.*\n/g, ''));
  await tend.press('W', 'enter');
  expect(tend.text()).toContain('That file exists');
  await tend.press('escape', 'F');
  expect(tend.text()).toMatch(/job 206 done.*\n.*▌.*peer 207/);
});

test('another file is merged by time, and a JSON line shows its other fields on a key', async () => {
  const json = JSON.stringify({
    time: `${new Date().getFullYear() - 30}-01-01T00:00:00Z`,
    level: 'warn',
    msg: 'slow',
    port: 7,
  });
  const { tend } = await viewing({
    'r1.log': lines(2, mixed),
    'r2.log': lines(2, () => 'other'),
    'app.json': `${json}\n`,
  });
  await tend.press('M', 'r2.log app.json', 'enter');
  expect(tend.pane('r1.log + r2.log')).toMatch(
    /^1 app.json \S+ WARN slow \+1 1 r1.log .* 1 r2.log .* 2 r1.log .* 2 r2.log /,
  );
  await tend.press('o');
  expect(tend.text()).toContain('slow port=7');
});

test.each([
  ['renamed', (path) => renameSync(path, `${path}.1`)],
  ['truncated', () => {}],
])('a view that is scrolled back stays when its file is %s, and loses no unread line', async (_, rotate) => {
  const { repo, tend, cursor } = await viewing({ 'r1.log': lines(100, mixed) });
  await tend.press('g', 'j');
  appendFileSync(
    repo.path('r1.log'),
    lines(1, () => 'unread', 100),
  );
  await tend.sees('1 new line');
  rotate(repo.path('r1.log'));
  writeFileSync(
    repo.path('r1.log'),
    lines(1, () => 'fresh', 101),
  );
  await tend.sees('rotated, 2 new lines');
  expect(cursor()).toContain('job 1 done');
  await tend.press('G');
  expect(tend.text()).toMatch(/ 101 .*unread.*\n.* 1 .*fresh/);
});

test('a runaway pattern is stopped with a message, and the view stays [soak]', async () => {
  const { tend, cursor } = await viewing({ 'r1.log': `${lines(50, mixed)}${'a'.repeat(60)}!\n` });
  await tend.press('k', 'k');
  for (const [key, what] of [
    ['i', 'filter'],
    ['/', 'search'],
  ]) {
    await tend.press(key, '^(a+)+$', 'enter');
    await tend.sees(`The ${what} was stopped`);
    expect([cursor(), tend.text()]).toEqual([
      expect.stringContaining('job 48'),
      expect.not.stringContaining('Found no'),
    ]);
  }
});

test('a search that a later one has replaced reports no miss, and moves nothing', async () => {
  const { tend, cursor } = await viewing({ 'r1.log': lines(300, mixed) });
  const { screen } = tend.shell;
  screen.focused.setQuery('nowhere');
  const replaced = screen.findNext(1);
  screen.focused.setQuery('peer 107');
  await Promise.all([replaced, screen.findNext(1)]);
  await tend.settle();
  expect(tend.text()).not.toContain('Found no');
  expect(cursor()).toContain('peer 107');
});
