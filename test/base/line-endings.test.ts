import { expect, test } from 'vitest';
import { withLineEndingsOf } from '../../src/base/line-endings.ts';

test.each([
  ['a\r\n\r\n[[Old]]\n\nb\r\n', 'a\r\n\r\n[[New]]\n\nb\r\n'],
  ['x\na\r\n\r\n\nb\r\ny\r\n', 'X\nnew\na\r\n\r\n\nb\r\nY\r\n'],
  ['a\r\nb\nc\r\nd\n', 'a\r\nc\r\nd\n'],
  ['a\r\nb\n', 'new\r\na\r\nb\nmore\n'],
  ['\uFEFFa\nb\r\nc', '\uFEFFa\nb\r\nc\r\nd'],
  ['a\r\nb\r\n', 'a\r\nx\r\nb\r\n'],
  ['a\r\nb\n', ''],
])('%j becomes %j', (original, edited) => {
  expect(withLineEndingsOf(original, edited.replace(/[\r\uFEFF]/g, ''))).toBe(edited);
});

test('many edits in a long mixed file leave every ending', () => {
  const file = (name) => Array.from({ length: 20_000 }, (_, at) => `${name} ${at}\n\r\n\n`).join('');
  const edited = `top\n${file('New')}`;
  expect(withLineEndingsOf(file('Old'), edited.replaceAll('\r', '')) === edited).toBe(true);
});

test('past the bound the text is still whole', () => {
  const lines = Array.from({ length: 20_000 }, (_, at) => `${at}\n`);
  const text = lines.toReversed().join('');
  expect(withLineEndingsOf(`\r\n${lines.join('')}`, text).replaceAll('\r', '') === text).toBe(true);
});
