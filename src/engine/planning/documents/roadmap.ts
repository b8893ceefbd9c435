import { groupBy } from '../../../base/groups.ts';
import { comparePhases, PHASE_NUMBER, type Phase, type PhaseStatus, phaseKey, type RoadmapMd } from '../models.ts';
import {
  columnOf,
  type Doc,
  type LineSpan,
  type OuterItem,
  type Range,
  type Section,
  withoutEmphasis,
  withoutParentheses,
} from './doc.ts';
import { type PathStep, sectionAt } from './edits.ts';
import { PHASE_VOCABULARY, type ResolvedStatus, resolveStatus, type Statement } from './statuses.ts';

const NAMED = new RegExp(
  String.raw`^[^\p{L}\p{N}]*Phase\s+(${PHASE_NUMBER})(?![\d–-]\d|\w|-[a-z]:)\s*(?:\(inserted\))?\s*(?:[:.—–-]\s*|$)(.*)`,
  'iu',
);
/** People number a phase in these ways too. A range, such as `1-3`, is a heading above several. */
const OTHERWISE_NUMBERED = /^\W*[Pp]hase\s+(?!\d+[–-]\d)([IVX]+|[A-Z]|[A-Z]*-?\d[\w.-]*)\s*(?::|[—–-] |$)/;
const IN_CELL = new RegExp(String.raw`^(?:Phase\s+)?(${PHASE_NUMBER})(?![–-]\d|\w)\s*[.:—–-]?\s*(.*)`, 'i');
const RANGE = new RegExp(
  String.raw`(?<![\w.-])(${PHASE_NUMBER})(?:\s*(?:[–—-]|to|through)\s*(?:Phase\s+)?(\d{1,6}))?(?![\w-])`,
  'gi',
);
const LETTER_RANGE = /\b(\d+)([a-z])\s*(?:[–—-]|to|through)\s*(?:Phase\s+)?\1([a-z])\b/gi;
const MAX_RANGE = 1000;

