import { basename } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { attemptAsync, TendError } from '../../base/errors.ts';
import type { InputOf } from '../../base/operations/operation.ts';
import { plainText } from '../../base/text.ts';
import { draftOf, planText } from '../../engine/planning/changes.ts';
import { requireCanCommit } from '../../engine/planning/commits.ts';
import { DOCUMENTS, type DocumentName, PHASE_STATUSES, REQUIREMENT_STATUSES } from '../../engine/planning/models.ts';
import { addToPlan } from '../../engine/planning/operations/adding.ts';
import { addProject, recordInLog, setStatus, useProject } from '../../engine/planning/operations/changing.ts';
import { planCommit } from '../../engine/planning/operations/committing.ts';
import { planMigration } from '../../engine/planning/projects.ts';
import { type Planning, readPlanning } from '../../engine/planning/reading.ts';
import type { PlanEvent } from '../../engine/planning/timeline.ts';
import { span } from '../../ui/text/line.ts';
import { propose } from '../shared/changes.ts';
import { editDraft } from '../shared/editing.ts';
import { contextOf, fillOperation, type OperationForm, planOperation } from '../shared/operation-form.ts';
import type { Row } from './board.ts';
import { spoken } from './detail.ts';
import type { PlanStore } from './store.ts';

const rootOf = ({ workbench }: PlanStore): string => workbench.disk.snapshot.repo.root;

/** Reads the shown project again, since agents write while a person looks. */
const current = (store: PlanStore): Promise<Planning> =>
  readPlanning(rootOf(store), { folder: store.board?.planning.project.folder });

/** Returns whether a commit is possible. This is asked before anything is typed. */
async function mayCommit({ workbench }: PlanStore): Promise<boolean> {
  if (!((await attemptAsync(requireCanCommit(workbench.disk.snapshot.repo))) instanceof TendError)) return true;
  const text = [
    span('A planning change is committed at once, and git has stopped in the middle of something. Finish that first.'),
  ];
  if (await workbench.ask({ title: 'Not now', text, choices: ['Cancel', 'Go to the Review screen'] }))
    await workbench.goTo('review');
  return false;
}

async function proposeCommit({ workbench }: PlanStore, plan: Plan, title: string): Promise<boolean> {
  const isDone = await propose(workbench, plan, title, 'Commit it');
  await workbench.disk.plan.fresh();
  return isDone;
}

const asCommit = ({ workbench }: PlanStore, plan: Plan): Promise<Plan> =>
  planCommit(contextOf(workbench), workbench.disk.snapshot.repo, () => plan);

const shownProject = (store: PlanStore): { dir?: string } => ({ dir: store.board?.planning.project.folder });

export async function changeStatus(
  store: PlanStore,
  row: Extract<Row, { kind: 'phase' | 'requirement' }>,
): Promise<void> {
  if (!(await mayCommit(store))) return;
  const isPhase = row.kind === 'phase';
  const name = isPhase ? `Phase ${row.id}` : row.id;
  const { status } = isPhase ? row.phase : row.requirement;
  const statuses = isPhase ? PHASE_STATUSES : REQUIREMENT_STATUSES;
  const choices = ['Cancel', ...statuses.map((each) => spoken(each) + (each === status ? ' (as now)' : ''))];
  const chosen =
    statuses[
      (await store.workbench.choose({
        title: `${name} is ${spoken(status)}`,
        text: [span('Its new status:')],
        choices,
      })) - 1
    ];
  if (!chosen) return;
  const given = { ...shownProject(store), what: row.kind, id: row.id, status: chosen };
  const plan =
    chosen === 'blocked'
      ? await fillOperation(store.workbench, setStatus, { title: `What blocks ${name}?`, ask: { reason: {} }, given })
      : await planOperation(store.workbench, setStatus, given);
  if (plan) await proposeCommit(store, plan, `Mark it ${spoken(chosen)}?`);
}

export async function add(store: PlanStore, what: 'phase' | 'requirement'): Promise<void> {
  if (!(await mayCommit(store))) return;
  const { row } = store;
  const category = row?.kind === 'requirement' ? row.requirement.definitions[0]?.category : undefined;
  const plan = await fillOperation(store.workbench, addToPlan, {
    title: `Add a ${what}`,
    text: `Leave the ${what === 'phase' ? 'number' : 'id'} empty for the next one.`,
    ask:
      what === 'phase'
        ? { text: { label: 'Name' }, goal: {}, dependsOn: { label: 'Depends on' }, id: { label: 'Number' } }
        : { text: { label: 'Requirement' }, category: { value: category, isSuggestion: true }, phase: {}, id: {} },
    given: { ...shownProject(store), what },
  });
  if (!plan || !(await proposeCommit(store, plan, `Add this ${what}?`))) return;
  store.follow();
  store.list.selectWhere(({ id }) => id === plan.result.id);
}

