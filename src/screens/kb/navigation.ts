import { posix } from 'node:path';
import { folderOf, type Page, positionAt } from '../../kb/pages/page.ts';
import { headingNamed } from '../../kb/pages/sections.ts';
import { targetOf } from '../../kb/pages/syntax.ts';
import { cycleItem } from '../../ui/bindings.ts';
import { newPage } from './flows.ts';
import { type KbModel, PANES } from './model.ts';

/** What Obsidian embeds. Any other ending may be part of a page's name, as in Node.js. */
const ATTACHMENT = /\.(avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp3|ogg|wav|mkv|mov|mp4|ogv|webm|pdf|canvas|base)$/i;

function startOf(page: Page, subpath: string): number | undefined {
  if (!subpath.startsWith('^')) return headingNamed(page, subpath)?.start;
  const ids = [...page.text.matchAll(/\^[A-Za-z\d-]+(?=[ \t]*$)/gm)];
  return ids.find(([id]) => id.toLowerCase() === subpath.toLowerCase())?.index;
}

function followLink(model: KbModel, href: string, from: string): unknown {
  const { vault, workbench } = model;
  const target = targetOf(href);
  if (!target) return workbench.notify(`This leads out of the vault: ${href}`);
  const file = vault.resolver.resolve(target.path, from);
  if (!file && (workbench.readOnly || ATTACHMENT.test(target.path)))
    return workbench.notify(`There is no "${target.path}"`);
  if (!file)
    return newPage(model, /^\.\.?\//.test(target.path) ? posix.join(folderOf(from), target.path) : target.path);
  const page = vault.page(file);
  if (!page) return workbench.notify(`${vault.fileOf(file)} is not a page that can be shown`);
  const start = startOf(page, target.subpath);
  return model.goTo(file, start === undefined ? undefined : positionAt(page, start).line);
}

/** What Enter does, wherever the focus is. */
export function open(model: KbModel): unknown {
  const { state, row, visit, backlinks } = model;
  const backlink = state.focus === 'backlinks' && backlinks[state.backlinkCursor];
  if (backlink) return model.goTo(backlink.page.path, positionAt(backlink.page, backlink.link.start).line);
  if (state.focus === 'page')
    return visit?.href === undefined
      ? visit?.hasLinks && visit.chooseLink(1)
      : followLink(model, visit.href, visit.path);
  if (row?.kind === 'finding' && model.vault.page(row.finding.path)) {
    model.trail = [];
    return model.goTo(row.finding.path, row.finding.line);
  }
  if (row?.kind === 'folder' || row?.kind === 'lint' || row?.kind === 'sources')
    return model.fold(row.id, !state.open.has(row.id));
  return model.update({ focus: 'page' });
}

/** Left and right: in a page they choose a link, and in the tree they fold. */
export function sideways(model: KbModel, step: 1 | -1): void {
  const { state, rows, row, visit } = model;
  if (state.focus === 'page' && visit?.hasLinks) visit.chooseLink(step);
  if (state.focus !== 'list' || !row) return;
  const isFoldable = row.kind === 'folder' || row.kind === 'lint' || row.kind === 'sources';
  if (isFoldable && state.open.has(row.id) !== step > 0) model.fold(row.id, step > 0);
  else if (step > 0) model.update({ focus: 'page' });
  else if (row.depth > 0)
    model.update({ cursor: rows.findLastIndex(({ depth }, at) => at < state.cursor && depth < row.depth) });
}

export function back(model: KbModel): void {
  const { focus } = model.state;
  if (focus === 'backlinks') model.update({ focus: 'page' });
  else if (model.trail.length > 0) model.goBack();
  else model.update(focus === 'page' ? { focus: 'list' } : { filter: '' });
}

export function turn(model: KbModel, step: 1 | -1): void {
  const panes = PANES.slice(0, model.backlinks.length > 0 ? 3 : 2);
  model.update({ focus: cycleItem(panes, model.state.focus, step) });
}
