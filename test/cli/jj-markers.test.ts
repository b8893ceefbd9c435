import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { entry, ID, STORE, storeText } from '../support/stores.ts';

const lineOf = (id, summary, day) => `    "${id}": ${JSON.stringify(entry({ summary }, day))}`;
const [BASE, LEFT, RIGHT, THIRD] = ['Once.', 'Three times.', 'With backoff.', 'Never.'].map((text, at) =>
  lineOf(ID, text, at + 1),
);
const SHARED = `${lineOf('mod:shop/src/a', 'Holds a.', 1)},`;
const DIFF = ['%%%%%%% diff from: qnlk e30f "base"', `${'\\'.repeat(7)}        to: rqxx f6b3 "left"`];

function conflicted(...lines) {
  const text = [
    '{',
    '  "version": 1,',
    '  "annotations": {',
    '<<<<<<< conflict 1 of 1',
    ...lines,
    '>>>>>>> conflict 1 of 1 ends',
    '  }',
    '}',
    '',
  ];
  const repo = new TestRepo({ [STORE]: storeText({}) });
  repo.write({ [STORE]: text.join('\n') });
  return repo;
}

test.each([
  ['a diff, then a side', [...DIFF, ` ${SHARED}`, `-${BASE}`, `+${LEFT}`, '+++++++ xlxk cfd6 "right"', SHARED, RIGHT]],
  [
    'a side, then a diff',
    [
      '+++++++ Contents of side #1',
      SHARED,
      LEFT,
      '%%%%%%% Changes from base to side #2',
      ` ${SHARED}`,
      `-${BASE}`,
      `+${RIGHT}`,
    ],
  ],
  ['snapshots', ['+++++++ left', SHARED, LEFT, '------- base', SHARED, BASE, '+++++++ right', SHARED, RIGHT]],
])("jj's markers as %s become a review with both sides and the base", (_style, lines) => {
  const repo = conflicted(...lines);
  expect(repo.reviews()).toMatchObject([{ base: 'Once.', ours: 'Three times.', theirs: 'With backoff.' }]);
  repo.tend('annotations', 'resolve', ID, 'summary', '--theirs');
  expect([repo.note().summary, repo.note('mod:shop/src/a').summary]).toEqual(['With backoff.', 'Holds a.']);
});

test('a conflict of three sides names jj, and advises no git command', () => {
  const repo = conflicted(...DIFF, `-${BASE}`, `+${LEFT}`, ...DIFF, `-${BASE}`, `+${RIGHT}`, '+++++++ third', THIRD);
  const before = repo.read();
  const { status, stderr } = repo.tend('annotations', 'merge');
  expect([status, stderr, repo.read()]).toEqual([2, expect.stringMatching(/:4:1: .*jj.* 3 sides/), before]);
  expect(stderr).not.toMatch(/\bgit\b/);
});
