import { basename } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { attemptAsync, TendError } from '../../base/errors.ts';
import type { InputOf } from '../../base/operations/operation.ts';
import { plainText } from '../../base/text.ts';
import { draftOf, planPhaseStatus, planRequirementStatus, planText } from '../../engine/planning/changes.ts';
import { requireCanCommit, withUncommittedWarnings } from '../../engine/planning/commits.ts';
import { readHistory } from '../../engine/planning/history.ts';
import { DOCUMENTS, type DocumentName, PHASE_STATUSES, REQUIREMENT_STATUSES } from '../../engine/planning/models.ts';
import { addProject, recordInLog } from '../../engine/planning/operations/changing.ts';
import { planMigration, planUse } from '../../engine/planning/projects.ts';
import { type Planning, readPlanning } from '../../engine/planning/reading.ts';
import { readRegistry } from '../../engine/planning/registry.ts';
import type { PlanEvent } from '../../engine/planning/timeline.ts';
import { span } from '../../ui/line.ts';
import { editDraft } from '../files.ts';
import { propose } from '../shell/actions.ts';
import { fillOperation, type OperationForm } from '../shell/operation-form.ts';
import { spoken } from './detail.ts';
import type { PlanModel } from './model.ts';
import type { Row } from './rows.ts';

const rootOf = ({ workbench }: PlanModel): string => workbench.disk.snapshot.repo.root;

/** A new reading of the project on show, since agents write while a person looks. */
const current = (model: PlanModel): Promise<Planning> =>
  readPlanning(rootOf(model), { folder: model.board?.planning.project.folder });

/** Asked before anything is typed. */
async function mayCommit({ workbench }: PlanModel): Promise<boolean> {
  if (!((await attemptAsync(requireCanCommit(workbench.disk.snapshot.repo))) instanceof TendError)) return true;
  const text = [
    span('A planning change is committed at once, and git has stopped in the middle of something. Finish that first.'),
  ];
  if (await workbench.ask({ title: 'Not now', text, choices: ['Cancel', 'Go to the Review screen'] }))
    await workbench.goTo('review');
  return false;
}

async function proposeCommit({ workbench }: PlanModel, plan: Plan, title: string): Promise<boolean> {
  const isDone = await propose(workbench, plan, title, 'Commit it');
  await workbench.disk.plan.fresh();
  return isDone;
}

async function commit(model: PlanModel, plan: Plan, title: string): Promise<boolean> {
  const { repo } = model.workbench.disk.snapshot;
  await requireCanCommit(repo);
  return proposeCommit(model, await withUncommittedWarnings(repo, plan), title);
}

const projectOnShow = (model: PlanModel): { dir?: string } => ({ dir: model.board?.planning.project.folder });

export async function changeStatus(
  model: PlanModel,
  row: Extract<Row, { kind: 'phase' | 'requirement' }>,
): Promise<void> {
  if (!(await mayCommit(model))) return;
  const isPhase = row.kind === 'phase';
  const [name, { status }] = isPhase ? [`Phase ${row.id}`, row.phase] : [row.id, row.requirement];
  const statuses = isPhase ? PHASE_STATUSES : REQUIREMENT_STATUSES;
  const choices = ['Cancel', ...statuses.map((each) => spoken(each) + (each === status ? ' (as now)' : ''))];
  const chosen =
    statuses[
      (await model.workbench.choose({
        title: `${name} is ${spoken(status)}`,
        text: [span('Its new status:')],
        choices,
      })) - 1
    ];
  if (chosen)
    await commit(
      model,
      (isPhase ? planPhaseStatus : planRequirementStatus)(await current(model), row.id, chosen),
      `Mark it ${spoken(chosen)}?`,
    );
}

export async function settle(model: PlanModel, { id, text, milestone }: PlanEvent): Promise<void> {
  if (!(await mayCommit(model))) return;
  const plan = await fillOperation(model.workbench, recordInLog, {
    title: `Settle ${id}`,
    text,
    ask: { reason: { label: 'Your answer' } },
    given: { ...projectOnShow(model), kind: 'resolution', text: id, milestone: milestone ?? undefined },
  });
  if (plan) await proposeCommit(model, plan, `Settle ${id}?`);
}

type RecordInput = InputOf<typeof recordInLog>;

