import { diffArrays } from 'diff';
import { tableRow } from '../../../base/markdown.ts';
import { collapseSpace } from '../../../base/text.ts';
import { Doc, type Range, type Section, type Spot, type Table } from './doc.ts';

// Each edit gives a new Doc, and touches only the lines whose meaning changes.

export function replaced(doc: Doc, { start, end }: Range, lines: string[]): Doc {
  return new Doc([...doc.lines.slice(0, start), ...lines, ...doc.lines.slice(end)].join('\n'));
}

/** Each spot is on a line of its own, or to the left of those before it. */
export function withSpots(doc: Doc, spots: [Spot, string][]): Doc {
  const lines = [...doc.lines];
  for (const [{ line, from, to }, text] of spots)
    lines[line] = (lines[line] ?? '').slice(0, from) + text + (lines[line] ?? '').slice(to);
  return new Doc(lines.join('\n'));
}

/** As a paragraph of its own, after the last that is in the range. */
export function appended(doc: Doc, range: Range, lines: string[]): Doc {
  const { end } = doc.content(range);
  const needsGap = end < doc.lines.length && doc.lines[end]?.trim() !== '';
  return replaced(doc, { start: end, end }, [
    ...(end > 0 ? [''] : []),
    ...lines,
    ...(needsGap || end === doc.lines.length ? [''] : []),
  ]);
}

export const without = (doc: Doc, section: Section): Doc => {
  const { end } = doc.content(section);
  return replaced(doc, { start: section.start - (doc.lines[section.start - 2] === '' ? 2 : 1), end }, []);
};

/** A heading, and the words by which it is found. */
export type Step = [pattern: RegExp, heading: string];

export function sectionAt(doc: Doc, path: Step[]): Section | undefined {
  let section: Section | undefined;
  for (const [pattern] of path) {
    section = doc.section(pattern, section);
    if (!section) return undefined;
  }
  return section;
}

/** Adds the headings that are missing. */
export function withSection(doc: Doc, path: Step[]): [Doc, Section] {
  const found = sectionAt(doc, path);
  if (found) return [doc, found];
  const [inner, parent] = path.length > 1 ? withSection(doc, path.slice(0, -1)) : [doc, undefined];
  const grown = appended(inner, parent ?? inner.whole, [`${'#'.repeat((parent?.level ?? 1) + 1)} ${path.at(-1)?.[1]}`]);
  return [grown, sectionAt(grown, path) ?? { ...grown.whole, level: 1, title: '' }];
}

/** Keeps the lines of each item that stays, drops those that go, and writes new ones after their neighbours. */
export function synced(
  doc: Doc,
  range: Range,
  old: (Range & { key: string })[],
  wanted: { key: string; lines: string[] }[],
): Doc {
  if (old.length === 0) {
    const none = doc.bare.slice(range.start, range.end).findIndex((line) => /^\W*\(none yet/i.test(line));
    const lines = wanted.flatMap((item) => item.lines);
    if (lines.length === 0) return doc;
    return none < 0
      ? appended(doc, range, lines)
      : replaced(doc, { start: range.start + none, end: range.start + none + 1 }, lines);
  }
  const lines: string[] = [];
  let [copied, from, to] = [0, 0, 0];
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
    [from, to] = [from + (added ? 0 : count), to + (removed ? 0 : count)];
  }
  copyTo(doc.lines.length);
  return new Doc(lines.join('\n'));
}

export function withProse(doc: Doc, path: Step[], text: string): Doc {
  if (doc.prose(sectionAt(doc, path)) === text.trim()) return doc;
  const [grown, section] = withSection(doc, path);
  const { start, end } = grown.content(section);
  const all = grown.shown
    .slice(start, end)
    .map((line, at) => ({ start: start + at, end: start + at + 1, key: line.trimEnd() }));
  const visible = all.filter(({ key, start: at }) => key !== '' || grown.lines[at]?.trim() === '');
  const old = visible
    .slice(
      Math.max(
        0,
        visible.findIndex(({ key }) => key !== ''),
      ),
    )
    .filter(() => visible.some(({ key }) => key !== ''));
  return synced(
    grown,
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

export function withList(doc: Doc, path: Step[], texts: string[], lead: (at: number) => string): Doc {
  const [grown, section] = texts.length > 0 ? withSection(doc, path) : [doc, sectionAt(doc, path)];
  const old = grown.list(section).map((item) => ({ ...item, key: collapseSpace(item.text) }));
  return section
    ? synced(
        grown,
        section,
        old,
        texts.map(collapseSpace).map((key, at) => ({ key, lines: [lead(at) + key] })),
      )
    : doc;
}

export type Columns = [pattern: RegExp, heading: string][];

/** The first table that has these columns, and where each is. */
export function tableWith(
  doc: Doc,
  range: Range | undefined,
  columns: Columns,
): { table: Table; places: number[] } | undefined {
  const placed = doc.tables(range).map((table) => ({
    table,
    places: columns.map(([pattern]) => table.head.findIndex((name) => pattern.test(name))),
  }));
  return placed.find(({ places }) => (places[0] ?? -1) >= 0);
}

export function rowsOf(doc: Doc, range: Range | undefined, columns: Columns): string[][] {
  const { table, places = [] } = tableWith(doc, range, columns) ?? {};
  return table?.rows.map(({ cells }) => places.map((place) => cells[place]?.text ?? '')) ?? [];
}

/** Two rows are the same if `keyOf` says so. */
export function withRows(
  doc: Doc,
  path: Step[],
  columns: Columns,
  rows: string[][],
  keyOf = (row: string[]): string => row.map(collapseSpace).join('\n'),
): Doc {
  const found = tableWith(doc, sectionAt(doc, path), columns);
  if (!found) {
    if (rows.length === 0) return doc;
    const headings = columns.map(([, heading]) => heading);
    const divider = `|${headings.map(({ length }) => '-'.repeat(length + 2)).join('|')}|`;
    return appended(...withSection(doc, path), [tableRow(headings), divider, ...rows.map(tableRow)]);
  }
  const { table, places } = found;
  const old = table.rows.map(({ line, cells }) => ({
    start: line,
    end: line + 1,
    key: keyOf(places.map((place) => cells[place]?.text ?? '')),
  }));
  const wanted = rows.map((row) => ({
    key: keyOf(row),
    lines: [tableRow(table.head.map((_, at) => row[places.indexOf(at)] ?? ''))],
  }));
  return old.length > 0
    ? synced(doc, table, old, wanted)
    : replaced(
        doc,
        { start: table.end, end: table.end },
        wanted.flatMap(({ lines }) => lines),
      );
}

/** A label that is missing goes after the others, as `line` and the value. */
export function withLabel(doc: Doc, section: Section, names: string, line: string, value: string): Doc {
  const own = doc.own(section);
  const spot = doc.labelled(own, names);
  if (spot) {
    const gap = doc.lines[spot.line]?.[spot.from - 1] === ' ' ? '' : ' ';
    return replaced(withSpots(doc, [[spot, gap + collapseSpace(value)]]), doc.continuation(spot), []);
  }
  const last = doc.bare
    .slice(own.start, own.end)
    .findLastIndex((text) => /^(- )?\*\*(goal|depend|requirements|description|boundaries)/i.test(text));
  const at = last < 0 ? own.start : doc.continuation({ line: own.start + last, from: 0, to: 0, text: '' }).end;
  return replaced(doc, { start: at, end: at }, [`${line} ${collapseSpace(value)}`]);
}
