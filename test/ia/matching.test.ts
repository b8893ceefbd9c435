import { expect, test } from 'vitest';
import { readYaml } from '../../src/base/yaml.ts';
import { readArtifact } from '../../src/ia/files/artifact.ts';
import { missOf } from '../../src/ia/matching/bench.ts';
import { rulesOf } from '../../src/ia/matching/loading.ts';
import { HeaderReader } from '../../src/ia/matching/log-line.ts';
import { scanLog } from '../../src/ia/matching/scan.ts';
import { FS, NETWORK } from '../support/artifacts.ts';

const NOW = new Date('2026-06-01');
const { metadata } = readYaml(NETWORK[FS], FS).data;

function event(value, more = {}, type = 'regex') {
  const parameters = value.includes('(\\S+)')
    ? [{ type: 'extract_to_variable', name: 'port', source: 'match.group(1)' }]
    : [];
  return {
    type: 'syslog',
    path: 'syslog',
    message_type: 'X',
    message_sample: 'x',
    match_count: 1,
    match_period: 0,
    evaluation: { type, value, parameters },
    ...more,
  };
}

function rulesFor(events, { logic = 'E1', window = 0 } = {}) {
  const conditions = {
    logic,
    logic_lookback_time: window,
    events: events.map((each, at) => ({ event: { id: `E${at + 1}`, ...each } })),
  };
  const artifact = readArtifact(FS, () => JSON.stringify({ schema_version: '0.0.1', metadata, conditions }));
  const { rules, problems } = rulesOf([{ artifacts: [artifact] }]);
  expect(problems).toEqual([]);
  return rules;
}

/** A line is `SECONDS DEVICE TEXT`. */
async function scan(events, lines, { chunkBytes = 1e9, ...conditions } = {}) {
  const rules = rulesFor(events, conditions);
  const log = Buffer.from(
    lines.map((line) => line.replace(/^\d+/, (seconds) => new Date(seconds * 1000).toISOString())).join('\r\n'),
  );
  const chunks = Array.from({ length: Math.ceil(log.length / chunkBytes) }, (_, at) =>
    log.subarray(at * chunkBytes, (at + 1) * chunkBytes),
  );
  const { faults } = await scanLog(chunks, 'log', rules, { now: NOW });
  return faults.map(({ line, device, alert_vars, repeats, cleared }) =>
    [line, device, ...Object.values(alert_vars), repeats, cleared].join(' '),
  );
}

test('hits count for each device and set of values, in a window that includes both ends', async () => {
  const thrice = [event('down (\\S+)', { match_count: 3, match_period: 60 })];
  expect(
    await scan(thrice, ['0 r1 down a', '30 r1 down a', '40 r2 down a', '50 r1 down b', '60 r1 down a', '61 r1 down a']),
  ).toEqual(['5 r1 a 1 false']);
  expect(await scan(thrice, ['0 r1 down a', '30 r1 down a', '61 r1 down a'])).toEqual([]);
});

test('AND needs both events in the window, in either order, and agreeing on what they share', async () => {
  const events = [event('down (\\S+)'), event('dim (\\S+)')];
  const lines = ['0 r1 down a', '5 r1 dim b', '10 r1 dim a', '15 r1 down b', '100 r1 down c', '111 r1 dim c'];
  expect(await scan(events, lines, { logic: 'E1 AND E2', window: 10 })).toEqual(['3 r1 a 0 false', '4 r1 b 0 false']);
});

test('NOT binds tighter than AND, and AND tighter than OR', async () => {
  const events = [event('down'), event('planned'), event('fire')];
  const lines = ['0 r1 planned', '5 r1 down', '0 r2 down', '0 r3 planned', '1 r3 fire'];
  expect(await scan(events, lines, { logic: 'E1 AND NOT E2 OR E3', window: 10 })).toEqual([
    '3 r2 0 false',
    '5 r3 0 false',
  ]);
});

