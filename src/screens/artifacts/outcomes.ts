import { TendError } from '../../base/errors.ts';
import { collapseSpace } from '../../base/text.ts';
import { ago } from '../../base/times.ts';
import { sessionsOfFault } from '../../fault/state/past-sessions.ts';
import { isOver, outcomeOf, type Session, stateOf } from '../../fault/state/session.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import { pagesWith } from '../../kb/search/search.ts';
import { isContent } from '../../kb/vault/layout.ts';
import { type Line, type Span, span } from '../../ui/text/line.ts';
import type { Workbench } from '../workbench.ts';

const IN_A_ROW = 5;
const IN_THE_PANE = 20;

function recentSessions({ disk }: Workbench, { id }: GroupStatus, most: number): Session[] {
  const index = disk.faults.snapshot?.sessionIndex;
  return index ? sessionsOfFault(index, id, most) : [];
}

function markOf(session: Session): Span {
  const state = stateOf(session, Date.now());
  if (!isOver(state)) return span('●', 'title');
  return state === 'resolved' ? span('✓', 'good') : span('✗', 'bad');
}

function pagesOn({ disk }: Workbench, { id, name, state }: GroupStatus): string[] {
  const vault = disk.kb.snapshot?.vault;
  if (!vault || vault instanceof TendError || state === 'draft') return [];
  const pages = [id, name].flatMap((term) => [...pagesWith(vault, term.toLowerCase(), true).keys()]);
  return [...new Set(pages.map(({ path }) => path))].filter((path) => isContent(vault, path));
}

/** Returns a mark for each of the fault's latest sessions, with the latest last. */
export const outcomeMarks = (workbench: Workbench, status: GroupStatus): Line =>
  recentSessions(workbench, status, IN_A_ROW).map(markOf).reverse();

export function outcomesText(workbench: Workbench, status: GroupStatus): Line {
  const now = Date.now();
  const sessions = recentSessions(workbench, status, IN_THE_PANE).flatMap((session) => [
    markOf(session),
    span(` ${session.device} ${stateOf(session, now)}, ${ago(session.lastWriteAt, now)}  `),
    span(`${collapseSpace(outcomeOf(session, now))}\n`, 'dim'),
  ]);
  const pages = pagesOn(workbench, status).map((path) => span(`- ${path}\n`));
  const none = (text: string): Line => [span(`${text}\n`, 'dim')];
  return [
    span('Sessions\n', 'strong'),
    ...(sessions.length > 0 ? sessions : none('This fault has had no session in this clone.')),
    span('\nKB pages\n', 'strong'),
    ...(pages.length > 0 ? pages : none('No page names this fault.')),
  ];
}
