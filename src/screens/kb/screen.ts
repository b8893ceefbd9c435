import { mapInSlices } from '../../base/slices.ts';
import { plural } from '../../base/text.ts';
import { searchableOf } from '../../kb/search/terms.ts';
import { bind } from '../../ui/bindings.ts';
import { type Line, span } from '../../ui/line.ts';
import { filterTyping, withFilter } from '../filter.ts';
import type { ScreenContent, Workbench } from '../screen.ts';
import { kbKeys } from './keys.ts';
import { KbModel } from './model.ts';
import { kbOffers } from './offers.ts';
import { kbView } from './view.ts';

function totals({ vault }: KbModel): Line {
  return vault.files.length > 0
    ? [span(`${plural(vault.pages.length, 'page')} · `, 'dim'), span('/', 'title'), span(' searches', 'dim')]
    : [];
}

export async function openKb(workbench: Workbench): Promise<ScreenContent> {
  const reading = await workbench.disk.kb.current();
  // So that the first key of a search does not pay for it.
  await mapInSlices(reading.vault.pages, searchableOf);
  const model = new KbModel(workbench, reading);
  return {
    follow: () => model.follow(),
    arrive(destination) {
      if (destination.to !== 'kb') return;
      if (destination.place) model.showGroup(destination.place);
      if (destination.page) model.reveal(destination.page);
    },
    view: (size) => kbView(model, size),
    status: (hasNotice) => withFilter(model.state, hasNotice ? [] : totals(model)),
    commands: () => bind(kbKeys, model),
    offers: () => kbOffers(model),
    typing: () => filterTyping(model),
    hasUnsavedWork: () => model.unsaved !== undefined,
  };
}
