import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Emulator } from '../test/terminal/emulator.js';
import { interleaved, median, memoryRow, ratioRow, TEND } from './measure.js';
import { peakMegabytes, untilQuiet } from './screen.js';

const LOG_BYTES = 500 * 1024 * 1024;
const LONG_LINE_BYTES = 5 * 1024 * 1024;
const KEYS = 100;
const SIZE = { columns: 160, rows: 48 };
const lnav = process.env.LNAV ?? 'lnav';
const VIEWERS = { tend: [process.execPath, [TEND, 'faults']], tail: ['tail', ['-F']] };

/** Appends lines at this rate, each with the time at which it was written. */
function startWriter(log, linesASecond) {
  const script = `const fs = require('fs'), start = Date.now();
    let written = 0;
    setInterval(() => {
      for (; written < (Date.now() - start) / 10; written++)
        fs.appendFileSync(process.argv[1], process.argv[2].replace('\\n', ' at ' + Date.now() + '.\\n').repeat(${linesASecond / 100}));
    }, 10);`;
  return spawn(process.execPath, ['-e', script, log, lineOf(1)]);
}

/** Where the bound is a time that a person would notice, the peer is only for scale. */
const boundRow = (task, ms, peer, peerMs, limitMs) => ({
  ...ratioRow(task, ms, peer, peerMs, Infinity),
  target: `under ${limitMs} ms`,
  met: ms < limitMs,
});

const lineOf = (at) =>
  `Nov  2 08:15:40 edge-${at % 9} bgpd[640]: %ADJCHANGE: neighbor 203.0.113.${at % 250} in vrf default Down, event ${at}\n`;
const linesOf = (count) => Array.from({ length: count }, (_, at) => lineOf(at)).join('');

/** From the start of a program to the first frame with this text. */
export async function timeTo(text, program, args, options) {
  const screen = new Emulator(program, args, { ...options, ...SIZE });
  await screen.until(() => screen.text().includes(text), text, 300_000);
  const result = { ms: screen.lastOutputAt - screen.startedAt, megabytes: peakMegabytes(screen) };
  await screen.close();
  return result;
}

/** Sixty lines are logged each second, so the log covers a day. */
function writeLargeLog(log) {
  const two = (number) => String(Math.floor(number)).padStart(2, '0');
  const clockOf = (second) => `${two(second / 3600)}:${two((second / 60) % 60)}:${two(second % 60)}`;
  let count = 0;
  for (let written = 0; written < LOG_BYTES; ) {
    const block = Array.from({ length: 60_000 }, () => lineOf(count).replace('08:15:40', clockOf(count++ / 60))).join(
      '',
    );
    appendFileSync(log, block);
    written += block.length;
  }
  appendFileSync(log, `Nov  2 ${clockOf(count / 60)} edge-1 bgpd[640]: the last line\n`);
  return count;
}

/** From the start of a program to each of some states of its screen, with keys that are typed as soon as it takes them. */
async function timesTo(checks, [program, args, keys = []], options) {
  const screen = new Emulator(program, args, { ...options, ...SIZE });
  for (const [text, key] of keys) {
    await screen.until(() => screen.text().includes(text), text);
    screen.send(key);
  }
  const times = [];
  for (const check of checks) {
    await screen.until(() => check(screen.text()), String(check), 60_000);
    times.push(screen.lastOutputAt - screen.startedAt);
  }
  const megabytes = peakMegabytes(screen);
  await screen.close();
  return { times, megabytes };
}

