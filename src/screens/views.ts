import { type Binding, motionKeys } from '../ui/bindings.ts';
import { type Span, span } from '../ui/line.ts';
import type { Motion } from '../ui/scroller.ts';
import { createTextField } from '../ui/text-field.ts';
import type { FilterState } from './filter.ts';

type BrowsingState = FilterState & { focus: 'list' | 'detail' };

/** A list that can be filtered, beside a pane about its selection. */
interface Browsing {
  readonly state: BrowsingState;
  update(changes: Partial<BrowsingState>): void;
  move(motion: Motion): void;
}

type WhyNot<Model> = Binding<Model>['whyNot'];

export const viewTab = (name: string, isCurrent: boolean): Span =>
  isCurrent ? span(` [${name}]`, 'title') : span(`  ${name} `, 'dim');

export function viewKeys<Model>(whyNot: WhyNot<Model>, turn: (model: Model, step: 1 | -1) => void): Binding<Model>[] {
  return [
    {
      keys: ['l', 'right'],
      label: 'go to the next view',
      hint: 'next view',
      moves: true,
      whyNot,
      run: (model) => turn(model, 1),
    },
    { keys: ['h', 'left'], label: 'go to the view before', moves: true, whyNot, run: (model) => turn(model, -1) },
  ];
}

export function browsingKeys<Model extends Browsing>(whyNoFilter?: WhyNot<Model>): Binding<Model>[] {
  return [
    {
      keys: ['/'],
      label: 'filter the list',
      hint: 'filter',
      whyNot: (model) => (model.state.filter ? undefined : whyNoFilter?.(model)),
      run: (model) => model.update({ focus: 'list', filtering: createTextField(model.state.filter) }),
    },
    {
      keys: ['escape'],
      label: 'go back to the list, or clear the filter',
      moves: true,
      run: (model) => model.update(model.state.focus === 'list' ? { filter: '' } : { focus: 'list' }),
    },
    {
      keys: ['tab', 'shift+tab', 'enter'],
      label: 'go to the other pane',
      moves: true,
      run: (model) => model.update({ focus: model.state.focus === 'list' ? 'detail' : 'list' }),
    },
    ...motionKeys<Model>((model, motion) => model.move(motion)),
  ];
}
