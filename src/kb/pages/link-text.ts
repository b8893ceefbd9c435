import type { Link } from './inline.ts';
import type { Splice } from './page.ts';

/** Obsidian cannot link to a name that contains one of these. */
export const UNLINKABLE = /[#|^:]|%%|\[\[|\]\]/;

const escaped = (text: string, within: Link['within']): string =>
  within === 'single-quotes' ? text.replaceAll("'", "''") : text;

/** Returns a label with its leading pipe, which is escaped only in a table. */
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

/** Points a link at another path like `retarget`, and adds a label if that is needed to keep its displayed text. */
export function retargetKeepingLabel(text: string, link: Link, path: string): Splice[] {
  const { form, label, end, within } = link;
  const words =
    form === 'wiki' && label === undefined ? [{ start: end - 2, end: end - 2, text: labelled(link.path, within) }] : [];
  return [retarget(text, link, path), ...words];
}
