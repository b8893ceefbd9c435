import type { ChangeSet, EntryChange } from '../../../base/changes/change-set.ts';
import { groupBy } from '../../../base/groups.ts';
import { isObject, objectFrom } from '../../../base/json.ts';
import { compareText, plural } from '../../../base/text.ts';
import type { Catalog, NodeStatus } from '../freshness/catalog.ts';
import type { Cause } from '../freshness/causes.ts';
import { isCounted } from '../freshness/queue.ts';
import { canonicalEntry } from '../store/canonical.ts';
import { counterOf, type Entry, restamped } from '../store/schema.ts';
import { baselineFor, currentHash, requireMerged } from './write.ts';

/** A group is one changed file, and the annotations that its change has made stale. */
export interface CauseGroup {
  file: string;
  members: { status: NodeStatus; cause: Cause }[];
}

/** Groups the stale annotations by cause, the largest group first. One with several causes is in each of their groups. */
export function groupsByCause(catalog: Catalog): CauseGroup[] {
  const members = catalog
    .where('stale')
    .filter(isCounted)
    .flatMap((status) => [...new Map(status.causes.map((cause) => [cause.file, { status, cause }])).values()]);
  const isOwn = ({ status, cause }: CauseGroup['members'][number]): number => Number(status.file === cause.file);
  return [...groupBy(members, ({ cause }) => cause.file)]
    .map(([file, list]) => ({
      file,
      members: list.sort((a, b) => isOwn(b) - isOwn(a) || compareText(a.status.id, b.status.id)),
    }))
    .sort((a, b) => b.members.length - a.members.length || compareText(a.file, b.file));
}

/** Records the present state of one file only. A change elsewhere has not been looked at, so it keeps the annotation stale. */
function confirmedFor(
  catalog: Catalog,
  status: NodeStatus,
  entry: Entry,
  { file, node, hash: recorded, lostId }: Cause,
): Entry {
  const old = isObject(entry.importBaseline) ? entry.importBaseline : {};
  if (file !== status.file) {
    const kept = objectFrom(Object.entries(old).filter(([id]) => id !== lostId));
    const hash = node && node.id !== lostId && currentHash(recorded, node.hashes, node.inConflict);
    return { ...entry, importBaseline: node && hash ? { ...kept, [node.id]: hash } : kept };
  }
  // The new code may have new imports.
  const current = baselineFor(catalog, status);
  const importBaseline = current && objectFrom(Object.entries(current).map(([id, hash]) => [id, old[id] ?? hash]));
  const contentHash = currentHash(entry.contentHash, status.hashes, status.node?.inConflict);
  return objectFrom(
    Object.entries({
      ...entry,
      contentHash,
      importBaseline,
      schemaVersion: Math.max(1, counterOf(entry, 'schemaVersion')),
    }),
  ) as Entry;
}

/** Plans to say that these annotations still hold after the change to one file. It is one change, so one undo takes it back. */
export function planConfirmGroup(catalog: Catalog, { file, members }: CauseGroup, now: Date): ChangeSet {
  const { path } = catalog.working;
  requireMerged(catalog.working);
  const changes = members.flatMap(({ status, cause }): EntryChange[] => {
    const { id, entry } = status;
    const after =
      entry && canonicalEntry(id, restamped(confirmedFor(catalog, status, entry, cause), entry, now) as Entry);
    return after ? [{ kind: 'entry', path, id, before: entry, after }] : [];
  });
  return { title: `confirm ${plural(changes.length, 'annotation')} after a change to ${file}`, changes, locks: [path] };
}

/** Returns the members of a group that have another cause too. */
export const stillStale = ({ members }: CauseGroup): string[] =>
  members.flatMap(({ status }) => (status.causes.length > 1 ? status.id : []));
