import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { type Binding, cycleItem, motionKeys, paneKeys, unless } from '../../ui/bindings.ts';
import { createTextField } from '../../ui/text-field.ts';
import { hasStore } from '../../workspace/snapshot.ts';
import { openInEditor } from '../files.ts';
import { setUp } from '../shell/actions.ts';
import { interestingLine, readSource } from '../source.ts';
import { confirmNote, editNote, startStore, tidyOrphans } from './actions.ts';
import { type AnnotationsModel, PANES } from './model.ts';
import { LISTS } from './rows.ts';

type AnnotationsKey = Binding<AnnotationsModel>;

const needsCatalog = ({ catalog }: AnnotationsModel): string | undefined =>
  unless(catalog, 'There are no notes to show yet');
const needsMerge = ({ catalog }: AnnotationsModel): string | undefined =>
  unless(!catalog?.working.unwritten, 'Settle the merge first, on the Review screen');

/** A key that writes the selected note. */
function onNote(
  binding: Pick<AnnotationsKey, 'keys' | 'label' | 'hint' | 'confirms'>,
  whyNot: (standing: NodeStatus, model: AnnotationsModel) => string | undefined,
  run: (model: AnnotationsModel, catalog: Catalog, standing: NodeStatus) => unknown,
): AnnotationsKey {
  return {
    ...binding,
    writes: true,
    whyNot: (model) => (model.selected ? (needsMerge(model) ?? whyNot(model.selected, model)) : 'No note is selected'),
    run: (model) => model.catalog && model.selected && run(model, model.catalog, model.selected),
  };
}

const listedIds = ({ rows }: AnnotationsModel): string[] => rows.map(({ id }) => id);
const isRenamed = ({ workbench }: AnnotationsModel, id: string): boolean => workbench.disk.code.moves.has(id);
const needsOrphan = ({ state }: NodeStatus): string | undefined =>
  unless(state === 'orphan', 'This is for orphans: v lists them');
const editsSource = ({ state, selected }: AnnotationsModel): boolean =>
  state.focus === 'code' && selected?.file !== undefined;

function openSource({ workbench, selected }: AnnotationsModel): unknown {
  const file = selected?.file;
  return (
    file && openInEditor(workbench, file, interestingLine(readSource(workbench.disk.snapshot.repo, file) ?? []) + 1)
  );
}

function open(model: AnnotationsModel): void {
  const { row, state, catalog } = model;
  const link = state.focus === 'links' ? model.links[state.linkCursor] : undefined;
  if (link && catalog) model.reveal(catalog.statusOf(link.target));
  else if (row?.members) {
    const collapsed = new Set(state.collapsed);
    if (!collapsed.delete(row.id)) collapsed.add(row.id);
    model.update({ collapsed });
  } else model.update({ focus: 'note' });
}

function focusNext(model: AnnotationsModel, step: number): void {
  model.update({ focus: cycleItem(PANES, model.state.focus, step) });
}

const nextList = ({ state }: AnnotationsModel): (typeof LISTS)[number] => cycleItem(LISTS, state.list, 1);

