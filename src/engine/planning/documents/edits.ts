import { diffArrays } from 'diff';
import { refusal } from '../../../base/errors.ts';
import { tableRow } from '../../../base/markdown-tables.ts';
import { collapseSpace } from '../../../base/text.ts';
import { columnOf, Doc, type LineSpan, type OuterItem, type Range, type Section, type Table } from './doc.ts';

// Each edit returns a new Doc, and touches only the lines whose meaning changes.

export function replaceLines(doc: Doc, { start, end }: Range, lines: string[]): Doc {
  return new Doc([...doc.lines.slice(0, start), ...lines, ...doc.lines.slice(end)].join('\n'));
}

/** Replaces the text of each span. Spans on the same line must be given from right to left. */
export function replaceSpans(doc: Doc, spans: [LineSpan, string][]): Doc {
  const lines = [...doc.lines];
  for (const [{ line, from, to }, text] of spans)
    lines[line] = (lines[line] ?? '').slice(0, from) + text + (lines[line] ?? '').slice(to);
  return new Doc(lines.join('\n'));
}

/** Appends the lines to the range as a new paragraph. */
export function appendParagraph(doc: Doc, range: Range, lines: string[]): Doc {
  const { end } = doc.content(range);
  const needsGap = end < doc.lines.length && doc.lines[end]?.trim() !== '';
  return replaceLines(doc, { start: end, end }, [
    ...(end > 0 ? [''] : []),
    ...lines,
    ...(needsGap || end === doc.lines.length ? [''] : []),
  ]);
}

export const withoutSection = (doc: Doc, section: Section): Doc => {
  const { end } = doc.content(section);
  return replaceLines(doc, { start: section.start - (doc.lines[section.start - 2] === '' ? 2 : 1), end }, []);
};

/**
 * One level of a path of sections has the pattern that finds its heading, and the heading to write if there is none.
 */
export type PathStep = [pattern: RegExp, heading: string];

export function sectionAt(doc: Doc, path: PathStep[]): Section | undefined {
  let section: Section | undefined;
  for (const [pattern] of path) {
    section = doc.section(pattern, section);
    if (!section) return undefined;
  }
  return section;
}

/** Returns the section at this path, adding any headings that are missing. */
export function withSection(doc: Doc, path: PathStep[]): [Doc, Section] {
  const found = sectionAt(doc, path);
  if (found) return [doc, found];
  const [inner, parent] = path.length > 1 ? withSection(doc, path.slice(0, -1)) : [doc, undefined];
  const extended = appendParagraph(inner, parent ?? inner.whole, [
    `${'#'.repeat((parent?.level ?? 1) + 1)} ${path.at(-1)?.[1]}`,
  ]);
  return [extended, sectionAt(extended, path) ?? { ...extended.whole, level: 1, title: '' }];
}

