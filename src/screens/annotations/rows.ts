import { compareText } from '../../base/text.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { isCounted, queueOf } from '../../engine/annotations/freshness/queue.ts';
import { moduleOfExport, shortName } from '../../engine/graph/ids.ts';
import { matches } from '../../ui/text-field.ts';

export const LISTS = ['tree', 'queue', 'orphans'] as const;
export type ListName = (typeof LISTS)[number];

/** A node, or a folder with the nodes below it. */
export interface Row {
  id: string;
  label: string;
  depth: number;
  standing?: NodeStatus;
  members?: NodeStatus[];
}

interface Folder {
  folders: Map<string, Folder>;
  leaves: { label: string; standing: NodeStatus }[];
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
    let [label, folder] = [name, folders.get(name)];
    // A folder that holds only a folder shares its row.
    while (folder?.leaves.length === 0 && folder.folders.size === 1) {
      for (const [inner, only] of folder.folders) [label, folder] = [`${label}/${inner}`, only];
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
  return [...folderRows, ...sorted.map(({ label, standing }) => ({ id: standing.id, label, depth, standing }))];
}

function treeRows(standings: NodeStatus[], collapsed: ReadonlySet<string>): Row[] {
  const emptyFolder = (): Folder => ({ folders: new Map(), leaves: [], members: [] });
  const root = emptyFolder();
  for (const standing of standings) {
    const steps = stepsOf(standing);
    let folder = root;
    for (const name of steps.slice(0, -1)) {
      const inner = folder.folders.get(name) ?? emptyFolder();
      folder.folders.set(name, inner);
      if (isCounted(standing)) inner.members.push(standing);
      folder = inner;
    }
    folder.leaves.push({ label: steps.at(-1) ?? '', standing });
  }
  return rowsUnder(root, '', 0, collapsed);
}

export function rowsOf(catalog: Catalog, list: ListName, filter: string, collapsed: ReadonlySet<string>): Row[] {
  const fits = ({ id, file, state, entry }: NodeStatus): boolean =>
    !filter || matches(`${id} ${file} ${state} ${entry?.annotation.summary ?? ''}`, filter);
  if (list === 'tree') {
    return treeRows(
      [...catalog.statuses.values()].filter((standing) => standing.state !== 'orphan' && fits(standing)),
      filter ? new Set() : collapsed,
    );
  }
  const standings = list === 'queue' ? queueOf(catalog).map(({ nodeStatus }) => nodeStatus) : catalog.where('orphan');
  return standings
    .filter(fits)
    .map((standing) => ({ id: standing.id, label: standing.file ?? shortName(standing.id), depth: 0, standing }));
}
