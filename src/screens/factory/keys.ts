import { PERSON_TOKEN } from '../../factory/places.ts';
import { type Binding, cycleItem, unless } from '../../ui/input/bindings.ts';
import { browsingKeys, viewKeys } from '../shared/browsing.ts';
import { approve, askForPlan, comment, editSpec, type Target } from './actions.ts';
import { type FactoryStore, VIEWS } from './store.ts';
import { HOW_TO_CONNECT } from './texts.ts';

const needsIssue = ({ selected }: FactoryStore): string | undefined => unless(selected, 'There is no issue');

function needsOpenIssue(store: FactoryStore): string | undefined {
  const { snapshot, selected: status } = store;
  return (
    needsIssue(store) ??
    unless(snapshot?.board, 'This is a sample. Press `C` to see how to connect a forge.') ??
    unless(
      snapshot?.board?.factory.forge.http.credential.variable === PERSON_TOKEN,
      `Set ${PERSON_TOKEN}: the screen acts as you`,
    ) ??
    unless(status?.stage !== 'closed', 'The issue is closed')
  );
}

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
    name: 'approve',
    keys: ['a'],
    label: 'approve a build of the spec shown',
    hint: ({ selected }) => (selected?.pull ? 'rebuild' : 'approve'),
    writes: true,
    whyNot: (store) => needsSpec(store) ?? unless(store.selected?.stage !== 'building', 'A build is asked for already'),
    run: acting((target) => target.status.specSearch.spec && approve(target, target.status.specSearch.spec)),
  },
  {
    name: 'edit-spec',
    keys: ['e'],
    label: 'edit the spec, and save it to its comment',
    hint: 'edit spec',
    writes: true,
    whyNot: needsSpec,
    run: acting((target) => target.status.specSearch.spec && editSpec(target, target.status.specSearch.spec)),
  },
  {
    name: 'comment',
    keys: ['c'],
    label: 'write a comment',
    hint: 'comment',
    writes: true,
    whyNot: needsOpenIssue,
    run: acting(comment),
  },
  {
    name: 'plan',
    keys: ['p'],
    label: 'ask the agent for a plan',
    hint: ({ selected }) => (selected?.stage === 'new' || selected?.stage === 'stopped' ? 'plan' : undefined),
    writes: true,
    whyNot: needsOpenIssue,
    run: acting(askForPlan),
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
