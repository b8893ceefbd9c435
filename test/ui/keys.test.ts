import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyDecoder } from '../../src/ui/keys.ts';

function namesOf(chunks) {
  const decoder = new KeyDecoder();
  return [...chunks.flatMap((chunk) => decoder.feed(chunk)), ...decoder.flush()].map(({ name, text }) =>
    name === 'paste' ? `paste ${text}` : name,
  );
}

test('keys come out the same wherever the reads divide them', () => {
  const input = 'j\x1b[B\x1bOA\x1b[200~q\ro\x1b[A\x1b[201~\x7f\x1b[3~é\x03\x1b[<0;3;4M\r\x1b';
  const expected = ['j', 'down', 'up', 'paste q\ro\x1b[A', 'backspace', 'delete', 'é', 'ctrl+c', 'enter', 'escape'];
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
