import { visibleCommand } from '../../base/safe-text.ts';
import { plural } from '../../base/text.ts';
import { timeLeft } from '../../base/times.ts';
import { runnerAdvice } from '../../fault/state/answers.ts';
import type { Briefing } from '../../fault/state/briefing.ts';
import type { Session } from '../../fault/state/session.ts';
import { fittingPrefix, graphemesOf, type Line, span } from '../../ui/line.ts';
import type { Pane } from '../../ui/pane.ts';
import { Scroller } from '../../ui/scroller.ts';
import { fieldLine, type TextField } from '../../ui/text-field.ts';
import { wrap } from '../../ui/wrap.ts';

const LABEL_WIDTH = 7;

/** Which rows of one request's commands have been drawn. Jumping past a row does not count. */
export class Perusal {
  readonly key: string;
  readonly scroller = new Scroller();
  unseen = Infinity;
  private width = 0;
  private readonly seen = new Set<number>();

  constructor(key: string) {
    this.key = key;
  }

  note(width: number, top: number, height: number, rows: number): void {
    if (this.unseen === 0) return;
    if (width !== this.width) this.seen.clear();
    this.width = width;
    for (let row = top; row < Math.min(rows, top + height); row++) this.seen.add(row);
    this.unseen = rows - this.seen.size;
  }

  get whyNot(): string | undefined {
    if (this.unseen === 0) return undefined;
    return `Not all is read: ${this.unseen === Infinity ? 'the commands have' : plural(this.unseen, 'line has', 'lines have')} not been on screen`;
  }
}

/** Numbered, and broken at the edge and not between words, so that every blank shows. */
function commandRows(commands: string[], width: number): Line[] {
  const gutter = String(commands.length).length + 1;
  return commands.flatMap((command, at) => {
    const rows: Line[] = [];
    let rest = visibleCommand(command);
    do {
      const head = fittingPrefix(rest, width - gutter - 1) || (graphemesOf(rest.slice(0, 200))[0] ?? '');
      rows.push([span(`${(rows.length === 0 ? String(at + 1) : '↪').padStart(gutter)} `, 'dim'), span(head, 'strong')]);
      rest = rest.slice(head.length);
    } while (rest);
    return rows;
  });
}

function factRows(facts: Briefing['facts'], width: number): Line[] {
  return facts.flatMap(([label, text]) =>
    wrap([span(text)], width - LABEL_WIDTH).map((row, at) => [
      span((at === 0 ? label : '').padEnd(LABEL_WIDTH), 'dim'),
      ...row,
    ]),
  );
}

function promptOf(session: Session, perusal: Perusal, field: TextField | undefined, readOnly: boolean): Line {
  if (readOnly) return [span('Read-only: it cannot be answered from here', 'dim')];
  if (perusal.whyNot) return [span(`${perusal.whyNot}: ${field ? '↓ or PgDn' : 'a, then ↓'}`, 'bad')];
  if (field) return [span(`Type ${session.device} to approve: `, 'title'), ...fieldLine(field)];
  return [span('a', 'title'), span(' approves, '), span('d', 'title'), span(' denies')];
}

export function approvalPane(
  session: Session,
  briefing: Briefing,
  perusal: Perusal,
  field: TextField | undefined,
  readOnly: boolean,
): Pane {
  const { heading, commands, facts, approval } = briefing;
  const body: Pane['body'] = ({ width, height }) => {
    const advice = approval && runnerAdvice(session);
    const toRead = [...wrap([span(heading)], width), ...commandRows(commands, width)];
    const rows = [...toRead, ...(advice ? wrap([span(advice, 'bad')], width) : []), ...factRows(facts, width)];
    const footHeight = width < 70 ? 2 : 1;
    const window = perusal.scroller.viewOf(rows, Math.max(0, height - footHeight));
    perusal.note(width, window.top, window.rows.length, toRead.length);
    const foot = wrap(promptOf(session, perusal, field, readOnly), width).slice(-footHeight);
    const gap = Array<Line>(Math.max(0, height - window.rows.length - foot.length)).fill([]);
    return { rows: [...window.rows, ...gap, ...foot], top: window.top, total: window.total + footHeight };
  };
  return {
    title: approval ? `Approval · ${timeLeft(approval.expiresAt, Date.now())} left` : 'Approval',
    note: approval?.digest,
    body,
  };
}