export async function benchLargeLog(options) {
  const log = join(options.cwd, '../large.log');
  const count = writeLargeLog(log);
  const [pattern, isChosen] = [String.raw`edge-[37] .*113\.1\d5`, /edge-[37] .*113\.1\d5 /];
  let chosen = 0;
  for (let at = 0; at < count; at++) chosen += Number(isChosen.test(lineOf(at)));
  const isFiltered = (text) => {
    const rows = text.split('\n').filter((row) => row.includes('ADJCHANGE'));
    return rows.length > 30 && rows.every((row) => isChosen.test(row));
  };
  // lnav counts the lines that it hides.
  const counts = [
    `${chosen.toLocaleString('en-US')} lines ·`,
    `${(count + 1 - chosen).toLocaleString('en-US')} Lines not shown`,
  ];
  const isCounted = (text) => counts.some((each) => text.includes(each) || text.includes(each.replaceAll(',', '')));
  const typing = (key, title, text) => [
    ['the last line', key],
    [title, text],
    [text, '\r'],
  ];
  const tasks = [
    { names: [['The end of a 500 MB log', 0.1]], checks: [(text) => text.includes('the last line')] },
    {
      names: [
        ["A regex filter's first screen there", 0.2],
        ["That filter's full count", 0.5],
      ],
      checks: [isFiltered, isCounted],
      keys: typing('i', 'Pattern', pattern),
      command: `:filter-in ${pattern}`,
    },
    {
      names: [['A jump to a time there', 0.2]],
      checks: [(text) => text.includes('event 2592001')],
      keys: typing('T', 'Time or line', '12:00:00'),
      // Given at the start, lnav would leave that place again to follow the end.
      peerKeys: [
        ['the last line', ':'],
        ['\n:', 'goto 12:00:00'],
        ['goto 12:00:00', '\r'],
      ],
    },
  ];
  const [rows, memory] = [[], []];
  const peer = spawnSync(lnav, ['-V']).stdout.toString().trim();
  for (const { names, checks, keys, command, peerKeys } of tasks) {
    const samples = await interleaved(3, {
      tend: () => timesTo(checks, [process.execPath, [TEND, 'faults', log], keys], options),
      lnav: () => timesTo(checks, [lnav, [...(command ? ['-c', command] : []), log], peerKeys], options),
    });
    const middle = (runs, at) => median(runs.map(({ times }) => times[at]));
    rows.push(
      ...names.map(([task, target], at) =>
        ratioRow(task, middle(samples.tend, at), peer, middle(samples.lnav, at), target),
      ),
    );
    memory.push(...samples.tend.map(({ megabytes }) => megabytes));
  }
  return [...rows, memoryRow('Peak memory there', Math.max(...memory), 200)];
}

/** A key's frame is the first in which the top rows differ. */
async function timesOfKeys(screen, keys) {
  const topRows = () =>
    screen
      .lines()
      .slice(2, 5)
      .map((row) => row.translateToString())
      .join();
  const times = [];
  for (let nth = 0; nth < KEYS; nth++) {
    await sleep(37);
    const [before, start] = [topRows(), performance.now()];
    screen.send(keys[nth % keys.length]);
    await screen.until(() => topRows() !== before);
    times.push(screen.lastOutputAt - start);
  }
  return times;
}

async function benchKeys(options) {
  const log = join(options.cwd, '../growing.log');
  writeFileSync(log, linesOf(10_000));
  const screen = new Emulator(process.execPath, [TEND, 'faults', log], { ...options, ...SIZE });
  await screen.until(() => screen.text().includes('following'));
  // From the top row on, each key scrolls.
  screen.send('k'.repeat(SIZE.rows));
  await untilQuiet(screen);
  const keyTimes = async () => median(await timesOfKeys(screen, 'k'));
  const samples = await interleaved(3, {
    idle: keyTimes,
    async flooded() {
      const flood = startWriter(log, 50_000);
      await sleep(500);
      return keyTimes().finally(() => flood.kill());
    },
  });
  if (!/paused, \d{3},\d{3} new|paused, \d+,\d{3},\d{3} new/.test(screen.text()))
    throw new Error('The screen did not count the flood');
  await screen.close();
  return ratioRow(
    'A key while 50,000 lines a second arrive',
    median(samples.flooded),
    'an idle log',
    median(samples.idle),
    2,
  );
}