export const NUMBER_COLUMN = /^(nn|#|no\.?|number)$/;
export const OVERVIEW: PathStep[] = [[/^overview/, 'Overview']];
export const LABELS = {
  goal: 'goal',
  dependsOn: 'depends on|dependencies',
  requirements: 'requirements',
  status: 'status',
  criteria: 'success criteria',
};

/** A mention is one place that names a phase: its heading, its line in the checklist or a row of a table. */
export interface Mention extends Range {
  key: string;
  /** Two mentions with the same source are two phases with one number. */
  source: string;
  section?: Section;
  name: string;
  goal?: string;
  dependsOn?: string;
  requirements?: string;
  criteria?: OuterItem[];
  statement?: Statement;
}

export interface ParsedPhase extends Omit<Phase, 'number' | 'label' | 'dependsOn'>, ResolvedStatus<PhaseStatus> {
  key: string;
  dependsOn: string[];
  mentions: Mention[];
  isDuplicate: boolean;
}

const cleanName = (name = ''): string =>
  withoutEmphasis(name).replace(/\s*\(inserted\)|\s*[\p{Extended_Pictographic}✓]\uFE0F?/giu, '');
const toStatement = (kind: Statement['kind'], span: LineSpan | undefined): Statement | undefined =>
  span && { ...span, kind };

/** Returns the range of the success criteria: the list under that label, or else under a heading of that name. */
export function criteriaRange(doc: Doc, section: Section): Range | undefined {
  const own = doc.ownRange(section);
  const label = doc.findLabel(own, LABELS.criteria);
  if (!label) return doc.section(/^success criteria/, section);
  const next = doc.structureLines
    .slice(label.line + 1, own.end)
    .findIndex((line) => /^(\*\*|[\w ]+:\s*$|- \*\*[\w ]+(\*\*:|:\*\*))/.test(line));
  return { start: label.line + 1, end: next < 0 ? own.end : label.line + 1 + next };
}

function headings(doc: Doc): Mention[] {
  return doc.sections.flatMap((section) => {
    const [, number, name] = NAMED.exec(withoutEmphasis(section.title)) ?? [];
    if (!number) return [];
    const own = doc.ownRange(section);
    const value = (names: string): string | undefined => doc.valueOf(doc.findLabel(own, names)) || undefined;
    return {
      start: section.start - 1,
      end: section.end,
      key: phaseKey(number),
      source: 'heading',
      section,
      name: cleanName(name),
      goal: value(LABELS.goal),
      dependsOn: value(LABELS.dependsOn),
      requirements: value(LABELS.requirements),
      criteria: doc.list(criteriaRange(doc, section)).filter(({ text, box }) => !(box && /^\d[\d.]*-\d+/.test(text))),
      statement: toStatement('line', doc.findLabel(own, LABELS.status)),
    };
  });
}

/** Returns the headings that look like a phase, but whose number the format does not allow. */
export function unreadPhases(doc: Doc): { number: string; line: number }[] {
  return doc.sections.flatMap(({ title, start }) => {
    const plain = withoutEmphasis(title);
    const number = !NAMED.test(plain) && OTHERWISE_NUMBERED.exec(plain)?.[1];
    return number ? { number, line: start - 1 } : [];
  });
}

function checklist(doc: Doc): Mention[] {
  return doc.items(doc.whole).flatMap(({ text, box, start, end }) => {
    const [, bold, after] = /^\*\*(.*?)\*\*(.*)/.exec(text) ?? [];
    const [, number, rest = ''] = (box && NAMED.exec(bold ?? text)) || [];
    if (!number) return [];
    const isNameBold = bold !== undefined && rest !== '';
    const words = (bold === undefined ? rest : (after ?? '')).replace(/^\s*[:—–-]|\(completed[^)]*\)\s*$/gi, '').trim();
    const [, name = words, goal = ''] = isNameBold ? ['', rest, words] : (/^(.*?) [—–-] (.*)/.exec(words) ?? []);
    return {
      start,
      end,
      key: phaseKey(number),
      source: 'checklist',
      name: cleanName(name),
      goal,
      statement: toStatement('box', box),
    };
  });
}

/** Returns the mentions in tables. Other tables also start their rows with numbers, so a Status column is required. */
function tableRows(doc: Doc): Mention[] {
  return doc.tables(doc.whole).flatMap((table) => {
    const numbers = columnOf(table, NUMBER_COLUMN);
    const phases = columnOf(table, /^(phase|name)$/);
    const statuses = columnOf(table, /^status/);
    const goals = columnOf(table, /^goal/);
    const requirements = columnOf(table, /^requirements/);
    const dependencies = columnOf(table, /^depend/);
    if (statuses < 0 || !table.head.includes('phase') || /^req/.test(table.head[0] ?? '')) return [];
    return table.rows.flatMap(({ line, cells }) => {
      const [, number, name] = IN_CELL.exec(withoutEmphasis(cells[numbers < 0 ? phases : numbers]?.text ?? '')) ?? [];
      const text = (column: number): string | undefined => cells[column]?.text || undefined;
      const named = numbers < 0 ? name || text(columnOf(table, /^name$/)) : text(phases);
      return number
        ? {
            start: line,
            end: line + 1,
            key: phaseKey(number),
            source: `table ${table.start}`,
            name: cleanName(named),
            goal: text(goals),
            requirements: text(requirements),
            dependsOn: text(dependencies),
            statement: toStatement('cell', cells[statuses]),
          }
        : [];
    });
  });
}

