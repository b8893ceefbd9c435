import type { Approval, FollowUps } from './journal.ts';
import type { Session } from './session.ts';

const FOREIGN_REQUEST_WARNING = 'An answer goes to an opencode agent as a message, and is not bound to the commands.';

/** A section is a heading with the exact lines that it speaks of. One without lines warns that there are none. */
export interface Section {
  heading: string;
  commands: string[];
  isWarning?: boolean;
}

function describeRoute({ history }: Session): string | undefined {
  const device = history?.opening.device;
  if (device?.via === 'simulated') return 'simulated';
  return device?.via === 'radkit' ? 'through RADKit' : device?.host;
}

/** Returns the commands that a waiting session would send at once. */
export function commandsSection(session: Session): Section {
  const { history, logged, device } = session;
  const approval = history?.pending?.approval;
  if (!approval) {
    const commands = logged?.commands ?? [];
    const rest = commands.length > 0 ? `It would send to ${device}:` : 'Its log names no commands.';
    return { heading: `${FOREIGN_REQUEST_WARNING} ${rest}`, commands };
  }
  return {
    heading:
      approval.about === 'custom_action'
        ? `A task to do at ${device}:`
        : `Send to ${device} (${describeRoute(session)}):`,
    commands: approval.commands.flatMap((command) => command.split('\n')),
  };
}

/** Returns what may follow the commands, and how they are taken back. A rollback is not itself taken back. */
export function followUpSections(
  {
    about,
    rollback,
    confirm,
    save,
    lacksTimer,
    noRollback,
  }: FollowUps & Pick<Approval, 'about' | 'lacksTimer' | 'noRollback'>,
  isRollback: boolean,
): Section[] {
  const sections: Section[] = [];
  const warn = (heading: string): number => sections.push({ heading, commands: [], isWarning: true });
  if (confirm)
    sections.push({
      heading: `The device undoes it after ${confirm.timer?.seconds} s, unless the workflow resolves. Then it is confirmed:`,
      commands: confirm.lines,
    });
  if (lacksTimer) warn('NO TIMED COMMIT on this device: a change that cuts off access stays.');
  if (rollback)
    sections.push({
      heading: confirm
        ? 'Rollback, only as a new request, and never while the timer runs:'
        : 'Rollback, sent if the repair then fails or escalates:',
      commands: rollback.lines,
    });
  else if (!confirm && !isRollback && (about === 'config_cli' || about === 'exec_cli'))
    warn(`NO ROLLBACK. ${noRollback ?? 'If this does not help, it stays.'}`);
  if (save) sections.push({ heading: 'Saved, once it has worked:', commands: save.lines });
  return sections;
}
