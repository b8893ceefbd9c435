import { Box } from 'ink';
import { type ReactElement, useMemo } from 'react';
import { mapInSlices } from '../../base/slices.ts';
import { plural } from '../../base/text.ts';
import { type Page, propertyOf } from '../../kb/pages/page.ts';
import { NO_HIT } from '../../kb/search/search.ts';
import { snippetOf } from '../../kb/search/snippets.ts';
import { searchableOf } from '../../kb/search/terms.ts';
import { useArea } from '../../ui/components/contexts.ts';
import { List } from '../../ui/components/list.tsx';
import { PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { ScrollView, TextView } from '../../ui/components/scroll-view.tsx';
import { Empty, EmptyScreen } from '../../ui/components/states.tsx';
import { clamp } from '../../ui/stores/pane-store.ts';
import { useStore } from '../../ui/stores/store.ts';
import type { ContentAt } from '../../ui/text/content.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { defineScreen } from '../screen.ts';
import { detailOf, withMarks } from './detail.ts';
import { kbKeys } from './keys.ts';
import { backlinkLine, type Row, treeLine } from './rows.ts';
import { KbStore } from './store.ts';
import type { Visit } from './visit.ts';

/** In a narrower terminal, the page takes the list's place while it is read. */
const WIDTH_FOR_BOTH = 100;

function ListPane({ store, width }: { store: KbStore; width: number }): ReactElement {
  const { list, vault, terms, snapshot, unfolded } = store;
  const resultLine = (row: Row): Line =>
    row.kind === 'page' ? [span(row.page.name, 'strong'), span(`  ${row.page.type}`, 'dim')] : [];
  const snippetLine = (row: Row): Line =>
    row.kind === 'page' ? withMarks([span(`    ${snippetOf(row.page, terms).text}`, 'dim')], terms) : [];
  const title = list.query ? `Search · ${plural(list.items.length, 'page')}` : vault.place.folder || 'Vault';
  return (
    <Pane title={title} width={width} {...store.focusProps('list')}>
      <List
        store={list}
        renderRow={list.query ? resultLine : (row) => treeLine(row, snapshot, unfolded.has(row.id))}
        renderSubRow={list.query ? snippetLine : undefined}
      />
    </Pane>
  );
}

function PagePane({ store, visit, page }: { store: KbStore; visit: Visit; page: Page }): ReactElement {
  const { vault, terms, trail } = store;
  const content: ContentAt = (size) => {
    const plain = visit.contentOf(vault, page, size);
    return { ...plain, rowAt: (index) => withMarks(plain.rowAt(index), terms) };
  };
  return (
    <Pane
      title={{ prefix: trail.length > 0 ? '‹ ' : '', text: page.path, isPath: true }}
      note={['type', 'status', 'updated'].flatMap((key) => propertyOf(page, key) ?? []).join(' · ')}
      {...store.focusProps('page')}
    >
      <ScrollView scroller={visit.scroller} content={content} />
    </Pane>
  );
}

function RowPane({ store }: { store: KbStore }): ReactElement {
  const { row, snapshot } = store;
  const detail = useMemo(() => row && detailOf(row, snapshot), [row, snapshot]);
  return (
    <Pane title={detail?.title ?? 'Page'} {...store.focusProps('page')}>
      {detail ? <TextView scroller={store.detail} text={detail.text} /> : <Empty text={NO_HIT} />}
    </Pane>
  );
}

function KbScreen({ store }: { store: KbStore }): ReactElement {
  useStore(store);
  const { width, height } = useArea();
  const { vault, list, backlinks, focus, visit, page } = store;
  if (vault.files.length === 0)
    return (
      <EmptyScreen
        title="KB"
        purpose="The knowledge base is an Obsidian vault of runbooks, incidents and business rules, which live repairs consult."
        hint="This repository has none yet. Press `I` to make one."
      />
    );
  const hasLongRows = list.query !== '' || store.row?.kind === 'finding';
  const listWidth = hasLongRows ? clamp(Math.floor(width * 0.42), 28, 72) : clamp(Math.floor(width * 0.3), 28, 48);
  const backlinkRows = Math.min(
    Math.max(1, backlinks.items.length),
    Math.floor(height / (focus === 'backlinks' ? 2.5 : 8)),
  );
  return (
    <Box flexGrow={1}>
      {(width >= WIDTH_FOR_BOTH || focus === 'list') && <ListPane store={store} width={listWidth} />}
      <Box flexDirection="column" flexGrow={1} flexBasis={0}>
        {visit && page ? <PagePane store={store} visit={visit} page={page} /> : <RowPane store={store} />}
        {page && store.hasBacklinks && backlinkRows > 0 && (
          <Pane
            title={`Linked from ${plural(backlinks.items.length, 'page')}`}
            height={backlinkRows + PANE_ROWS}
            {...store.focusProps('backlinks')}
          >
            <List store={backlinks} renderRow={backlinkLine} hidesIdleCursor />
          </Pane>
        )}
      </Box>
    </Box>
  );
}

export const screen = defineScreen({
  async createStore(workbench) {
    const snapshot = await workbench.disk.kb.current();
    // The index is built now, so that the first key of a search does not pay for it.
    await mapInSlices(snapshot.vault.pages, searchableOf);
    return new KbStore(workbench, snapshot);
  },
  keys: kbKeys,
  View: KbScreen,
});