/** Writes out a range such as `2A-2C` as a list. */
const withLetterRanges = (text: string): string =>
  text.replace(LETTER_RANGE, (_, number: string, from: string, to: string) =>
    [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
      .filter((letter) => letter >= from.toUpperCase() && letter <= to.toUpperCase())
      .map((letter) => number + letter)
      .join(', '),
  );

export function dependenciesIn(text: string): string[] {
  const sentence = withLetterRanges(withoutParentheses(withoutEmphasis(text))).split(/[.;](?:\s|$)/)[0] ?? '';
  if (/^\W*(nothing|none)\b/i.test(sentence) || !/phase|^(\d[a-z]\b|[\d\s.,–-])+$/i.test(sentence)) return [];
  const keys = [...sentence.matchAll(RANGE)].flatMap(({ 1: from = '', 2: to, index }) => {
    // Words such as "3D" look like phases too, so one with a letter counts only where a phase is expected.
    if (/[a-z]/i.test(from) && !/(^|phases?|[,&+/]|\band)\s*$/i.test(sentence.slice(0, index))) return [];
    const length = Math.min(Number(to) - Number(from) + 1, MAX_RANGE);
    return length > 1 && !from.includes('.')
      ? Array.from({ length }, (_, at) => String(Number(from) + at))
      : [phaseKey(from)];
  });
  return [...new Set(keys)];
}

export const ID = String.raw`[A-Z][A-Z\d]*(?:-[A-Z][A-Z\d]*)*-\d+(?:\.\d+)*[a-z]?(?!\w)`;

/** Returns the requirement ids in a text. A range such as `API-01 to API-04` gives all four. */
export function idsIn(text: string): string[] {
  const ids = [
    ...text.matchAll(
      new RegExp(String.raw`(?<![\w-])(${ID})(?:\s*(?:to|through|\.\.+|[–—…])\s*(?:[A-Z][A-Z\d-]*-)?(\d+)\b)?`, 'g'),
    ),
  ];
  return ids.flatMap(([, id = '', to]) => {
    const [, prefix, from = ''] = /^(.*-)(\d+)$/.exec(id) ?? [];
    const length = Math.min(Number(to) - Number(from) + 1, MAX_RANGE);
    return prefix && length > 1
      ? Array.from({ length }, (_, at) => prefix + String(Number(from) + at).padStart(from.length, '0'))
      : [id];
  });
}

/** Returns the roadmap's phases. Each one combines all the mentions that have its number. */
export function readPhases(doc: Doc): ParsedPhase[] {
  const groups = groupBy([...headings(doc), ...tableRows(doc), ...checklist(doc)], ({ key }) => key);
  const phases = [...groups].map(([key, mentions]): ParsedPhase => {
    const first = (field: 'name' | 'goal' | 'dependsOn' | 'requirements'): string =>
      mentions.map((mention) => mention[field]).find(Boolean) ?? '';
    const inOrder = mentions.toSorted(
      (a, b) => Number(a.source.startsWith('table')) - Number(b.source.startsWith('table')),
    );
    return {
      key,
      name: inOrder.map(({ name }) => name).find(Boolean) ?? '',
      description: first('goal'),
      dependsOn: dependenciesIn(first('dependsOn')),
      requirements: [...new Set(idsIn(withoutParentheses(first('requirements'))))],
      successCriteria: mentions[0]?.criteria?.map(({ text }) => text) ?? [],
      ...resolveStatus(
        PHASE_VOCABULARY,
        mentions.flatMap(({ statement }) => statement ?? []),
      ),
      mentions,
      isDuplicate: [...groupBy(mentions, ({ source }) => source).values()].some(
        (same) =>
          same.length > 1 && (same[0]?.source !== 'checklist' || new Set(same.map(({ name }) => name)).size > 1),
      ),
    };
  });
  return phases.sort((a, b) => comparePhases(a.key, b.key));
}

export function readRoadmap(doc: Doc): RoadmapMd {
  const phases = readPhases(doc).map(
    ({ key, name, description, status, dependsOn, requirements, successCriteria }): Phase => {
      const number = Number.parseFloat(key);
      return {
        number,
        ...(String(number) !== key && { label: key }),
        name,
        description,
        status,
        dependsOn: dependsOn.map(Number.parseFloat),
        requirements,
        successCriteria,
      };
    },
  );
  const overview = sectionAt(doc, OVERVIEW);
  return { overview: doc.prose(overview && doc.ownRange(overview)), phases };
}
