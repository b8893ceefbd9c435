import { plural } from '../../base/text.ts';
import { ago } from '../../base/times.ts';
import type { ReaderBlock } from '../../kb/context/context.ts';
import { entityOf } from '../alerts/variables.ts';
import type { DeviceSettings } from '../settings.ts';
import type { Approval } from './journal.ts';
import { type Session, stateOf } from './session.ts';

const FOREIGN_REQUEST_WARNING = 'An answer goes to an opencode agent as a message, and is not bound to the commands.';

/** What a person is shown before they answer a request. It is the same on every front. */
export interface Briefing {
  heading: string;
  commands: string[];
  facts: [label: string, text: string][];
  /** The approval is undefined if the request comes from another agent's log. */
  approval: Approval | undefined;
}

export const repeatsText = ({ repeats }: Session): string => (repeats > 0 ? plural(repeats, 'repeat') : '');

export function riskOf({ about }: Pick<Approval, 'about'>, device: string): string {
  return {
    config_cli: `It changes the running configuration of ${device}.`,
    exec_cli: `It runs a command that changes the state of ${device}.`,
    read: 'It is not a show, ping or traceroute command, so it may change something.',
    custom_action: 'It is a task for a person. Approving says that it has been done.',
  }[about];
}

/** Returns the facts from the knowledge base that matter to someone who approves a change. */
export function describeKbContext(context: ReaderBlock): string {
  const {
    kb_change_window_active: isActive,
    kb_known_issue_match: issue,
    kb_incident_match: incident,
    kb_change_requires_approval: needsApproval,
  } = context;
  const naming = (what: string, page: string): string[] =>
    page === 'none' || page === 'unknown' ? [] : [`${what}: ${page}`];
  return [
    isActive === 'unknown' ? 'no change window is known' : `${isActive ? 'inside' : 'outside'} the change window`,
    ...(needsApproval === true ? ['changes need approval'] : []),
    ...naming('known issue', issue),
    ...naming('earlier incident', incident),
  ].join('; ');
}

function describeRoute(device: DeviceSettings | undefined): string | undefined {
  if (device?.via === 'simulated') return 'simulated';
  return device?.via === 'radkit' ? 'through RADKit' : device?.host;
}

export function briefingOf(session: Session, now: number): Briefing | undefined {
  const { history, logged, device } = session;
  if (stateOf(session, now) !== 'waiting') return undefined;
  const approval = history?.pending?.approval;
  if (!history || !approval) {
    const commands = logged?.commands ?? [];
    return {
      heading: `${FOREIGN_REQUEST_WARNING} ${commands.length > 0 ? `It would send to ${device}:` : 'Its log names no commands.'}`,
      commands,
      facts: [],
      approval,
    };
  }
  const { context, opening } = history;
  const where = describeRoute(opening.device);
  const evidence = approval.evidence
    .toReversed()
    .map(({ lines, at }): [string, string] => ['Why', `${lines.join(' · ')} (${ago(at, now)})`]);
  const facts: Briefing['facts'] = [
    ...evidence.slice(0, 1),
    ['KB', context ? describeKbContext(context) : ''],
    ['Risk', riskOf(approval, device)],
    ['Then', approval.afterwards],
    ['Alert', entityOf(opening)],
    ['Aim', approval.objective],
    // Older evidence comes last, because it is long and a small screen shows only the first few facts.
    ...evidence.slice(1).map(([, text]): [string, string] => ['Before', text]),
  ];
  return {
    heading: approval.about === 'custom_action' ? `A task to do at ${device}:` : `Send to ${device} (${where}):`,
    commands: approval.commands.flatMap((command) => command.split('\n')),
    facts: facts.filter(([, text]) => text),
    approval,
  };
}
