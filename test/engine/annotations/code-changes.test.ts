import { expect, test } from 'vitest';
import { reasonsFirst } from '../../../src/engine/annotations/freshness/code-changes.ts';

test('the diffs of a file are joined, and the hunk with the imported name comes first', () => {
  const [comment, other, named] = ['+// Why.', '+other();', '+function total() {}'].map((line) => ({ lines: [line] }));
  const diff = (...hunks) => ({ target: 'cart.ts', isKnown: true, hunks });
  expect(reasonsFirst([diff(comment, other, named), diff({ ...named })], [{ names: ['total'] }])).toEqual([
    diff(named, other, comment),
  ]);
});
