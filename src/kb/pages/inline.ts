import type { StateInline } from 'markdown-it';
import { parser, targetOf, wikilinkAt } from './syntax.ts';

/** Offsets into a page's text. */
export interface Range {
  start: number;
  end: number;
}

export interface Link extends Range {
  form: 'wiki' | 'markdown';
  /** What the path is written in, which decides how another has to be escaped. */
  within: 'text' | 'table' | 'properties' | 'single-quotes';
  pathStart: number;
  pathEnd: number;
  path: string;
  subpath: string;
  label: string | undefined;
}

/** Ordinary words: no code, link, tag or comment. */
export interface Prose extends Range {
  isInTable?: boolean;
}

const SPECIAL = /[`\\<#$]|!?\[|%%|\b[a-z]{2,10}:\/\/\S*/g;
const TAG = /(?<!\S)#((?:[\p{L}\p{N}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}_/-]|\u200D)+)/uy;
const INLINE_MATH = /\$(?![\s\d])[^$\n]{1,500}(?<!\s)\$(?!\d)/y;
/** These may span blocks. */
const ENCLOSURES = [
  ['%%', '%%'],
  ['<!--', '-->'],
  ['$$', '$$'],
  ['<code>', '</code>'],
] as const;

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
  /** The end of the latest comment or formula. */
  resumeAt = 0;
  private readonly text: string;
  private readonly neverClosed = new Set<string>();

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

  /** Records what starts at the match, and gives where it ends. */
  private construct(state: StateInline, found: RegExpExecArray, offset: number, within: Link['within']): number {
    const { src: source } = state;
    const { index: at, 0: opening } = found;
    if (this.skipsEnclosure(offset + at, within)) return this.resumeAt - offset;
    if (opening.includes('://')) return at + opening.search(/\[\[|`|$/);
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

  private skipsEnclosure(start: number, within: Link['within']): boolean {
    const [opening, closing] = ENCLOSURES.find(([mark]) => this.text.startsWith(mark, start)) ?? [];
    if (!opening || !closing || this.neverClosed.has(opening) || (within !== 'text' && within !== 'table'))
      return false;
    const closedAt = this.text.indexOf(closing, start + opening.length);
    if (closedAt < 0) this.neverClosed.add(opening);
    else this.resumeAt = closedAt + closing.length;
    if (closedAt >= 0 && (opening === '%%' || opening === '<!--')) this.comments.push({ start, end: this.resumeAt });
    return closedAt >= 0;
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
