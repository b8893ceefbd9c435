import { basename } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { orProblem, TendError } from '../../base/errors.ts';
import { plainText } from '../../base/text.ts';
import { draftOf, planPhaseStatus, planRequirementStatus, planText } from '../../engine/planning/changes.ts';
import { requireFreeToCommit, withUncommittedNoted } from '../../engine/planning/commits.ts';
import { readHistory } from '../../engine/planning/history.ts';
import { DOCUMENTS, type DocumentName, PHASE_STATUSES, REQUIREMENT_STATUSES } from '../../engine/planning/models.ts';
import { planInit, planMigration, planUse } from '../../engine/planning/projects.ts';
import { type Planning, readPlanning } from '../../engine/planning/reading.ts';
import { planRecord, type RecordRequest } from '../../engine/planning/records.ts';
import { readRegistry } from '../../engine/planning/registry.ts';
import type { PlanEvent } from '../../engine/planning/timeline.ts';
import { span } from '../../ui/line.ts';
import { editDraft } from '../files.ts';
import { propose } from '../shell/actions.ts';
import { spoken } from './detail.ts';
import type { PlanModel } from './model.ts';
import type { Row } from './rows.ts';

const rootOf = ({ workbench }: PlanModel): string => workbench.disk.snapshot.repo.root;

/** A new reading of the project on show, since agents write while a person looks. */
const current = (model: PlanModel): Promise<Planning> =>
  readPlanning(rootOf(model), { folder: model.board?.planning.project.folder });

/** Asked before anything is typed. */
async function mayCommit({ workbench }: PlanModel): Promise<boolean> {
  if (!((await orProblem(requireFreeToCommit(workbench.disk.snapshot.repo))) instanceof TendError)) return true;
  const text = [
    span('A planning change is committed at once, and git has stopped in the middle of something. Finish that first.'),
  ];
  if (await workbench.ask({ title: 'Not now', text, choices: ['Cancel', 'Go to the Review screen'] }))
    await workbench.goTo('review');
  return false;
}

async function commit(model: PlanModel, plan: Plan, title: string): Promise<boolean> {
  const { workbench } = model;
  const { repo } = workbench.disk.snapshot;
  await requireFreeToCommit(repo);
  const isDone = await propose(workbench, await withUncommittedNoted(repo, plan), title, 'Commit it');
  await workbench.disk.plan.fresh();
  return isDone;
}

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
  const answers = await model.workbench.fill({
    title: `Settle ${id}`,
    text,
    fields: [{ label: 'Your answer' }],
    read: (given) => given,
  });
  if (!answers) return;
  const request: RecordRequest = {
    kind: 'resolution',
    text: id,
    milestone: milestone ?? undefined,
    reason: answers[0],
  };
  await commit(model, planRecord(await current(model), request), `Settle ${id}?`);
}

const RECORDS: { kind: RecordRequest['kind']; choice: string; labels: string[] }[] = [
  { kind: 'decision', choice: 'A decision', labels: ['Decision', 'Why', 'Alternatives (a; b)'] },
  { kind: 'escalation', choice: 'An escalation: a question for a person', labels: ['Question'] },
  { kind: 'lesson', choice: 'A lesson', labels: ['Lesson'] },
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
  const planning = await current(model);
  const plan = await workbench.fill({
    title: chosen.choice,
    fields: chosen.labels.map((label) => ({ label })),
    read([text = '', rationale, others = '']) {
      const alternatives = others.split(';').flatMap((each) => each.trim() || []);
      return planRecord(planning, { kind: chosen.kind, text, rationale, alternatives });
    },
  });
  if (plan && (await commit(model, plan, 'Record this?'))) model.update({ view: 'timeline', filter: '' });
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
  const root = rootOf(model);
  const history = await readHistory(root);
  const plan = await model.workbench.fill({
    title: 'Start a project',
    fields: [
      { label: 'Name', value: model.board ? '' : basename(root), isSuggestion: true },
      { label: 'What it has to do' },
    ],
    read: ([name = '', coreValue]) => planInit(readRegistry(root), history, { name, coreValue }),
  });
  if (plan && (await commit(model, { ...plan, summary: `Made ${plan.result.folder}/, and committed it` }, 'Start it?')))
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