/** Keeps the lines of each item that stays, drops those that go, and writes new ones after their neighbours. */
function syncItems(
  doc: Doc,
  range: Range,
  old: (Range & { key: string })[],
  wanted: { key: string; lines: string[] }[],
): Doc {
  if (old.length === 0) {
    const none = doc.structureLines.slice(range.start, range.end).findIndex((line) => /^\W*\(none yet/i.test(line));
    const lines = wanted.flatMap((item) => item.lines);
    if (lines.length === 0) return doc;
    return none < 0
      ? appendParagraph(doc, range, lines)
      : replaceLines(doc, { start: range.start + none, end: range.start + none + 1 }, lines);
  }
  const lines: string[] = [];
  let copied = 0;
  let from = 0;
  let to = 0;
  const copyTo = (end: number): void => {
    for (; copied < end; copied++) lines.push(doc.lines[copied] ?? '');
  };
  copyTo(old[0]?.start ?? 0);
  for (const { added, removed, count } of diffArrays(
    old.map(({ key }) => key),
    wanted.map(({ key }) => key),
  )) {
    for (const item of added ? [] : old.slice(from, from + count)) {
      copyTo(removed ? item.start : item.end);
      copied = item.end;
    }
    if (added) lines.push(...wanted.slice(to, to + count).flatMap((item) => item.lines));
    if (!added) from += count;
    if (!removed) to += count;
  }
  copyTo(doc.lines.length);
  return new Doc(lines.join('\n'));
}

/** Sets the text of a section. With `isOwn`, only the part before the first subsection is replaced. */
export function withProse(doc: Doc, path: PathStep[], text: string, isOwn = false): Doc {
  const found = sectionAt(doc, path);
  if (doc.prose(found && isOwn ? doc.ownRange(found) : found) === text.trim()) return doc;
  const [extended, whole] = withSection(doc, path);
  const section = isOwn ? extended.ownRange(whole) : whole;
  const { start, end } = extended.content(section);
  const all = extended.visibleLines
    .slice(start, end)
    .map((line, at) => ({ start: start + at, end: start + at + 1, key: line.trimEnd() }));
  const visible = all.filter(({ key, start: at }) => key !== '' || extended.lines[at]?.trim() === '');
  const old = visible
    .slice(
      Math.max(
        0,
        visible.findIndex(({ key }) => key !== ''),
      ),
    )
    .filter(() => visible.some(({ key }) => key !== ''));
  return syncItems(
    extended,
    section,
    old,
    text.trim() === ''
      ? []
      : text
          .trim()
          .split('\n')
          .map((key) => ({ key, lines: [key] })),
  );
}

/**
 * Returns, for each new text, the index of the old text that it came from: an equal one, or else one that shares most
 * of its words.
 */
function originsOf(old: string[], wanted: string[]): (number | undefined)[] {
  const wordsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}-]+/gu));
  const free = new Map(old.map((text, at) => [at, { text, words: wordsIn(text) }]));
  const take = (similarity: (other: { text: string; words: Set<string> }) => number): number | undefined => {
    let best: number | undefined;
    let most = 0.5;
    for (const [at, other] of free) {
      const score = similarity(other);
      if (score <= most) continue;
      best = at;
      most = score;
    }
    if (best !== undefined) free.delete(best);
    return best;
  };
  const same = wanted.map((text) => take((other) => Number(other.text === text)));
  return wanted.map((text, at) => {
    const own = [...wordsIn(text)];
    return (
      same[at] ?? take(({ words }) => (2 * own.filter((word) => words.has(word)).length) / (own.length + words.size))
    );
  });
}

/** Sets the items of a list. An item keeps its checkbox and its notes when it is moved or reworded. */
export function withItems(
  doc: Doc,
  range: Range,
  items: OuterItem[],
  texts: string[],
  lead: (at: number) => string,
  { arriving = [], staying = [] }: Moves = {},
): Doc {
  const old = [...items, ...arriving].map((item) => ({ ...item, key: collapseSpace(item.text) }));
  const keys = texts.map(collapseSpace);
  const origins = originsOf(
    old.map(({ key }) => key),
    keys,
  );
  const own = old.slice(0, items.length);
  const dropped = own.find(({ notes, key }, at) => notes.length > 0 && !origins.includes(at) && !staying.includes(key));
  if (dropped && origins.includes(undefined))
    throw refusal(
      `the notes under "${dropped.key.slice(0, 60)}" would be lost. Remove it in a change of its own, or reword it with \`tend plan edit\`.`,
    );
  const wanted = keys.map((key, at) => {
    const origin = origins[at] ?? -1;
    const box = own[origin]?.box;
    const start = box ? `${doc.lines[box.line]?.slice(0, box.to + 1)} ` : lead(at);
    return { key, lines: [start + key, ...(old[origin]?.notes ?? [])] };
  });
  return syncItems(doc, range, own, wanted);
}

/** Moves describe the items that go from one list of a document to another. */
export interface Moves {
  /** These items leave other lists. */
  arriving?: OuterItem[];
  /** These texts will be in some list afterwards. */
  staying?: string[];
}

