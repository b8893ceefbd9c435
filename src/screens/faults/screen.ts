import { bind } from '../../ui/bindings.ts';
import { span } from '../../ui/line.ts';
import { fieldLine } from '../../ui/text-field.ts';
import { filterTyping, withFilter } from '../filter.ts';
import type { ScreenContent, Workbench } from '../screen.ts';
import { approvalTyping } from './answering.ts';
import { faultsKeys } from './keys.ts';
import { FaultsModel } from './model.ts';
import { searchTyping } from './searching.ts';
import { faultsView, statusOf } from './view.ts';

export async function openFaults(workbench: Workbench): Promise<ScreenContent> {
  const model = new FaultsModel(workbench, await workbench.disk.faults.current());
  return {
    actsElsewhere: true,
    follow: () => model.follow(),
    arrive(destination) {
      if (destination.to === 'faults') model.select(destination.place);
      if (destination.to === 'log') model.showFile(destination.path);
    },
    pulse() {
      const isTimed = model.sessionState === 'waiting' || model.sessionState === 'running';
      const file = model.logView?.reader.file;
      return `${file?.stamp} ${file?.isGone} ${isTimed && Math.floor(Date.now() / 1000)}`;
    },
    view: (size) => faultsView(model, size),
    status(hasNotice) {
      const { searching } = model.state;
      return searching
        ? [span('/', 'title'), ...fieldLine(searching)]
        : withFilter(model.state, hasNotice ? [] : statusOf(model));
    },
    commands: () => bind(faultsKeys, model),
    typing: () => approvalTyping(model) ?? searchTyping(model) ?? filterTyping(model),
  };
}
