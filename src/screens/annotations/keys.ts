import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { type Binding, cycleItem, unless } from '../../ui/input/bindings.ts';
import { hasStore } from '../../workspace/snapshot.ts';
import { setUp } from '../shared/changes.ts';
import { openInEditor } from '../shared/editing.ts';
import { interestingLine, readSource } from '../shared/source.ts';
import { chooseImpact, confirmAnnotation, confirmGroup, editAnnotation, startStore, tidyOrphans } from './actions.ts';
import { LISTS } from './rows.ts';
import type { AnnotationsStore } from './store.ts';

type AnnotationsKey = Binding<AnnotationsStore>;

const needsCatalog = ({ catalog }: AnnotationsStore): string | undefined =>
  unless(catalog, 'There are no annotations to show yet');
const needsMerge = ({ catalog }: AnnotationsStore): string | undefined =>
  unless(!catalog?.working.unwritten, 'Resolve the merge first, on the Review screen');

/** Returns a binding that writes the selected annotation. */
function onAnnotation(
  binding: Pick<AnnotationsKey, 'name' | 'keys' | 'label' | 'hint' | 'confirms'>,
  whyNot: (status: NodeStatus, store: AnnotationsStore) => string | undefined,
  run: (store: AnnotationsStore, catalog: Catalog, status: NodeStatus) => unknown,
): AnnotationsKey {
  return {
    ...binding,
    writes: true,
    whyNot: (store) =>
      store.selected ? (needsMerge(store) ?? whyNot(store.selected, store)) : 'No annotation is selected',
    run: (store) => store.catalog && store.selected && run(store, store.catalog, store.selected),
  };
}

const listedIds = ({ list }: AnnotationsStore): string[] => list.items.map(({ id }) => id);
const isRenamed = ({ workbench }: AnnotationsStore, id: string): boolean => workbench.disk.code.moves.has(id);
const needsOrphan = ({ state }: NodeStatus): string | undefined =>
  unless(state === 'orphan', 'This is for orphans. Press `v` to list them.');
const editsSource = ({ focus, selected }: AnnotationsStore): boolean =>
  focus === 'code' && selected?.file !== undefined;

const brokenPlace = ({ workbench }: AnnotationsStore) => workbench.disk.snapshot.problem?.place;

function openSource(store: AnnotationsStore): unknown {
  const { workbench, selected } = store;
  const broken = brokenPlace(store);
  if (broken) return openInEditor(workbench, broken.file, broken.line);
  const file = selected?.file;
  return file && openInEditor(workbench, file, interestingLine(readSource(workbench.disk.snapshot.repo, file)) + 1);
}

function open(store: AnnotationsStore): void {
  const { list, links, focus, catalog } = store;
  if (focus === 'links' && links.selected && catalog) store.reveal(catalog.statusOf(links.selected.target));
  else if (list.selected?.members) store.toggleFolder(list.selected.id);
  else if (list.selected) store.setFocus('annotation');
}

const nextList = ({ listName }: AnnotationsStore): (typeof LISTS)[number] => cycleItem(LISTS, listName, 1);

