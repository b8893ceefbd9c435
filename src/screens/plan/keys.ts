import { host } from '../../base/host.ts';
import { URL_VARIABLE } from '../../factory/places.ts';
import { type Binding, cycleItem, unless } from '../../ui/input/bindings.ts';
import { browsingKeys, viewKeys } from '../shared/browsing.ts';
import {
  activate,
  add,
  changeStatus,
  edit,
  endDecision,
  migrate,
  record,
  resolveEscalation,
  start,
  switchProject,
} from './actions.ts';
import { canBeEnded, isPending, VIEWS } from './board.ts';
import type { PlanStore } from './store.ts';

const needsProject = ({ board }: PlanStore): string | undefined =>
  unless(board, 'There is no project yet. Press `I` to start one.');

export const planKeys: Binding<PlanStore>[] = [
  ...viewKeys<PlanStore>(needsProject, (store, step) => store.show(cycleItem(VIEWS, store.view, step))),
  {
    name: 'change-status',
    keys: ['s'],
    label: 'change the status, resolve the escalation, or reject or supersede the decision',
    hint: ({ row }) => (row?.kind === 'event' && isPending(row.event) ? 'resolve' : 'status'),
    writes: true,
    whyNot: ({ row }) =>
      unless(
        row?.kind === 'phase' ||
          row?.kind === 'requirement' ||
          (row?.kind === 'event' && (isPending(row.event) || canBeEnded(row.event))),
        'Select a phase, a requirement, an open escalation or a standing decision',
      ),
    run(store) {
      const { row } = store;
      return row?.kind === 'event'
        ? (isPending(row.event) ? resolveEscalation : endDecision)(store, row.event)
        : (row?.kind === 'phase' || row?.kind === 'requirement') && changeStatus(store, row);
    },
  },
  {
    name: 'add',
    keys: ['a'],
    label: 'add a phase or a requirement',
    hint: 'add',
    writes: true,
    whyNot: (store) =>
      needsProject(store) ??
      unless(store.view === 'roadmap' || store.view === 'requirements', 'Go to the roadmap or the requirements first'),
    run: (store) => add(store, store.view === 'roadmap' ? 'phase' : 'requirement'),
  },
  {
    name: 'edit',
    keys: ['e'],
    label: 'edit the document, and commit it',
    hint: 'edit',
    writes: true,
    whyNot: (store) => needsProject(store) ?? unless(store.document, 'This is in no document'),
    run: (store) => store.document && edit(store, store.document),
  },
  {
    name: 'open-issue',
    keys: ['o'],
    label: 'open an issue on the forge for the phase or the requirement',
    hint: () => (host().env[URL_VARIABLE] ? 'open issue' : undefined),
    writes: true,
    whyNot: ({ row }) =>
      unless(row?.kind === 'phase' || row?.kind === 'requirement', 'Select a phase or a requirement'),
    run: async (store) => (await import('./issues.ts')).openIssueFor(store),
  },
  {
    name: 'record',
    keys: ['r'],
    label: 'record a decision, an escalation or a lesson',
    hint: 'record',
    writes: true,
    whyNot: needsProject,
    run: record,
  },
  {
    name: 'switch-project',
    keys: ['p'],
    label: 'look at another project',
    hint: 'project',
    whyNot: ({ snapshot }) => unless(snapshot.plannings.length > 1, 'There is no other project'),
    run: switchProject,
  },
  {
    name: 'activate',
    keys: ['P'],
    label: 'make this the active project',
    writes: true,
    whyNot: ({ board, snapshot }) =>
      unless(
        board?.planning.project.slug && board.planning.project.slug !== snapshot.registry.active,
        'There is no other project to make active',
      ),
    run: (store) => activate(store, store.board?.planning.project.slug ?? ''),
  },
  {
    name: 'migrate',
    keys: ['M'],
    label: 'move flat documents into a project, or copy those of .planning/',
    hint: 'migrate',
    writes: true,
    whyNot: ({ board }) => unless(board && !board.planning.project.slug, 'There is nothing to migrate'),
    run: migrate,
  },
  {
    name: 'start',
    keys: ['I'],
    label: 'start a project',
    hint: ({ board }) => (board ? undefined : 'start a project'),
    writes: true,
    run: start,
  },
  ...browsingKeys,
];
