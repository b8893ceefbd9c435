import type { StateInline } from 'markdown-it';
import { parser, targetOf, wikilinkAt } from './syntax.ts';

/** A range is a pair of offsets into a page's text. */
export interface Range {
  start: number;
  end: number;
}

export interface Link extends Range {
  form: 'wiki' | 'markdown';
  /** Says what surrounds the link, which decides how a new path must be escaped. */
  within: 'text' | 'table' | 'properties' | 'single-quotes';
  pathStart: number;
  pathEnd: number;
  path: string;
  subpath: string;
  label: string | undefined;
}

/** Prose is a range of ordinary words, without code, links, tags or comments. */
export interface Prose extends Range {
  isInTable?: boolean;
}

const SPECIAL = /[`\\<#$]|!?\[|%%|\b[a-z]{2,10}:\/\//g;
const URL_END = /[\s`]|\[\[|\[[^\]\n]{0,200}\]\(|$/g;
const TAG = /(?<!\S)#((?:[\p{L}\p{N}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}_/-]|\u200D)+)/uy;
const INLINE_MATH = /\$(?![\s\d])[^$\n]{1,500}(?<!\s)\$(?!\d)/y;
/** These pairs of delimiters may span several blocks. */
const DELIMITERS = [
  ['%%', '%%'],
  ['<!--', '-->'],
  ['$$', '$$'],
  ['<code>', '</code>'],
] as const;
const LINE_LEAD = /(^|\n)[ \t>]*([-*+] |\d+\. )?$/;
const FENCE = /^[ \t>]*(```|~~~)/gm;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * Finds links and tags with their exact offsets, which markdown-it's tokens do not keep.
 * It runs on the source of each block, and asks markdown-it's own rules where a construct ends.
 */
export class InlineScanner {
  readonly links: Link[] = [];
  readonly tags: string[] = [];
  readonly prose: Prose[] = [];
  readonly comments: Range[] = [];
  /** This is the offset at which the latest comment or formula ends. */
  resumeAt = 0;
  private readonly text: string;
  /** Caches the next position of each closing delimiter, so that many opening delimiters cost only one search. */
  private readonly closings = new Map<string, { at: number; isInCode: boolean }>();

  constructor(text: string) {
    this.text = text;
  }

  scan({ start, end }: Range, within: Link['within'], isProse: boolean): void {
    const offset = Math.max(start, this.resumeAt);
    const source = this.text.slice(offset, end);
    const state = new parser.inline.State(source, parser, {}, []);
    let proseStart = 0;
    const endProse = (at: number): void => {
      if (isProse && at > proseStart)
        this.prose.push({ start: offset + proseStart, end: offset + at, isInTable: within === 'table' });
    };
    for (let found = matchAt(SPECIAL, source, 0); found; ) {
      const after = this.construct(state, found, offset, within);
      if (after > found.index + 1) {
        endProse(found.index);
        proseStart = after;
      }
      found = matchAt(SPECIAL, source, Math.max(after, found.index + 1));
    }
    endProse(source.length);
  }

  /** Records the construct that starts at the match, and returns the offset at which it ends. */
  private construct(state: StateInline, found: RegExpExecArray, offset: number, within: Link['within']): number {
    const { src: source } = state;
    const { index: at, 0: opening } = found;
    if (this.skipsDelimited(offset + at, offset + source.length, within)) return this.resumeAt - offset;
    if (opening.includes('://')) return matchAt(URL_END, source, at)?.index ?? source.length;
    if (opening === '$') return at + (matchAt(INLINE_MATH, source, at)?.[0].length ?? 0);
    if (opening === '#') {
      const [whole = '', tag = ''] = matchAt(TAG, source, at) ?? [];
      if (/\D/.test(tag)) this.tags.push(tag);
      return at + whole.length;
    }
    const wikilink = opening.endsWith('[') ? wikilinkAt(source, at) : undefined;
    if (wikilink) {
      const { length, path, subpath, label } = wikilink;
      const start = offset + at;
      const pathStart = start + wikilink.pathStart;
      const pathEnd = pathStart + path.length;
      this.links.push({ form: 'wiki', within, start, end: start + length, pathStart, pathEnd, path, subpath, label });
      return at + length;
    }
    state.pos = at;
    parser.inline.skipToken(state);
    const end = state.pos;
    if (opening.endsWith('[') && end > at + opening.length)
      this.markdownLink(state, { start: at, end }, offset, within);
    return end;
  }

  /** Finds the next closing delimiter, or returns undefined if there is none. `from` must be outside code. */
  private closingFrom(mark: string, from: number): { at: number; isInCode: boolean } | undefined {
    let closing = this.closings.get(mark);
    if (!closing || (closing.at >= 0 && closing.at < from)) {
      const at = this.text.indexOf(mark, from);
      closing = { at, isInCode: (this.text.slice(from, Math.max(from, at)).match(FENCE)?.length ?? 0) % 2 === 1 };
      this.closings.set(mark, closing);
    }
    return closing.at < 0 ? undefined : closing;
  }

  private skipsDelimited(start: number, blockEnd: number, within: Link['within']): boolean {
    const [opening, closing] = DELIMITERS.find(([mark]) => this.text.startsWith(mark, start)) ?? [];
    if (!opening || !closing || (within !== 'text' && within !== 'table')) return false;
    const closed = this.closingFrom(closing, start + opening.length);
    if (!closed) return false;
    const isComment = opening === '%%' || opening === '<!--';
    // A delimiter in a sentence, as in "it costs $$", is not closed by a later block's `echo $$`.
    const isStray = closed.at >= blockEnd && (!isComment || closed.isInCode);
    if (isStray && !LINE_LEAD.test(this.text.slice(Math.max(0, start - 40), start))) return false;
    this.resumeAt = closed.at + closing.length;
    if (isComment) this.comments.push({ start, end: this.resumeAt });
    return true;
  }

  private markdownLink(state: StateInline, { start, end }: Range, offset: number, within: Link['within']): void {
    const { src: source } = state;
    const bracket = source.indexOf('[', start);
    const labelEnd = parser.helpers.parseLinkLabel(state, bracket, false);
    const label = source.slice(bracket + 1, labelEnd);
    if (label.includes('![')) this.scan({ start: offset + bracket + 1, end: offset + labelEnd }, within, false);
    const opened = labelEnd + 2 + source.slice(labelEnd + 2, end).search(/\S/);
    const { ok, str, pos } = parser.helpers.parseLinkDestination(source, opened, end);
    const target = ok ? targetOf(str) : undefined;
    if (!target) return;
    const angle = Number(source[opened] === '<');
    const pathStart = offset + opened + angle;
    const pathEnd = pathStart + source.slice(opened + angle, pos - angle).search(/#|$/);
    const { path, subpath } = target;
    this.links.push({
      form: 'markdown',
      within,
      start: offset + start,
      end: offset + end,
      pathStart,
      pathEnd,
      path,
      subpath,
      label,
    });
  }
}
