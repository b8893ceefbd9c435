import { columns } from '../../base/columns.ts';
import { visible, visibleCommand } from '../../base/safe-text.ts';
import { shellQuote } from '../../base/text.ts';
import { timeLeft } from '../../base/times.ts';
import { whyReasonIsNeeded } from './approval-rules.ts';
import { briefingOf } from './briefing.ts';
import type { Session } from './session.ts';
import type { SessionIndex } from './session-index.ts';

/** Returns the lines that a person should read before answering, and the commands that answer. */
export function requestLines(index: SessionIndex, session: Session, now: number): string[] {
  const briefing = briefingOf(index, session, now);
  if (!briefing) return [];
  const { problem, sections, warnings, facts, approval } = briefing;
  const id = shellQuote(session.id);
  const reason = session.history && whyReasonIsNeeded(index.store, session.history, now) ? " --reason ''" : '';
  const answers = approval
    ? ['', `tend fault approve ${id} --digest ${approval.digest}${reason}`, `tend fault deny ${id} --reason TEXT`]
    : [];
  const left = approval ? [['Time left', timeLeft(approval.expiresAt, now)]] : [];
  return [
    visible(`${problem.severity} ${problem.text}`.trim()),
    ...sections.flatMap(({ heading, commands }) => [
      heading,
      ...commands.map((command) => `    ${visibleCommand(command)}`),
    ]),
    ...warnings.map((warning) => `Warning: ${warning}`),
    '',
    ...columns([...facts, ...left]),
    ...answers,
  ];
}
