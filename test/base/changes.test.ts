import { renameSync, watch } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { listUndoable } from '../../src/base/changes/undo.ts';
import { openRepo } from '../../src/base/git/repo.ts';
import { apply } from '../../src/workspace/changes.ts';
import { TestRepo } from '../support/repo.ts';
import { entry, STORE, storeText } from '../support/stores.ts';
import { eventually } from '../support/waiting.ts';

const file = (path, before, after) => ({ kind: 'file', path, before, after });

async function twoFiles() {
  const folder = new TestRepo({ a: 'old', b: 'old' });
  const repo = await openRepo(folder.root);
  return { folder, repo, run: (...changes) => apply(repo, { title: 'change', changes }) };
}

test('a set is refused whole if one target has moved on', async () => {
  const { folder, run } = await twoFiles();
  await expect(run(file('a', 'old', 'new'), file('b', 'other', 'new'))).rejects.toThrow(
    'b has changed in the meantime',
  );
  expect(folder.git('status', '--short')).toBe('');
});

test('a set whose last step fails is rolled back', async () => {
  const { folder, repo, run } = await twoFiles();
  folder.write({ '.git/index.lock': '' });
  await expect(run(file('a', 'old', 'new'), { kind: 'index', path: 'a' })).rejects.toThrow('index.lock');
  expect([folder.read('a'), listUndoable(repo)]).toEqual(['old', []]);
});

test('a set that was planned before another process crashed is refused, and the crashed one is rolled back', async () => {
  const { folder, run } = await twoFiles();
  await run(file('a', 'old', 'new'), file('b', 'old', 'new'));
  renameSync(folder.path('.git/tend/undo/1.json'), folder.path('.git/tend/undo/pending.json'));
  folder.write({ b: 'old' });
  await expect(run(file('c', undefined, 'new'))).rejects.toThrow('Rolled back the interrupted change');
  await run(file('c', undefined, 'new'));
  expect(folder.git('status', '--short')).toBe('?? c');
});

test('a change of one entry does not mind a write to another', async () => {
  const { folder, run } = await twoFiles();
  const change = { kind: 'entry', path: STORE, id: 'mod:a', before: entry({}), after: entry({ summary: 'New.' }) };
  folder.write({ [STORE]: storeText({ 'mod:a': entry({}), 'mod:b': entry({}) }) });
  await run(change);
  expect(folder.entries()).toEqual({ 'mod:a': change.after, 'mod:b': entry({}) });
  await expect(run(change)).rejects.toThrow('mod:a has changed in the meantime');
});

test('the latest 100 records are kept [soak]', async () => {
  const { repo, run } = await twoFiles();
  for (let at = 0; at < 103; at++) await run(file(`n${at}`, undefined, ''));
  expect(listUndoable(repo)).toHaveLength(100);
});

const setting = (before, after) => ({ kind: 'config', key: 'tend.test', before, after });

test('a set is refused if a setting of git has changed since it was planned', async () => {
  const { folder, run } = await twoFiles();
  folder.git('config', 'tend.test', 'theirs');
  await expect(run(setting(undefined, 'ours'))).rejects.toThrow('tend.test has changed in the meantime');
  expect(folder.git('config', 'tend.test')).toBe('theirs');
});

test('a setting of git is taken back when a later step fails', async () => {
  const { folder, run } = await twoFiles();
  folder.write({ '.git/index.lock': '' });
  await expect(run(file('a', 'old', 'new'), setting(undefined, 'ours'), { kind: 'index', path: 'a' })).rejects.toThrow(
    'index.lock',
  );
  expect(folder.git('config', 'tend.test')).toBe('');
});

test('a moved text is written to its new file before its old one is removed', async () => {
  const { folder, run } = await twoFiles();
  const touched = [];
  const watcher = watch(folder.root, (_event, name) => ['a', 'moved'].includes(name) && touched.push(name));
  onTestFinished(() => watcher.close());
  await run(file('a', 'old', undefined), file('moved', undefined, 'old'));
  await eventually(() => expect([...new Set(touched)]).toEqual(['moved', 'a']));
});
