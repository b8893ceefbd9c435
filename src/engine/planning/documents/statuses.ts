import { TendError } from '../../../base/errors.ts';
import { PHASE_STATUSES, type PhaseStatus, REQUIREMENT_STATUSES, type RequirementStatus } from '../models.ts';
import type { Spot } from './doc.ts';

const COMPLETE = 'complete|completed|done|validated|verified|shipped';
const UNDER_WAY = 'in progress|executing';
const NOT_BEGUN = 'not started|pending|planned|future';
const spaced = (words: string): string => words.replaceAll(' ', '[ _-]');
export const STATUS_WORD = new RegExp(
  spaced(`(?<![a-z])(${COMPLETE}|${UNDER_WAY}|${NOT_BEGUN}|deferred|blocked)(?![a-z])`),
  'i',
);

/** What follows the status: words in parentheses, or after a dash. */
const REMARK = /\s*\(.*|(?<=\p{L}\P{L}*)\s+[—–-]\s.*/u;

export interface Vocabulary<Status extends string> {
  statuses: readonly Status[];
  /** For each status, the words that mean it and the one that a table gets. */
  words: Record<Status, [means: string, written: string]>;
  unticked: Status;
}

export const FOR_PHASES: Vocabulary<PhaseStatus> = {
  statuses: PHASE_STATUSES,
  words: {
    not_started: [NOT_BEGUN, 'Not started'],
    in_progress: [UNDER_WAY, 'In progress'],
    complete: [COMPLETE, 'Complete'],
    deferred: ['deferred', 'Deferred'],
  },
  unticked: 'not_started',
};

export const FOR_REQUIREMENTS: Vocabulary<RequirementStatus> = {
  statuses: REQUIREMENT_STATUSES,
  words: {
    pending: [NOT_BEGUN, 'Pending'],
    in_progress: [UNDER_WAY, 'In Progress'],
    complete: [COMPLETE, 'Complete'],
    blocked: ['blocked', 'Blocked'],
  },
  unticked: 'pending',
};

function statusIn<Status extends string>({ statuses, words }: Vocabulary<Status>, text: string): Status | undefined {
  const word = text
    .replace(REMARK, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
  return statuses.find((status) => words[status][0].split('|').includes(word));
}

export function statusNamed<Status extends string>(vocabulary: Vocabulary<Status>, typed: string): Status {
  const status = statusIn(vocabulary, typed);
  if (status) return status;
  throw new TendError(`"${typed}" is no status here. Use ${vocabulary.statuses.join(', ')}.`);
}

/** A place in a document that states a status. */
export interface Statement extends Spot {
  kind: 'line' | 'cell' | 'box';
}

const ORDER = ['line', 'cell', 'box'];
const isTicked = ({ text }: Statement): boolean => /x/i.test(text);

function meaningOf<Status extends string>(vocabulary: Vocabulary<Status>, statement: Statement): Status | undefined {
  return statement.kind !== 'box'
    ? statusIn(vocabulary, statement.text)
    : isTicked(statement)
      ? ('complete' as Status)
      : vocabulary.unticked;
}

export interface Standing<Status> {
  status: Status;
  /** Words that mean nothing here. */
  unknown: Statement[];
  /** Places that say something else. An unticked box disagrees only with `complete`. */
  dissenting: Statement[];
}

/** A Status line outranks a table, and that a checkbox. */
export function standingOf<Status extends string>(
  vocabulary: Vocabulary<Status>,
  statements: Statement[],
): Standing<Status> {
  const ranked = statements.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const status = ranked.map((each) => meaningOf(vocabulary, each)).find(Boolean) ?? vocabulary.unticked;
  const dissents = (each: Statement): boolean =>
    each.kind === 'box'
      ? isTicked(each) !== (status === 'complete')
      : (meaningOf(vocabulary, each) ?? status) !== status;
  return {
    status,
    unknown: ranked.filter((each) => !meaningOf(vocabulary, each) && /\p{L}/u.test(each.text)),
    dissenting: ranked.filter(dissents),
  };
}

/** The new text for each place that does not say this status yet. Emphasis and remarks stay, and a symbol that would now be wrong goes. */
export function restated<Status extends string>(
  vocabulary: Vocabulary<Status>,
  statements: Statement[],
  status: Status,
): [Spot, string][] {
  return statements.flatMap((statement): [Spot, string][] => {
    const { kind, text } = statement;
    if (kind === 'box')
      return isTicked(statement) === (status === 'complete') ? [] : [[statement, status === 'complete' ? 'x' : ' ']];
    const meaning = meaningOf(vocabulary, statement);
    if (meaning === status) return [];
    const remark = REMARK.exec(text)?.[0] ?? '';
    const stated = text.slice(0, text.length - remark.length);
    const word =
      kind === 'line' && /^[^A-Z]*$/.test(STATUS_WORD.exec(stated)?.[0] ?? '') ? status : vocabulary.words[status][1];
    const kept = stated.replace(/[\p{Extended_Pictographic}✓✔○◆]\uFE0F?\s*/gu, '').trim();
    const written = (meaning ? kept.replace(STATUS_WORD, word) : word) + remark;
    return [[statement, kind === 'cell' ? written.replaceAll('|', '\\|') : written]];
  });
}
