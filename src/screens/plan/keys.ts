import { type Binding, cycleItem, unless } from '../../ui/bindings.ts';
import { browsingKeys, viewKeys } from '../views.ts';
import { activate, changeStatus, edit, migrate, record, settle, start, switchProject } from './flows.ts';
import type { PlanModel } from './model.ts';
import { isPending, VIEWS } from './rows.ts';

const needsProject = ({ board }: PlanModel): string | undefined =>
  unless(board, 'There is no project yet: I starts one');

function turn(model: PlanModel, step: 1 | -1): void {
  model.update({ view: cycleItem(VIEWS, model.state.view, step), filter: '', focus: 'list' });
}

export const planKeys: Binding<PlanModel>[] = [
  ...viewKeys(needsProject, turn),
  {
    keys: ['s'],
    label: 'change the status, or settle the escalation',
    hint: ({ row }) => (row?.kind === 'event' ? 'settle' : 'status'),
    writes: true,
    whyNot: ({ row }) =>
      unless(
        row?.kind === 'phase' || row?.kind === 'requirement' || (row?.kind === 'event' && isPending(row.event)),
        'Select a phase, a requirement or an open escalation',
      ),
    run(model) {
      const { row } = model;
      return row?.kind === 'event'
        ? settle(model, row.event)
        : (row?.kind === 'phase' || row?.kind === 'requirement') && changeStatus(model, row);
    },
  },
  {
    keys: ['e'],
    label: 'edit the document, and commit it',
    hint: 'edit',
    writes: true,
    whyNot: (model) => needsProject(model) ?? unless(model.document, 'This is in no document'),
    run: (model) => model.document && edit(model, model.document),
  },
  {
    keys: ['r'],
    label: 'record a decision, an escalation or a lesson',
    hint: 'record',
    writes: true,
    whyNot: needsProject,
    run: record,
  },
  {
    keys: ['p'],
    label: 'look at another project',
    hint: 'project',
    whyNot: ({ reading }) => unless(reading.plannings.length > 1, 'There is no other project'),
    run: switchProject,
  },
  {
    keys: ['P'],
    label: 'make this the active project',
    writes: true,
    whyNot: ({ board, reading }) =>
      unless(
        board?.planning.project.slug && board.planning.project.slug !== reading.registry.active,
        'There is no other project to make active',
      ),
    run: (model) => activate(model, model.board?.planning.project.slug ?? ''),
  },
  {
    keys: ['M'],
    label: 'move flat documents into a project, or copy those of .planning/',
    hint: 'migrate',
    writes: true,
    whyNot: ({ board }) => unless(board && !board.planning.project.slug, 'There is nothing to migrate'),
    run: migrate,
  },
  {
    keys: ['I'],
    label: 'start a project',
    hint: ({ board }) => (board ? undefined : 'start a project'),
    writes: true,
    run: start,
  },
  ...browsingKeys(needsProject),
];
