import { parseMarkdown, type Token } from '../../base/markdown.ts';
import { codeText, withSyntax } from '../syntax/highlighter.ts';
import { languageOf } from '../syntax/languages.ts';
import { fit, type Line, lineWidth, span, type Tone } from './line.ts';
import { wrap } from './wrap.ts';

const MIN_COLUMN_WIDTH = 6;
const INLINE_TONES: Record<string, Tone> = { strong: 'strong', em: 'strong', s: 'dim' };

export interface Rendering {
  rows: Line[];
  /** For each row, this holds the source line on which its block starts, counted from 1. */
  lines: number[];
  /** The links are in document order, each with the row on which its block starts. */
  links: { href: string; row: number }[];
}

/** Returns the tone of the nth link, and optionally a mark to put after it. */
export type LinkStyle = (href: string, nth: number) => { tone: Tone; mark?: string };

function inlineText(
  { children }: Token,
  base: Tone | undefined,
  styleOf: (href: string) => ReturnType<LinkStyle>,
): Line {
  const tones = [base];
  let link: ReturnType<LinkStyle> | undefined;
  const tokens = (children ?? []).filter(({ type, content }) => type !== 'text' || content);
  return tokens.flatMap(({ type, content, nesting, attrs }, at): Line => {
    if (type === 'link_open') link = styleOf(String(attrs?.[0]?.[1] ?? ''));
    if (nesting > 0) tones.push(link?.tone ?? INLINE_TONES[type.replace('_open', '')] ?? tones.at(-1));
    if (nesting < 0) tones.pop();
    if (type === 'link_close') {
      const ending = link?.mark ? [span(link.mark, link.tone)] : [];
      link = undefined;
      return ending;
    }
    // A line break before a bold label is kept, because such lines are meant to stay separate.
    const endsLine =
      type === 'hardbreak' || (tokens[at + 1]?.type === 'strong_open' && tokens[at + 2]?.content.endsWith(':'));
    if (type.endsWith('break')) return [span(endsLine ? '\n' : ' ', tones.at(-1))];
    if (!content) return [];
    const text = type === 'image' ? `[image: ${content}]` : content;
    return [span(text, type === 'code_inline' && !link ? 'accent' : tones.at(-1))];
  });
}

/** Renders a table. If it is too wide, the widest columns shrink first and their cells wrap. */
function tableRows(cells: Line[][], width: number): Line[] {
  const wanted =
    cells[0]?.map((_, column) => cells.reduce((most, row) => Math.max(most, lineWidth(row[column] ?? [])), 1)) ?? [];
  const totalAt = (cap: number): number => wanted.reduce((sum, each) => sum + Math.min(each, cap) + 3, -3);
  let cap = width;
  while (cap > MIN_COLUMN_WIDTH && totalAt(cap) > width) cap--;
  const widths = wanted.map((each) => Math.min(each, cap));
  return cells.flatMap((row, at) => {
    const wrapped = widths.map((each, column) => wrap(row[column] ?? [], each));
    const lines = Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, nth) =>
      widths.flatMap((each, column) => [
        span(column > 0 ? ' │ ' : '', 'dim'),
        ...fit(wrapped[column]?.[nth] ?? [], each),
      ]),
    );
    return at === 0 ? [...lines, [span(widths.map((each) => '─'.repeat(each)).join('─┼─'), 'dim')]] : lines;
  });
}

/** A fence in a language without syntax colours is set off by the accent colour instead. */
function fenceText({ content, info }: Token): Line {
  const [name = ''] = info.trim().split(/\s/);
  return withSyntax(codeText(content.replace(/\n$/, ''), name, languageOf(name) ? undefined : 'accent'));
}

class Renderer implements Rendering {
  readonly rows: Line[] = [];
  readonly lines: number[] = [];
  readonly links: Rendering['links'] = [];
  private readonly width: number;
  private readonly linkStyle: LinkStyle;
  /** Each open quote or list item has one prefix for its first row, and another for the remaining rows. */
  private readonly margins: { first: string; rest: string }[] = [];
  private line = 1;
  private tone: Tone | undefined;
  private table: Line[][] | undefined;
  private needsGap = false;

  constructor(width: number, linkStyle: LinkStyle) {
    this.width = width;
    this.linkStyle = linkStyle;
  }

  add(token: Token): void {
    const { type, map, content, info, markup, hidden } = token;
    const styleOf = (href: string): ReturnType<LinkStyle> =>
      this.linkStyle(href, this.links.push({ href, row: this.rows.length + (this.table?.length ?? 0) }) - 1);
    if (map && !this.table) this.line = map[0] + 1;
    if (type === 'inline' && this.table)
      this.table.at(-1)?.push(inlineText(token, this.table.length === 1 ? 'strong' : undefined, styleOf));
    else if (type === 'inline' && content) this.put((width) => wrap(inlineText(token, this.tone, styleOf), width));
    else if (type === 'fence' || type === 'code_block')
      this.put((width) => wrap(fenceText(token), width - 2).map((row) => [span('  '), ...row]));
    else if (type === 'html_block') this.put((width) => wrap([span(content.trimEnd(), 'dim')], width));
    else if (type === 'hr') this.put((width) => [[span('─'.repeat(width), 'dim')]]);
    else if (type === 'heading_open') this.tone = markup.length > 2 ? 'strong' : 'title';
    else if (type === 'callout_open') this.tone = info === 'alarm' ? 'bad' : 'title';
    else if (type === 'heading_close' || type === 'callout_close') this.tone = undefined;
    else if (type === 'blockquote_open') this.indent('│ ', '│ ');
    else if (type === 'list_item_open') this.indent(info ? `${info}. ` : '- ', ' '.repeat(info ? info.length + 2 : 2));
    else if (type === 'blockquote_close' || type === 'list_item_close') this.margins.pop();
    else if (type === 'table_open') this.table = [];
    else if (type === 'tr_open') this.table?.push([]);
    else if (type === 'table_close') {
      this.put((width) => tableRows(this.table ?? [], width));
      this.table = undefined;
    }
    const endsBlock = /^(paragraph_close|heading_close|table_close|fence|code_block|html_block|hr)$/.test(type);
    if (endsBlock) this.needsGap = !hidden && (type !== 'fence' || this.margins.length === 0);
    if (type.endsWith('list_close') && this.margins.length === 0) this.needsGap = true;
  }

  private indent(first: string, rest: string): void {
    this.separate();
    this.margins.push({ first, rest });
  }

  private separate(): void {
    if (this.needsGap) this.push([]);
    this.needsGap = false;
  }

  private put(rowsAt: (width: number) => Line[]): void {
    this.separate();
    const taken = this.margins.reduce((sum, { rest }) => sum + rest.length, 0);
    for (const row of rowsAt(Math.max(MIN_COLUMN_WIDTH, this.width - taken))) this.push(row);
  }

  private push(row: Line): void {
    this.rows.push([span(this.margins.map(({ first }) => first).join(''), 'dim'), ...row]);
    this.lines.push(this.line);
    for (const margin of this.margins) margin.first = margin.rest;
  }
}

/** Renders Markdown tokens as rows. It also accepts `callout_open` and `callout_close` tokens around a title. */
export function renderTokens(
  tokens: Token[],
  width: number,
  linkStyle: LinkStyle = () => ({ tone: 'accent' }),
): Rendering {
  const renderer = new Renderer(width, linkStyle);
  for (const token of tokens) renderer.add(token);
  return renderer;
}

export function renderMarkdown(text: string, width: number): Rendering {
  return renderTokens(parseMarkdown(text), width);
}