async function following(viewer, log, text, options) {
  const [program, args] = VIEWERS[viewer];
  const screen = new Emulator(program, [...args, log], { ...options, ...SIZE });
  await screen.until(() => screen.text().includes(text), text);
  return screen;
}

/** The slowest of the keys, which scroll the line back and turn wrapping off and on. */
async function benchLongLine(options) {
  const slowestIn = (text) => async () => {
    const log = join(options.cwd, '../long.log');
    writeFileSync(log, `${text}the end\n`);
    const screen = await following('tend', log, 'following', options);
    screen.send(`w${'k'.repeat(SIZE.rows)}`);
    await untilQuiet(screen);
    const times = await timesOfKeys(screen, 'kkwkkw');
    await screen.close();
    return Math.max(...times);
  };
  const lines = linesOf(LONG_LINE_BYTES / 100).replaceAll('\n', (_, at) => ` ${at.toString(36).repeat(20)}\n`);
  const samples = await interleaved(3, {
    long: slowestIn(lines.replaceAll('\n', ' ').slice(0, LONG_LINE_BYTES)),
    short: slowestIn(lines),
  });
  return boundRow('The slowest key in a 5 MB line', median(samples.long), 'short lines', median(samples.short), 100);
}

/** The slowest way for a file to change under its viewer. */
async function benchReplacing(options) {
  const log = join(options.cwd, '../replaced.log');
  const ways = [
    (text) => appendFileSync(log, text),
    (text) => writeFileSync(log, text),
    (text) => {
      renameSync(log, `${log}.1`);
      writeFileSync(log, text);
    },
    (text) => {
      writeFileSync(`${log}.new`, text);
      renameSync(`${log}.new`, log);
    },
  ];
  const slowestIn = (viewer) => async () => {
    writeFileSync(log, linesOf(10));
    const screen = await following(viewer, log, 'event 9', options);
    const times = [];
    for (const [nth, change] of ways.entries()) {
      await sleep(1000 + Math.random() * 500);
      const start = performance.now();
      change(linesOf(5 - nth).replaceAll('event', `change ${nth}`));
      await screen.until(() => screen.text().includes(`change ${nth} 0`), `change ${nth} in ${viewer}`);
      times.push(screen.lastOutputAt - start);
    }
    await screen.close();
    return Math.max(...times);
  };
  const samples = await interleaved(5, { tend: slowestIn('tend'), tail: slowestIn('tail') });
  return boundRow('A replaced or cut log is on show', median(samples.tend), 'tail -F', median(samples.tail), 1000);
}

/** The greatest age of the newest line on show, over ten seconds. */
async function benchLag(options) {
  const log = join(options.cwd, '../busy.log');
  const worstIn = (viewer) => async () => {
    writeFileSync(log, linesOf(10));
    const screen = await following(viewer, log, 'event 9', options);
    const writer = startWriter(log, 2000);
    const stamps = () => [...screen.text().matchAll(/ at (\d{13})\./g)].map(([, time]) => Number(time));
    const ages = [];
    try {
      await screen.until(() => stamps().length > 0);
      while (ages.length < 500) ages.push(await sleep(20).then(() => Date.now() - Math.max(...stamps())));
    } finally {
      writer.kill();
    }
    await screen.close();
    return Math.max(...ages.filter(Number.isFinite));
  };
  const samples = await interleaved(3, { tend: worstIn('tend'), tail: worstIn('tail') });
  return boundRow('Lag at 2,000 lines a second', median(samples.tend), 'tail -F', median(samples.tail), 1000);
}

export async function benchLogs(folder, env) {
  const options = { cwd: join(folder, 'logs'), env };
  execFileSync('git', ['init', options.cwd], { env, stdio: 'ignore' });
  const rows = [];
  for (const bench of [benchReplacing, benchLag, benchKeys, benchLongLine]) rows.push(await bench(options));
  const skipped = { task: 'A large log', result: 'not measured', target: 'install lnav, or set LNAV', met: false };
  return [...rows, ...(spawnSync(lnav, ['-V']).error ? [skipped] : await benchLargeLog(options))];
}