export const annotationsKeys: AnnotationsKey[] = [
  onAnnotation(
    {
      name: 'confirm',
      keys: ['c'],
      label: 'confirm that a stale annotation still holds',
      hint: 'confirm',
      confirms: true,
    },
    ({ state }) => unless(state === 'stale', 'Only a stale annotation needs confirming'),
    confirmAnnotation,
  ),
  {
    name: 'confirm-cause',
    keys: ['c'],
    label: 'on a cause: confirm all the annotations that it affects',
    hint: 'confirm all',
    writes: true,
    confirms: true,
    whyNot: (store) => unless(store.group && !store.selected, 'No cause is selected') ?? needsMerge(store),
    run: (store) => store.catalog && store.group && confirmGroup(store, store.catalog, store.group),
  },
  {
    name: 'causes',
    keys: ['w'],
    label: 'group the stale annotations by why they are stale',
    hint: ({ selected, listName }) => (selected?.state === 'stale' && listName !== 'causes' ? 'by cause' : undefined),
    whyNot: needsCatalog,
    run: (store) => store.showList(store.listName === 'causes' ? 'tree' : 'causes'),
  },
  {
    name: 'impact',
    keys: ['i'],
    label: 'list what depends on the module, or on one of its exports',
    whyNot: ({ selected, catalog, group }) =>
      unless(selected?.node ?? catalog?.graph.nodeAt(group?.file), 'No module is selected'),
    run: chooseImpact,
  },
  {
    name: 'edit-file',
    keys: ['e'],
    label: 'on the source, or a store that is not valid: open it in the editor',
    hint: 'edit the file',
    writes: true,
    whyNot: (store) =>
      unless(
        editsSource(store) || brokenPlace(store),
        (store.selected?.state === 'orphan' && 'An orphan can be moved or removed') ||
          (needsMerge(store) ?? 'No annotation is selected'),
      ),
    run: openSource,
  },
  onAnnotation(
    {
      name: 'edit',
      keys: ['e'],
      label: 'edit or write the annotation',
      hint: ({ selected }) => (selected?.entry ? 'edit' : 'annotate'),
    },
    ({ state }) => unless(state !== 'orphan', 'An orphan can be moved or removed'),
    editAnnotation,
  ),
  {
    name: 'source',
    keys: ['d'],
    label: "switch between a stale annotation's diff and its source",
    hint: ({ showsSource }) => (showsSource ? 'diff' : 'source'),
    whyNot: ({ selected }) => unless(selected?.state === 'stale', 'Only a stale annotation has a diff'),
    run: (store) => store.toggleSource(),
  },
  onAnnotation(
    { name: 'move', keys: ['m'], label: 'move an orphan to its renamed file', hint: 'move' },
    (status, store) => unless(store.moving, needsOrphan(status) ?? 'Git knows no new name for its file'),
    (store) => tidyOrphans(store, [store.moving ?? ''], 'move'),
  ),
  onAnnotation(
    { name: 'remove', keys: ['x'], label: 'remove an orphan', hint: 'remove' },
    needsOrphan,
    (store, _catalog, { id }) => tidyOrphans(store, [id], 'remove'),
  ),
  onAnnotation(
    { name: 'move-all', keys: ['M'], label: 'move every listed orphan that was renamed', hint: 'move all' },
    (status, store) =>
      needsOrphan(status) ??
      unless(
        listedIds(store).some((id) => isRenamed(store, id)),
        'None of these was renamed',
      ),
    (store) => tidyOrphans(store, listedIds(store), 'move'),
  ),
  onAnnotation(
    { name: 'remove-all', keys: ['X'], label: 'remove every listed orphan that was not renamed', hint: 'remove all' },
    (status, store) =>
      needsOrphan(status) ??
      unless(
        listedIds(store).some((id) => !isRenamed(store, id)),
        'All of these were renamed. Press `M` to move them.',
      ),
    (store) =>
      tidyOrphans(
        store,
        listedIds(store).filter((id) => !isRenamed(store, id)),
        'remove',
      ),
  ),
  {
    name: 'next-to-do',
    keys: ['n'],
    label: 'go to the next stale or missing annotation',
    hint: ({ listName }) => (listName === 'tree' ? 'next to do' : undefined),
    whyNot: needsCatalog,
    run: (store) => store.selectNextToDo() || store.workbench.notify('Nothing in this list needs work'),
  },
  {
    name: 'next-list',
    keys: ['v'],
    label: 'switch between tree, queue, orphans and causes',
    hint: nextList,
    whyNot: needsCatalog,
    run: (store) => store.showList(nextList(store)),
  },
  {
    name: 'open',
    keys: ['enter'],
    label: 'fold a folder, read an annotation, or follow a link',
    hint({ list, focus }) {
      if (focus === 'links') return 'go there';
      return list.selected?.members && 'fold';
    },
    moves: true,
    run: open,
  },
  {
    name: 'start',
    keys: ['I'],
    label: 'start keeping annotations in this repository',
    hint: 'start',
    writes: true,
    whyNot: ({ workbench }) => unless(!hasStore(workbench.disk.snapshot), 'This repository keeps annotations already'),
    run: startStore,
  },
  {
    name: 'set-up',
    keys: ['S'],
    label: 'set up the merge driver and the MCP server',
    writes: true,
    run: ({ workbench }) => setUp(workbench),
  },
  {
    name: 'scan',
    keys: ['r'],
    label: 'read the code again now',
    whyNot: needsCatalog,
    run: ({ workbench }) => workbench.disk.code.scan(),
  },
  {
    name: 'back',
    keys: ['escape'],
    label: 'go back, or clear the filter',
    moves: true,
    run: (store) => (store.focus === 'list' ? store.list.setQuery('') : store.setFocus('list')),
  },
];