test('a clear has to name the same values, on the same device, in time', async () => {
  const events = [event('down (\\S+)', { clear_event: { pattern: 'up {{ port }}$', lookback_period: 60 } })];
  const lines = [
    '0 r1 down 1.1',
    '1 r1 up 1x1',
    '2 r2 up 1.1',
    '3 r1 down 1.1',
    '63 r1 up 1.1',
    '70 r1 down 1.1',
    '131 r1 up 1.1',
  ];
  expect(await scan(events, lines)).toEqual(['1 r1 1.1 1 true', '6 r1 1.1 0 false']);
});

test('exact matches and thresholds', async () => {
  expect(
    await scan([event('Fan (1) lost', {}, 'exact-match')], ['0 r1 Fan (1) lost ', '1 r2 Fan (1) lost again']),
  ).toEqual(['1 r1 0 false']);
  const hot = {
    ...event(''),
    type: 'telemetry-gauge',
    path: 'temp',
    evaluation: { type: 'threshold', operator: 'gte', threshold_value: 80 },
  };
  expect(await scan([hot], ['0 r1 temp=79.5', '1 r2 temp=80', '2 r3 fans=9000'])).toEqual(['2 r2 0 false']);
});

test.each([1, 7, 50_000, 1e9])(
  'chunks of %i bytes lose no line, no character and no line number',
  async (chunkBytes) => {
    const noise = Array(chunkBytes < 10 ? 3 : 3000).fill('0 r1 nothing to see in this line');
    expect(
      await scan([event('(?i)DOWN (\\S+)$')], [...noise, '1 r1 down é😀', ...noise, '2 r1 Down b'], { chunkBytes }),
    ).toEqual([`${noise.length + 1} r1 é😀 0 false`, `${2 * noise.length + 2} r1 b 0 false`]);
  },
);

test('a runaway pattern is named with its line, and the other signatures miss and repeat nothing [soak]', async () => {
  const rules = [event('down (\\S+)'), event('(a+)+$'), event('n (\\S+)')].flatMap((each) => rulesFor([each]));
  const runaway = `${'a'.repeat(60)}!`;
  const log = Buffer.from(`down 1\ndown 2 ${runaway}\ndown 3 ${runaway}\n`);
  const { faults, lines, problems } = await scanLog([log], 'log', rules, { now: NOW });
  expect([lines, faults.map(({ line, repeats }) => `${line} ${repeats}`)]).toEqual([
    3,
    ['1 0', '1 0', '2 0', '2 0', '3 0', '3 0'],
  ]);
  expect(problems).toEqual([expect.stringContaining(`log:2: the pattern of E1 in ${FS} timed out`)]);
});

test.each([
  ['Aug  2 09:00:00', false],
  ['Jan  1 09:00:00', false],
  ['Jan  3 08:00:00', true],
])('with a window of a day, a fault of January 2 and a clear of %s give %s', async (stamp, cleared) => {
  const events = [event('down', { clear_event: { pattern: 'up', lookback_period: 86_400 } })];
  expect(await scan(events, ['Jan  2 09:00:00 r1 down', `${stamp} r1 up`])).toEqual([`1 r1 0 ${cleared}`]);
});

test("one device's wrong clock does not move another's year", () => {
  const headers = new HeaderReader(NOW);
  const lines = ['Nov  2 09:00:00 r1 x', 'Mar  1 00:00:00 r2 x', 'Nov  2 09:00:01 r1 x'];
  const [first, , last] = lines.map((line) => headers.read(line).time);
  expect(last - first).toBe(1000);
});

