import { plural } from '../../base/text.ts';
import { bind } from '../../ui/bindings.ts';
import { type Line, span } from '../../ui/line.ts';
import { filterTyping, withFilter } from '../filter.ts';
import type { ScreenContent, Workbench } from '../screen.ts';
import { artifactsKeys } from './keys.ts';
import { ArtifactsModel } from './model.ts';
import { artifactOffers } from './offers.ts';
import { isProblem } from './outline.ts';
import { artifactsView } from './view.ts';

function totals({ reading: { statuses } }: ArtifactsModel): Line {
  const drafts = statuses.filter(({ group }) => group.isDraft).length;
  return [span(`${statuses.length - drafts} published, ${plural(drafts, 'draft')}`, 'dim')];
}

export async function openArtifacts(workbench: Workbench): Promise<ScreenContent> {
  const model = new ArtifactsModel(workbench, await workbench.disk.artifacts.current());
  return {
    follow: () => model.follow(),
    arrive(destination) {
      if (destination.to !== 'artifacts') return;
      model.select(destination.place);
      if (!model.show(({ id }) => id === `step ${destination.step}`)) model.show(isProblem);
    },
    view: (size) => artifactsView(model, size),
    status: (hasNotice) => withFilter(model.state, hasNotice ? [] : totals(model)),
    commands: () => bind(artifactsKeys, model),
    offers: () => artifactOffers(model),
    typing: () => filterTyping(model),
  };
}
