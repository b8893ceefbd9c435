import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lint } from '../../src/kb/lint/lint.ts';
import { parsePage } from '../../src/kb/pages/page.ts';
import { loadVault } from '../../src/kb/vault/load.ts';
import { Resolver } from '../../src/kb/vault/resolver.ts';
import { findingsIn, folderWith, placed, vaultWith } from '../support/vault.ts';

const HOME = `---
related: ["[[Note]]", '[[Note#Part two]]']
also: "[text](My%20Note.md)"
---
# Home

[[Note]] [[note.md]] [[deep/Note|shown]] [[ Note ]] [[Note#Part two]] [[Note#part TWO#Q A]] [[Note#^block-1]] [[#Home]]
![[picture.png|100x145]] ![[manual.pdf#page=3]] [text](My%20Note.md#Top) [text](<My Note>) ![alt](files/picture.png "title")
[[IOS 7.9]] [[./deep/Note]] [[/deep/Note]] [[Cafe\u0301]] [[.raw/source.md]] [[Note#^row]] [site](https://example.com/Gone.md)

| Link | Code |
|---|---|
| [[Note\\|in a table]] | \`[[Gone]]\` |

\`\`a \` [[Gone]]\`\` \\[\\[Gone\\]\\] %% [[Gone]] %% <!-- [[Gone]] --> [[]] [[## search]] $$ [[1, 2]] $$ [[{{date}}]]

%%
# Hidden

[[Gone]]
%%

\`\`\`
[[Gone]]
\`\`\`

    [[Gone]]

> - ~~~
>   [[Gone]]
>   ~~~

[^1]: [[Note]]
`;

const VAULT = {
  'Home.md': HOME,
  'deep/Note.md': '# Part two\n\nText. ^block-1\n\n## Q: A?\n\n| a |\n|---|\n| b |\n\n^row\n',
  'My Note.md': 'Top\n===\n',
  'IOS 7.9.md': '',
  'Café.md': '',
  'files/picture.png': '\0',
  'files/manual.pdf': '\0',
  '.raw/source.md': '',
};

test('every link that Obsidian opens is alive, and examples of links are none', async () => {
  const { findings, counts } = await lint(await vaultWith(VAULT));
  expect(findings).toEqual([]);
  expect(counts.wikilinks).toBe(21);
});

test.each([
  ['LF', (text) => text],
  ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('one dead link is one finding, with its line and column (%s)', async (_name, saved) => {
  const text = saved(HOME.replace('[[Note\\|in a table]]', '[[Note\\|a]] [[Gone\\|b]]'));
  expect(await findingsIn({ ...VAULT, 'Home.md': text })).toEqual(['dead-link Home.md:13:15']);
});

test.each([
  ['[[Note#Nowhere]]', 'missing-heading'],
  ['[[Note#Q A#Part two]]', 'missing-heading'],
  ['[x](Note.md#part-two)', 'missing-heading'],
  ['[[Home#Hidden]]', 'missing-heading'],
  ['[[Note#^nowhere]]', 'missing-block'],
  ['[[picture]]', 'dead-link'],
  ['[[deep]]', 'dead-link'],
  ['[[/Note]]', 'dead-link'],
  ['[[.raw/none.md]]', 'dead-link'],
  ['[![a](none.png)](https://example.com)', 'dead-link'],
  ['100%% sure [[Gone]]', 'dead-link'],
  ['it costs $5 [[Gone]] or $6', 'dead-link'],
])('%s is a %s', async (text, rule) => {
  expect((await findingsIn({ ...VAULT, 'Other.md': text })).map((finding) => finding.split(' ')[0])).toEqual([rule]);
});

test('a name that two files share opens the exact path, then the nearest, then the shortest', async () => {
  const resolver = new Resolver(['x/long/A.md', 'z/A.md', 'y/A.md', 'B.md', 'y/B.md'], () => false);
  expect(resolver.resolve('A', 'x/long/From.md')).toBe('x/long/A.md');
  expect(resolver.resolve('A', 'w/From.md')).toBe('y/A.md');
  expect(resolver.resolve('long/a', 'y/From.md')).toBe('x/long/A.md');
  expect(resolver.resolve('../z/A', 'y/From.md')).toBe('z/A.md');
  expect(resolver.resolve('B', 'y/From.md')).toBe('B.md');
  expect(await findingsIn({ 'a/X.md': '', 'b/X.md': '', 'C.md': '[[X]] [[a/X]]' })).toEqual([
    'ambiguous-link C.md:1:1',
  ]);
});

test('tags, aliases and callouts are read as Obsidian reads them', () => {
  const { tags, aliases, callouts, properties } = parsePage(
    'A.md',
    '---\nTags: Solo\naliases: NO\nversion: 1.10\n---\n# Title\n\n#a/B #2026 #y2026 x#no `#code` #🎉\n\n> [!GAP]- Why\n> > [!stale]\n',
  );
  expect(tags).toEqual(['solo', 'a/b', 'y2026', '🎉']);
  expect(aliases).toEqual(['NO']);
  expect(properties.get('version').values).toEqual(['1.10']);
  expect(callouts.map(({ type, title }) => [type, title])).toEqual([
    ['gap', 'Why'],
    ['stale', ''],
  ]);
  expect(parsePage('B.md', '---\n{"tags": ["json"]}\n---\n').tags).toEqual(['json']);
});

test('files that cannot be read are findings, and links to them stay alive', async () => {
  const root = folderWith({
    'Home.md': '[[Binary]] [[Huge#Any]] [[Latin]] [[Outside]]',
    'Binary.md': 'a\0b',
    'Huge.md': 'x'.repeat(5 * 1024 * 1024 + 1),
    'Latin.md': Buffer.from('caf\xe9', 'latin1'),
    'Twice.md': '---\na: 1\na: 2\n---\n',
    'Open.md': '---\ntype: x\n\nText\n',
    'Late.md': '\n# Title\n---\ntype: x\n---\n',
    'Bare.md': '---\nrelated:\n  - [[Home]]\n---\n',
    'Bomb.md': `---\na: &a [x, x]\n${Array.from({ length: 40 }, (_, at) => `b${at}: &a [*a, *a]\n`).join('')}---\n`,
  });
  symlinkSync('.', join(root, 'again'));
  symlinkSync('self.md', join(root, 'self.md'));
  symlinkSync('gone', join(root, 'nowhere.md'));
  symlinkSync(folderWith({ 'Outside.md': 'a secret, and [[Gone]]' }), join(root, 'shared'));
  const vault = await loadVault({ root, folder: '' });
  expect(placed((await lint(vault)).findings)).toEqual([
    'unquoted-link Bare.md:3:5',
    'binary-file Binary.md:1:1',
    'too-large Huge.md:1:1',
    'invalid-front-matter Late.md:3:1',
    'not-utf8 Latin.md:1:1',
    'invalid-front-matter Open.md:1:1',
    'invalid-front-matter Twice.md:3:1',
    'symlink-loop again:1:1',
    'broken-symlink nowhere.md:1:1',
    'symlink-loop self.md:1:1',
    'symlink shared:1:1',
  ]);
  expect(vault.pages.map(({ name }) => name)).not.toContain('Outside');
});

test('orphans and empty sections in another layout are found on request', async () => {
  const files = { 'A.md': '[[B]] [[A]]\n\n## Empty\n%% later %%\n\n## Parent\n### Child\nText', 'B.md': '' };
  expect(await findingsIn(files)).toEqual([]);
  expect(await findingsIn(files, true)).toEqual(['orphan A.md:1:1', 'empty-section A.md:3:1']);
});
