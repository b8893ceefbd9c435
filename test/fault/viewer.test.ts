import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stampOfLine, timeOfStamp } from '../../src/fault/viewer/line-times.ts';
import { OpenLog } from '../../src/fault/viewer/open-log.ts';
import { Selection } from '../../src/fault/viewer/selection.ts';
import { levelOf } from '../../src/ia/matching/messages.ts';
import { FaultRepo } from '../support/faults.ts';
import { temporaryFolder } from '../support/repo.ts';
import { eventually } from '../support/waiting.ts';

const clock = (second) => new Date(1000 * second).toISOString().slice(11, 19);
const line = (second, text) => `2026-11-02T${clock(second)}Z ${text}\n`;

async function tail(files, ...args) {
  const repo = new FaultRepo();
  for (const [name, content] of Object.entries(files)) writeFileSync(repo.path(name), content);
  return repo.run('fault', 'tail', ...Object.keys(files), '--no-follow', ...args);
}

test.each([
  ['Nov  2 08:15:40 r1 1: %LINK-3-UPDOWN: Interface Gi0/1, changed state to up', 'error'],
  ['Nov  2 08:15:40 r1 1: %SYS-5-CONFIG_I: the error counter was cleared', 'info'],
  ['<188>Nov  2 08:15:40 r1 x', 'warning'],
  ['2026-11-02 08:15:40 DEBUG retrying after an ERROR', 'debug'],
  ['time="2026-11-02T08:15:40Z" level=warn msg="failed"', 'warning'],
  ['{"level":50,"msg":"x"}', 'error'],
  ['Nov  2 08:15:40 r1 sshd[1]: Failed password', 'error'],
  ['Nov  2 08:15:40 r1 sshd[1]: 0 errors', 'info'],
])('%s is at the level %s', (text, level) => expect(levelOf(text, 'stamped')).toBe(level));

test.each([
  '2026-11-02T09:15:40+01:00 x',
  '192.0.2.1 - - [02/Nov/2026:03:15:40 -0500] "GET /"',
  '{"ts":1793607340.0,"msg":"x"}',
  '{"time":1793607340000,"msg":"x"}',
  '12: r1: Nov  2 08:15:40 UTC: %X-1-Y: z',
  '## 2026-11-02T08-15-40Z — NOTE',
])('the time of %s is read', (text) => {
  expect(new Date(timeOfStamp(stampOfLine(text), Date.UTC(2027, 0, 5))).toISOString()).toBe('2026-11-02T08:15:40.000Z');
});

