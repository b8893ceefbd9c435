import { expect, test } from 'vitest';
import { query } from '../../src/kb/search/query.ts';
import { parseQuery, search } from '../../src/kb/search/search.ts';
import { snippetOf } from '../../src/kb/search/snippets.ts';
import { page, vaultWith } from '../support/vault.ts';

const FILES = {
  'wiki/index.md': '# Index\n\n- [[Fan Trays]]: how trays are swapped\n- [[Spares]]: the shelf in room nine\n',
  'wiki/hot.md':
    '## Key Recent Facts\n\n- The freeze lasts until Friday.\n\n## Recent Changes\n\n- Saved [[Spares]] shelf.\n',
  'wiki/runbooks/_index-runbooks.md': '## Pages\n\n- [[Fan Trays]]\n',
  'wiki/runbooks/Fan Trays.md': page(
    'runbook',
    '# Fan Trays\n\nIntro #hardware/cooling.\n\n## Swapping\n\nPull the tray within two minutes.\n\n%% hidden remark %%',
  ),
  'wiki/entities/Spares.md': page(
    'entity',
    'One fan is on the shelf, by the Café.\n\n| Part | Count |\n|---|---|\n| edge-1 optic | 4 |\n| edge-12 optic | 9 |',
    'aliases: [Stock]\n',
  ),
  'wiki/concepts/Noise.md': page('concept', 'A profane word. 東京の回線。 The freeze is explained here.'),
};

test.each([
  ['fan', ['Fan Trays', 'Spares', 'index', '_index-runbooks']],
  ['TRAY pull', ['Fan Trays']],
  ['"pull the"', ['Fan Trays']],
  ['"the pull"', []],
  ['cafe', ['Spares']],
  ['stock', ['Spares']],
  ['回線', ['Noise']],
  ['fan type:entity', ['Spares']],
  ['tag:hardware', ['Fan Trays']],
  ['#hard', []],
  ['fan folder:wiki/entities/', ['Spares']],
  ['(.*', []],
])('a search for %s', async (text, names) => {
  const found = search(await vaultWith(FILES), parseQuery(text)).map((hit) => hit.page.name);
  expect(found.slice(0, 2)).toEqual(names.slice(0, 2));
  expect(found.toSorted()).toEqual(names.toSorted());
});

test('typing a word finds what pasting it finds', async () => {
  const [typing, pasting] = [await vaultWith(FILES), await vaultWith(FILES)];
  const scores = (vault, text) => search(vault, parseQuery(text)).map((hit) => [hit.page.path, hit.score]);
  for (const text of ['f', 'fr', 'f', 'fa']) scores(typing, text);
  expect(scores(typing, 'fan')).toEqual(scores(pasting, 'fan'));
});

test('a snippet is the best line, with its words marked', async () => {
  const { line, text, marks } = snippetOf((await vaultWith(FILES)).pageNamed('Stock'), ['cafe', 'shelf']);
  expect(line).toBe(9);
  expect(marks.map(({ start, end }) => text.slice(start, end))).toEqual(['shelf', 'Café']);
});

test('a query cites its passages and says what it read', async () => {
  const vault = await vaultWith(FILES);
  expect(query(vault, 'How do I swap a fan tray?')).toMatchObject({
    mode: 'standard',
    passages: [
      { text: 'Pull the tray within two minutes.', heading: 'Swapping', line: 14, citation: '(Source: [[Fan Trays]])' },
    ],
    pages_read: ['wiki/hot.md', 'wiki/index.md', 'wiki/runbooks/_index-runbooks.md', 'wiki/runbooks/Fan Trays.md'],
    gap: null,
  });
  expect(query(vault, 'edge-1 optic count').passages.map(({ text }) => text)).toEqual([
    '| Part | Count |\n|---|---|\n| edge-1 optic | 4 |',
  ]);
});

test('reading stops when the hot cache answers, unless the query is deep', async () => {
  const vault = await vaultWith(FILES);
  expect(query(vault, 'how long does the freeze last').pages_read).toEqual(['wiki/hot.md']);
  const deep = query(vault, 'be thorough on the freeze');
  expect([deep.mode, deep.passages.map((passage) => passage.page)]).toEqual(['deep', ['Noise', 'hot']]);
});

test.each([
  [
    'quick: pull minutes',
    'The hot cache and the index say nothing about "pull", "minutes". A standard query reads the pages too.',
  ],
  ['the wifi password', 'No page mentions "wifi", "password".'],
  ['optic count of edge-7', 'No page mentions "edge-7".'],
  ['hidden remark', 'No passage mentions "hidden", "remark" together.'],
])('"%s" is a gap', async (question, gap) => {
  expect(query(await vaultWith(FILES), question)).toMatchObject({ passages: [], gap });
});

test('a phrase is found across a line break, but not across paragraphs or values', async () => {
  const vault = await vaultWith({
    'A.md': 'Intro.\n\nThe hold\ntimer ran out.',
    'B.md': '> The hold \n> timer.',
    'C.md': 'On hold\n\nTimer.',
    'D.md': '---\ntags: [hold, timer]\n---\n',
  });
  const { terms } = parseQuery('"hold timer"');
  expect(
    search(vault, { terms, filters: [] })
      .map((hit) => hit.page.name)
      .sort(),
  ).toEqual(['A', 'B']);
  expect(snippetOf(vault.pageNamed('A'), terms)).toEqual({
    line: 3,
    text: 'The hold timer ran out.',
    marks: [{ start: 4, end: 14 }],
  });
  expect(search(vault, parseQuery('"(a [b\\"'))).toEqual([]);
});
