import type { Change, ChangeSet } from '../../../base/changes/change-set.ts';
import { indexEntries } from '../../../base/git/index-file.ts';
import { isBlobOf } from '../../../base/git/objects.ts';
import { plainText } from '../../../base/text.ts';
import { serializeStore } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';

/** Returns the change that writes the merge, if the merge is still only in memory. */
export function mergeChanges({ path, text, store, unwritten }: WorkingStore): Change[] {
  return unwritten ? [{ kind: 'file', path, before: text, after: serializeStore(store) }] : [];
}

/** Plans to write the merge. If there is no merge, it plans to rewrite the store in canonical form. */
export function planMerge(working: WorkingStore): ChangeSet {
  const { path, text, store, unwritten } = working;
  if (unwritten) return { title: `merge ${path}`, changes: mergeChanges(working), locks: [path] };
  const after = text === undefined ? undefined : serializeStore(store);
  return {
    title: `normalize ${path}`,
    changes: after === text ? [] : [{ kind: 'file', path, before: text, after }],
    locks: [path],
  };
}

export function planStage(working: WorkingStore): ChangeSet {
  const { path } = working;
  return { title: `stage ${path}`, changes: [...mergeChanges(working), { kind: 'index', path }], locks: [path] };
}

export async function differsFromIndex({ repo, path, text, isUnmerged }: WorkingStore): Promise<boolean> {
  if (isUnmerged) return true;
  const [staged] = await indexEntries(repo, path);
  if (!staged || text === undefined) return Boolean(staged) !== (text !== undefined);
  return ![text, plainText(text)].some((content) => isBlobOf(staged.id, Buffer.from(content)));
}
