import { TendError } from '../../../base/errors.ts';
import { PHASE_STATUSES, type PhaseStatus, REQUIREMENT_STATUSES, type RequirementStatus } from '../models.ts';
import type { LineSpan } from './doc.ts';

const COMPLETE = 'complete|completed|done|validated|verified|shipped';
const IN_PROGRESS = 'in progress|executing';
const NOT_STARTED = 'not started|pending|planned|future';
const spaced = (words: string): string => words.replaceAll(' ', '[ _-]');
export const STATUS_WORD = new RegExp(
  spaced(`(?<![a-z])(${COMPLETE}|${IN_PROGRESS}|${NOT_STARTED}|deferred|blocked)(?![a-z])`),
  'i',
);

/** This matches the cause in `Blocked by PAY-01` and `Blocked: no keys`. */
const CAUSE = /(?<=blocked[*_]*)(?::|\s+(?:by|on|until)\b).*/iu;
/** This matches a remark after the status: words in parentheses, words after a dash, or a cause. */
const REMARK = new RegExp(String.raw`\s*\(.*|(?<=\p{L}\P{L}*)\s+[—–-]\s.*|${CAUSE.source}`, 'iu');

export interface Vocabulary<Status extends string> {
  statuses: readonly Status[];
  /** Each status has the words that mean it, and the word that is written into a table. */
  words: Record<Status, [means: string, written: string]>;
  unticked: Status;
}

export const PHASE_VOCABULARY: Vocabulary<PhaseStatus> = {
  statuses: PHASE_STATUSES,
  words: {
    not_started: [NOT_STARTED, 'Not started'],
    in_progress: [IN_PROGRESS, 'In progress'],
    complete: [COMPLETE, 'Complete'],
    deferred: ['deferred', 'Deferred'],
  },
  unticked: 'not_started',
};

export const REQUIREMENT_VOCABULARY: Vocabulary<RequirementStatus> = {
  statuses: REQUIREMENT_STATUSES,
  words: {
    pending: [NOT_STARTED, 'Pending'],
    in_progress: [IN_PROGRESS, 'In Progress'],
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
  throw new TendError(`"${typed}" is not a valid status here. Use ${vocabulary.statuses.join(', ')}.`);
}

/** A statement is a place in a document that states a status. */
export interface Statement extends LineSpan {
  kind: 'line' | 'cell' | 'box';
}

const ORDER = ['line', 'cell', 'box'];
const isTicked = ({ text }: Statement): boolean => /x/i.test(text);

function meaningOf<Status extends string>(vocabulary: Vocabulary<Status>, statement: Statement): Status | undefined {
  if (statement.kind !== 'box') return statusIn(vocabulary, statement.text);
  return isTicked(statement) ? ('complete' as Status) : vocabulary.unticked;
}

export interface ResolvedStatus<Status> {
  status: Status;
  /** These statements use words that are not a known status. */
  unknown: Statement[];
  /** These statements give a different status. An unticked box conflicts only with `complete`. */
  conflicting: Statement[];
}

/** Resolves the statements to one status. A Status line outranks a table cell, which outranks a checkbox. */
export function resolveStatus<Status extends string>(
  vocabulary: Vocabulary<Status>,
  statements: Statement[],
): ResolvedStatus<Status> {
  const ranked = statements.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const status = ranked.map((each) => meaningOf(vocabulary, each)).find(Boolean) ?? vocabulary.unticked;
  const conflicts = (each: Statement): boolean =>
    each.kind === 'box'
      ? isTicked(each) !== (status === 'complete')
      : (meaningOf(vocabulary, each) ?? status) !== status;
  return {
    status,
    unknown: ranked.filter((each) => !meaningOf(vocabulary, each) && /\p{L}/u.test(each.text)),
    conflicting: ranked.filter(conflicts),
  };
}

/**
 * Returns the new text for each statement that does not give this status yet. Emphasis and remarks are kept, and a
 * symbol that would now be wrong is removed.
 */
export function statusEdits<Status extends string>(
  vocabulary: Vocabulary<Status>,
  statements: Statement[],
  status: Status,
): [LineSpan, string][] {
  return statements.flatMap((statement): [LineSpan, string][] => {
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
    // A cause would read wrongly after another status, as in "Complete by PAY-01".
    const keptRemark = remark === CAUSE.exec(text)?.[0] ? ` (was blocked${remark})` : remark;
    const written = (meaning ? kept.replace(STATUS_WORD, word) : word) + keptRemark;
    return [[statement, kind === 'cell' ? written.replaceAll('|', '\\|') : written]];
  });
}