export async function endDecision(store: PlanStore, { ref, text }: PlanEvent): Promise<void> {
  const { workbench } = store;
  if (!(await mayCommit(store))) return;
  const choices = ['Cancel', 'Reject it', 'Supersede it with another decision'];
  const chosen = await workbench.choose({ title: `Decision ${ref}`, text: [span(text)], choices });
  if (!chosen) return;
  const isRejected = chosen === 1;
  const title = `${isRejected ? 'Reject' : 'Supersede'} ${ref}`;
  const given: Partial<RecordInput> = isRejected
    ? { kind: 'rejection', text: ref }
    : { kind: 'decision', supersedes: ref };
  const plan = await fillOperation(workbench, recordInLog, {
    title,
    text,
    ask: isRejected ? { reason: { label: 'Why' } } : { text: { label: 'New decision' }, rationale: { label: 'Why' } },
    given: { ...shownProject(store), ...given },
  });
  if (plan) await proposeCommit(store, plan, `${title}?`);
}

export async function resolveEscalation(store: PlanStore, { id, text, milestone }: PlanEvent): Promise<void> {
  if (!(await mayCommit(store))) return;
  const plan = await fillOperation(store.workbench, recordInLog, {
    title: `Resolve ${id}`,
    text,
    ask: { reason: { label: 'Your answer' } },
    given: { ...shownProject(store), kind: 'resolution', text: id, milestone: milestone ?? undefined },
  });
  if (plan) await proposeCommit(store, plan, `Resolve ${id}?`);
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

export async function record(store: PlanStore): Promise<void> {
  const { workbench } = store;
  if (!(await mayCommit(store))) return;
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
    given: { ...shownProject(store), kind: chosen.kind },
  });
  if (plan && (await proposeCommit(store, plan, 'Record this?'))) store.show('timeline');
}

export async function edit(store: PlanStore, name: DocumentName): Promise<void> {
  const { workbench, unsaved } = store;
  if (!(await mayCommit(store))) return;
  const planning = await current(store);
  const { file } = planning.sources[name];
  const before = draftOf(planning, name);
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
  const latest = await current(store);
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
  const warned = plan && (await asCommit(store, { ...plan, warnings: [...overtaken, ...(plan.warnings ?? [])] }));
  if (warned && (await proposeCommit(store, warned, `Save ${DOCUMENTS[name]}?`))) dropDraft();
  else workbench.notify('Not saved. Press `e` to go on with your text.');
}

export async function start(store: PlanStore): Promise<void> {
  if (!(await mayCommit(store))) return;
  const plan = await fillOperation(store.workbench, addProject, {
    title: 'Start a project',
    ask: {
      name: { value: store.board ? '' : basename(rootOf(store)), isSuggestion: true },
      coreValue: { label: 'What it has to do' },
    },
  });
  if (
    plan &&
    (await proposeCommit(store, { ...plan, summary: `Created ${plan.result.folder}/, and committed it` }, 'Start it?'))
  )
    store.show('roadmap', plan.result.folder);
}

export async function migrate(store: PlanStore): Promise<void> {
  if (!(await mayCommit(store))) return;
  const plan = await asCommit(store, planMigration(await current(store)));
  await proposeCommit(store, plan, 'Give the project a folder in .ciagent/?');
}

/** Shows another project, without making it the active one. */
export async function switchProject(store: PlanStore): Promise<void> {
  const { plannings, registry } = store.snapshot;
  const choices = plannings.map(({ project: { name, slug } }) => name + (slug === registry.active ? ' (active)' : ''));
  const chosen =
    plannings[
      (await store.workbench.choose({
        title: 'Projects',
        text: [span('Look at:')],
        choices: ['Cancel', ...choices],
      })) - 1
    ];
  if (chosen) store.show(store.view, chosen.project.folder);
}

export async function activate(store: PlanStore, slug: string): Promise<void> {
  if (!(await mayCommit(store))) return;
  const plan = await planOperation(store.workbench, useProject, { slug });
  await proposeCommit(store, plan, 'Make it the project that agents work on?');
}