const RECORDS: { kind: RecordInput['kind']; choice: string; ask: OperationForm<RecordInput>['ask'] }[] = [
  {
    kind: 'decision',
    choice: 'A decision',
    ask: { text: { label: 'Decision' }, rationale: { label: 'Why' }, alternatives: {} },
  },
  { kind: 'escalation', choice: 'An escalation: a question for a person', ask: { text: { label: 'Question' } } },
  { kind: 'lesson', choice: 'A lesson', ask: { text: { label: 'Lesson' } } },
];

export async function record(model: PlanModel): Promise<void> {
  const { workbench } = model;
  if (!(await mayCommit(model))) return;
  const choices = ['Cancel', ...RECORDS.map(({ choice }) => choice)];
  const chosen =
    RECORDS[
      (await workbench.choose({
        title: 'Record in the log',
        text: [span('It becomes a commit that changes no file.')],
        choices,
      })) - 1
    ];
  if (!chosen) return;
  const plan = await fillOperation(workbench, recordInLog, {
    title: chosen.choice,
    ask: chosen.ask,
    given: { ...projectOnShow(model), kind: chosen.kind },
  });
  if (plan && (await proposeCommit(model, plan, 'Record this?'))) model.update({ view: 'timeline', filter: '' });
}

export async function edit(model: PlanModel, name: DocumentName): Promise<void> {
  const { workbench, unsaved } = model;
  if (!(await mayCommit(model))) return;
  const planning = await current(model);
  const [{ file }, before] = [planning.sources[name], draftOf(planning, name)];
  const { text: start, base } = unsaved.get(file) ?? { text: before, base: before };
  const text = plainText(await editDraft(workbench, file, DOCUMENTS[name], start.replace(/\n$/, '')));
  const dropDraft = (): void => {
    unsaved.delete(file);
    workbench.drafts.drop(file);
  };
  if (text.trimEnd() === before.trimEnd()) {
    dropDraft();
    return workbench.notify('Nothing changed');
  }
  unsaved.set(file, { text, base });
  const latest = await current(model);
  const plan =
    name === 'project'
      ? await workbench.fill({
          title: 'Why does PROJECT.md change?',
          fields: [{ label: 'Reason' }],
          read: ([reason]) => planText(latest, name, text, { reason }),
        })
      : planText(latest, name, text);
  const overtaken =
    draftOf(latest, name) === base
      ? []
      : ['Someone changed this file while you were editing. This takes their change back.'];
  if (
    plan &&
    (await commit(model, { ...plan, warnings: [...overtaken, ...(plan.warnings ?? [])] }, `Save ${DOCUMENTS[name]}?`))
  )
    dropDraft();
  else workbench.notify('Not saved: e goes on from your text');
}

export async function start(model: PlanModel): Promise<void> {
  if (!(await mayCommit(model))) return;
  const plan = await fillOperation(model.workbench, addProject, {
    title: 'Start a project',
    ask: {
      name: { value: model.board ? '' : basename(rootOf(model)), isSuggestion: true },
      coreValue: { label: 'What it has to do' },
    },
  });
  if (
    plan &&
    (await proposeCommit(model, { ...plan, summary: `Made ${plan.result.folder}/, and committed it` }, 'Start it?'))
  )
    model.update({ folder: plan.result.folder, view: 'roadmap' });
}

export async function migrate(model: PlanModel): Promise<void> {
  if (await mayCommit(model))
    await commit(model, planMigration(await current(model)), 'Give the project a folder in .ciagent/?');
}

/** Only changes what is on show. */
export async function switchProject(model: PlanModel): Promise<void> {
  const { plannings, registry } = model.reading;
  const choices = plannings.map(({ project: { name, slug } }) => name + (slug === registry.active ? ' (active)' : ''));
  const chosen =
    plannings[
      (await model.workbench.choose({
        title: 'Projects',
        text: [span('Look at:')],
        choices: ['Cancel', ...choices],
      })) - 1
    ];
  if (chosen) model.update({ folder: chosen.project.folder, filter: '' });
}

export async function activate(model: PlanModel, slug: string): Promise<void> {
  const root = rootOf(model);
  if (await mayCommit(model))
    await commit(
      model,
      planUse(readRegistry(root), await readHistory(root), slug),
      'Make it the project that agents work on?',
    );
}