export const annotationsKeys: AnnotationsKey[] = [
  onNote(
    { keys: ['c'], label: 'confirm that a stale note still holds', hint: 'confirm', confirms: true },
    ({ state }) => unless(state === 'stale', 'Only a stale note needs confirming'),
    confirmNote,
  ),
  {
    keys: ['e'],
    label: 'on the source: open it in the editor',
    hint: 'edit the file',
    writes: true,
    whyNot: (model) =>
      unless(
        editsSource(model),
        (model.selected?.state === 'orphan' && 'An orphan can be moved or removed') ||
          (needsMerge(model) ?? 'No note is selected'),
      ),
    run: openSource,
  },
  onNote(
    {
      keys: ['e'],
      label: 'edit or write the note',
      hint: (model) => (editsSource(model) ? undefined : model.selected?.entry ? 'edit' : 'write a note'),
    },
    ({ state }) => unless(state !== 'orphan', 'An orphan can be moved or removed'),
    editNote,
  ),
  {
    keys: ['d'],
    label: "switch between a stale note's diff and its source",
    hint: ({ state }) => (state.showsSource ? 'diff' : 'source'),
    whyNot: ({ selected }) => unless(selected?.state === 'stale', 'Only a stale note has a diff'),
    run: (model) => model.update({ showsSource: !model.state.showsSource }),
  },
  onNote(
    { keys: ['m'], label: 'move an orphan to its renamed file', hint: 'move' },
    (standing, model) => unless(model.moving, needsOrphan(standing) ?? 'Git knows no new name for its file'),
    (model) => tidyOrphans(model, [model.moving ?? ''], 'move'),
  ),
  onNote({ keys: ['x'], label: 'remove an orphan', hint: 'remove' }, needsOrphan, (model, _catalog, { id }) =>
    tidyOrphans(model, [id], 'remove'),
  ),
  onNote(
    { keys: ['M'], label: 'move every listed orphan that was renamed', hint: 'move all' },
    (standing, model) =>
      needsOrphan(standing) ??
      unless(
        listedIds(model).some((id) => isRenamed(model, id)),
        'None of these was renamed',
      ),
    (model) => tidyOrphans(model, listedIds(model), 'move'),
  ),
  onNote(
    { keys: ['X'], label: 'remove every listed orphan that was not renamed', hint: 'remove all' },
    (standing, model) =>
      needsOrphan(standing) ??
      unless(
        listedIds(model).some((id) => !isRenamed(model, id)),
        'All of these were renamed: M moves them',
      ),
    (model) =>
      tidyOrphans(
        model,
        listedIds(model).filter((id) => !isRenamed(model, id)),
        'remove',
      ),
  ),
  {
    keys: ['n'],
    label: 'go to the next stale or missing note',
    hint: ({ state }) => (state.list === 'tree' ? 'next to do' : undefined),
    whyNot: needsCatalog,
    run: (model) => {
      const cursor = model.nextNeedingWork();
      return cursor === undefined
        ? model.workbench.notify('Nothing in this list needs work')
        : model.update({ cursor, focus: 'list' });
    },
  },
  {
    keys: ['v'],
    label: 'switch between tree, queue and orphans',
    hint: nextList,
    whyNot: needsCatalog,
    run: (model) => model.update({ list: nextList(model), focus: 'list' }),
  },
  {
    keys: ['enter'],
    label: 'fold a folder, read a note, or follow a link',
    hint: ({ row, state }) => (row?.members ? 'fold' : state.focus === 'links' ? 'go there' : undefined),
    moves: true,
    run: open,
  },
  {
    keys: ['I'],
    label: 'start keeping notes in this repository',
    hint: 'start',
    writes: true,
    whyNot: ({ workbench }) => unless(!hasStore(workbench.disk.snapshot), 'This repository keeps notes already'),
    run: startStore,
  },
  {
    keys: ['S'],
    label: 'set up the merge driver and the MCP server',
    writes: true,
    run: ({ workbench }) => setUp(workbench),
  },
  {
    keys: ['r'],
    label: 'read the code again now',
    whyNot: needsCatalog,
    run: ({ workbench }) => workbench.disk.code.scan(),
  },
  {
    keys: ['/'],
    label: 'filter by path, state or summary',
    hint: 'filter',
    whyNot: needsCatalog,
    run: (model) => model.update({ filtering: createTextField(model.state.filter), focus: 'list' }),
  },
  {
    keys: ['escape'],
    label: 'go back, or clear the filter',
    moves: true,
    run: (model) => model.update(model.state.focus === 'list' ? { filter: '' } : { focus: 'list' }),
  },
  ...paneKeys(focusNext, { hint: ({ selected }) => selected && 'pane' }),
  ...motionKeys<AnnotationsModel>((model, motion) => model.move(motion)),
];
