import { posix } from 'node:path';
import { folderOf, type Page, positionAt } from '../../kb/pages/page.ts';
import { headingNamed } from '../../kb/pages/sections.ts';
import { targetOf } from '../../kb/pages/syntax.ts';
import { newPage } from './actions.ts';
import type { Row } from './rows.ts';
import type { KbStore } from './store.ts';

/** Obsidian embeds these. Any other ending may be part of a page's name, as in Node.js. */
const ATTACHMENT = /\.(avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp3|ogg|wav|mkv|mov|mp4|ogv|webm|pdf|canvas|base)$/i;

function startOf(page: Page, subpath: string): number | undefined {
  if (!subpath.startsWith('^')) return headingNamed(page, subpath)?.start;
  const ids = [...page.text.matchAll(/\^[A-Za-z\d-]+(?=[ \t]*$)/gm)];
  return ids.find(([id]) => id.toLowerCase() === subpath.toLowerCase())?.index;
}

function followLink(store: KbStore, href: string, from: string): unknown {
  const { vault, workbench } = store;
  const target = targetOf(href);
  if (!target) return workbench.notify(`This leads out of the vault: ${href}`);
  const file = vault.resolver.resolve(target.path, from);
  if (!file && (workbench.readOnly || ATTACHMENT.test(target.path)))
    return workbench.notify(`There is no "${target.path}"`);
  if (!file)
    return newPage(store, /^\.\.?\//.test(target.path) ? posix.join(folderOf(from), target.path) : target.path);
  const page = vault.page(file);
  if (!page) return workbench.notify(`${vault.fileOf(file)} is not a page that can be shown`);
  const start = startOf(page, target.subpath);
  return store.goTo(file, start === undefined ? undefined : positionAt(page, start).line);
}

function chooseLink(store: KbStore, step: 1 | -1): void {
  if (store.visit?.hasLinks) store.visit.chooseLink(step);
  store.changed();
}

const isFoldable = ({ kind }: Row): boolean => kind === 'folder' || kind === 'lint' || kind === 'sources';

/** Does what Enter means in the pane that has the focus. */
export function open(store: KbStore): unknown {
  const { focus, row, visit } = store;
  const backlink = focus === 'backlinks' && store.backlinks.selected;
  if (backlink) return store.goTo(backlink.page.path, positionAt(backlink.page, backlink.link.start).line);
  if (focus === 'page')
    return visit?.href === undefined ? chooseLink(store, 1) : followLink(store, visit.href, visit.path);
  if (row?.kind === 'finding' && store.vault.page(row.finding.path)) {
    store.trail = [];
    return store.goTo(row.finding.path, row.finding.line);
  }
  return row && isFoldable(row) ? store.fold(row.id, !store.unfolded.has(row.id)) : store.setFocus('page');
}

/** In a page, left and right choose a link. In the tree they fold and unfold. */
export function sideways(store: KbStore, step: 1 | -1): void {
  const { focus, list, row } = store;
  if (focus === 'page') chooseLink(store, step);
  if (focus !== 'list' || !row) return;
  if (isFoldable(row) && store.unfolded.has(row.id) !== step > 0) store.fold(row.id, step > 0);
  else if (step > 0) store.setFocus('page');
  else if (row.depth > 0)
    list.select(list.items.findLastIndex(({ depth }, index) => index < list.cursor && depth < row.depth));
}

export function back(store: KbStore): void {
  if (store.focus === 'backlinks') store.setFocus('page');
  else if (store.trail.length > 0) store.goBack();
  else if (store.focus === 'page') store.setFocus('list');
  else store.setQuery(store.list, '');
}
