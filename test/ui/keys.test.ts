import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyDecoder } from '../../src/ui/input/keys.ts';

function namesOf(chunks) {
  const decoder = new KeyDecoder();
  return [...chunks.flatMap((chunk) => decoder.feed(chunk)), ...decoder.flush()].map(({ name, text }) =>
    name === 'paste' ? `paste ${text}` : name,
  );
}

test('keys come out the same wherever the reads divide them', () => {
  const input = 'j\x1b[B\x1bOA\x1b[200~q\ro\x1b[A\x1b[201~\x7f\x1b[3~é\x03\x1b[<0;3;4M\r\x1b';
  const expected = [
    'j',
    'down',
    'up',
    'paste q\ro\x1b[A',
    'backspace',
    'delete',
    'é',
    'ctrl+c',
    'click',
    'enter',
    'escape',
  ];
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(input.length)), (points) => {
      const cuts = [0, ...points.sort((a, b) => a - b), input.length];
      expect(namesOf(cuts.slice(1).map((end, at) => input.slice(cuts[at], end)))).toEqual(expected);
    }),
    { seed: 1 },
  );
});

test("a terminal's own replies and Alt chords press no letter", () => {
  expect(namesOf(['\x1b]11;rgb:aaaa/0000/cccc\x1b\\\x1b[?62;4c\x1bo'])).toEqual(['alt+o']);
});

test('an Enter that shares a read is marked, first or last', () => {
  const batched = (chunk) => new KeyDecoder().feed(chunk).map((key) => Boolean(key.batched));
  expect([batched('\r'), batched('j\r'), batched('\rj')]).toEqual([[false], [false, true], [true, true]]);
});

test.each([
  ['\x1b[99;5u', ['ctrl+c']],
  ['\x1b[27;5;99~', ['ctrl+c']],
  ['\x1b[99;69u', ['ctrl+c']],
  ['\x1b[99;5:3u', []],
  ['\x1b[27u', ['escape']],
  ['\x1b[13u\x1b[9;2u', ['enter', 'shift+tab']],
  ['\x1b[103:71;2u', ['G']],
  ['\x1b[57441;2u\x1b[99999999u', []],
])('%j, from an extended keyboard mode that was left on, is %j', (input, names) => {
  expect(namesOf([input])).toEqual(names);
});

test('a click and the wheel have their cell, and a release, a drag and the other buttons press nothing', () => {
  const keys = new KeyDecoder().feed('\x1b[<0;3;4M\x1b[<0;3;4m\x1b[<2;1;1M\x1b[<32;5;5M\x1b[<65;200;50M');
  expect(keys).toMatchObject([
    { name: 'click', at: { x: 2, y: 3 } },
    { name: 'wheeldown', at: { x: 199, y: 49 } },
  ]);
});
