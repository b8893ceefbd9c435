import { columns } from '../../base/columns.ts';
import { visibleCommand } from '../../base/safe-text.ts';
import { shellQuote } from '../../base/text.ts';
import { timeLeft } from '../../base/times.ts';
import { briefingOf } from './briefing.ts';
import type { Session } from './session.ts';

/** Returns the lines that a person should read before answering, and the commands that answer. */
export function requestLines(session: Session, now: number): string[] {
  const briefing = briefingOf(session, now);
  if (!briefing) return [];
  const { heading, commands, facts, approval } = briefing;
  const id = shellQuote(session.id);
  const answers = approval
    ? ['', `tend fault approve ${id} --digest ${approval.digest}`, `tend fault deny ${id} --reason TEXT`]
    : [];
  const left = approval ? [['Time left', timeLeft(approval.expiresAt, now)]] : [];
  return [
    heading,
    ...commands.map((command) => `    ${visibleCommand(command)}`),
    '',
    ...columns([...facts, ...left]),
    ...answers,
  ];
}
