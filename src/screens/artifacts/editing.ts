import { summarizeCounts } from '../../base/findings.ts';
import { plural } from '../../base/text.ts';
import { hasFailed } from '../../ia/bundles/suite.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import { planAccept } from '../../ia/curation/accept.ts';
import { planGuideFromWorkflow } from '../../ia/curation/guide-from-workflow.ts';
import { fileWithQuestions, planOptimize } from '../../ia/curation/optimize.ts';
import { planDiscard, planRevise } from '../../ia/curation/revise.ts';
import { planSkeleton, type SkeletonKind } from '../../ia/curation/skeletons.ts';
import { type Library, memberOf } from '../../ia/files/library.ts';
import { span } from '../../ui/text/line.ts';
import { propose } from '../shared/changes.ts';
import { openInEditor } from '../shared/editing.ts';
import { isProblem } from './outline.ts';
import type { ArtifactsStore } from './store.ts';

/** Every write is planned from a new snapshot, since agents write while a person looks. */
export async function freshLibrary(store: ArtifactsStore): Promise<Library> {
  await store.workbench.disk.artifacts.refresh();
  return store.snapshot.library;
}

export function verdictOf({ findings, results }: GroupStatus): { text: string; isGood: boolean } {
  const failed = results.filter(hasFailed).length;
  const errors = summarizeCounts(
    findings.filter(({ rule }) => rule !== 'test-failed'),
    ['error'],
  );
  const passed = results.length > 0 ? `${plural(results.length, 'test')} passed` : 'no tests';
  const tests = failed > 0 ? `${failed} of ${plural(results.length, 'test')} failed` : passed;
  return {
    text: failed > 0 && !errors ? tests : `${errors || 'No errors'}, ${tests}`,
    isGood: !errors && failed === 0,
  };
}

async function editAt(store: ArtifactsStore, file: string, line: number): Promise<void> {
  await openInEditor(store.workbench, file, line);
  if (!store.selected) return;
  const { text, isGood } = verdictOf(store.selected);
  if (!isGood && store.item && !isProblem(store.item)) store.show(isProblem);
  store.workbench.notify(text, isGood ? 'good' : 'bad');
}

/** Makes the selected published group a draft, or goes to the draft that it has. */
export async function revise(store: ArtifactsStore, { group }: GroupStatus): Promise<void> {
  const shown = store.item?.id;
  const { set, result } = planRevise(await freshLibrary(store), group.folder);
  await store.workbench.apply(set);
  store.select(result.folder);
  store.show(({ id }) => id === shown);
  store.workbench.notify(
    set.changes.length > 0 ? 'This is the draft. Press `p` to publish it.' : 'This is the draft that it has already',
  );
}

/** Published files change only by publishing, so a key that edits offers a revision first. */
async function draftToEdit(store: ArtifactsStore): Promise<GroupStatus | undefined> {
  const { selected, workbench, snapshot } = store;
  if (!selected || selected.group.isDraft) return selected;
  const hasDraft = snapshot.statuses.some(({ published }) => published === selected.group);
  const text = [
    span(
      `${selected.id} is published. A revision is a draft of it: publishing that keeps the number and raises the version.`,
    ),
  ];
  if (
    !(await workbench.ask({
      title: `Revise ${selected.id}?`,
      text,
      choices: ['Cancel', hasDraft ? 'Go on in its draft' : 'Revise it'],
    }))
  )
    return undefined;
  await revise(store, selected);
  return store.selected;
}

export async function edit(store: ArtifactsStore): Promise<void> {
  if (store.selected && !(await draftToEdit(store))) return;
  const { item, detail } = store;
  if (item?.place)
    await editAt(
      store,
      item.place.file,
      item.kind === 'guide' ? (detail.shown.content.sourceLines?.[detail.shown.top] ?? 1) : item.place.line,
    );
}

export async function addSkeleton(store: ArtifactsStore, kind: SkeletonKind): Promise<void> {
  const stepId = store.item?.kind === 'workflow' ? store.item.stepId : undefined;
  const library = (await draftToEdit(store)) && (await freshLibrary(store));
  if (!library || !store.selected) return;
  const plan = planSkeleton(library, store.selected.group, kind, stepId);
  const { file, line, added } = plan.result;
  if (
    !(await propose(
      store.workbench,
      plan,
      `Add ${kind === 'tests' ? plural(added.length, 'test') : `a ${kind}`}?`,
      kind === 'tests' ? 'Add' : 'Add and edit',
    )) ||
    added.length === 0
  )
    return;
  store.show(
    ({ id }) => id === { tests: `test ${added[0]}`, step: `step ${added[0]}`, branch: `step ${stepId}` }[kind],
  );
  if (kind === 'tests') store.workbench.notify(`Added ${plural(added.length, 'test')}`, 'good');
  else await editAt(store, file, line);
}

/** Does one round of questions. It asks them in the editor, and then offers to put the answers in the guide. */
export async function optimize(store: ArtifactsStore): Promise<void> {
  const { workbench } = store;
  const draft = await draftToEdit(store);
  const guide = draft && memberOf(draft.group, 'RG')?.file;
  if (!guide) return;
  const { reader } = await freshLibrary(store);
  const waiting = fileWithQuestions(reader, guide);
  const plan = waiting ? undefined : planOptimize(reader, guide, new Date());
  if (plan?.result.gaps === 0) return workbench.notify('The guide has no gaps');
  if (plan) await workbench.apply(plan.set);
  const file = plan?.result.file ?? waiting ?? guide;
  await openInEditor(
    workbench,
    file,
    reader
      .text(file)
      .split('\n')
      .findIndex((line) => line.includes('**Answer:**')) + 1,
  );
  await propose(workbench, planOptimize(reader, file, new Date()), 'Put the answers in the guide?', 'Apply');
}

export async function fillGuide(store: ArtifactsStore): Promise<void> {
  const library = (await draftToEdit(store)) && (await freshLibrary(store));
  if (library && store.selected)
    await propose(
      store.workbench,
      planGuideFromWorkflow(library, store.selected.group),
      'Fill the guide from the workflow?',
      'Fill it',
    );
}

export async function discard(store: ArtifactsStore, { group, name }: GroupStatus): Promise<void> {
  await propose(
    store.workbench,
    planDiscard(await freshLibrary(store), group),
    `Discard the draft of ${name}?`,
    'Discard it',
  );
}

export async function accept(store: ArtifactsStore, test: string): Promise<void> {
  const library = (await draftToEdit(store)) && (await freshLibrary(store));
  if (!library || !store.selected) return;
  const plan = planAccept(library, store.selected.group, test);
  await propose(store.workbench, plan, `Accept what ${test} does now?`, 'Accept it');
}
