import { bind } from '../../ui/bindings.ts';
import { filterTyping, withFilter } from '../filter.ts';
import type { ScreenContent, Workbench } from '../screen.ts';
import { planKeys } from './keys.ts';
import { PlanModel } from './model.ts';
import { planView, statusRow } from './view.ts';

export async function openPlan(workbench: Workbench): Promise<ScreenContent> {
  const model = new PlanModel(workbench, await workbench.disk.plan.current());
  return {
    follow: () => model.follow(),
    arrive(destination) {
      if (destination.to === 'plan')
        model.update({
          folder: destination.place ?? model.state.folder,
          view: destination.view,
          filter: '',
          cursor: 0,
          focus: 'list',
        });
    },
    view: (size) => planView(model, size),
    status: (hasNotice) => withFilter(model.state, hasNotice ? [] : statusRow(model)),
    commands: () => bind(planKeys, model),
    typing: () => filterTyping(model),
    hasUnsavedWork: () => model.unsaved.size > 0,
  };
}
