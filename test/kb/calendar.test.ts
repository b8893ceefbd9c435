import { expect, test } from 'vitest';
import { calendarOf, describeFreeze, freezesAt } from '../../src/kb/context/calendar.ts';
import { isInPeriod, parsePeriod } from '../../src/kb/context/periods.ts';
import { DEFAULT_VAULT } from '../../src/kb/places.ts';
import { loadVault } from '../../src/kb/vault/load.ts';
import { TestRepo } from '../support/repo.ts';

const within = (text, ...times) => times.map((time) => isInPeriod(parsePeriod(text), Date.parse(`${time}Z`)));

test.each([
  '2026-12-20 to 2027-01-03',
  '2026/12/20 — 2027/01/03',
  '20 December 2026 – 3 January 2027',
  'Dec 20 - Jan 3, 2027',
  '20/12/2026 - 03/01/2027',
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

test.each([
  ['- Dec 20-31', 'Change freeze'],
  ['- 20-31 December', 'Change freeze'],
  ['- Start: 2026-12-20\n- End: 2027-01-03', 'Change freeze'],
  ['- 2026-12-31 (all day)', 'Change freeze'],
  ['No changes from Dec 20\nuntil Jan 3.', 'Change freeze'],
  ['### 2026\n\n- Mon 21st Dec to Mon 4th Jan', 'Change freeze'],
  ['No changes from 20-Dec-2026 to 03-Jan-2027', 'Change freeze'],
  ['No changes from 20/Dec/26 to 3/Jan/27', 'Change freeze'],
  ['No changes from 20DEC1800 to 03JAN0600', 'A change freeze may apply'],
  ['No changes from 20-Dec-18:00 to 3-Jan-06:00', 'A change freeze may apply'],
  ['Ask Jan Novak, or 2/3 of the board. See section 4.2. Sev 1/2 is exempt. Last reviewed in March 2026.', undefined],
  ['No changes from the 20th of December to the 3rd of January', 'Change freeze'],
  ['No changes from 20-Nov-2026 to 03-Dec-2026', undefined],
  ['No changes from 12/20 to 1/3', 'A change freeze may apply'],
  ['No changes from 20.12. to 3.1.', 'A change freeze may apply'],
  ...['There is a freeze in December.', 'Freeze between 12/20 and 1/3.', 'Freeze on 12/25.'].map((text) => [
    text,
    'A change freeze may apply',
  ]),
  ['No changes during market hours, in Junos, or until decided otherwise.', undefined],
  ['The freeze covers IOS XR 7.3 to 7.5, but not ports 0/1-0/4. The desk is staffed 08.00-17.00.', undefined],
  ['No changes in December.', 'A change freeze may apply'],
  ['The desk is open 24/7, and may allow work on Gi0/1 or 10.1.2.3.', undefined],
  ['The network is frozen until January 4th.', 'A change freeze may apply'],
  ['- Nov 20-30\n- from 3 March 2019\n\nAsk the 2 duty managers.', undefined],
])('under a freeze heading, %j gives "%s" on the last day of 2026', async (text, warning) => {
  const repo = new TestRepo();
  repo.write({
    'kb/wiki/business-rules/Policy.md': `# Policy\n\n## Change freeze\n\n${text}\n\n## Reviews\n\nThey are from Dec 1 to Jan 9.\n`,
  });
  const calendar = calendarOf(await loadVault({ root: repo.root, folder: DEFAULT_VAULT }));
  const shown = freezesAt(calendar, Date.UTC(2026, 11, 31, 12)).map((freeze) => describeFreeze(freeze).split(':')[0]);
  expect(shown).toEqual(warning ? [warning] : []);
});
