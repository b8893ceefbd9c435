import { findFrontMatter } from '../../../base/front-matter.ts';
import { cellsOf } from '../../../base/markdown-tables.ts';

const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)/;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const ITEM = /^(\s*)(?:[-*+]|\d{1,9}[.)])\s+(?:\[([ xX~-])\]\s*|[✓✔✅]\uFE0F?\s*)?/u;
const RULE = /^ {0,3}([-*_])( ?\1){2,}\s*$/;
const DIVIDER = /^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*$/;

/** A range covers the lines from `start` up to but not including `end`, counted from 0. */
export interface Range {
  start: number;
  end: number;
}

/** A section's range is what lies under its heading, including subsections. */
export interface Section extends Range {
  level: number;
  title: string;
}

/** A span is a part of one line. */
export interface LineSpan {
  line: number;
  from: number;
  to: number;
  text: string;
}

export interface Item extends Range {
  text: string;
  indent: number;
  /** This is the character between the brackets of the item's checkbox. */
  box: LineSpan | undefined;
}

export interface OuterItem extends Item {
  notes: string[];
}

export interface Table extends Range {
  head: string[];
  rows: { line: number; cells: LineSpan[] }[];
}

export const withoutEmphasis = (text: string): string => text.replace(/\*\*|__|`/g, '').trim();

/** Removes text in parentheses, which may name other phases and ids. */
export const withoutParentheses = (text: string): string => text.replace(/\([^)]*\)/g, '');

const cellSpans = (text: string, line: number): LineSpan[] => cellsOf(text).map((cell) => ({ line, ...cell }));

/** Counts the lines of the front matter. Dashes with no key under them are a rule, which these documents often start with. */
function frontMatterLines(text: string): number {
  const range = findFrontMatter(text);
  const startsWithKey = range && /^[\w-]+:/.test(text.slice(range.start, range.end));
  return startsWithKey ? text.slice(0, range.end).split('\n').length : 0;
}

/**
 * A Markdown document as agents write it, read line by line. A strict parser would treat their indented lists as code,
 * and would give no column for the cell or checkbox that an edit has to change.
 */
export class Doc {
  readonly lines: string[];
  /** These are the lines with comments blanked out. */
  readonly visibleLines: string[] = [];
  /** These are the lines with comments and fenced code blanked out. Only they count as structure. */
  readonly structureLines: string[] = [];
  readonly sections: Section[] = [];

  constructor(text: string) {
    this.lines = text.split('\n');
    this.maskLines(frontMatterLines(text));
    const open: Section[] = [];
    for (const [at, line] of this.structureLines.entries()) {
      const [, marks, title = ''] = HEADING.exec(line) ?? [];
      if (!marks) continue;
      while ((open.at(-1)?.level ?? 0) >= marks.length) Object.assign(open.pop() ?? {}, { end: at });
      const section = {
        level: marks.length,
        title: title.trim().replace(/ #+$/, ''),
        start: at + 1,
        end: this.lines.length,
      };
      open.push(section);
      this.sections.push(section);
    }
  }

  get text(): string {
    return this.lines.join('\n');
  }

  get whole(): Range {
    return { start: 0, end: this.lines.length };
  }

  get title(): Section | undefined {
    return this.sections.find(({ level }) => level === 1);
  }

  within({ start, end }: Range): Section[] {
    return this.sections.filter((section) => section.start > start && section.start <= end);
  }

  /**
   * Returns the highest-level section below the title whose heading matches, ignoring case and any leading emoji or
   * number.
   */
  section(pattern: RegExp, range = this.whole): Section | undefined {
    const { title } = this;
    const matching = this.within(range).filter(
      (section) => section !== title && pattern.test(headingWords(section.title)),
    );
    return matching.toSorted((a, b) => a.level - b.level)[0];
  }

  /** Returns the part of a section before its first subsection. */
  ownRange(section: Section): Range {
    let end = section.start;
    while (end < section.end && !HEADING.test(this.structureLines[end] ?? '')) end++;
    return { start: section.start, end };
  }

  /** Returns the range without the blank lines, closing tags and footer at its end. */
  content({ start, end }: Range): Range {
    const isFooter = (line: string): boolean => /^\s*([*_][^*_].*[*_])?\s*$/.test(line);
    const rule = this.structureLines.slice(start, end).findLastIndex((line) => RULE.test(line));
    let last = rule >= 0 && this.visibleLines.slice(start + rule + 1, end).every(isFooter) ? start + rule : end;
    while (last > start && /^\s*(<\/details>)?\s*$/.test(this.lines[last - 1] ?? '')) last--;
    return { start, end: last };
  }

  prose(range: Range | undefined): string {
    const { start, end } = this.content(range ?? { start: 0, end: 0 });
    const lines = this.visibleLines
      .slice(start, end)
      .filter((line, at) => line.trim() !== '' || this.lines[start + at]?.trim() === '');
    return lines
      .map((line) => line.trimEnd())
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .replace(/^\n+/, '')
      .trimEnd();
  }

  /** Returns the list items at every depth, each joined with its continuation lines. */
  items(range: Range | undefined): Item[] {
    const items: Item[] = [];
    for (let at = range?.start ?? 0; at < (range?.end ?? 0); at++) {
      const line = this.structureLines[at] ?? '';
      const [lead, indent = '', mark] = (!RULE.test(line) && ITEM.exec(line)) || [];
      const last = items.at(-1);
      const from = line.indexOf('[') + 1;
      if (lead)
        items.push({
          start: at,
          end: at + 1,
          indent: indent.length,
          text: line.slice(lead.length).trim(),
          box: mark === undefined ? undefined : { line: at, from, to: from + 1, text: mark },
        });
      else if (last?.end === at && /^(\s+\S|[\p{L}\p{N}`(])/u.test(line) && !/^[\w ]{1,30}:(\s|$)/.test(line))
        Object.assign(last, { end: at + 1, text: `${last.text} ${line.trim()}` });
    }
    return items.filter(({ text }) => !/^[*_]?\(none yet/i.test(text));
  }

  /** Returns the outermost list items. Each one's range includes its nested items, which become its `notes`. */
  list(range: Range | undefined): OuterItem[] {
    const outer: OuterItem[] = [];
    for (const item of this.items(range)) {
      const last = outer.at(-1);
      if (last && item.indent > last.indent + 1)
        Object.assign(last, { end: item.end, notes: [...last.notes, ...this.lines.slice(last.end, item.end)] });
      else outer.push({ ...item, notes: [] });
    }
    return outer;
  }

  /** Returns the lines after an item that are indented under it. */
  notesOf({ start, end }: Range): Range {
    const indentOf = (at: number): number => (this.lines[at] ?? '').search(/\S/);
    let last = end;
    for (let at = end; at < this.lines.length && (indentOf(at) < 0 || indentOf(at) > indentOf(start) + 1); at++)
      if (indentOf(at) >= 0) last = at + 1;
    return { start: end, end: last };
  }

  tables(range: Range | undefined): Table[] {
    const tables: Table[] = [];
    const isRow = (at: number): boolean => at < (range?.end ?? 0) && Boolean(this.structureLines[at]?.includes('|'));
    // A file that was saved double-spaced has a blank line after each row.
    const next = (at: number): number | undefined => {
      const isSpaced = !this.lines[at + 1]?.trim() && this.structureLines[at + 2]?.trimStart().startsWith('|');
      if (isRow(at + 1)) return at + 1;
      return isSpaced && isRow(at + 2) ? at + 2 : undefined;
    };
    const isDivider = (at: number | undefined): at is number =>
      at !== undefined && DIVIDER.test((this.structureLines[at] ?? '').replace(/\s+/g, ' '));
    for (let at = range?.start ?? 0; at < (range?.end ?? 0); at++) {
      const divider = isRow(at) ? next(at) : undefined;
      if (!isDivider(divider)) continue;
      const head = cellsOf(this.structureLines[at] ?? '').map(({ text }) => withoutEmphasis(text).toLowerCase());
      const table: Table = { start: at, end: divider + 1, head, rows: [] };
      // A row above a divider is the head of the next table.
      for (let line = next(divider); line !== undefined && !isDivider(next(line)); line = next(line)) {
        table.rows.push({ line, cells: cellSpans(this.structureLines[line] ?? '', line) });
        table.end = line + 1;
      }
      at = table.end - 1;
      tables.push(table);
    }
    return tables;
  }

  /** Finds the value of `**Label**: value`. The colon may be inside or outside the emphasis. */
  findLabel(range: Range, names: string): LineSpan | undefined {
    const pattern = new RegExp(
      String.raw`^\s{0,3}(?:[-*] )?(?:\*\*(?:${names})(?::\*\*|\*\*(?: \([^)]*\))?:| \([^)]*\)(?::\*\*|\*\*:))|(?:${names}):) ?`,
      'i',
    );
    for (let line = range.start; line < range.end; line++) {
      const text = this.structureLines[line] ?? '';
      const lead = pattern.exec(text)?.[0].length;
      const value = text.slice(lead).trim();
      const from = value ? text.indexOf(value, lead) : lead;
      if (from !== undefined && lead !== undefined) return { line, from, to: from + value.length, text: value };
    }
    return undefined;
  }

  /** Returns the lines that continue the value of a label. */
  continuation({ line }: LineSpan): Range {
    let end = line + 1;
    while (
      /^\s*[\p{L}\p{N}`(]/u.test(this.structureLines[end] ?? '') &&
      !ITEM.test(this.structureLines[end] ?? '') &&
      !/^[\w ]{1,30}:(\s|$)/.test(this.structureLines[end] ?? '')
    )
      end++;
    return { start: line + 1, end };
  }

  valueOf(span: LineSpan | undefined): string {
    const { start, end } = span ? this.continuation(span) : { start: 0, end: 0 };
    return [span?.text ?? '', ...this.structureLines.slice(start, end).map((line) => line.trim())].join(' ').trim();
  }

  private maskLines(frontMatterLines: number): void {
    let fence: string | undefined;
    let isInComment = false;
    const lastClosing = this.lines.findLastIndex((line) => line.includes('-->'));
    for (const [at, line] of this.lines.entries()) {
      const marks: string | undefined = isInComment ? undefined : FENCE.exec(line)?.[1];
      const isCode = fence !== undefined || marks !== undefined;
      if (marks && !fence) fence = marks;
      else if (marks && fence && marks.startsWith(fence) && line.trim() === marks) fence = undefined;
      let shown = at < frontMatterLines ? '' : line;
      if (!isCode && (isInComment || shown.includes('<!--'))) {
        const opened: string = isInComment ? '<!--' : '';
        isInComment = false;
        shown = (opened + shown)
          .replace(/`[^`]*`|<!--.*?(-->|$)/g, (found, closing?: string) => {
            if (closing === undefined || (closing === '' && at >= lastClosing)) return found;
            isInComment = closing === '';
            return ' '.repeat(found.length);
          })
          .slice(opened.length);
      }
      this.visibleLines.push(shown);
      this.structureLines.push(isCode ? '' : shown);
    }
  }
}

export const headingWords = (title: string): string =>
  withoutEmphasis(title)
    .replace(/^[^\p{L}]+/u, '')
    .replace(/:$/, '')
    .toLowerCase();

export const columnOf = ({ head }: Table, pattern: RegExp): number => head.findIndex((name) => pattern.test(name));
