import { isSkill } from '../../engine/bootstrap/context-files.ts';
import { bind } from '../../ui/bindings.ts';
import type { ScreenContent, Workbench } from '../screen.ts';
import { contextKeys } from './keys.ts';
import { ContextModel } from './model.ts';
import { contextView, statusRow } from './view.ts';

export async function openContext(workbench: Workbench): Promise<ScreenContent> {
  const model = new ContextModel(workbench, await workbench.disk.context.current());
  return {
    follow: () => model.follow(),
    arrive(destination) {
      if (destination.to === 'context') model.select(destination.place);
    },
    view: (size) => contextView(model, size),
    status: (hasNotice) => (hasNotice ? [] : statusRow(model)),
    offers() {
      const { file } = model;
      const task = async () =>
        file && (await import('../../agents/help/context-task.ts')).enrichTask(workbench.disk.snapshot.repo.root, file);
      return file && isSkill(file) ? [{ label: `Enrich ${file.name} from the code`, task }] : [];
    },
    commands: () => bind(contextKeys, model),
  };
}
