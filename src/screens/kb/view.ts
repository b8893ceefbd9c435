import { plural } from '../../base/text.ts';
import { lineAround, nameOf } from '../../kb/pages/page.ts';
import { wordsOf } from '../../kb/pages/tables.ts';
import { RAW } from '../../kb/places.ts';
import { snippetOf } from '../../kb/search/snippets.ts';
import type { Backlink } from '../../kb/vault/vault.ts';
import type { Layout } from '../../ui/frame.tsx';
import { type Line, type Size, span } from '../../ui/line.ts';
import { listPane, listRow } from '../../ui/list.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { clamp } from '../../ui/scroller.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import { findingRow, findingsCell } from '../findings.ts';
import { detailPane, withMarks } from './detail.ts';
import type { KbModel } from './model.ts';
import type { Row } from './rows.ts';

const EMPTY = [
  span(
    'The knowledge base is an Obsidian vault of runbooks, incidents and business rules, which live repairs consult.\n',
  ),
  span('This repository has none yet. Press '),
  span('I', 'title'),
  span(' to make one.'),
];

function labelOf({ reading, state }: KbModel, row: Row): Line {
  const arrow = span(state.open.has(row.id) ? '▾ ' : '▸ ', 'dim');
  switch (row.kind) {
    case 'lint':
      return [arrow, span('Lint ', 'strong'), ...findingsCell(reading.findings)];
    case 'sources':
      return [arrow, span('To ingest ', 'strong'), span(String(reading.waiting.length), 'accent')];
    case 'folder':
      return [arrow, span(row.name, row.pages.length > 0 ? 'plain' : 'dim'), span(` ${row.pages.length}`, 'dim')];
    case 'finding':
      return [...findingRow(row.finding), span(` ${nameOf(row.finding.path)}`, 'dim')];
    case 'source':
      return [span(`  ${row.source.path.slice(RAW.length + 1)}`)];
    case 'page':
      return [span(`  ${row.page.name}`)];
  }
}

/** Two rows to a page: its name, and the line that matches best. */
function resultsPane({ rows, terms, state, scrollers }: KbModel): Pane {
  const hasFocus = state.focus === 'list';
  const body: Pane['body'] = ({ width, height }) => {
    const rowAt = (at: number): Line => {
      const row = rows[at >> 1];
      if (row?.kind !== 'page') return [];
      if (at % 2 === 1) return withMarks([span(`    ${snippetOf(row.page, terms).text}`, 'dim')], terms);
      return listRow(
        [span(row.page.name, 'strong'), span(`  ${row.page.type}`, 'dim')],
        width,
        at >> 1 === state.cursor,
        hasFocus,
      );
    };
    return scrollers.list.viewAroundCursor(2 * rows.length, height, rowAt, 2 * state.cursor);
  };
  return { title: `Search · ${plural(rows.length, 'page')}`, hasFocus, body };
}

function backlinkRow({ page, link }: Backlink): Line {
  const { start, end } = lineAround(page.text, link.start);
  const line = page.text.slice(Math.max(start, link.start - 300), Math.min(end, link.end + 300));
  const words = link.start < page.bodyStart ? 'in its properties' : wordsOf(line.replace(/^[\s>|]*([-*+] )?/, ''));
  return [span(page.name), span(`  ${words}`, 'dim')];
}

export function kbView(model: KbModel, { width, height }: Size): View {
  const { vault, rows, row, state, scrollers, page, backlinks } = model;
  if (vault.files.length === 0) return onlyPane(textPane('KB', EMPTY, scrollers.detail));
  const rowOf = (each: Row): Line => [
    span(each.kind === 'finding' ? ' ' : '  '.repeat(each.depth)),
    ...labelOf(model, each),
  ];
  const list = state.filter
    ? resultsPane(model)
    : listPane(vault.place.folder || 'Vault', rows, rowOf, state.cursor, scrollers.list, state.focus === 'list');
  // In a narrow terminal, the page takes the list's place while it is read.
  const isWide = state.filter !== '' || state.filtering !== undefined || row?.kind === 'finding';
  const left: Layout[] =
    width < 100 && state.focus !== 'list'
      ? []
      : [{ slot: 'list', size: clamp(Math.floor(width * (isWide ? 0.42 : 0.3)), 28, isWide ? 72 : 48) }];
  const listed = Math.min(backlinks.length, Math.floor(height / (state.focus === 'backlinks' ? 2.5 : 8)));
  const below: Layout[] = page && listed > 0 ? [{ slot: 'backlinks', size: listed + 2 }] : [];
  return {
    layout: { row: [...left, { column: [{ slot: 'detail' }, ...below] }] },
    slots: {
      list,
      detail: { ...detailPane(model), hasFocus: state.focus === 'page' },
      backlinks: listPane(
        `Linked from ${plural(backlinks.length, 'page')}`,
        backlinks,
        backlinkRow,
        state.focus === 'backlinks' ? state.backlinkCursor : -1,
        scrollers.backlinks,
        state.focus === 'backlinks',
      ),
    },
  };
}