test.each([
  ['<34>Mar  1 08:15:40 edge-1 bgpd[1]: x', '2026-03-01T08:15:40.000Z', 'edge-1'],
  ['<165>1 2026-03-01T10:15:40.25+02:00 edge-1.example bgpd 1 - - x', '2026-03-01T08:15:40.250Z', 'edge-1.example'],
  ['RP/0/RP0/CPU0:Mar  1 08:15:40.123 UTC: bgp[1]: %X-1-Y : x', '2026-03-01T08:15:40.123Z', undefined],
  ['000123: edge-1: *Mar  1 2025 08:15:40.123: %X-1-Y: x', '2025-03-01T08:15:40.123Z', 'edge-1'],
  ['2025 Mar  1 08:15:40 leaf-1 %X-1-Y: x', '2025-03-01T08:15:40.000Z', 'leaf-1'],
  ['01-Mar-2026 08:15:40 edge-1 x', '2026-03-01T08:15:40.000Z', 'edge-1'],
  ['1 Mar 2026 08:15:40.5 edge-1 Mar  1 08:15:39: %X-1-Y: x', '2026-03-01T08:15:40.500Z', 'edge-1'],
  ['28/02/2026 08:15:40 edge-1 x', '2026-02-28T08:15:40.000Z', 'edge-1'],
  ['01.03.2026 08:15:40 edge-1 x', '2026-03-01T08:15:40.000Z', 'edge-1'],
  ['2-28-2026\t12:15:40 AM\tLocal7.Info\tedge-1\tx', '2026-02-28T00:15:40.000Z', 'edge-1'],
  ['2/28/2026 3:15:40 PM edge-1 x', '2026-02-28T15:15:40.000Z', 'edge-1'],
  ['2026/03/01 08:15:40 BGP: [PXVXG-TFNNT] %ADJCHANGE: x', '2026-03-01T08:15:40.000Z', undefined],
])('%s has its time and device', (line, time, device) => {
  expect(new HeaderReader(NOW).read(line)).toMatchObject({ time: Date.parse(time), device });
});

test.each([
  ['<187>12: xr-a RP/0/RP0/CPU0:Nov  2 09:00:01.123 UTC: ifmgr[1]: x', 'xr-a'],
  ['xr-a LC/0/0/CPU0:Nov  2 09:00:01.123 : ifmgr[1]: x', 'xr-a'],
  ['xr-a: RP/0/RSP0/CPU0:2026 Nov  2 09:00:01.123 UTC: ifmgr[1]: x', 'xr-a'],
  ['RP/0/RP0/CPU0:xr-a:Nov  2 09:00:01.123 AEDT : ifmgr[1]: x', 'xr-a'],
  ['RP/0/RP0/CPU0:Nov  2 09:00:04.123 CET : ifmgr[1]: x', undefined],
  ['r-a: 000123: *Nov  2 09:00:01.123: %X-1-Y: x', 'r-a'],
  ['<189>7: 192.0.2.1: .Nov  2 09:00:01 CET: %X-1-Y: x', '192.0.2.1'],
  ['Nov  2 09:00:01 nx-1 : 2026 Nov  2 09:00:01 UTC: %X-1-Y: x', 'nx-1'],
  ['Mon Nov  2 09:00:01 UTC r1 x', 'r1'],
  ['Nov  2 09:00:01 MSK fw-north : x', 'fw-north'],
  ...['+03', '-0500', 'GMT+3', '2026', '2026 AEDT', 'UTC 2026', 'ChST'].map((zone) => [
    `Nov  2 09:00:01 ${zone} fw-north : x`,
    'fw-north',
  ]),
  ['2026-11-02T09:00:01Z\tERROR\tx', undefined],
  ['Nov  2 09:00:01\tedge-1\tbgpd[1]: x', 'edge-1'],
  ['Nov  2 09:00:01 edge-1\tbgpd[1]: x', 'edge-1'],
  ['2026-11-02 09:00:01\tLocal7.Notice\t192.0.2.1\t52: %X-1-Y: x', '192.0.2.1'],
  ['2026-11-02 09:00:01\tLocal7.Notice\t52: %X-1-Y: x', undefined],
  ['2026-11-02 09:00:01\tLocal7.Informational\tcore\tx', 'core'],
  ...['Information', '4711', 'main'].map((word) => [`2026-11-02 09:00:01\t${word}\tx`, undefined]),
  ['22/11/2026 09:00:01 ERROR the key expired on 2025-01-01 00:00:00 for x', undefined],
  ['02-Nov-2026 09:00:01.123 SEVERE [main] x', undefined],
  ['11/22/2026 09:00:02 Nov 22 09:00:01 edge-1 bgpd[1]: x', 'edge-1'],
  ['11/22/2026 09:00:02 rtr3: Nov 22 09:00:01: %X-1-Y: x', 'rtr3'],
  ['2026-11-02 09:00:01 -1 returned by x', undefined],
  ['Nov  2 09:00:01 MSK sshd[1]: x', 'MSK'],
  ['<189>52: r-a: 10w2d: %X-1-Y: x', 'r-a'],
  ['<189>date=2026-11-02 time=09:00:01 devname="fw-1" devid=FG1 msg="x"', 'fw-1'],
  ['<29>2026-7-3 01:00:33.270.1 sw-h %%01IFNET/4/IF_STATE(l)[1]:x', 'sw-h'],
  ['<30>console-1 port02 2026-Nov- 9 15:38:25.341 RXDATA: x', 'console-1'],
])('%s is from %s', (line, device) => {
  expect(new HeaderReader(NOW).read(line).device).toBe(device);
});

