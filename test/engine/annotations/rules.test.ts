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
