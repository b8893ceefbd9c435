import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FolderEvents } from '../../src/screens/shell/disk/folder-events.ts';
import { temporaryFolder } from '../support/repo.ts';

test('a change is reported in a folder that is new, and in one that has taken the place of another', async () => {
  const root = temporaryFolder();
  const changed = [];
  const aborter = new AbortController();
  onTestFinished(() => aborter.abort());
  new FolderEvents((path) => changed.push(path), aborter.signal).addTree(root);
  for (const name of ['first.md', 'second.md']) {
    changed.length = 0;
    mkdirSync(join(root, 'a/b'), { recursive: true });
    await vi.waitFor(() => expect(changed).toContain(join(root, 'a')));
    writeFileSync(join(root, 'a/b', name), '');
    await vi.waitFor(() => expect(changed).toContain(join(root, 'a/b', name)));
    renameSync(join(root, 'a'), join(root, `old-${name}`));
  }
});
