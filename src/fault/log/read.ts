import { join } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { logFileOf } from '../places.ts';
import type { Ending } from '../state/journal.ts';
import { type Block, fieldOf, type ParsedLog, parseLog } from './parse.ts';

export const MAX_SESSION_LOG_BYTES = 5 * 1024 * 1024;

const TITLE = /^# .*?session:?\s*(\S+)\s*\/\s*(\S+) on (.+)/i;
const NAME = /Z-(?:(.+)-)?(AD\d+)-(.+)/i;
const ENDINGS: [RegExp, Ending][] = [
  [/^RESOL/i, 'resolved'],
  [/^FAIL/i, 'failed'],
  [/./, 'escalated'],
];
/** The first match in a text decides, so "escalated, not resolved" does not count as resolved. */
const ENDING_WORD = /(UN|NOT[ _-](YET )?|PARTIALLY[ _-])?RESOL|ESCALAT|DENI|FAIL/i;
const DECISION = /(^|_)(APPROVED|DENIED|APPROVAL_EXPIRED|AUTO_APPROVE_WARNING)(_|$)/;

/** What can be learned about a session from its log alone. */
export interface LoggedSession {
  incidentId: string;
  alertId: string;
  device: string;
  state: Ending | 'running' | 'waiting';
  message: string;
  /** These commands are waiting for approval, as far as the log names them. */
  commands: string[];
  /** The index of the log line at which approval is requested. */
  requestAt?: number;
}

function commandsIn(block: Block | undefined): string[] {
  if (!block) return [];
  const keys = ['proposed_commands', 'commands', 'command'];
  const indent = block.fenced.reduce((least, line) => Math.min(least, /\S/.exec(line)?.index ?? least), Infinity);
  const listed = keys.map((key) => block.lists.get(key) ?? []).find(({ length }) => length > 0);
  if (listed || block.fenced.length > 0) return listed ?? block.fenced.map((line) => line.slice(indent));
  const written = fieldOf(block, ...keys) ?? '';
  const json = parseOrUndefined(written);
  if (Array.isArray(json)) return json.map(String);
  const quoted = [...written.matchAll(/`([^`]+)`/g)].map(([, command = '']) => command);
  return quoted.length > 0 ? quoted : written.split(/; /).filter(Boolean);
}

/** Returns a more exact ending for an escalated session, given the event of its last decision. */
function escalationCause(decision: string): Ending {
  if (/DENIED/.test(decision)) return 'denied';
  return /EXPIRED/.test(decision) ? 'expired' : 'escalated';
}

function progressOf(blocks: Block[]): Pick<LoggedSession, 'state' | 'message' | 'commands' | 'requestAt'> {
  const last = (event: RegExp): number => blocks.findLastIndex((block) => event.test(block.event));
  const endingIn = (text = ''): Ending | undefined =>
    ENDINGS.find(([word]) => word.test(ENDING_WORD.exec(text)?.[0] ?? ''))?.[1];
  const terminal = blocks.find(({ event }) => /(^|_)(RESOLUTION|ESCALATION|FAILURE)(_|$)/.test(event));
  const ending = endingIn(blocks[last(/SESSION_SUMMARY/)]?.fields.get('outcome')) ?? endingIn(terminal?.event);
  if (ending) {
    const decision = blocks[last(DECISION)]?.event ?? '';
    const message = (terminal && fieldOf(terminal, 'reason', 'verification_result', 'final_message', 'details')) ?? '';
    return { state: ending === 'escalated' ? escalationCause(decision) : ending, message, commands: [] };
  }
  const asked = last(/AWAITING_APPROVAL/);
  const answered = Math.max(last(DECISION), last(/CLI_COMPLETE|STEP_.*COMPLETE/));
  if (asked <= answered) return { state: 'running', message: '', commands: [] };
  const needed = last(/APPROVAL_NEEDED/);
  const sources = [blocks[asked], needed > last(DECISION) ? blocks[needed] : undefined];
  return {
    state: 'waiting',
    message: '',
    requestAt: blocks[asked]?.start,
    commands: sources.map(commandsIn).find(({ length }) => length > 0) ?? [],
  };
}

/** Describes a session from its log. The header is preferred to the file's name, in which hyphens are ambiguous. */
export function loggedSession({ lines, blocks }: ParsedLog, id: string): LoggedSession {
  const [header] = blocks;
  const title = lines.slice(0, header?.end).find((line) => line.startsWith('# ')) ?? '';
  const [, incidentId = '', alertId = 'unknown', device = 'unknown'] =
    TITLE.exec(title.slice(0, 500).replaceAll('`', '').trim()) ?? NAME.exec(id) ?? [];
  return {
    incidentId: header?.fields.get('incident_id') ?? incidentId,
    alertId: header?.fields.get('alert_def_id') ?? alertId,
    device,
    ...progressOf(blocks),
  };
}

export function readLog(root: string, id: string): LoggedSession {
  const file = logFileOf(id);
  const bytes = attempt(() => readBytes(join(root, file), file, MAX_SESSION_LOG_BYTES));
  const isUnread = bytes instanceof TendError;
  const session = loggedSession(parseLog(isUnread ? '' : (bytes?.toString() ?? '')), id);
  return isUnread ? { ...session, message: bytes.message } : session;
}
