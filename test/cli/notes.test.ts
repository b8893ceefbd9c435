import { spawnSync } from 'node:child_process';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { annotationAsDocument, annotationFromDocument } from '../../src/engine/annotations/editing/document.ts';
import { runTend, TEND, TestRepo } from '../support/repo.ts';
import { A, annotated, LONG, SHOP } from '../support/shop.ts';
import { STORE, storeText } from '../support/stores.ts';

const NOTE = { summary: 'Holds a constant.' };

test.each([
  ['JSON', '\uFEFF{"summary": "Holds a constant.",\r\n"keyExports": {"a": "One"}}\r\n'],
  ['sections', '# A note\r\n\r\n## Summary\r\nHolds a constant.\r\n\r\n## Key exports\r\na: One\r\n## risks\r\n'],
])('write reads %s from stdin', (_form, input) => {
  const repo = new TestRepo(SHOP);
  spawnSync(process.execPath, [TEND, 'annotations', 'write', 'src/a.ts'], { cwd: repo.root, input });
  expect(repo.note('mod:shop/src/a')).toEqual({ ...NOTE, keyExports: { a: 'One' } });
});

test('a note comes back from the editor as it went in, however awkward', () => {
  const note = {
    summary: 'Two lines,\n## and a heading',
    assumptions: [],
    flowDescription: '',
    dataFlow: { in: 'cart' },
    stateShape: 'plain: text',
    risks: ['one', { text: 'two', scope: 'boundary', ticket: 7 }],
    mood: { deep: [1] },
  };
  expect(annotationFromDocument(annotationAsDocument(note, ['keyExports', 'sideEffects']))).toEqual(note);
});

test('show finds the code that the note was written for, across a rename', () => {
  const repo = annotated({ 'src/old.ts': LONG }, { 'src/old.ts': NOTE });
  repo.commit({ 'src/old.ts': `${LONG}first();\n` });
  repo.git('mv', 'src/old.ts', 'src/new.ts');
  repo.commit({});
  repo.write({ 'src/new.ts': `${LONG}first();\nsecond();\n` });
  repo.tend('annotations', 'refresh');
  expect(repo.tend('annotations', 'show', 'new').stdout).toContain(
    ' export const value11 = 11;\n+first();\n+second();\n',
  );
});

test('stale notes and orphans are one inbox line each, and warnings for CI [soak]', () => {
  const repo = annotated(
    { 'src/c.ts': A, 'src/d.ts': A },
    Object.fromEntries([...'abcd'].map((name) => [`src/${name}.ts`, NOTE])),
  );
  repo.write({ 'src/a.ts': '', 'src/b.ts': '', 'src/c.ts': null, 'src/d.ts': null });
  expect(repo.json('status').items.map(({ title }) => title)).toEqual([
    '2 stale annotations',
    '2 orphaned annotations, with no file',
  ]);
  expect(
    [repo.tend('check'), repo.tend('check', '--strict'), repo.tend('annotations', 'validate')].map(
      ({ status }) => status,
    ),
  ).toEqual([0, 1, 1]);
});

test("setup adds the server to both clients' settings, keeping comments, other keys and line endings", () => {
  const lines = [
    '{',
    '\t// Our models',
    '\t"model": "a/b",',
    '\t"mcp": {',
    '\t\t"docs": { "type": "remote" }, // theirs',
    '\t},',
    '}',
    '',
  ];
  const repo = new TestRepo({ [STORE]: storeText({}), 'opencode.jsonc': `\uFEFF${lines.join('\r\n')}` });
  expect(repo.json('doctor').findings.map(({ rule }) => rule)).toContain('mcp-not-set-up');
  repo.tend('setup', '--only', 'mcp', '--yes');
  const written = repo.read('opencode.jsonc');
  expect(written.startsWith(`\uFEFF${lines.slice(0, 5).join('\r\n')}\r\n\t\t"tend": {\r\n\t\t\t"type"`)).toBe(true);
  expect(parse(written.slice(1))).toEqual({
    model: 'a/b',
    mcp: { docs: { type: 'remote' }, tend: { type: 'local', command: ['tend', 'mcp'], enabled: true } },
  });
  expect(JSON.parse(repo.read('.mcp.json'))).toEqual({ mcpServers: { tend: { command: 'tend', args: ['mcp'] } } });
  expect(repo.git('status', '--short')).toBe('M opencode.jsonc\n?? .mcp.json');
  expect(repo.json('setup', '--only', 'mcp').changes).toEqual([]);
});

test.each([
  '',
  '{}',
  '{"a":1}',
  '{\n  "a": 1\n}\n',
  '{\n  "mcpServers": {}\n}\n',
  '{\n  "mcpServers": {\n    "b": {}\n  }\n}\n',
])('setup keeps %j valid JSON', (text) => {
  const repo = new TestRepo({ '.mcp.json': text });
  repo.tend('setup', '--yes');
  expect(JSON.parse(repo.read('.mcp.json'))).toMatchObject({
    ...JSON.parse(text || '{}'),
    mcpServers: { tend: { command: 'tend' } },
  });
});

test.each([
  ['{\n"mcp": }', '2: not valid JSON (value expected)'],
  ['{"mcp": {"a": [1,}}', '1: not valid JSON (value expected)'],
  ['```json\n{}\n```', '1: not valid JSON (a Markdown code fence around it)'],
])('setup says why it cannot read the settings %j, and changes nothing', (text, message) => {
  const repo = new TestRepo({ 'opencode.json': text });
  expect(runTend(repo.root, ['setup', '--yes'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`opencode.json:${message}`),
  });
  expect(repo.git('status', '--short')).toBe('');
});

test('paths count from the current folder, and a scope that covers nothing is an error', () => {
  const repo = new TestRepo({ ...SHOP, 'lib/a.ts': A });
  const inLib = (...args) => runTend(repo.path('lib'), ['annotations', ...args]);
  expect([inLib('show', 'a.ts'), inLib('show', '../src/a.ts')].map(({ stdout }) => stdout.split('\n')[0])).toEqual([
    'mod:shop/lib/a',
    'mod:shop/src/a',
  ]);
  expect(
    [inLib('coverage', '--scope', '.').stdout, inLib('coverage', '--scope', '..').stdout].map((line) => line[0]),
  ).toEqual(['1', '3']);
  expect(inLib('validate', '--scope', 'scr')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('covers no node'),
  });
});
