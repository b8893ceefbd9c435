import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openRepo } from '../../src/base/git/repo.ts';
import { FolderEvents } from '../../src/screens/shell/disk/folder-events.ts';
import { WorkTreeEvents } from '../../src/screens/shell/disk/work-tree-events.ts';
import { TestRepo, temporaryFolder } from '../support/repo.ts';
import { eventually } from '../support/waiting.ts';

test('a change is reported in a folder that is new, and in one that has taken the place of another', async () => {
  const root = temporaryFolder();
  const changed = [];
  const aborter = new AbortController();
  onTestFinished(() => aborter.abort());
  new FolderEvents((path) => changed.push(path), aborter.signal).addTree(root);
  for (const name of ['first.md', 'second.md']) {
    changed.length = 0;
    mkdirSync(join(root, 'a/b'), { recursive: true });
    await eventually(() => expect(changed).toContain(join(root, 'a')));
    writeFileSync(join(root, 'a/b', name), '');
    await eventually(() => expect(changed).toContain(join(root, 'a/b', name)));
    renameSync(join(root, 'a'), join(root, `old-${name}`));
  }
});

test('a file in an empty folder is reported, and an ignored one only if it is wanted', async () => {
  const folder = new TestRepo({ '.gitignore': 'build.log\ndraft.md\n', 'src/a.ts': '' });
  mkdirSync(folder.path('src/empty'), { recursive: true });
  const repo = await openRepo(folder.root);
  const changed = new Set();
  const aborter = new AbortController();
  onTestFinished(() => aborter.abort());
  const listener = {
    isWanted: (path) => path.endsWith('draft.md'),
    onChange: (path) => changed.add(relative(repo.root, path)),
  };
  await new WorkTreeEvents(repo, listener, aborter.signal).start();
  folder.write({ 'build.log': 'a', 'draft.md': 'a', 'src/empty/b.ts': 'a' });
  await eventually(() => expect([...changed].sort()).toEqual(['draft.md', 'src/empty/b.ts']));
});
