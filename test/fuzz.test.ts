import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { attempt } from '../src/base/errors.ts';
import { escapeRegExp } from '../src/base/text.ts';
import { withinTime } from '../src/base/time-limit.ts';
import { safeText } from '../src/factory/runs/replies.ts';
import { blockOf, marksIn } from '../src/factory/thread/blocks.ts';
import { recordIn } from '../src/factory/thread/records.ts';
import { parseLog, summarizeBlock } from '../src/fault/log/parse.ts';
import { ODD, PARSERS } from './support/parsers.ts';
import { runsOf } from './support/runs.ts';

/** Thousands of times what any case needs: it only turns a hang into a failure. */
const GIVE_UP_MS = 30_000;
const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces, ...pieces, ...ODD), { maxLength, size: 'max' }).map((each) => each.join(''));

describe.each(Object.entries(PARSERS))('%s', (_name, [parse, pieces]) => {
  // `attempt` lets through any error that is not one of our own messages.
  const ends = (text) => withinTime(GIVE_UP_MS, () => attempt(() => parse(text))) !== undefined;

  test('any mix of its pieces is read, or refused with a message', () => {
    fc.assert(fc.property(fc.oneof(textOf(pieces, 6), textOf(pieces, 40)), ends), { seed: 1, numRuns: runsOf(2000) });
  });

  test('and so is a long repetition of them', () => {
    const repeats = (before, unit, after, length) => ends(before + unit.repeat(length / (unit.length || 1)) + after);
    fc.assert(
      fc.property(textOf(pieces, 2), textOf(pieces, 3), textOf(pieces, 2), fc.constantFrom(900, 3900, 60_000), repeats),
      { seed: 1, numRuns: runsOf(60) },
    );
  });
});

test('whatever an agent says, the block after it is the only spec, and there is no record', () => {
  const property = fc.property(textOf(PARSERS['spec blocks and commands'][1], 30), (said) => {
    const reply = `${safeText(said)}\n\n${blockOf('the spec')}`;
    expect(marksIn(reply)).toMatchObject([{ content: 'the spec' }]);
    expect([recordIn(reply), reply.includes('<!-- tend:')]).toEqual([undefined, false]);
  });
  fc.assert(property, { seed: 1, numRuns: runsOf(3000) });
});

test('a heading or a search of any length is no regular expression', () => {
  const long = 'a'.repeat(60_000);
  expect(parseLog(`## ${long}\n- **Reason:** ${long} b\n`).blocks.map(summarizeBlock).at(-1).detail).toBe('b');
  expect(new RegExp(escapeRegExp(long)).test(long)).toBe(true);
});
