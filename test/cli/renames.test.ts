import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withDriver } from '../support/repo.ts';
import { annotated, LONG, writeNote } from '../support/shop.ts';

const NOTE = { summary: 'Holds twelve values.' };
const start = () => annotated({ 'src/old.ts': LONG }, { 'src/old.ts': NOTE });
const edit = (repo, file) => repo.write({ [file]: `${LONG}// Edited.\n` });

test.each([
  ['staged', (repo) => repo.git('mv', 'src/old.ts', 'src/new.ts')],
  [
    'not staged, and edited',
    (repo) => [renameSync(repo.path('src/old.ts'), repo.path('src/new.ts')), edit(repo, 'src/new.ts')],
  ],
  [
    'committed twice',
    (repo) => [
      repo.git('mv', 'src/old.ts', 'src/mid.ts'),
      edit(repo, 'src/mid.ts'),
      repo.commit({}),
      repo.git('mv', 'src/mid.ts', 'src/new.ts'),
      repo.commit({}),
    ],
  ],
])('a refresh follows a rename that is %s', (_how, rename) => {
  const repo = start();
  rename(repo);
  const before = repo.read();
  expect(repo.json('annotations', 'orphans').orphans.orphaned).toMatchObject([{ renamedTo: 'mod:shop/src/new' }]);
  repo.tend('annotations', 'refresh', '--dry-run');
  expect(repo.read()).toBe(before);
  repo.tend('annotations', 'refresh', '--cleanup-orphans');
  expect(repo.read()).toBe(before.replace('src/old', 'src/new'));
  repo.tend('undo');
  expect(repo.read()).toBe(before);
});

const movesIn = (repo, ...args) =>
  repo.json('annotations', 'refresh', ...args).refresh.renamed.map(({ from, to }) => `${from} ${to}`);

test('notes follow a package that changes its name, stale ones and one-liners too', () => {
  const repo = annotated({ 'src/old.ts': LONG }, { 'src/old.ts': NOTE, 'src/a.ts': NOTE });
  repo.write({ 'package.json': '{"name":"store"}', 'src/a.ts': '' });
  edit(repo, 'src/old.ts');
  expect(movesIn(repo, '--cleanup-orphans')).toEqual([
    'mod:shop/src/a mod:store/src/a',
    'mod:shop/src/old mod:store/src/old',
  ]);
});

test('notes follow a package whose folder is renamed, but not to a stranger with the same paths [soak]', () => {
  const files = {
    'apps/web/tsconfig.json': '{}',
    'apps/web/main.ts': LONG,
    'apps/other/tsconfig.json': '{}',
    'apps/other/main.ts': '1;\n2;\n',
  };
  const repo = annotated(files, { 'apps/web/main.ts': NOTE });
  repo.git('mv', 'apps/web', 'apps/site');
  edit(repo, 'apps/site/main.ts');
  repo.commit({});
  expect(movesIn(repo)).toEqual(['mod:apps-web/main mod:apps-site/main']);
  repo.git('rm', '-r', 'apps/site');
  expect(movesIn(repo)).toEqual([]);
});

test('a note follows its file into a new package', () => {
  const repo = start();
  repo.write({ 'src/tsconfig.json': '{}' });
  expect(movesIn(repo)).toEqual(['mod:shop/src/old mod:src/old']);
});

test('a note is not moved by an earlier rename of its path, by shared imports, or to another language', () => {
  const repo = annotated({ 'src/old.ts': LONG, 'native/src/old.c': '' }, {});
  repo.git('mv', 'src/old.ts', 'src/new.ts');
  repo.commit({});
  const small = (name) => `import { db } from './db';\nexport function ${name}() {\n}\n`;
  repo.commit({ 'src/old.ts': small('deleteUser') });
  writeNote(repo, 'src/old.ts', NOTE);
  repo.write({ 'src/old.ts': null, 'src/invoice.ts': small('listInvoices') });
  expect(repo.json('annotations', 'refresh').refresh).toMatchObject({ renamed: [], annotations: { orphaned: 1 } });
});

test('if the renamed file has a new note, a refresh leaves the old one, and cleaning up adds its other fields', () => {
  const repo = annotated({ 'src/old.ts': LONG }, { 'src/old.ts': { ...NOTE, risks: ['Kept'] } });
  repo.git('mv', 'src/old.ts', 'src/new.ts');
  writeNote(repo, 'src/new.ts', { summary: 'Written afresh.' });
  expect(movesIn(repo)).toEqual([]);
  expect(movesIn(repo, '--cleanup-orphans')).toHaveLength(1);
  expect(repo.note('mod:shop/src/new')).toEqual({ summary: 'Written afresh.', risks: ['Kept'] });
});

test.each([
  ['merge', false, 'merge'],
  ['rebase', false, 'merge'],
  ['merge', true, 'merge'],
  ['rebase', true, 'refresh'],
])(
  "in a %s (driver: %s), `annotations %s` takes one side's edit to the other's renamed file [soak]",
  (how, hasDriver, command) => {
    const repo = start();
    if (hasDriver) withDriver(repo);
    repo.git('checkout', '-b', 'topic');
    writeNote(repo, 'src/old.ts', { risks: ['Too many values'] });
    repo.commit({});
    repo.git('checkout', 'main');
    repo.git('mv', 'src/old.ts', 'src/new.ts');
    writeNote(repo, 'src/a.ts', NOTE);
    repo.tend('annotations', 'refresh');
    writeNote(repo, 'src/new.ts', { invariants: ['All are numbers'] });
    repo.commit({});
    repo.git(...(how === 'merge' ? ['merge', 'topic'] : ['rebase', 'main', 'topic']));
    if (command === 'refresh') repo.git('add', '--all');
    else expect(repo.reviews()).toEqual([]);
    expect(repo.tend('annotations', command).status).toBe(0);
    expect(Object.keys(repo.entries())).toEqual(['mod:shop/src/a', 'mod:shop/src/new']);
    expect(repo.note('mod:shop/src/new')).toEqual({
      ...NOTE,
      risks: ['Too many values'],
      invariants: ['All are numbers'],
    });
    expect(repo.json('check').findings.map(({ rule }) => rule)).toEqual(command === 'merge' ? ['not-staged'] : []);
  },
);
