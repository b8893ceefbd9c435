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

test('notes follow a package that changes its name', () => {
  const repo = start();
  repo.write({ 'package.json': '{"name":"store"}' });
  expect(repo.json('annotations', 'refresh').refresh.renamed).toEqual([
    { from: 'mod:shop/src/old', to: 'mod:store/src/old' },
  ]);
});

test('a refresh leaves a note alone if the renamed file has a new one', () => {
  const repo = start();
  repo.git('mv', 'src/old.ts', 'src/new.ts');
  writeNote(repo, 'src/new.ts', { summary: 'Written afresh.' });
  expect(repo.json('annotations', 'refresh').refresh).toMatchObject({ renamed: [], annotations: { orphaned: 1 } });
});

test.each([
  ['merge', false, 'merge'],
  ['rebase', false, 'merge'],
  ['merge', true, 'merge'],
  ['rebase', true, 'refresh'],
])(
  "in a %s (driver: %s), `annotations %s` takes one side's edit to the other's renamed file",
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
    expect(repo.tend('annotations', command).status).toBe(0);
    expect(Object.keys(repo.entries())).toEqual(['mod:shop/src/a', 'mod:shop/src/new']);
    expect(repo.note('mod:shop/src/new')).toEqual({
      ...NOTE,
      risks: ['Too many values'],
      invariants: ['All are numbers'],
    });
    expect(repo.json('check').findings.map(({ rule }) => rule)).toEqual(['not-staged']);
  },
);
