import { compareText } from '../../base/text.ts';
import { type CauseGroup, groupsByCause } from '../../engine/annotations/editing/confirm.ts';
import { annotationOf } from '../../engine/annotations/editing/write.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { isCounted, queueOf } from '../../engine/annotations/freshness/queue.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import { moduleOfExport, shortName } from '../../engine/graph/ids.ts';
import { hasAllWords } from '../../ui/text/matches.ts';

export const LISTS = ['tree', 'queue', 'orphans', 'causes'] as const;
export type ListName = (typeof LISTS)[number];

/** A row is a node, or a folder with the nodes below it. */
export interface Row {
  id: string;
  label: string;
  depth: number;
  status?: NodeStatus;
  members?: NodeStatus[];
  /** The row is a changed file, or one of the annotations that its change made stale. */
  group?: CauseGroup;
}

interface Folder {
  folders: Map<string, Folder>;
  leaves: { label: string; status: NodeStatus }[];
  members: NodeStatus[];
}

const WITHOUT_FILES = '(not files)';

function stepsOf({ id, file }: NodeStatus): string[] {
  if (file === undefined) return [WITHOUT_FILES, id];
  return (moduleOfExport(id) ? `${file} · ${id.slice(id.lastIndexOf('/') + 1)}` : file).split('/');
}

function rowsUnder({ folders, leaves }: Folder, path: string, depth: number, collapsed: ReadonlySet<string>): Row[] {
  const names = [...folders.keys()].sort(
    (a, b) => Number(a === WITHOUT_FILES) - Number(b === WITHOUT_FILES) || compareText(a, b),
  );
  const folderRows = names.flatMap((name): Row[] => {
    let label = name;
    let folder = folders.get(name);
    // A folder that holds only a folder shares its row.
    while (folder?.leaves.length === 0 && folder.folders.size === 1) {
      for (const [inner, only] of folder.folders) {
        label = `${label}/${inner}`;
        folder = only;
      }
    }
    const id = `${path}${label}/`;
    return folder
      ? [
          { id, label, depth, members: folder.members },
          ...(collapsed.has(id) ? [] : rowsUnder(folder, id, depth + 1, collapsed)),
        ]
      : [];
  });
  const sorted = leaves.toSorted((a, b) => compareText(a.label, b.label));
  return [...folderRows, ...sorted.map(({ label, status }) => ({ id: status.id, label, depth, status }))];
}

function treeRows(statuses: NodeStatus[], collapsed: ReadonlySet<string>): Row[] {
  const emptyFolder = (): Folder => ({ folders: new Map(), leaves: [], members: [] });
  const root = emptyFolder();
  for (const status of statuses) {
    const steps = stepsOf(status);
    let folder = root;
    for (const name of steps.slice(0, -1)) {
      const inner = folder.folders.get(name) ?? emptyFolder();
      folder.folders.set(name, inner);
      if (isCounted(status)) inner.members.push(status);
      folder = inner;
    }
    folder.leaves.push({ label: steps.at(-1) ?? '', status });
  }
  return rowsUnder(root, '', 0, collapsed);
}

export function rowsOf(catalog: Catalog, list: ListName, filter: string, collapsed: ReadonlySet<string>): Row[] {
  const fits = (status: NodeStatus): boolean => {
    const { id, file, state, entry } = status;
    return !filter || hasAllWords(`${id} ${file} ${state} ${entry ? describeValue(annotationOf(status)) : ''}`, filter);
  };
  if (list === 'tree') {
    return treeRows(
      [...catalog.statuses.values()].filter((status) => status.state !== 'orphan' && fits(status)),
      filter ? new Set() : collapsed,
    );
  }
  if (list === 'causes') {
    return groupsByCause(catalog).flatMap((whole) => {
      const group = {
        ...whole,
        members: whole.members.filter(({ status }) => hasAllWords(whole.file, filter) || fits(status)),
      };
      const rows = group.members.map(({ status }) => ({
        id: `${group.file}\n${status.id}`,
        label: status.file ?? status.id,
        depth: 1,
        status,
        group,
      }));
      return rows.length > 0 ? [{ id: `${group.file}\n`, label: group.file, depth: 0, group }, ...rows] : [];
    });
  }
  const statuses = list === 'queue' ? queueOf(catalog).map(({ nodeStatus }) => nodeStatus) : catalog.where('orphan');
  return statuses
    .filter(fits)
    .map((status) => ({ id: status.id, label: status.file ?? shortName(status.id), depth: 0, status }));
}