test('merged and filtered logs read the same forwards and backwards as sorting their messages would [soak]', async () => {
  const folder = temporaryFolder();
  const message = fc.record({
    gap: fc.nat(2),
    word: fc.constantFrom('up', 'down', 'noise', 'défaut'),
    more: fc.constantFrom(0, 0, 0, 1, 12),
    width: fc.constantFrom(1, 900, 3000),
  });
  const filters = fc.record({
    include: fc.subarray(['d.wn', String.raw`trace\s+0`, 'DÉFAUT']),
    exclude: fc.subarray(['noise', '^\tat trace 11']),
  });
  const lists = fc.array(fc.array(message, { maxLength: 150, size: 'max' }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(lists, filters, async (each, { include, exclude }) => {
    const messages = each.flatMap((list, log) => {
      let second = 0;
      return list.map(({ gap, word, more, width }) => {
        second += gap;
        const trace = Array.from({ length: more }, (_, at) => `\tat trace ${at} ${'.'.repeat(width)}\n`);
        return { log, second, lines: [line(second, `${word} ${'.'.repeat(width)}`), ...trace] };
      });
    });
    const logs = each.map((_, at) => {
      const path = join(folder, `${at}.log`);
      writeFileSync(path, messages.flatMap(({ log, lines }) => (log === at ? lines : [])).join(''));
      const log = new OpenLog({ path, name: path });
      log.refresh();
      return log;
    });
    const has = ({ lines }, patterns) =>
      patterns.some((each) => lines.some((text) => new RegExp(each, 'i').test(text)));
    const expected = messages
      .filter((each) => (include.length === 0 || has(each, include)) && !has(each, exclude))
      .sort((a, b) => a.second - b.second || a.log - b.log)
      .flatMap(({ log, lines }) => lines.map((text) => `${log} ${text.trimEnd()}`));
    const selection = new Selection(logs, { include, exclude });
    const walk = async (first, step) => {
      const found = [];
      for (let place = await selection.known(first); place; ) {
        const at = place;
        found.push(`${at.log} ${logs[at.log].file.lineAt(at.offsets[at.log]).text}`);
        place = await selection.known(() => selection.neighbour(at, step));
      }
      return found;
    };
    expect((await walk(() => selection.lastBefore(selection.ends), -1)).reverse()).toEqual(expected);
    expect(await walk(() => selection.firstFrom(selection.starts), 1)).toEqual(expected);
    await eventually(() => expect(selection.countBefore(selection.ends)).toBe(expected.length));
    selection.close();
    for (const { file } of logs) file.close();
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

test('tail merges files by time, gzipped or not, and a filter keeps a message with its trace', async () => {
  const files = {
    'a.log': `\uFEFF${line(1, 'INFO early')}${line(5, 'ERROR broke')}  at cause\n${line(9, 'ERROR noise')}`.replaceAll(
      '\n',
      '\r\n',
    ),
    'b.log.gz': gzipSync(line(2, 'WARN old') + line(4, 'WARN slow') + line(6, 'INFO fine')),
  };
  const { stdout } = await tail(files, '--level', 'Warn', '--exclude', 'noi.e', '--since', '00:00:03');
  expect(stdout).toBe(`b.log.gz: ${line(4, 'WARN slow')}a.log: ${line(5, 'ERROR broke')}a.log:   at cause\n`);
  expect((await tail(files, '--grep', 'CAUSE', '--lines', '1', '--json')).stdout).toBe(
    '{"line":"  at cause","source":"a.log"}\n',
  );
});

test.each([
  [Buffer.from('\uFEFFlink lost\r\n', 'utf16le'), 'it is UTF-16'],
  [Buffer.from('link lost again\r\n', 'utf16le'), 'it is UTF-16'],
  [Buffer.from(Array.from({ length: 999 }, (_, at) => (at * 37) % 256)), 'a binary file'],
  [Buffer.from('PK\x03\x04'), 'packed with zip'],
])('a file that is no log names its cause (%#)', async (bytes, cause) => {
  expect(await tail({ 'x.log': bytes })).toMatchObject({ stdout: '', stderr: expect.stringContaining(cause) });
});

test('a gzip file that is cut off shows what it has, and says so', async () => {
  const text = Array.from({ length: 900 }, (_, at) => line(at, `event ${at * 7919}`)).join('');
  const { stdout, stderr } = await tail({ 'x.gz': gzipSync(text).subarray(0, 2000) });
  expect([stdout.length > 5000, text.startsWith(stdout.slice(0, -1)), stderr]).toEqual([
    true,
    true,
    expect.stringContaining('is cut off'),
  ]);
});

test('a filtered tail waits for the end of a line, goes on after a truncation, and stops a runaway pattern [soak]', async () => {
  const repo = new FaultRepo();
  const path = repo.path('x.log');
  writeFileSync(path, 'up 1\ndown 1\ndown');
  const { output } = repo.start(['fault', 'tail', 'x.log', '--grep', 'down']);
  await eventually(() => expect(output.stdout).toBe('down 1\n'));
  appendFileSync(path, ' 2\nup 2\n');
  await eventually(() => expect(output.stdout).toBe('down 1\ndown 2\n'));
  writeFileSync(path, 'down 3\n');
  await eventually(() => expect(output.stdout).toBe('down 1\ndown 2\ndown 3\n'));
  expect((await tail({ 'y.log': `${'a'.repeat(60)}!\n` }, '--grep', '^(a+)+$')).stderr).toContain('takes too long');
});

test('a time is found past a long trace, a very long line is filtered whole, and a path matches itself', async () => {
  const trace = { 'x.log': `${line(1, 'a')}${line(2, 'b')}${'  at x\n'.repeat(3000)}${line(3, 'c')}` };
  expect((await tail(trace, '--since', '00:00:02')).stdout).toBe(trace['x.log'].slice(line(1, 'a').length));
  const long = line(2, `${'x'.repeat(400_000)} C:\\temp`);
  const files = { 'x.log': line(1, 'a') + long + line(3, 'c') };
  expect((await tail(files, '--exclude', 'C:\\temp')).stdout).toBe(line(1, 'a') + line(3, 'c'));
  expect(JSON.parse((await tail(files, '--grep', 'temp', '--json')).stdout).line).toBe(long.trimEnd());
});
