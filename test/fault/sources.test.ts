import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileFollower } from '../../src/base/follower.ts';
import { parseBody } from '../../src/fault/alerts/alert.ts';
import { alertsInGroup } from '../../src/fault/alerts/alertmanager.ts';
import { placeLine } from '../../src/fault/relay/line-origin.ts';
import { SyslogFrames } from '../../src/fault/relay/sources/syslog-frames.ts';
import { temporaryFolder } from '../support/repo.ts';

test('a TCP stream gives the same lines wherever it is cut, and a counted message stays one line', () => {
  const stream = Buffer.from('<1>one\n12 <2>two\nlines2026/01/01 é\r\n\n9 <3>three\n<5>nul\0<4>four');
  fc.assert(
    fc.property(fc.array(fc.nat(stream.length)), (cuts) => {
      const frames = new SyslogFrames();
      const ends = [...cuts.sort((a, b) => a - b), stream.length];
      const lines = [...ends.map((end, at) => frames.push(stream.subarray(ends[at - 1] ?? 0, end))), frames.end()];
      expect(Buffer.concat(lines).toString()).toBe('<1>one\n<2>two lines\n2026/01/01 é\r\n<3>three\n<5>nul\n<4>four\n');
    }),
  );
});

test.each(['999999 <1>', 'x'.repeat(70_000)])('an oversized message is refused before it is complete', (start) => {
  const frames = new SyslogFrames();
  expect([frames.push(Buffer.from(`<1>ok\n${start}`)).toString(), frames.isOversized]).toEqual(['<1>ok\n', true]);
});

const NOW = Date.UTC(2027, 0, 1, 0, 1);
const SETTINGS = {
  devices: {
    r1: { host: '192.0.2.1' },
    r2: { host: '192.0.2.2', log_utc_offset: -5 },
    r3: { aliases: ['r3.lon.example.net'] },
  },
};

test.each([
  ['Jan  1 00:00:30 r2 x', { device: 'r1', trustsHost: false }, 'r1'],
  ['Dec 31 23:59:30 r1.example.net x', { trustsHost: true }, 'r1'],
  ['Dec 31 19:00:00 192.0.2.2 x', { trustsHost: true }, 'r2'],
  ['Jan  1 00:00:30 r3.nyc.example.net x', { trustsHost: true }, /^r3.nyc/],
  ['Jan  1 00:00:30 re0.r1 x', { trustsHost: true }, /^r1$/],
  ['12: r1: Dec 31 19:00:30.123 EST: %X-1-Y: z', { trustsHost: true }, /^r1$/],
  ['2027-01-01T00:00:30Z localhost 521: r1: Jan  1 00:00:29.123: %X-1-Y: z', { trustsHost: true }, /^r1$/],
  ['2027-01-01T00:00:30Z r1 frr: 2026/11/02 08:15:40 BGP: z', { trustsHost: true }, /over a day ago/],
  ['2027-01-01T00:00:30Z r1 pki: its certificate expired on 2026-11-02 08:15:40', { trustsHost: true }, /^r1$/],
  ['%X-1-Y: no stamp', { device: 'r1', trustsHost: true }, 'r1'],
  ['2026-12-31T23:40:00Z r1 x', { trustsHost: true }, /over 10 minutes old/],
  ['%X-1-Y: no stamp', { trustsHost: true }, /names no device/],
])('%s from %j is placed as %s', (line, origin, expected) => {
  const placed = placeLine(line, origin, SETTINGS, NOW);
  expect(placed.device ?? placed).toMatch(expected);
});

test('labels pick the fault and the device, and an alert that cannot be used leaves the rest of its group alone', () => {
  const labels = [
    { alertname: 'Known', instance: 'r1:9116', port: '7' },
    { alert_def_id: 'AD000002', device: 'r2', instance: 'exporter:9116' },
    { alertname: 'Known', instance: '[2001:db8::1]:161' },
    { alertname: 'Known', instance: '2001:db8::1' },
    { alertname: 'DatasourceNoData', alert_def_id: 'AD000002', device: 'r2' },
    { alertname: 'DiskFull', device: 'r2' },
    { alertname: 'Known', device: '../x' },
  ];
  const all = alertsInGroup(
    { alerts: labels.map((each) => ({ labels: each })) },
    (name) => (name === 'Known' ? 'AD000001' : undefined),
    NOW,
  );
  expect(all.map(({ alert }) => alert && `${alert.alert_def_id} ${alert.device_hostname}`)).toEqual([
    ...['AD000001 r1', 'AD000002 r2', 'AD000001 2001:db8::1', 'AD000001 2001:db8::1', undefined, undefined, undefined],
  ]);
  expect(all[0].alert.alert_vars.port).toBe('7');
});

test('a file is followed through rotation and truncation, and from where it was left after being rotated meanwhile', () => {
  const path = join(temporaryFolder(), 'net.log');
  const drain = (follower) => {
    const lines = follower.read();
    return lines ? lines.toString() + drain(follower) : '';
  };
  writeFileSync(path, 'old\n');
  const follower = new FileFollower(path, 'net.log', 'end');
  appendFileSync(path, 'a\nhalf');
  expect(drain(follower)).toBe('a\n');
  renameSync(path, `${path}.1`);
  appendFileSync(`${path}.1`, ' b\n');
  writeFileSync(path, 'c\n');
  expect(drain(follower)).toBe('half b\nc\n');
  writeFileSync(path, 'rewritten\n');
  expect(drain(follower)).toBe('rewritten\n');
  appendFileSync(path, 'd\n');
  renameSync(path, `${path}.1`);
  writeFileSync(path, 'e\n');
  expect(drain(new FileFollower(path, 'net.log', follower.position))).toBe('d\ne\n');
});

test('a body that is padded far beyond any layout is refused', () => {
  expect(parseBody(`{}${' '.repeat(999_999)}`, 'body')).toEqual({});
  expect(() => parseBody(`{}${' \t'.repeat(4_000_000)}`, 'body')).toThrow('over a million blanks');
});
