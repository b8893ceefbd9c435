import { expect, test } from 'vitest';
import { isInPeriod, parsePeriod } from '../../src/kb/context/periods.ts';

const within = (text, ...times) => times.map((time) => isInPeriod(parsePeriod(text), Date.parse(`${time}Z`)));

test.each([
  '2026-12-20 to 2027-01-03',
  '2026/12/20 — 2027/01/03',
  '20 December 2026 – 3 January 2027',
  'Dec 20 - Jan 3, 2027',
  'No changes from December 20th until January 3rd.',
])('the freeze "%s" covers its first and its last day', (text) => {
  expect(within(text, '2026-12-19T23:59', '2026-12-20T00:00', '2027-01-03T23:59', '2027-01-04T00:00')).toEqual([
    false,
    true,
    true,
    false,
  ]);
});

test('a freeze can have times, be weekly, or be one day', () => {
  expect(
    within('2026-12-20 18:00 UTC to 2026-12-21 06:00 UTC', '2026-12-20T17:59', '2026-12-21T05:59', '2026-12-21T06:00'),
  ).toEqual([false, true, false]);
  expect(within('Fri 18:00 — Mon 06:00 UTC', '2026-12-26T12:00', '2026-12-29T12:00')).toEqual([true, false]);
  expect(within('2026-11-27', '2026-11-27T12:00', '2027-11-27T12:00')).toEqual([true, false]);
});

test.each(['the last week of each quarter', 'from 20 December', 'Dec 20 18:00 EST to Jan 3 06:00 EST'])(
  '"%s" is not guessed at',
  (text) => {
    expect(parsePeriod(text)).toBeUndefined();
  },
);
