import { expect, test } from 'vitest';
import { proposeText } from '../../../src/engine/annotations/merge/proposal.ts';
import { fromProse } from '../../../src/engine/annotations/review/prose.ts';
import { reviewsIn } from '../../../src/engine/annotations/review/review.ts';
import { parseStore } from '../../../src/engine/annotations/store/parse.ts';
import { serializeStore } from '../../../src/engine/annotations/store/store.ts';
import { entry, storeText } from '../../support/stores.ts';

const rewritten = (text) => serializeStore(parseStore(text, 'store.json'));

test.each(['', ' \n', '{"annotations":{}}'])('%j is the empty store', (text) => {
  expect(rewritten(text)).toBe('{\n  "version": 1,\n  "annotations": {}\n}\n');
});

test('an older form is written in the canonical order, without its defaults', () => {
  const annotation = {
    risks: [{ scope: 'local', text: 'é' }],
    keyExports: { b: '', A: '', 10: '', 9: '' },
    summary: 's',
    patterns: [],
  };
  const old = {
    nodeId: 'x',
    nodeType: 'module',
    schemaVersion: 1,
    pass: 1,
    annotation,
    importBaseline: {},
    updatedAt: 't',
    contentHash: 'h',
  };
  expect(rewritten(storeText({ 'mod:a': old })).split('\n')[3]).toBe(
    '    "mod:a": {"contentHash":"h","updatedAt":"t","annotation":{"summary":"s","keyExports":{"9":"","10":"","A":"","b":""},' +
      '"risks":[{"text":"é","scope":"local"}],"patterns":[]},"importBaseline":{}}',
  );
});

test('a number too long for a double keeps its digits', () => {
  const text = storeText({ 'mod:a': entry({ ticket: 1 }) }).replace('"ticket":1', '"ticket":12345678901234567890');
  expect(rewritten(text)).toBe(text);
});

test('a key repeated inside one entry is an error, not a silent loss', () => {
  const text = storeText({ 'mod:a': entry({ keyExports: { a: '1', b: '2' } }) }).replace('"b"', '"a"');
  expect(() => rewritten(text)).toThrow(/store.json:4:\d+: duplicate key "a"/);
});

test('markers are read as repovine leaves them after later merges', () => {
  const assumptions = [
    '[merge-review:keyExports.a.b:c/d:ours] two\nlines',
    '[merge-review:keyExports.a.b:c/d:theirs] x:ours] y',
    '[merge-review:keyExports.a.b:c/d:ours] older',
    '[merge-review:dataFlow:ours] {"in":"cart"}',
    '[merge-review:dataFlow:theirs] 42',
  ];
  const reviews = reviewsIn('mod:a', JSON.stringify(entry({ assumptions, patterns: ['merge-review:summary'] })));
  expect(
    reviews.map(({ field, ours, theirs, others }) => [
      field,
      ours?.value,
      theirs?.value,
      others.map(({ value }) => value),
    ]),
  ).toEqual([
    ['dataFlow', { in: 'cart' }, '42', []],
    ['keyExports.a.b:c/d', 'two\nlines', 'x:ours] y', ['older']],
    ['summary', undefined, undefined, []],
  ]);
});

test('an item that joined a list after its review was made is on both sides', () => {
  const assumptions = [
    '[merge-review:risks:ours] ["A1"]',
    '[merge-review:risks:theirs] ["A2"]',
    '[merge-review:risks:base] ["A"]',
  ];
  const [review] = reviewsIn('mod:a', JSON.stringify(entry({ assumptions, risks: ['A2', 'Later'] })));
  expect([review.ours.value, review.theirs.value]).toEqual([
    ['A1', 'Later'],
    ['A2', 'Later'],
  ]);
});

test.each([
  ['Reads basket. Returns cents.', 'Reads cart. Returns euros.', 'Reads basket. Returns euros.'],
  ['Reads basket. Returns cents.', 'Reads order. Returns cents.', undefined],
  ['Reads cart. Returns cents. Fast.', 'Reads cart. Returns cents. Pure.', undefined],
])('the proposal for %j and %j is %j', (ours, theirs, proposal) => {
  expect(proposeText({ base: 'Reads cart. Returns cents.', ours, theirs })).toBe(proposal);
});

test('a list is read as people type it', () => {
  expect(fromProse('risks', '\uFEFF* Slow\r\n\r\n[Boundary] Frozen \r\n', 'list')).toEqual([
    'Slow',
    { text: 'Frozen', scope: 'boundary' },
  ]);
  expect(fromProse('sideEffects', '- IO-write (fs): a log\ntime', 'list')).toEqual([
    { kind: 'io-write', subtype: 'fs', description: 'a log' },
    { kind: 'time' },
  ]);
});
