import type { ReactElement } from 'react';
import { visibleCommand } from '../../base/safe-text.ts';
import { timeLeft } from '../../base/times.ts';
import type { Briefing } from '../../fault/state/briefing.ts';
import type { Session } from '../../fault/state/session.ts';
import { PANE_COLUMNS, PANE_ROWS, Pane } from '../../ui/components/pane.tsx';
import { Rows } from '../../ui/components/rows.tsx';
import { fieldLine } from '../../ui/input/text-field.ts';
import type { Viewport } from '../../ui/stores/scroller.ts';
import { type Content, contentOf } from '../../ui/text/content.ts';
import { fittingPrefix, graphemesOf, type Line, type Size, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { wrap } from '../../ui/text/wrap.ts';
import { describeUnseen, type ShownRows } from './seen-rows.ts';
import { severityTone } from './session-rows.ts';
import type { FaultsStore } from './store.ts';

const LABEL_WIDTH = 7;
const GOES_ON = '…↵';
/** In a narrower pane, the prompt gets two rows. */
const WIDTH_FOR_PROMPT = 56;

const promptHeight = (width: number): number => (width < WIDTH_FOR_PROMPT ? 2 : 1);

/**
 * Numbers the commands. They break at the edge and not between words, so that every blank shows. A row that is not a
 * whole command says so at its end, since `no neighbor X` alone means something else than `no neighbor X shutdown`.
 */
function commandRows(commands: string[], width: number): Line[] {
  const gutter = String(commands.length).length + 1;
  const room = width - gutter - 1;
  return commands.flatMap((command, index) => {
    const rows: Line[] = [];
    let rest = visibleCommand(command);
    do {
      const isLast = fittingPrefix(rest, room) === rest;
      const head = isLast
        ? rest
        : fittingPrefix(rest, room - GOES_ON.length) || (graphemesOf(rest.slice(0, 200))[0] ?? '');
      rows.push([
        rows.length === 0
          ? span(`${String(index + 1).padStart(gutter)} `, 'dim')
          : span(`${'…'.padStart(gutter + 1)}`, 'warning'),
        span(head, 'strong'),
        ...(isLast ? [] : [span(GOES_ON, 'warning')]),
      ]);
      rest = rest.slice(head.length);
    } while (rest);
    return rows;
  });
}

function factRows(facts: Briefing['facts'], width: number): Line[] {
  return facts.flatMap(([label, text]) =>
    wrap([span(text)], width - LABEL_WIDTH).map((row, index) => [
      span((index === 0 ? label : '').padEnd(LABEL_WIDTH), 'dim'),
      ...row,
    ]),
  );
}

function requestContent(briefing: Briefing, width: number): Content & { rowsToRead: number } {
  const { problem, sections, warnings, cautions = [], facts, advice } = briefing;
  const { severity, text } = problem;
  const toRead = [
    ...wrap([span(severity && `${severity} `, severityTone(severity)), span(text, 'title')], width),
    ...sections.flatMap(({ heading, commands, isWarning }) => [
      ...wrap([span(heading, isWarning ? 'bad' : 'plain')], width),
      ...commandRows(commands, width),
    ]),
    ...warnings.flatMap((warning) => wrap([span(`! ${warning}`, 'bad')], width)),
    ...cautions.flatMap((caution) => wrap([span(`! ${caution}`, 'warning')], width)),
  ];
  const rows = [...toRead, ...(advice ? wrap([span(advice, 'bad')], width) : []), ...factRows(facts, width)];
  return { ...contentOf(rows), rowsToRead: toRead.length };
}

/** Returns the heights at which a pane of this width shows what must be read, and the whole request. */
export function approvalHeights(briefing: Briefing, paneWidth: number): { needed: number; whole: number } {
  const width = paneWidth - PANE_COLUMNS;
  const { rowsToRead, total } = requestContent(briefing, width);
  const frame = promptHeight(width) + PANE_ROWS;
  return { needed: rowsToRead + frame, whole: total + frame };
}

function promptOf({ workbench, approving, approval, obstacle }: FaultsStore, session: Session, unseen: number): Line {
  const field = approving?.approval.id === approval?.id ? approving?.field : undefined;
  const unread = describeUnseen(unseen);
  if (workbench.readOnly) return [span('Read-only: it cannot be answered from here', 'dim')];
  if (obstacle)
    return prose(field ? 'It cannot be approved now. Press `Esc`' : 'It cannot be approved now. `d` denies', 'bad');
  if (unread) return prose(`${unread}: ${field ? '↓ or PgDn' : '`a`, then ↓'}`, 'bad');
  if (field) return [span(`Type ${session.device} to approve: `, 'title'), ...fieldLine(field)];
  return prose('`a` approves, `d` denies');
}

interface Props extends Partial<Size> {
  store: FaultsStore;
  session: Session;
  briefing: Briefing;
}

/** Shows a request. The mouse can focus and scroll it, and nothing more: only typing the device's name approves. */
export function ApprovalPane({ store, session, briefing, ...size }: Props): ReactElement {
  const { seenRows } = store;
  const { scroller } = seenRows;
  const layOut = ({ width, height: fullHeight }: Size) => {
    const content = requestContent(briefing, width);
    const height = Math.max(0, fullHeight - promptHeight(width));
    const viewport = scroller.viewOf(content, height);
    const shown: ShownRows = { width, top: viewport.top, height: viewport.rows.length, rowsToRead: content.rowsToRead };
    return { content, height, viewport, shown };
  };
  const view = ({ width, height }: Size): Viewport => {
    const { viewport, shown } = layOut({ width, height });
    const prompt = wrap(promptOf(store, session, seenRows.unseenAfter(shown)), width).slice(-promptHeight(width));
    const gap = Array<Line>(Math.max(0, height - viewport.rows.length - prompt.length)).fill([]);
    return {
      rows: [...viewport.rows, ...gap, ...prompt],
      top: viewport.top,
      total: viewport.total + promptHeight(width),
    };
  };
  const noteShown = (_viewport: Viewport, shownSize: Size): void => {
    const { content, height, shown } = layOut(shownSize);
    scroller.noteShown(content, shown.top, height);
    seenRows.note(shown);
  };
  const { approval } = briefing;
  const title = approval ? `Approval · ${timeLeft(approval.expiresAt, Date.now())} left` : 'Approval';
  return (
    <Pane title={title} note={approval?.digest} {...size} {...store.focusProps('approval')}>
      <Rows store={scroller} view={view} onShown={noteShown} onScroll={(rows) => scroller.scrollBy(rows)} />
    </Pane>
  );
}
