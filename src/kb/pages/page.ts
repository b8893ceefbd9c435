import { posix } from 'node:path';
import { sha256 } from '../../base/hash.ts';
import type { Token } from '../../base/markdown.ts';
import { type FrontMatter, readFrontMatter } from './front-matter.ts';
import { InlineScanner, type Prose, type Range } from './inline.ts';
import { CALLOUT, parser } from './syntax.ts';

const BLOCK_ID = /(?<![^\s\]])\^([A-Za-z\d-]+)[ \t]*$/gm;
const VERBATIM_HTML = /^\s*<(pre|script|style|textarea)/i;

/** A heading's range covers only its own lines, not its section. */
export interface Heading extends Range {
  text: string;
  level: number;
}

export interface Callout {
  /** The type is in lower case. */
  type: string;
  title: string;
  start: number;
}

export interface Page extends FrontMatter {
  /** The path is relative to the vault's root. */
  path: string;
  name: string;
  /** The text has no BOM, and has LF line endings. All offsets refer to it. */
  text: string;
  type: string;
  /** The tags are in lower case, and come from both the front matter and the body. */
  tags: string[];
  aliases: string[];
  headings: Heading[];
  blockIds: Set<string>;
  callouts: Callout[];
  prose: Prose[];
  comments: Range[];
}

export const isPagePath = (path: string): boolean => /\.md$/i.test(path);

/** Returns the name by which a link refers to the file. */
export const nameOf = (path: string): string => posix.basename(path).replace(/\.md$/i, '');

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function propertyOf({ properties }: FrontMatter, key: string): string | undefined {
  return properties.get(key)?.values[0];
}

export const declaredTags = ({ properties }: FrontMatter): string[] =>
  properties.get('tags')?.values.flatMap((tag) => tag.match(/[^\s,#]+/g) ?? []) ?? [];

/** Returns a short hash that identifies this version of the page's text. */
export const versionOf = ({ text }: Page): string => sha256(text).slice(0, 12);

function lineStarts(text: string, from = 0): number[] {
  const starts = [from];
  for (let at = text.indexOf('\n', from); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** Parses the body into block tokens. `rangeOf` returns the offsets of a token's lines in the text. */
export function blocksOf({ text, bodyStart }: Pick<Page, 'text' | 'bodyStart'>): {
  tokens: Token[];
  rangeOf(token: Token): Range;
} {
  const tokens: Token[] = [];
  parser.block.parse(text.slice(bodyStart), parser, {}, tokens);
  const starts = lineStarts(text, bodyStart);
  const startOf = (line = 0): number => starts[line] ?? text.length;
  return { tokens, rangeOf: ({ map }) => ({ start: startOf(map?.[0]), end: startOf(map?.[1]) }) };
}

export function parsePage(path: string, text: string): Page {
  const front = readFrontMatter(text);
  const { tokens, rangeOf } = blocksOf({ text, bodyStart: front.bodyStart });
  const scanner = new InlineScanner(text);
  const headings: Heading[] = [];
  const callouts: Callout[] = [];
  const blockIds = new Set<string>();
  for (const [at, token] of tokens.entries()) {
    const { type, tag, content } = token;
    if (content.includes('^') && type === 'inline')
      for (const [, id = ''] of content.matchAll(BLOCK_ID)) blockIds.add(id.toLowerCase());
    if (!token.map || !/^(heading_open|paragraph_open|tr_open|html_block)$/.test(type)) continue;
    const range = rangeOf(token);
    const words = tokens[at + 1]?.content ?? '';
    const isShown = range.start >= scanner.resumeAt;
    const callout = tokens[at - 1]?.type === 'blockquote_open' && isShown && CALLOUT.exec(words);
    if (callout)
      callouts.push({ type: callout[1]?.trim().toLowerCase() ?? '', title: callout[2] ?? '', start: range.start });
    if (type === 'heading_open' && isShown) headings.push({ ...range, text: words, level: Number(tag[1]) });
    if (!VERBATIM_HTML.test(content))
      scanner.scan(range, type === 'tr_open' ? 'table' : 'text', type === 'paragraph_open' || type === 'tr_open');
  }
  return {
    ...front,
    path,
    name: nameOf(path),
    text,
    type: propertyOf(front, 'type')?.toLowerCase() ?? '',
    tags: [...new Set([...declaredTags(front), ...scanner.tags].map((tag) => tag.toLowerCase()))],
    aliases: front.properties.get('aliases')?.values ?? [],
    links: [...front.links, ...scanner.links],
    headings,
    blockIds,
    callouts,
    prose: scanner.prose,
    comments: scanner.comments,
  };
}

let latest = { text: '', starts: [0] };

/** Returns the line and column of an offset. Both count from 1. */
export function positionAt({ text }: Pick<Page, 'text'>, offset: number): { line: number; column: number } {
  if (latest.text !== text) latest = { text, starts: lineStarts(text) };
  let low = 0;
  let high = latest.starts.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((latest.starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - (latest.starts[low] ?? 0) + 1 };
}

/** Returns the range of the line that contains the offset, without its line break. */
export function lineAround(text: string, offset: number): Range {
  const end = text.indexOf('\n', offset);
  return { start: offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1, end: end < 0 ? text.length : end };
}

export interface Splice extends Range {
  text: string;
}

/** Returns the text with the splices applied. If splices overlap, only the first is applied. */
export function spliced(text: string, splices: Splice[]): string {
  let result = '';
  let copied = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    if (splice.start < copied) continue;
    result += text.slice(copied, splice.start) + splice.text;
    copied = splice.end;
  }
  return result + text.slice(copied);
}

/** Returns the text with its comments replaced by spaces, so that offsets and lines stay the same. */
export function withoutComments({ text, comments }: Page): string {
  return spliced(
    text,
    comments.map((range) => ({ ...range, text: text.slice(range.start, range.end).replace(/[^\n]/g, ' ') })),
  );
}
