import { summarizeCounts } from '../../base/findings.ts';
import { plural } from '../../base/text.ts';
import { hasFailed } from '../../ia/bundles/suite.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import { planAccept } from '../../ia/curation/accept.ts';
import { fileWithQuestions, planOptimize } from '../../ia/curation/optimize.ts';
import { planDiscard, planRevise } from '../../ia/curation/revise.ts';
import { planSkeleton, type SkeletonKind } from '../../ia/curation/skeletons.ts';
import { type Library, memberOf } from '../../ia/files/library.ts';
import { span } from '../../ui/line.ts';
import { openInEditor } from '../files.ts';
import { propose } from '../shell/actions.ts';
import type { ArtifactsModel } from './model.ts';
import { isProblem } from './outline.ts';

/** Every write is planned from a new reading, since agents write while a person looks. */
export async function freshLibrary(model: ArtifactsModel): Promise<Library> {
  await model.workbench.disk.artifacts.refresh();
  return model.reading.library;
}

export function verdictOf({ findings, results }: GroupStatus): { text: string; isGood: boolean } {
  const failed = results.filter(hasFailed).length;
  const errors = summarizeCounts(
    findings.filter(({ rule }) => rule !== 'test-failed'),
    ['error'],
  );
  const tests =
    failed > 0
      ? `${failed} of ${plural(results.length, 'test')} failed`
      : results.length > 0
        ? `${plural(results.length, 'test')} passed`
        : 'no tests';
  return {
    text: failed > 0 && !errors ? tests : `${errors || 'No errors'}, ${tests}`,
    isGood: !errors && failed === 0,
  };
}

async function editAt(model: ArtifactsModel, file: string, line: number): Promise<void> {
  await openInEditor(model.workbench, file, line);
  if (!model.selected) return;
  const { text, isGood } = verdictOf(model.selected);
  if (!isGood && model.item && !isProblem(model.item)) model.show(isProblem);
  model.workbench.notify(text, isGood ? 'good' : 'bad');
}

/** Makes the selected published group a draft, or goes to the draft that it has. */
export async function revise(model: ArtifactsModel, { group }: GroupStatus): Promise<void> {
  const shown = model.item?.id;
  const { set, result } = planRevise(await freshLibrary(model), group.folder);
  await model.workbench.apply(set);
  model.select(result.folder);
  model.show(({ id }) => id === shown);
  model.workbench.notify(
    set.changes.length > 0 ? 'This is the draft: p publishes it' : 'This is the draft that it has already',
  );
}

/** Published files change only by publishing, so a key that edits offers a revision first. */
async function draftToEdit(model: ArtifactsModel): Promise<GroupStatus | undefined> {
  const { selected, workbench, reading } = model;
  if (!selected || selected.group.isDraft) return selected;
  const hasDraft = reading.statuses.some(({ published }) => published === selected.group);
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
  await revise(model, selected);
  return model.selected;
}

export async function edit(model: ArtifactsModel): Promise<void> {
  if (model.selected && !(await draftToEdit(model))) return;
  const { item, guideLines, scrollers } = model;
  if (item?.place)
    await editAt(
      model,
      item.place.file,
      item.kind === 'guide' ? (guideLines[scrollers.detail.top] ?? 1) : item.place.line,
    );
}

export async function addSkeleton(model: ArtifactsModel, kind: SkeletonKind): Promise<void> {
  const stepId = model.item?.kind === 'workflow' ? model.item.stepId : undefined;
  const library = (await draftToEdit(model)) && (await freshLibrary(model));
  if (!library || !model.selected) return;
  const plan = planSkeleton(library, model.selected.group, kind, stepId);
  const { file, line, added } = plan.result;
  if (
    !(await propose(
      model.workbench,
      plan,
      `Add ${kind === 'tests' ? plural(added.length, 'test') : `a ${kind}`}?`,
      kind === 'tests' ? 'Add' : 'Add and edit',
    )) ||
    added.length === 0
  )
    return;
  model.show(
    ({ id }) => id === { tests: `test ${added[0]}`, step: `step ${added[0]}`, branch: `step ${stepId}` }[kind],
  );
  if (kind === 'tests') model.workbench.notify(`Added ${plural(added.length, 'test')}`, 'good');
  else await editAt(model, file, line);
}

/** One round of questions: asks them in the editor, and then offers to put the answers in the guide. */
export async function optimize(model: ArtifactsModel): Promise<void> {
  const { workbench } = model;
  const draft = await draftToEdit(model);
  const guide = draft && memberOf(draft.group, 'RG')?.file;
  if (!guide) return;
  const { reader } = await freshLibrary(model);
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

export async function discard(model: ArtifactsModel, { group, name }: GroupStatus): Promise<void> {
  await propose(
    model.workbench,
    planDiscard(await freshLibrary(model), group),
    `Discard the draft of ${name}?`,
    'Discard it',
  );
}

export async function accept(model: ArtifactsModel, test: string): Promise<void> {
  const library = (await draftToEdit(model)) && (await freshLibrary(model));
  if (!library || !model.selected) return;
  const plan = planAccept(library, model.selected.group, test);
  await propose(model.workbench, plan, `Accept what ${test} does now?`, 'Accept it');
}
