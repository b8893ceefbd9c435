import type { GroupStatus } from '../../ia/catalog/status.ts';
import { memberOf } from '../../ia/files/library.ts';
import { type Binding, cycleItem, motionKeys, paneKeys, unless } from '../../ui/bindings.ts';
import { createTextField } from '../../ui/text-field.ts';
import { accept, addSkeleton, discard, edit, optimize, revise } from './editing.ts';
import { bench, generate, newDraft, publish, test } from './flows.ts';
import { type ArtifactsModel, PANES } from './model.ts';

type ArtifactsKey = Binding<ArtifactsModel>;

function onGroup(
  binding: Pick<ArtifactsKey, 'keys' | 'label' | 'hint' | 'writes'>,
  whyNot: (status: GroupStatus, model: ArtifactsModel) => string | undefined,
  run: (model: ArtifactsModel, status: GroupStatus) => unknown,
): ArtifactsKey {
  return {
    ...binding,
    whyNot: (model) => (model.selected ? whyNot(model.selected, model) : 'No group is selected'),
    run: (model) => model.selected && run(model, model.selected),
  };
}

const needsDraft = ({ group }: GroupStatus): string | undefined =>
  unless(group.isDraft, 'This is for drafts: r revises a published group');
const needsWorkflow = ({ group }: GroupStatus): string | undefined =>
  unless(memberOf(group, 'RAW')?.workflow, 'This needs a workflow without errors');
const needsPublished = ({ reading }: ArtifactsModel): string | undefined =>
  unless(
    reading.statuses.some(({ group }) => !group.isDraft),
    'Nothing is published yet',
  );
const inWorkflow =
  (hint: string) =>
  ({ item, selected }: ArtifactsModel): string | undefined =>
    item?.kind === 'workflow' && selected?.group.isDraft ? hint : undefined;
const needsRow = ({ item }: ArtifactsModel): string | undefined => unless(item, 'No group is selected');

function turn(model: ArtifactsModel, step: number): void {
  model.update({ focus: cycleItem(PANES, model.state.focus, step) });
}

export const artifactsKeys: ArtifactsKey[] = [
  {
    keys: ['enter'],
    label: 'open the group, or the part of it',
    hint: ({ state }) => (state.focus === 'catalogue' ? 'open' : undefined),
    moves: true,
    whyNot: needsRow,
    run: (model) => model.state.focus === 'detail' || turn(model, 1),
  },
  {
    keys: ['e'],
    label: 'edit the file at this place; a published group is revised first',
    hint: 'edit',
    writes: true,
    whyNot: ({ item }) => unless(item?.place, 'There is no file to edit'),
    run: edit,
  },
  onGroup({ keys: ['s'], label: 'add a step', hint: inWorkflow('step'), writes: true }, needsWorkflow, (model) =>
    addSkeleton(model, 'step'),
  ),
  onGroup(
    { keys: ['a'], label: 'add a branch to this step', hint: inWorkflow('branch'), writes: true },
    (status, { item }) =>
      needsWorkflow(status) ?? unless(item?.kind === 'workflow' && item.stepId, 'Select a step of the workflow first'),
    (model) => addSkeleton(model, 'branch'),
  ),
  onGroup(
    { keys: ['b'], label: 'try the signature on a line or a log', hint: 'bench' },
    ({ group }) => unless(memberOf(group, 'FS'), 'This group has no signature'),
    bench,
  ),
  onGroup(
    { keys: ['t'], label: 'test, and go to what fails or is not covered', hint: 'test' },
    ({ group }) => unless(memberOf(group, 'RAW'), 'This group has no workflow'),
    test,
  ),
  onGroup({ keys: ['T'], label: 'add a test for each uncovered branch', writes: true }, needsWorkflow, (model) =>
    addSkeleton(model, 'tests'),
  ),
  onGroup(
    { keys: ['A'], label: 'accept the path that a failing test now takes', hint: 'accept', writes: true },
    (_status, { item }) =>
      unless(item?.kind === 'test' && item.result.status === 'fail', 'Select a failing test first'),
    (model) => model.item?.kind === 'test' && accept(model, model.item.result.name),
  ),
  onGroup({ keys: ['p'], label: 'publish the draft', hint: 'publish', writes: true }, needsDraft, publish),
  { keys: ['n'], label: 'draft a new fault from a log line or a guide', hint: 'new', writes: true, run: newDraft },
  onGroup(
    { keys: ['r'], label: 'revise the published group', hint: 'revise', writes: true },
    ({ group }) => unless(!group.isDraft, 'This is a draft already'),
    revise,
  ),
  onGroup(
    { keys: ['d'], label: 'show the diff from the published group', hint: 'diff' },
    ({ published }) => unless(published, 'Only a revision has a diff'),
    (model) => model.show(({ kind }) => kind === 'changes'),
  ),
  onGroup(
    {
      keys: ['o'],
      label: "answer questions on the guide's gaps",
      hint: ({ item }) => (item?.kind === 'guide' ? 'fill gaps' : undefined),
      writes: true,
    },
    ({ group }) => unless(memberOf(group, 'RG'), 'This group has no guide'),
    optimize,
  ),
  onGroup({ keys: ['D'], label: 'discard the draft', writes: true }, needsDraft, discard),
  {
    keys: ['i'],
    label: 'write the index',
    hint: ({ selected }) => (selected ? undefined : 'index'),
    writes: true,
    whyNot: needsPublished,
    run: (model) => generate(model, 'index'),
  },
  {
    keys: ['x'],
    label: 'write the explorer page',
    writes: true,
    whyNot: needsPublished,
    run: (model) => generate(model, 'explorer page'),
  },
  {
    keys: ['/'],
    label: 'filter the faults',
    hint: 'filter',
    whyNot: ({ reading }) => unless(reading.statuses.length > 0, 'There is nothing to filter'),
    run: (model) => model.update({ focus: 'catalogue', filtering: createTextField(model.state.filter) }),
  },
  {
    keys: ['escape'],
    label: 'go back a pane, or clear the filter',
    moves: true,
    run: (model) => (model.state.focus === 'catalogue' ? model.update({ filter: '' }) : turn(model, -1)),
  },
  ...paneKeys(turn, { whyNot: needsRow }),
  ...motionKeys<ArtifactsModel>((model, motion) => model.move(motion)),
];
