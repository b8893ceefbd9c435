import { escape as escapeUrl, unescape as unescapeUrl } from 'node:querystring';
import markdownIt, { type StateInline } from 'markdown-it';
import { collapseSpace } from '../../base/text.ts';

const WIKILINK = /!?\[\[((?:(?!\[\[|\]\])[^\n]){1,1000})\]\]/y;

export const CALLOUT = /^\[!([^\]|\n]+)(?:\|[^\]\n]*)?\][+-]?[ \t]*(.*)/;

export interface Wikilink {
  length: number;
  /** This is the offset of the path from the start of the link. */
  pathStart: number;
  path: string;
  /** The subpath is the part after the first `#`. */
  subpath: string;
  label: string | undefined;
}

export function wikilinkAt(text: string, at: number): Wikilink | undefined {
  WIKILINK.lastIndex = at;
  const [whole, inner] = WIKILINK.exec(text) ?? [];
  // `[[## x]]` and `[[^^x]]` are searches in Obsidian's editor.
  if (!whole || !inner?.trim() || /^(##|\^\^)/.test(inner)) return undefined;
  const pipe = inner.indexOf('|');
  const [path = '', ...subpath] = (pipe < 0 ? inner : inner.slice(0, pipe).replace(/\\$/, '')).split('#');
  return {
    length: whole.length,
    pathStart: whole.length - 2 - inner.length + path.length - path.trimStart().length,
    path: path.trim(),
    subpath: subpath.join('#').trim(),
    label: pipe < 0 ? undefined : inner.slice(pipe + 1).trim(),
  };
}

/** Returns the path and subpath of a Markdown link's destination, or undefined if it points outside the vault. */
export function targetOf(destination: string): Pick<Wikilink, 'path' | 'subpath'> | undefined {
  if (/^([a-z][a-z\d+.-]*:|\/\/|#?$)/i.test(destination)) return undefined;
  const [path = '', ...subpath] = destination.split('#').map((part) => unescapeUrl(part));
  return { path: path.trim(), subpath: subpath.join('#') };
}

function wikilinkRule(state: StateInline, silent: boolean): boolean {
  const link = wikilinkAt(state.src, state.pos);
  if (!link || state.pos + link.length > state.posMax) return false;
  if (!silent) {
    const { path, subpath, label } = link;
    const isEmbed = state.src[state.pos] === '!';
    const named = [path, ...subpath.split('#')].filter(Boolean).join(' › ');
    state.push('link_open', 'a', 1).attrs = [['href', `${escapeUrl(path)}#${escapeUrl(subpath)}`]];
    state.push('text', '', 0).content = isEmbed ? `[embed: ${named}]` : label || named;
    state.push('link_close', 'a', -1);
  }
  state.pos += link.length;
  return true;
}

/**
 * Parses Obsidian's Markdown. Reference definitions are turned off, because they would swallow the links in footnotes.
 */
export const parser = markdownIt({ html: true }).disable('reference');
parser.inline.ruler.before('link', 'wikilink', wikilinkRule);

/** Collapses a text to one line and escapes it, so that no part is read as a link, tag, comment or markup. */
export function escapeMarkdown(text: string): string {
  return collapseSpace(text).replace(/[\\`*[\]<$]|(?<!\S)[#_]|%(?=%)|^[->+]/g, '\\$&');
}
