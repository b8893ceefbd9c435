import { cellsOf, tableRow } from '../../base/markdown-tables.ts';
import type { Entry } from '../catalog/entries.ts';
import { TYPES } from '../files/artifact.ts';
import { PUBLISHED } from '../files/places.ts';

const NONE = '—';
const ABBREVIATIONS = { FS: 'FS', RG: 'RG', RAW: 'RAW', CL: 'CL', PARSE: 'P', HCR: 'HCR' };
const KINDS = Object.keys(ABBREVIATIONS) as (keyof typeof ABBREVIATIONS)[];

const table = (heads: string[], rows: string[][]): string =>
  [tableRow(heads), `|${heads.map((head) => '-'.repeat(head.length + 2)).join('|')}|`, ...rows.map(tableRow)].join(
    '\n',
  );
const kindOf = (entry: Entry): number => KINDS.findIndex((kind) => TYPES[kind].key === entry.type);
const withoutDates = (text: string): string => text.replace(/(last.updated: )[\d-]+/gi, '$1');

/**
 * Returns the text of `index.md`. Actions, dates and pull requests cannot be derived from the files, so they are copied
 * from the old text. The groups in `published` get a new action and date.
 */
export function indexMarkdown(entries: Entry[], old: string, published: Set<string>, today: string): string {
  const rows = old
    .split('\n')
    .map((line) => (line.trimStart().startsWith('|') ? cellsOf(line).map(({ text }) => text) : []));
  const members = entries.filter((entry) => kindOf(entry) >= 0).sort((a, b) => kindOf(a) - kindOf(b));
  const groups = [...new Set(members.map(({ group }) => group))]
    .sort()
    .map((name) => ({ name, own: members.filter(({ group }) => group === name) }));

  const summary = groups.map(({ name, own }) => {
    const [, , date = own.find((entry) => entry.modified_date)?.modified_date ?? NONE, request = NONE] =
      rows.find((row) => row.length === 4 && row[0]?.slice(0, 8) === name.slice(0, 8)) ?? [];
    const kinds = new Set(own.map((entry) => Object.values(ABBREVIATIONS)[kindOf(entry)]));
    return [name, [...kinds].join(', '), published.has(name) ? today : date, request];
  });
  const sections = groups.map(({ name, own }) => {
    const signature = own.find(({ type }) => type === TYPES.FS.key);
    const lines = own.map((entry) => {
      const before = rows.find((row) => row[2] === entry.id)?.[0];
      const shownName = entry.type === TYPES.RG.key && signature ? `${signature.name}_GUIDE` : entry.name;
      return [
        before && published.has(name) ? 'Updated' : (before ?? 'Added'),
        entry.type_label,
        entry.id,
        shownName,
        entry.version || NONE,
        entry.file.slice(PUBLISHED.length + 1),
      ];
    });
    return `## ${name}\n\n${table(['Action', 'Type', 'ID', 'Name', 'Version', 'File'], lines)}`;
  });
  const text = [
    '# Intelligence Artifacts Index',
    `> Auto-maintained by ia-publish. Last updated: ${today}.`,
    '## Summary',
    table(['Alert Definition', 'Artifacts', 'Last Published', 'PR'], summary),
    ...sections,
    `<!-- last-updated: ${today} -->\n`,
  ].join('\n\n');
  return withoutDates(text) === withoutDates(old) ? old : text;
}
