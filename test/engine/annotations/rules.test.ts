import { expect, test } from 'vitest';
import { parseVersions } from '../../../src/engine/annotations/merge/inputs.ts';
import { mergeStores } from '../../../src/engine/annotations/merge/store.ts';
import { entry, ID, storeText } from '../../support/stores.ts';

/** Merges three versions of one entry both ways round, and returns the two results. */
function merged(base, one, other, currentHash = undefined) {
  return [
    [one, other],
    [other, one],
  ].map(([ours, theirs]) => {
    const texts = {
      base: storeText({ [ID]: base }),
      ours: storeText({ [ID]: ours }),
      theirs: storeText({ [ID]: theirs }),
    };
    return JSON.parse(mergeStores(parseVersions(texts, 'store').versions, () => currentHash).store.entries.get(ID));
  });
}

test('an edit stays readable while its review against a newer deletion is open', () => {
  const base = entry({ keyExports: { total: 'Adds.', tax: 'Taxes.' } });
  const edited = entry({ keyExports: { total: 'Adds, in cents.', tax: 'Taxes.' } }, 2);
  const deleted = entry({ keyExports: { tax: 'Taxes.' } }, 3);
  for (const { annotation } of merged(base, edited, deleted))
    expect(annotation.keyExports.total).toBe('Adds, in cents.');
});

test('a change of white space gives way to a change of words', () => {
  const [base, spaced, reworded] = ['Adds it up.', 'Adds  it up.', 'Sums it.'].map((summary, at) =>
    entry({ summary }, at + 1),
  );
  for (const { annotation } of merged(base, spaced, reworded)) expect(annotation).toEqual({ summary: 'Sums it.' });
});

test('a time without a zone is in UTC', () => {
  const later = entry({ risks: ['Later.'] }, 2, { updatedAt: '2026-03-02T10:00:00' });
  const earlier = entry({ patterns: ['Earlier.'] }, 2);
  for (const { updatedAt } of merged(entry({}), later, earlier)) expect(updatedAt).toBe(later.updatedAt);
});

test("of two new hashes the newer side's is kept only if it is the hash of the code", () => {
  const [older, newer] = ['1', '2'].map((digit, at) => entry({}, at + 2, { contentHash: digit.repeat(16) }));
  const hashesWith = (current) => merged(entry({}), older, newer, current).map(({ contentHash }) => contentHash);
  expect(hashesWith(newer.contentHash)).toEqual([newer.contentHash, newer.contentHash]);
  expect(hashesWith('3'.repeat(16))).toEqual([older.contentHash, older.contentHash]);
});

const withItem = (item, day) => entry({ risks: ['Paths are absolute', item] }, day);
const mergedItems = (one, other) =>
  merged(entry({ risks: ['Paths are absolute'] }), withItem(one, 2), withItem(other, 3));

test.each([
  ['The timeout is 30 seconds', 'The timeout is 60 seconds.'],
  ['Timeout is 30 seconds', 'The timeout is 60 seconds'],
  ['Does not retry if it is empty', 'Does not retry if it is not empty'],
  ['超时为30秒', '超时为60秒'],
  ['Waits 1.5s', 'Waits 15s'],
  ['Retries three times', 'Retries five times'],
  ['The cache is cleared', 'The cache is never cleared'],
  ['It clears the cache', "It doesn't clear the cache"],
  ['Can be called twice', 'Cannot be called twice'],
  ['Runs with a lock', 'Runs without a lock'],
  [{ text: 'Holds 10 items', scope: 'local' }, 'Holds 20 items'],
])('adding %j and %j is a review', (one, other) => {
  for (const { annotation } of mergedItems(one, other)) expect(annotation.patterns).toEqual(['merge-review:risks']);
});

test.each([
  ['Not safe to call concurrently.', 'not safe to call concurrently'],
  ['Calls `total`, then "tax"', 'Calls total then tax!'],
])('adding %j and %j gives one item', (one, other) => {
  for (const { annotation } of mergedItems(one, other)) expect(annotation).toEqual(withItem(other).annotation);
});

test.each([
  ['Needs x > 0', 'Needs x < 0'],
  ['Retries 3 times', 'Retries three times'],
  ['Holds 1,000 rows', 'Holds 1000 rows'],
  ['Accepts UTF-8', 'Accepts UTF-16'],
  ['Strips the last "."', 'Strips the last ","'],
  ['Exports `User`', 'Exports `user`'],
  ['Uses sha256', 'Uses sha512'],
  ['The disk may be full', 'Links are not followed'],
])('adding %j and %j keeps both', (one, other) => {
  for (const { annotation } of mergedItems(one, other))
    expect([annotation.risks.length, annotation.patterns]).toEqual([3, undefined]);
});
