import type { GroupStatus } from '../../ia/catalog/status.ts';
import { memberOf } from '../../ia/files/library.ts';
import { type Binding, unless } from '../../ui/input/bindings.ts';
import { bench, findSurvivors, generate, newDraft, publish, test } from './actions.ts';
import { accept, addSkeleton, discard, edit, fillGuide, optimize, revise } from './editing.ts';
import { draftFromTemplate, mine } from './mining.ts';
import { benchStep } from './step-bench.ts';
import type { ArtifactsStore } from './store.ts';

type ArtifactsKey = Binding<ArtifactsStore>;

const isMining = ({ focus }: ArtifactsStore): boolean => focus === 'templates';

function onGroup(
  binding: Pick<ArtifactsKey, 'name' | 'keys' | 'label' | 'hint' | 'writes'>,
  whyNot: (status: GroupStatus, store: ArtifactsStore) => string | undefined,
  run: (store: ArtifactsStore, status: GroupStatus) => unknown,
): ArtifactsKey {
  return {
    ...binding,
    whyNot: (store) => (store.selected && !isMining(store) ? whyNot(store.selected, store) : 'No group is selected'),
    run: (store) => store.selected && run(store, store.selected),
  };
}

const needsDraft = ({ group }: GroupStatus): string | undefined =>
  unless(group.isDraft, 'This is for drafts. Press `r` to revise a published group.');
const needsWorkflow = ({ group }: GroupStatus): string | undefined =>
  unless(memberOf(group, 'RAW')?.workflow, 'This needs a workflow without errors');
const needsPublished = ({ snapshot }: ArtifactsStore): string | undefined =>
  unless(
    snapshot.statuses.some(({ group }) => !group.isDraft),
    'Nothing is published yet',
  );
const inWorkflow =
  (hint: string) =>
  ({ item, selected }: ArtifactsStore): string | undefined =>
    item?.kind === 'workflow' && selected?.group.isDraft ? hint : undefined;
const needsRow = (store: ArtifactsStore): string | undefined =>
  unless(store.item && !isMining(store), 'No group is selected');

export const artifactsKeys: ArtifactsKey[] = [
  {
    name: 'open',
    keys: ['enter'],
    label: 'open the group, or the part of it',
    hint: ({ focus }) => (focus === 'catalogue' ? 'open' : undefined),
    moves: true,
    whyNot: needsRow,
    run: (store) => store.focus === 'detail' || store.focusNext(1),
  },
  {
    name: 'edit',
    keys: ['e'],
    label: 'edit the file at this place; a published group is revised first',
    hint: 'edit',
    writes: true,
    whyNot: (store) => unless(store.item?.place && !isMining(store), 'There is no file to edit'),
    run: edit,
  },
  onGroup(
    { name: 'add-step', keys: ['s'], label: 'add a step', hint: inWorkflow('step'), writes: true },
    needsWorkflow,
    (store) => addSkeleton(store, 'step'),
  ),
  onGroup(
    { name: 'add-branch', keys: ['a'], label: 'add a branch to this step', hint: inWorkflow('branch'), writes: true },
    (status, { item }) =>
      needsWorkflow(status) ?? unless(item?.kind === 'workflow' && item.stepId, 'Select a step of the workflow first'),
    (store) => addSkeleton(store, 'branch'),
  ),
  onGroup(
    {
      name: 'bench',
      keys: ['b'],
      label: "try the signature on a line or a log, or the selected step on a device's output",
      hint: 'bench',
    },
    ({ group }) => unless(memberOf(group, 'FS'), 'This group has no signature'),
    (store, status) =>
      store.item?.kind === 'workflow' && store.item.stepId ? benchStep(store, status, store.item.stepId) : bench(store),
  ),
  onGroup(
    { name: 'test', keys: ['t'], label: 'test, and go to what fails or is not covered', hint: 'test' },
    ({ group }) => unless(memberOf(group, 'RAW'), 'This group has no workflow'),
    test,
  ),
  onGroup(
    {
      name: 'mutate',
      keys: ['M'],
      label: 'change one thing at a time, and list what no test notices',
      hint: ({ item }) => (item?.kind === 'tests' ? 'mutate' : undefined),
    },
    needsWorkflow,
    findSurvivors,
  ),
  onGroup(
    {
      name: 'add-tests',
      keys: ['T'],
      label: 'add a test for each uncovered branch, and state the commands that tests send',
      writes: true,
    },
    needsWorkflow,
    (store) => addSkeleton(store, 'tests'),
  ),
  onGroup(
    {
      name: 'accept',
      keys: ['A'],
      label: 'accept the path that a failing test now takes',
      hint: 'accept',
      writes: true,
    },
    (_status, { item }) =>
      unless(item?.kind === 'test' && item.result.status === 'fail', 'Select a failing test first'),
    (store) => store.item?.kind === 'test' && accept(store, store.item.result.name),
  ),
  onGroup(
    { name: 'publish', keys: ['p'], label: 'publish the draft', hint: 'publish', writes: true },
    needsDraft,
    publish,
  ),
  {
    name: 'new',
    keys: ['n'],
    label: 'draft a new fault from a log line or a guide, or from all lines of the selected template',
    hint: (store) => (isMining(store) ? 'draft a fault' : 'new'),
    writes: true,
    run: (store) => (isMining(store) ? draftFromTemplate(store) : newDraft(store)),
  },
  { name: 'mine', keys: ['m'], label: 'mine a log for messages that no signature covers', hint: 'mine', run: mine },
  onGroup(
    { name: 'revise', keys: ['r'], label: 'revise the published group', hint: 'revise', writes: true },
    ({ group }) => unless(!group.isDraft, 'This is a draft already'),
    revise,
  ),
  onGroup(
    { name: 'diff', keys: ['d'], label: 'show the diff from the published group', hint: 'diff' },
    ({ published }) => unless(published, 'Only a revision has a diff'),
    (store) => store.show(({ kind }) => kind === 'changes'),
  ),
  onGroup(
    {
      name: 'fill-gaps',
      keys: ['o'],
      label: "answer questions on the guide's gaps",
      hint: ({ item }) => (item?.kind === 'guide' ? 'fill gaps' : undefined),
      writes: true,
    },
    ({ group }) => unless(memberOf(group, 'RG'), 'This group has no guide'),
    optimize,
  ),
  onGroup(
    {
      name: 'fill-from-workflow',
      keys: ['O'],
      label: "fill the guide's gaps from the workflow",
      hint: ({ item }) => (item?.kind === 'guide' ? 'from workflow' : undefined),
      writes: true,
    },
    needsWorkflow,
    fillGuide,
  ),
  onGroup({ name: 'discard', keys: ['D'], label: 'discard the draft', writes: true }, needsDraft, discard),
  {
    name: 'index',
    keys: ['i'],
    label: 'write the index',
    hint: ({ selected }) => (selected ? undefined : 'index'),
    writes: true,
    whyNot: needsPublished,
    run: (store) => generate(store, 'index'),
  },
  {
    name: 'explorer',
    keys: ['x'],
    label: 'write the explorer page',
    writes: true,
    whyNot: needsPublished,
    run: (store) => generate(store, 'explorer page'),
  },
  {
    name: 'back',
    keys: ['escape'],
    label: 'go back a pane, or clear the filter',
    moves: true,
    hint: (store) => (isMining(store) ? 'back' : undefined),
    run(store) {
      if (isMining(store)) store.setFocus('catalogue');
      else if (store.focus === 'catalogue') store.catalogue.setQuery('');
      else store.focusNext(-1);
    },
  },
];