export function withList(
  doc: Doc,
  path: PathStep[],
  texts: string[],
  lead: (at: number) => string,
  moves?: Moves,
): Doc {
  const [extended, section] = texts.length > 0 ? withSection(doc, path) : [doc, sectionAt(doc, path)];
  return section ? withItems(extended, section, extended.list(section), texts, lead, moves) : doc;
}

export type Columns = [pattern: RegExp, heading: string][];

/** Returns the first table that has the first of these columns, with the index of each column. */
function tableWith(
  doc: Doc,
  range: Range | undefined,
  columns: Columns,
): { table: Table; indexes: number[] } | undefined {
  const placed = doc.tables(range).map((table) => ({
    table,
    indexes: columns.map(([pattern]) => columnOf(table, pattern)),
  }));
  return placed.find(({ indexes }) => (indexes[0] ?? -1) >= 0);
}

export function rowsOf(doc: Doc, range: Range | undefined, columns: Columns): string[][] {
  const { table, indexes = [] } = tableWith(doc, range, columns) ?? {};
  return table?.rows.map(({ cells }) => indexes.map((index) => cells[index]?.text ?? '')) ?? [];
}

/** Sets the rows of a table. A changed row keeps its other cells, including columns that the model does not have. */
export function withRows(doc: Doc, path: PathStep[], columns: Columns, rows: string[][]): Doc {
  const keyOf = (row: string[]): string => row.map(collapseSpace).join('\n');
  const found = tableWith(doc, sectionAt(doc, path), columns);
  if (!found) {
    if (rows.length === 0) return doc;
    const headings = columns.map(([, heading]) => heading);
    const divider = `|${headings.map(({ length }) => '-'.repeat(length + 2)).join('|')}|`;
    return appendParagraph(...withSection(doc, path), [tableRow(headings), divider, ...rows.map(tableRow)]);
  }
  const { table, indexes } = found;
  const old = table.rows.map(({ line, cells }) => ({
    start: line,
    end: line + 1,
    key: keyOf(indexes.map((index) => cells[index]?.text ?? '')),
  }));
  const origins = originsOf(
    table.rows.map(({ cells }) => collapseSpace(cells[indexes[0] ?? 0]?.text ?? '')),
    rows.map(([first = '']) => collapseSpace(first)),
  );
  const wanted = rows.map((row, nth) => {
    const { line = -1, cells = [] } = table.rows[origins[nth] ?? -1] ?? {};
    const texts = table.head.map((_, at) => row[indexes.indexOf(at)] ?? cells[at]?.text ?? '');
    const edited = cells.reduceRight(
      (text, { from, to, text: was }, at) =>
        collapseSpace(texts[at] ?? was) === collapseSpace(was)
          ? text
          : text.slice(0, from) + tableRow([texts[at] ?? '']).slice(2, -2) + text.slice(to),
      doc.lines[line] ?? '',
    );
    return { key: keyOf(row), lines: [cells.length < texts.length ? tableRow(texts) : edited] };
  });
  return old.length > 0
    ? syncItems(doc, table, old, wanted)
    : replaceLines(
        doc,
        { start: table.end, end: table.end },
        wanted.flatMap(({ lines }) => lines),
      );
}

/** Sets the value of a label. A missing label is added after the others, as `line` followed by the value. */
export function withLabel(doc: Doc, section: Section, names: string, line: string, value: string): Doc {
  const own = doc.ownRange(section);
  const span = doc.findLabel(own, names);
  if (span) {
    const gap = doc.lines[span.line]?.[span.from - 1] === ' ' ? '' : ' ';
    return replaceLines(replaceSpans(doc, [[span, gap + collapseSpace(value)]]), doc.continuation(span), []);
  }
  const last = doc.structureLines
    .slice(own.start, own.end)
    .findLastIndex((text) => /^(- )?\*\*(goal|depend|requirements|description|boundaries)/i.test(text));
  const at = last < 0 ? own.start : doc.continuation({ line: own.start + last, from: 0, to: 0, text: '' }).end;
  return replaceLines(doc, { start: at, end: at }, [`${line} ${collapseSpace(value)}`]);
}
