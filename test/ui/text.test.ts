import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { visible } from '../../src/base/safe-text.ts';
import { markChanges } from '../../src/ui/text/diff.ts';
import { fit, span } from '../../src/ui/text/line.ts';
import { wrap } from '../../src/ui/text/wrap.ts';

const plain = (line) => line.map(({ text }) => text).join('');
const text = fc.string({
  unit: fc.constantFrom('a', 'word', ' ', '- ', '\n', '\t', '漢', '👩‍👩‍👧', 'e\u0301', '\x1b', '\u200b'),
  maxLength: 60,
  size: 'max',
});
const width = fc.integer({ min: 4, max: 30 });

test('wrapping loses nothing and no row is too wide', () => {
  fc.assert(
    fc.property(text, width, (source, columns) => {
      const rows = wrap([span(source)], columns).map(plain);
      expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(columns);
      expect(rows.join('').replaceAll(' ', '')).toBe(visible(source.replaceAll('\n', '')).replaceAll(' ', ''));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a fitted row has its exact width and no control character', () => {
  fc.assert(
    fc.property(text, text, width, (first, second, columns) => {
      const row = plain(fit([span(first), span(second, 'dim')], columns));
      expect(stringWidth(row)).toBe(columns);
      expect(row).not.toMatch(/[\p{Cc}\u200b]/u);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('marking changes keeps the text, and marks a run of words as one', () => {
  fc.assert(
    fc.property(text, text, (own, other) => plain(markChanges(own, [other])) === own),
    { seed: 1 },
  );
  const marked = markChanges('Same line\nAdds tax to each line.', ['Same line\nAdds a coupon to each line.\nMore']);
  expect(marked.filter(({ tone }) => tone).map((piece) => piece.text)).toEqual(['tax']);
  expect(markChanges('Adds a coupon.', ['Adds tax.'])[1]).toEqual({ text: 'a coupon', tone: 'changed' });
});
