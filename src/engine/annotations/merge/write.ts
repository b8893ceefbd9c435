import { createHash } from 'node:crypto';
import type { Change, ChangeSet } from '../../../base/changes/change-set.ts';
import { indexEntries } from '../../../base/git/index-file.ts';
import { plainText } from '../../../base/text.ts';
import { serializeStore } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';

/** Writes a merge that is still only in memory. */
export function mergeChanges({ path, text, store, unwritten }: WorkingStore): Change[] {
  return unwritten ? [{ kind: 'file', path, before: text, after: serializeStore(store) }] : [];
}

/** Writes the merge, or else puts a store in another layout into the canonical one. */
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

/** Compares object ids itself, since asking git would run the repository's filters. */
export async function differsFromIndex({ repo, path, text, isUnmerged }: WorkingStore): Promise<boolean> {
  if (isUnmerged) return true;
  const [staged] = await indexEntries(repo, path);
  if (!staged || text === undefined) return Boolean(staged) !== (text !== undefined);
  const idOf = (content: string): string =>
    createHash(staged.id.length === 40 ? 'sha1' : 'sha256')
      .update(`blob ${Buffer.byteLength(content)}\0`)
      .update(content)
      .digest('hex');
  return idOf(text) !== staged.id && idOf(plainText(text)) !== staged.id;
}
