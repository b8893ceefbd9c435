import { PERSON_TOKEN } from '../../factory/places.ts';
import { type Binding, cycleItem, unless } from '../../ui/bindings.ts';
import { browsingKeys, viewKeys } from '../views.ts';
import { approve, askForPlan, comment, editSpec, type Target } from './flows.ts';
import { type FactoryModel, VIEWS } from './model.ts';
import { HOW_TO_CONNECT } from './texts.ts';

const needsIssue = ({ standing }: FactoryModel): string | undefined => unless(standing, 'There is no issue');

function needsOpenIssue(model: FactoryModel): string | undefined {
  const { reading, standing } = model;
  return (
    needsIssue(model) ??
    unless(reading?.board, 'This is a sample: C says how to connect a forge') ??
    unless(
      reading?.board?.factory.forge.http.credential.variable === PERSON_TOKEN,
      `Set ${PERSON_TOKEN}: the screen acts as you`,
    ) ??
    unless(standing?.stage !== 'closed', 'The issue is closed')
  );
}

const needsSpec = (model: FactoryModel): string | undefined =>
  needsOpenIssue(model) ?? model.standing?.specSearch.problem;

const acting =
  (flow: (target: Target) => unknown) =>
  (model: FactoryModel): unknown => {
    const { standing, reading } = model;
    return (
      standing &&
      reading?.board &&
      flow({ model, standing, factory: reading.board.factory, number: standing.thread.issue.number })
    );
  };

export const factoryKeys: Binding<FactoryModel>[] = [
  ...viewKeys<FactoryModel>(needsIssue, (model, step) => model.update({ view: cycleItem(VIEWS, model.view, step) })),
  {
    keys: ['a'],
    label: 'approve a build of the spec shown',
    hint: ({ standing }) => (standing?.pull ? 'rebuild' : 'approve'),
    writes: true,
    whyNot: (model) => needsSpec(model) ?? unless(model.standing?.stage !== 'building', 'A build is asked for already'),
    run: acting((target) => target.standing.specSearch.spec && approve(target, target.standing.specSearch.spec)),
  },
  {
    keys: ['e'],
    label: 'edit the spec, and save it to its comment',
    hint: 'edit spec',
    writes: true,
    whyNot: needsSpec,
    run: acting((target) => target.standing.specSearch.spec && editSpec(target, target.standing.specSearch.spec)),
  },
  {
    keys: ['c'],
    label: 'write a comment',
    hint: 'comment',
    writes: true,
    whyNot: needsOpenIssue,
    run: acting(comment),
  },
  {
    keys: ['p'],
    label: 'ask the agent for a plan',
    hint: ({ standing }) => (standing?.stage === 'new' || standing?.stage === 'stopped' ? 'plan' : undefined),
    writes: true,
    whyNot: needsOpenIssue,
    run: acting(askForPlan),
  },
  {
    keys: ['r'],
    label: 'read everything from the forge again',
    hint: ({ reading }) => (reading?.problem && reading.board ? 'try again' : undefined),
    run(model) {
      model.reading?.board?.forget();
      model.look('Up to date');
      model.workbench.notify('Asking the forge…', 'dim');
    },
  },
  {
    keys: ['C'],
    label: 'see how to connect a forge',
    hint: ({ reading }) => (reading?.isSample ? 'connect' : undefined),
    run: ({ workbench }) => workbench.ask({ title: 'Connect a forge', text: HOW_TO_CONNECT, isWide: true }),
  },
  ...browsingKeys<FactoryModel>(needsIssue),
];
