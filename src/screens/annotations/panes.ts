import { plural } from '../../base/text.ts';
import { allInconsistencies } from '../../engine/annotations/editing/consistency.ts';
import { annotationOf } from '../../engine/annotations/editing/write.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import type { CodeChange } from '../../engine/annotations/freshness/code-changes.ts';
import { explainStatus } from '../../engine/annotations/freshness/queue.ts';
import { bucketOf } from '../../engine/annotations/reports/coverage.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { patchText } from '../../ui/diff.ts';
import { clip, clipStart, fit, type Line, lineWidth, span } from '../../ui/line.ts';
import { listRow } from '../../ui/list.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { sourcePane } from '../source.ts';
import { MARKS } from './marks.ts';
import type { AnnotationsModel } from './model.ts';
import type { ListName, Row } from './rows.ts';

const TITLES: Record<ListName, string> = { tree: 'Modules', queue: 'Queue', orphans: 'Orphans' };
const EMPTY: Record<ListName, string> = {
  tree: 'No TypeScript, JavaScript or Python module was found.',
  queue: 'Every module has a fresh note.',
  orphans: 'Every note has its file.',
};
const RELATIONS: Record<string, string> = {
  imports: 'imports',
  uses: 'uses',
  'imported-by': 'imported by',
  'used-by': 'used by',
};

function rowLine(
  { state, drafts, workbench }: AnnotationsModel,
  { id, label, depth, standing, members = [] }: Row,
  width: number,
): Line {
  const margin = span('  '.repeat(depth));
  if (standing) {
    const remark = drafts.has(id) ? ' (draft)' : workbench.disk.code.moves.has(id) ? ' (renamed)' : '';
    return [
      margin,
      MARKS[standing.state],
      span(clipStart(label, Math.max(8, width - 2 * depth - 2 - remark.length))),
      span(remark, 'accent'),
    ];
  }
  const { total, fresh, stale } = bucketOf(members);
  const count = total > 0 ? [span(stale > 0 ? ` ${stale}!` : '', 'bad'), span(` ${fresh}/${total}`, 'dim')] : [];
  const name = [
    margin,
    span(state.collapsed.has(id) && !state.filter ? '+ ' : '- ', 'dim'),
    span(`${label}/`, 'strong'),
  ];
  return [...fit(name, width - lineWidth(count)), ...count];
}

export function listPane(model: AnnotationsModel): Pane {
  const { rows, state, scrollers } = model;
  const body: Pane['body'] = (size) => {
    if (rows.length === 0)
      return textPane(
        '',
        [span(state.filter ? `Nothing matches "${state.filter}".` : EMPTY[state.list], 'dim')],
        scrollers.note,
      ).body(size);
    const rowAt = (at: number): Line => {
      const row = rows[at];
      return row
        ? listRow(rowLine(model, row, size.width - 2), size.width, at === state.cursor, state.focus === 'list')
        : [];
    };
    return scrollers.list.viewAroundCursor(rows.length, size.height, rowAt, state.cursor);
  };
  const position = state.list !== 'tree' && rows.length > 0 ? ` · ${state.cursor + 1} of ${rows.length}` : '';
  return { title: TITLES[state.list] + position, body };
}

const noteTexts = new WeakMap<NodeStatus, Line>();

function noteText(catalog: Catalog, standing: NodeStatus): Line {
  const { id, state, entry } = standing;
  if (!entry)
    return [
      span(
        catalog.working.store.entries.has(id) ? 'Its entry is invalid: `tend check` says why.' : 'No note yet.',
        'dim',
      ),
    ];
  const reviews = listReviews(catalog.working, [id]).map(({ field }) => `${field} waits on the Review screen`);
  const doubts = [
    ...(state === 'stale' ? [`Stale: ${explainStatus(standing)}`] : []),
    ...allInconsistencies(catalog, standing).map(({ detail }) => detail),
    ...reviews,
  ];
  const fields = Object.entries(annotationOf(standing)).flatMap(([field, value]) =>
    field === 'summary'
      ? [span(`${describeValue(value)}\n`)]
      : [span(`\n${field}\n`, 'strong'), span(`${describeValue(value)}\n`)],
  );
  return [span(doubts.map((doubt) => `${doubt}.\n`).join('') + (doubts.length > 0 ? '\n' : ''), 'bad'), ...fields];
}

export function notePane(model: AnnotationsModel, catalog: Catalog, standing: NodeStatus): Pane {
  const own = noteTexts.get(standing) ?? noteText(catalog, standing);
  noteTexts.set(standing, own);
  const waiting = standing.entry ? undefined : model.moving;
  const text = waiting ? [span(`Its note is still under ${waiting}: m moves it here.`)] : own;
  const state = standing.state === 'not-comparable' ? 'no code to compare' : standing.state;
  const title = (width: number): string =>
    `${clipStart(shortName(standing.id), Math.max(8, width - state.length - 3))} · ${state}`;
  return {
    ...textPane(title, text, model.scrollers.note),
    note: standing.entry && `written ${standing.entry.updatedAt.slice(0, 10)}`,
  };
}

const changeTexts = new WeakMap<CodeChange[], Line>();

function changeText(changes: CodeChange[]): Line {
  const unknown = changes
    .filter(({ isKnown }) => !isKnown)
    .map(({ target }) => span(`Git does not have ${target} as it was then.\n`, 'dim'));
  const text = changeTexts.get(changes) ?? [...patchText(changes.filter(({ isKnown }) => isKnown)), ...unknown];
  changeTexts.set(changes, text);
  return text;
}

export function codePane(model: AnnotationsModel, standing: NodeStatus): Pane {
  const { workbench, scrollers, state } = model;
  if (standing.state === 'orphan') {
    const target = workbench.disk.code.moves.get(standing.id);
    const file = target && model.catalog?.statuses.get(target)?.file;
    if (!file) return textPane('its file is gone', [span('Git knows no new name for it.', 'dim')], scrollers.code);
    return {
      ...sourcePane(workbench.disk.snapshot.repo, file, scrollers.code),
      title: (width) => `renamed to ${clipStart(file, Math.max(8, width - 11))}`,
    };
  }
  const source = sourcePane(workbench.disk.snapshot.repo, standing.file, scrollers.code);
  if (standing.state !== 'stale' || state.showsSource) return source;
  const changes = model.codeChanges(standing);
  if (changes?.every(({ isKnown }) => !isKnown)) return { ...source, note: 'git does not have the older code' };
  const title = standing.reason === 'propagation' ? 'imports changed since the note' : 'changed since the note';
  return textPane(title, changes ? changeText(changes) : [span('Looking in git…', 'dim')], scrollers.code);
}

export function linksPane({ links, state, scrollers }: AnnotationsModel, catalog: Catalog): Pane {
  const hasFocus = state.focus === 'links';
  const importers = links.filter(({ relation }) => relation.endsWith('-by')).length;
  const body: Pane['body'] = ({ width, height }) => {
    const rowAt = (at: number): Line => {
      const link = links[at];
      if (!link) return [];
      const { state: freshness, entry } = catalog.statusOf(link.target);
      const content = [
        span(`${RELATIONS[link.relation]}`.padEnd(13), 'dim'),
        MARKS[freshness],
        span(link.target.file),
        span(`  ${entry?.annotation.summary ?? ''}`, 'dim'),
      ];
      return listRow(clip(content, width - 2), width, hasFocus && at === state.linkCursor);
    };
    return scrollers.links.viewAroundCursor(links.length, height, rowAt, state.linkCursor);
  };
  return { title: `${plural(links.length - importers, 'import')} · ${plural(importers, 'importer')}`, body };
}
