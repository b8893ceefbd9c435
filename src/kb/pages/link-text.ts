import type { Link } from './inline.ts';
import type { Splice } from './page.ts';

/** Obsidian cannot link a name that holds one of these. */
export const UNLINKABLE = /[#|^:]|%%|\[\[|\]\]/;

const escaped = (text: string, within: Link['within']): string =>
  within === 'single-quotes' ? text.replaceAll("'", "''") : text;

/** The pipe is escaped in a table, and only there. */
const labelled = (label: string, within: Link['within']): string =>
  `${within === 'table' ? '\\|' : '|'}${escaped(label, within)}`;

export function wikilink(path: string, label = path, within: Link['within'] = 'text'): string {
  return `[[${path}${label === path ? '' : labelled(label, within)}]]`;
}

/** Points a link at another path. Its heading, label and spacing stay. */
export function retarget(text: string, link: Link, path: string): Splice {
  const { pathStart: start, pathEnd: end, form, within } = link;
  const encoded = path.replace(
    text[start - 1] === '<' ? /[%<>]/g : /[ %()<>]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return { start, end, text: escaped(form === 'wiki' ? path : encoded, within) };
}

/** The same, but the link goes on showing the words that it had. */
export function retargetKeepingWords(text: string, link: Link, path: string): Splice[] {
  const { form, label, end, within } = link;
  const words =
    form === 'wiki' && label === undefined ? [{ start: end - 2, end: end - 2, text: labelled(link.path, within) }] : [];
  return [retarget(text, link, path), ...words];
}
