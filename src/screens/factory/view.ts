import { plural } from '../../base/text.ts';
import { NO_FORGE } from '../../factory/connection.ts';
import { type IssueStatus, stageName, waitsForPerson } from '../../factory/issue-status.ts';
import { costText, totalsOf } from '../../factory/thread/records.ts';
import { type Line, type Size, span, withRightLabel } from '../../ui/line.ts';
import { listPane } from '../../ui/list.ts';
import { textPane } from '../../ui/pane.ts';
import { clamp } from '../../ui/scroller.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import { viewTab } from '../views.ts';
import { detailPane } from './detail.ts';
import { type FactoryModel, VIEWS } from './model.ts';
import { HOW_TO_CONNECT } from './texts.ts';

/** Below this the list goes on top, so that two specs fit side by side. */
const WIDE = 130;
const STAGE_WIDTH = 12;

function rowOf(standing: IssueStatus, width: number): Line {
  const { stage, thread, totals } = standing;
  const tone = stage === 'stopped' ? 'bad' : waitsForPerson(standing) ? 'accent' : 'dim';
  const name = stageName(standing).padEnd(STAGE_WIDTH);
  const title = span(`#${thread.issue.number} ${thread.issue.title}`, stage === 'closed' ? 'dim' : undefined);
  return withRightLabel([span(name, tone), title], totals.tokens > 0 ? costText(totals) : '', width);
}

export function statusRow({ reading, standing }: FactoryModel): Line {
  if (reading?.isSample) return [span('Sample threads: no forge is set. C says how to connect one.', 'strong')];
  if (reading?.problem && reading.statuses.length > 0)
    return [span(`Not up to date: ${reading.problem.message}`, 'bad')];
  return standing ? [span(standing.summary, 'dim')] : [];
}

function emptyText({ reading }: FactoryModel): Line {
  const { problem, board } = reading ?? {};
  if (!reading) return [span('Asking the forge…', 'dim')];
  if (!problem)
    return [
      span(
        `${board?.factory.forge.name} has no open issue. Open one there, and label it ${board?.factory.settings.labels.plan}.`,
      ),
    ];
  const isUnset = problem.rule === NO_FORGE && !process.env.TEND_FORGE_URL;
  return [...(isUnset ? [] : [span(`${problem.message}\n\n`, 'bad')]), ...HOW_TO_CONNECT];
}

export function factoryView(model: FactoryModel, { width, height }: Size): View {
  const { reading, rows, state, scrollers, standing } = model;
  if (!reading || reading.statuses.length === 0)
    return onlyPane(textPane('Factory', emptyText(model), scrollers.detail));
  const title = reading.isSample ? 'Sample issues' : (reading.board?.factory.forge.name ?? '');
  const note = `${plural(rows.length, 'issue')} · in all: ${costText(totalsOf(reading.statuses.flatMap(({ records }) => records)))}`;
  const main = [{ slot: 'views', size: 1 }, { slot: 'detail' }];
  const listed = clamp(reading.statuses.length, 1, Math.floor(height / 4)) + 2;
  return {
    layout:
      width >= WIDE
        ? { row: [{ slot: 'list', size: clamp(Math.floor(width * 0.36), 50, 80) }, { column: main }] }
        : { column: [{ slot: 'list', size: listed }, ...main] },
    slots: {
      list: { ...listPane(title, rows, rowOf, state.cursor, scrollers.list, state.focus === 'list'), note },
      views: () => [VIEWS.map((view) => viewTab(view, view === model.view))],
      detail: {
        ...(standing
          ? detailPane(model, standing)
          : textPane('', [span('No issue matches the filter.', 'dim')], scrollers.detail)),
        hasFocus: state.focus === 'detail',
      },
    },
  };
}
