import type { Layout } from '../../ui/frame.tsx';
import { type Line, type Size, span } from '../../ui/line.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { clamp } from '../../ui/scroller.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import { hasStore } from '../../workspace/snapshot.ts';
import { coverageText } from './marks.ts';
import type { AnnotationsModel, PaneName } from './model.ts';
import { codePane, linksPane, listPane, notePane } from './panes.ts';

const WIDTH_FOR_COLUMN = 130;
const HEIGHT_FOR_LINKS = 27;
const LINK_ROWS = 6;

function waitingText({ workbench: { disk } }: AnnotationsModel): Line {
  const problem = disk.snapshot.problem ?? disk.code.problem;
  if (problem) return [span(problem.message, 'bad')];
  if (hasStore(disk.snapshot))
    return [span(`Reading the code…${disk.code.progress ? ` ${disk.code.progress}` : ''}`, 'dim')];
  return [
    span('Agents keep a note on each module, and this screen shows which notes can still be trusted.\n'),
    span('This repository has none yet. Press '),
    span('I', 'title'),
    span(' to start.'),
  ];
}

/** The links fold away when rows are short, and come back in the list's place with the focus. */
function layoutOf({ state, selected, rows }: AnnotationsModel, { width, height }: Size): Layout {
  const isColumn = width >= WIDTH_FOR_COLUMN;
  const showsLinks = selected && (height >= HEIGHT_FOR_LINKS || state.focus === 'links');
  const links = showsLinks ? [{ slot: 'links', size: Math.min(LINK_ROWS + 2, Math.floor(height / 2)) }] : [];
  const details: Layout[] = [selected ? { row: [{ slot: 'note' }, { slot: 'code' }] } : { slot: 'folder' }, ...links];
  if (rows.length === 0) return { slot: 'list' };
  if (isColumn) return { row: [{ slot: 'list', size: clamp(Math.floor(width / 4), 36, 52) }, { column: details }] };
  const showsList = state.focus === 'list' || height >= HEIGHT_FOR_LINKS;
  return {
    column: [...(showsList ? [{ slot: 'list', size: Math.max(3, Math.floor(height * 0.4)) }] : []), ...details],
  };
}

export function annotationsView(model: AnnotationsModel, size: Size): View {
  const { catalog, selected, row, state, scrollers } = model;
  if (!catalog) return onlyPane(textPane('Annotations', waitingText(model), scrollers.note));
  const focused = (name: PaneName, pane: Pane): Pane => ({ ...pane, hasFocus: state.focus === name });
  const slots: View['slots'] = {
    list: focused('list', listPane(model)),
    ...(row?.members && { folder: textPane(row.id, coverageText(row.members), scrollers.note) }),
    ...(selected && {
      note: focused('note', notePane(model, catalog, selected)),
      code: focused('code', codePane(model, selected)),
      links: focused('links', linksPane(model, catalog)),
    }),
  };
  return { layout: layoutOf(model, size), slots };
}
