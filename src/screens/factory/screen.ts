import { bind } from '../../ui/bindings.ts';
import { filterTyping, withFilter } from '../filter.ts';
import type { ScreenContent, Workbench } from '../screen.ts';
import { factoryKeys } from './keys.ts';
import { FactoryModel } from './model.ts';
import { factoryView, statusRow } from './view.ts';

export function openFactory(workbench: Workbench): ScreenContent {
  const model = new FactoryModel(workbench);
  model.look();
  return {
    actsElsewhere: true,
    follow: () => model.follow(),
    arrive: (destination) => destination.to === 'factory' && model.select(destination.issue),
    pulse: () => model.pulse(),
    view: (size) => factoryView(model, size),
    status: (hasNotice) => withFilter(model.state, hasNotice ? [] : statusRow(model)),
    commands: () => bind(factoryKeys, model),
    typing: () => filterTyping(model),
    hasUnsavedWork: () => model.unsaved.size > 0,
  };
}
