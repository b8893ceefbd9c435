import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test, vi } from 'vitest';
import { hunksBetween } from '../../src/base/changes/preview.ts';
import { shareRows } from '../../src/ui/components/fit.ts';
import { ListStore } from '../../src/ui/stores/list-store.ts';
import { Store } from '../../src/ui/stores/store.ts';
import { codeText, withSyntax } from '../../src/ui/syntax/highlighter.ts';
import { clipboardSequence } from '../../src/ui/terminal/clipboard.ts';
import { patchText } from '../../src/ui/text/diff.ts';
import { dropColumns, plainOf, span, takeColumns } from '../../src/ui/text/line.ts';
import { renderMarkdown } from '../../src/ui/text/markdown.ts';
import { markMatches } from '../../src/ui/text/matches.ts';
import { prose } from '../../src/ui/text/prose.ts';

const inTone = (line, wanted) => line.flatMap(({ text, tone }) => (tone === wanted ? text : []));
const need = (needed, least = 3) => ({ needed, least });

test.each([
  ['a pane that fits gives the rest to one that is cut off', 20, [need(4), need(100)], [4, 16]],
  ['panes that are cut off share evenly', 20, [need(50), need(4), need(100)], [8, 4, 8]],
  ['rows that nobody needs go to the last pane', 20, [need(4), need(5)], [4, 16]],
  ['with too few rows, the tallest gives way first', 8, [need(9, 7), need(9, 3)], [5, 3]],
])('%s', (_rule, total, needs, heights) => {
  expect(shareRows(total, needs)).toEqual(heights);
});

function listOf(ids) {
  const source = { ids, items: () => source.ids.map((id) => ({ id })), idOf: ({ id }) => id, textOf: ({ id }) => id };
  const list = new ListStore(new Store(), source);
  list.restart();
  return { list, source };
}

test.each([
  ['stays on its item when others arrive', ['x', 'y', 'a', 'b', 'c'], 'b'],
  ['goes to the next item that remains', ['x', 'a', 'y', 'c'], 'c'],
  ['goes to the last item if none after it remains', ['a'], 'a'],
  ['selects nothing in an empty list', [], undefined],
])("a list's cursor %s", (_rule, after, selected) => {
  const { list, source } = listOf(['a', 'b', 'c']);
  list.move('down');
  source.ids = after;
  list.reload();
  expect(list.selected?.id).toBe(selected);
});

test('a filter wants all its words, in any order and case, and the cursor survives its end', () => {
  const { list } = listOf(['red fan', 'blue port', 'red port']);
  list.setQuery('PORT red');
  expect(list.items).toEqual([{ id: 'red port' }]);
  list.setQuery('');
  expect(list.cursor).toBe(2);
});

test('a phrase is marked across spans and across a wrapped row, and its characters are only text', () => {
  const rows = markMatches([[span('a (big'), span(' red', 'dim')], [span('  fan) here')]], '(BIG red fan)');
  expect(rows.map((row) => inTone(row, 'match').join(''))).toEqual(['(big red', '  fan)']);
  expect(rows.map(plainOf)).toEqual(['a (big red', '  fan) here']);
});

test('a row that is cut at any column keeps its width', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '漢', 'e\u0301', ' '), minLength: 8, maxLength: 20 });
  fc.assert(
    fc.property(text, text, fc.nat(8), (first, second, column) => {
      const line = [span(first), span(second)];
      expect(stringWidth(plainOf(dropColumns(line, column)))).toBe(stringWidth(first + second) - column);
      expect([column - 1, column]).toContain(stringWidth(plainOf(takeColumns(line, column))));
    }),
    { seed: 1 },
  );
});

test('a key in backticks is a key, and a command keeps its backticks', () => {
  const line = prose('Press `e` or `Esc`, or run `tend check`.');
  expect([inTone(line, 'key'), plainOf(line)]).toEqual([['e', 'Esc'], 'Press e or Esc, or run `tend check`.']);
});

test('the clipboard takes any letters, and refuses a text that a terminal would drop', () => {
  expect(clipboardSequence('é\t漢\n')).toBe(`\x1b]52;c;${Buffer.from('é\t漢\n').toString('base64')}\x1b\\`);
  expect(() => clipboardSequence('x'.repeat(80_000))).toThrow('too long');
});

const colored = (check) => vi.waitFor(check, { timeout: 30_000 });

test.each([
  ['a.ts', 'const a = 1; /* two\nlines */', 'dim', ['/* two', 'lines */']],
  ['tools/b.py', 'def run():\n    return "x"', 'keyword', ['def', 'return']],
  ['main.go', 'package main\nvar x = "y"', 'string', ['"y"']],
  ['RAW1.YML', 'steps:\n  - id: 7 # why', 'keyword', ['steps:', '-', 'id:']],
  ['AGENTS.md', '# Title\n\ntext', 'strong', ['# Title']],
  ['diff', '-old\n+new', 'good', ['+new']],
])('%s gets syntax colours, and keeps its text', async (name, text, tone, pieces) => {
  const line = codeText(text, name);
  await colored(() => expect(inTone(withSyntax(line), tone)).toEqual(pieces));
  expect(plainOf(withSyntax(line))).toBe(text);
});

test('a fence in Markdown gets the colours of its language', async () => {
  await colored(() =>
    expect(inTone(renderMarkdown('```python\nimport os\n```', 40).rows.flat(), 'keyword')).toEqual(['import']),
  );
});

test('in a diff the unchanged lines get syntax colours, and the changed ones stay red and green', async () => {
  const text = patchText([
    { target: 'a.ts', hunks: hunksBetween('let a;\nf(1);\nreturn a;\n', 'let a;\nf(2);\nreturn a;\n') },
  ]);
  await colored(() => expect(inTone(withSyntax(text), 'keyword')).toEqual(['let', 'return']));
  expect([inTone(text, 'removed'), inTone(text, 'added')]).toEqual([['1'], ['2']]);
});
