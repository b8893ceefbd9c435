import { PERSON_TOKEN } from '../../factory/places.ts';
import { takesRevisions } from '../../factory/thread/pull-requests.ts';
import { type Binding, cycleItem, unless } from '../../ui/input/bindings.ts';
import { browsingKeys, viewKeys } from '../shared/browsing.ts';
import {
  approve,
  askForChanges,
  askForPlan,
  askForRevision,
  comment,
  editSpec,
  newIssue,
  type Target,
} from './actions.ts';
import { type FactoryStore, VIEWS } from './store.ts';
import { HOW_TO_CONNECT } from './texts.ts';

const needsIssue = ({ selected }: FactoryStore): string | undefined => unless(selected, 'There is no issue');

function needsOwnToken({ snapshot }: FactoryStore): string | undefined {
  return (
    unless(!snapshot?.isSample, 'This is a sample. Press `C` to see how to connect a forge.') ??
    unless(snapshot?.board, 'No forge is connected. Press `C` to see how to connect one.') ??
    unless(
      snapshot?.board?.factory.forge.http.credential.variable === PERSON_TOKEN,
      `Set ${PERSON_TOKEN}: the screen acts as you`,
    )
  );
}

const needsOpenIssue = (store: FactoryStore): string | undefined =>
  needsIssue(store) ?? needsOwnToken(store) ?? unless(store.selected?.stage !== 'closed', 'The issue is closed');

const needsPull = (store: FactoryStore): string | undefined =>
  needsOpenIssue(store) ?? unless(store.selected?.thread.pullThread, 'The issue has no open pull request');

const needsSpec = (store: FactoryStore): string | undefined =>
  needsOpenIssue(store) ?? store.selected?.specSearch.problem;

const acting =
  (flow: (target: Target) => unknown) =>
  (store: FactoryStore): unknown => {
    const { selected: status, snapshot } = store;
    return (
      status &&
      snapshot?.board &&
      flow({ store, status, factory: snapshot.board.factory, number: status.thread.issue.number })
    );
  };

export const factoryKeys: Binding<FactoryStore>[] = [
  ...viewKeys<FactoryStore>(needsIssue, (store, step) => store.chooseView(cycleItem(VIEWS, store.view, step))),
  {
    name: 'revise',
    keys: ['f'],
    label: "have the agent fix the pull request's failures and conflicts, in a paid run",
    hint: ({ selected }) => (selected?.problems.length || selected?.stage === 'stopped' ? 'fix' : undefined),
    writes: true,
    whyNot: (store) =>
      needsPull(store) ??
      unless(store.selected?.stage !== 'building', 'A run is asked for already') ??
      unless(
        store.selected && takesRevisions(store.selected.thread),
        'It was built before revisions existed. Run `tend factory revise` on it once.',
      ),
    run: acting((target) => target.status.thread.pullThread && askForRevision(target, target.status.thread.pullThread)),
  },
  {
    name: 'approve',
    keys: ['a'],
    label: 'approve a build of the spec shown, which is a paid run',
    hint: ({ selected, view }) => (view === 'Pull request' ? undefined : selected?.pull ? 'rebuild' : 'approve'),
    writes: true,
    whyNot: (store) => needsSpec(store) ?? unless(store.selected?.stage !== 'building', 'A build is asked for already'),
    run: acting((target) => target.status.specSearch.spec && approve(target, target.status.specSearch.spec)),
  },
  {
    name: 'edit-spec',
    keys: ['e'],
    label: 'edit the spec, and save it to its comment',
    hint: ({ view }) => (view === 'Pull request' ? undefined : 'edit spec'),
    writes: true,
    whyNot: needsSpec,
    run: acting((target) => target.status.specSearch.spec && editSpec(target, target.status.specSearch.spec)),
  },
  {
    name: 'comment',
    keys: ['c'],
    label: 'write a comment on the issue, or on the pull request if that is shown',
    hint: 'comment',
    writes: true,
    whyNot: needsOpenIssue,
    run: acting(comment),
  },
  {
    name: 'plan',
    keys: ['p'],
    label: 'ask the agent for a plan, which is a paid run',
    hint: ({ selected }) => (selected?.stage === 'new' || selected?.stage === 'stopped' ? 'plan' : undefined),
    writes: true,
    whyNot: needsOpenIssue,
    run: acting(askForPlan),
  },
  {
    name: 'request-changes',
    keys: ['x'],
    label: 'request changes to the pull request, which starts a paid run',
    hint: 'request changes',
    writes: true,
    whyNot: needsPull,
    run: acting((target) => target.status.thread.pullThread && askForChanges(target, target.status.thread.pullThread)),
  },
  {
    name: 'new-issue',
    keys: ['o'],
    label: 'open a new issue',
    hint: ({ selected }) => (selected?.pull ? undefined : 'new issue'),
    writes: true,
    whyNot: needsOwnToken,
    run: newIssue,
  },
  {
    name: 'reload',
    keys: ['r'],
    label: 'read everything from the forge again',
    hint: ({ snapshot }) => (snapshot?.problem && snapshot.board ? 'try again' : undefined),
    run(store) {
      store.snapshot?.board?.forget();
      store.ask('Up to date');
      store.workbench.notify('Asking the forge…', 'dim');
    },
  },
  {
    name: 'connect',
    keys: ['C'],
    label: 'see how to connect a forge',
    hint: ({ snapshot }) => (snapshot?.isSample ? 'connect' : undefined),
    run: ({ workbench }) => workbench.ask({ title: 'Connect a forge', text: HOW_TO_CONNECT, isWide: true }),
  },
  ...browsingKeys,
];