test.each([
  ['31/03/2026', '01/04/2026'],
  ['03/31/2026', '04/01/2026'],
])('after %s, the date %s is the next day', (...dates) => {
  const reader = new HeaderReader(NOW);
  expect(dates.map((date) => reader.read(`${date} 00:00:00 r1 x`).time)).toEqual([
    Date.UTC(2026, 2, 31),
    Date.UTC(2026, 3, 1),
  ]);
});

test('a date that could be read either way round is named as a guess, unless an earlier one has shown the order', () => {
  const guessIn = (...dates) => {
    const reader = new HeaderReader(NOW);
    for (const date of dates) reader.read(`${date} 00:00:00 r1 x`);
    return reader.guessedDate;
  };
  expect([guessIn('05/12/2026', '05/13/2026'), guessIn('04/30/2026', '05/01/2026')]).toEqual([
    '05/12/2026 00:00:00',
    undefined,
  ]);
});

test('December runs into January', () => {
  const headers = new HeaderReader(NOW);
  const [before, after] = ['Dec 31 23:59:59 r1 x', 'Jan  1 00:00:01 r1 x'].map((line) => headers.read(line).time);
  expect(after - before).toBe(2000);
});

test('a miss says how far the pattern got, also inside a group', () => {
  const [pattern, line] = ['port (\\d+ is (up|down))!', 'x port 12 is dark'];
  const { patternEnd, start, end } = missOf('E1', pattern, line);
  expect([pattern.slice(0, patternEnd), line.slice(start, end)]).toEqual(['port (\\d+ is (up|d', 'port 12 is d']);
});

test.each([
  ['Feb 28 23:59:50', 'Mar  1 00:00:10', 20],
  ['Feb 29 23:59:50', 'Mar  1 00:00:10', 20],
  ['00:00:41:', '00:01:01:', 20],
  ['1d23h:', '2d00h:', 3600],
])('from %s to %s is %d s', (first, second, seconds) => {
  const headers = new HeaderReader(NOW);
  const [before, after] = [first, second].map((stamp) => headers.read(`${stamp} %X-1-Y: x`).time);
  expect(after - before).toBe(1000 * seconds);
});

test.each(['message repeated 2 times: [ down]', 'last message repeated 2 times'])(
  '"%s" counts as two hits',
  async (folded) => {
    const events = [event('down$', { match_count: 3, match_period: 60 })];
    expect(await scan(events, ['Jan  2 09:00:00 r1 down', `Jan  2 09:00:30 r1 ${folded}`])).toEqual(['2 r1 0 false']);
  },
);
