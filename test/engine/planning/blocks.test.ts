import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBlocks, printBlock } from '../../../src/engine/planning/blocks.ts';
import { message } from '../../support/plans.ts';

test('a block that no YAML parser would take is read', () => {
  const lines = `decisions:
- id: D-004
  decision: Retry policy: three tries
  rationale: \`fetch\` drops calls, see #12
    note: and more
  confidence: high
  alternatives:
    - none: really
    - "a, b"
requirements:
  covered: [PAY-01, "x, y"]
lessons:
  - id: is no key here
mood: fine`;
  const { blocks, problems } = parseBlocks(message(lines, 'phase: 02.10\nmilestone: v0.10').replaceAll('\n', '\r\n'));
  expect(blocks[0].block).toMatchObject({
    phase: '2.10',
    milestone: 'v0.10',
    decisions: [
      {
        id: 'D-004',
        decision: 'Retry policy: three tries',
        rationale: '`fetch` drops calls, see #12 note: and more',
        confidence: null,
        alternatives: ['none: really', 'a, b'],
      },
    ],
    requirements: { covered: ['PAY-01', 'x, y'], partial: [] },
    lessons: ['id: is no key here'],
    extra: { mood: 'fine' },
  });
  expect(problems).toEqual(['confidence "high" is not a number from 0 to 1', 'it has no status']);
});

test('markers in sentences and fences are text, and a squash holds several blocks', () => {
  const quoted = message('').replace(/^/gm, '    ');
  const { blocks, problems } = parseBlocks(
    `Use ---ci--- blocks\n\`\`\`\n${message('')}\`\`\`\n${quoted}\n${quoted}\n---ci---\nphase: 1`,
  );
  expect([blocks.map(({ isIndented, block }) => [isIndented, block.phase]), problems]).toEqual([
    [
      [true, '2'],
      [true, '2'],
    ],
    ['a block is never closed, and is ignored'],
  ]);
});

const word = fc
  .array(fc.constantFrom('a', ': ', ',', '"', "'", '[', ']', ' #', '- ', '|', '>', '\\', 'id', '---/ci---', 'é', ' '), {
    minLength: 1,
    maxLength: 6,
  })
  .map((parts) => parts.join('').trim().replace(/ +/g, ' '))
  .filter(Boolean);

test('what is written is read back', () => {
  const property = fc.property(word, word, fc.array(word, { maxLength: 3 }), (a, b, list) => {
    const block = {
      phase: '1',
      milestone: a,
      status: b,
      decisions: [{ id: 'D-1', decision: a, rationale: b, confidence: 0.5, alternatives: list }],
      escalations: [{ id: 'E-1', type: a, description: b, resolution: 'auto' }],
      requirements: { covered: list, partial: [] },
      lessons: list,
      compound: { category: a, problem: b, solution: a },
    };
    expect(parseBlocks(printBlock(block))).toEqual({ blocks: [{ block, isIndented: false }], problems: [] });
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test('no message makes it fail', () => {
  const line = fc.oneof(
    word,
    fc.constantFrom(
      '---ci---',
      '  ---ci---',
      '---/ci---',
      'decisions:',
      '__proto__: x',
      'constructor:',
      'lessons: x',
      '  - ',
      '    covered:',
      '```',
    ),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 20 }), (lines) => Array.isArray(parseBlocks(lines.join('\n')).blocks)),
    { seed: 3, numRuns: 3000 },
  );
});
