import { collapseSpace } from '../../base/text.ts';
import { type Guide, gapMarkers, HEADER_LABELS, hasSection, type Prefix, SECTIONS } from '../files/guide.ts';
import { bareName, placeholdersIn } from '../patterns/placeholders.ts';
import type { Report } from './report.ts';

/** Checks a guide. `known` lists the variables of the group's signature and workflow, if the group has both. */
export function checkGuide(
  guide: Guide,
  text: string,
  isPublished: boolean,
  known: string[] | undefined,
  report: Report,
): void {
  const { title, header, lines } = guide;
  if (!title) report.error('no-title', 1, 'the guide needs a title, on a line that starts with "# "');
  for (const [prefix, label] of Object.entries(HEADER_LABELS)) {
    if (!header[prefix as Prefix])
      report.warning('missing-header', 1, `the header lacks "> **${label}:** ${prefix}" followed by six digits`);
  }
  for (const name of Object.values(SECTIONS)) {
    if (!hasSection(guide, name)) report.warning('missing-section', 1, `there is no section "## ${name}"`);
  }
  for (const { marker, line } of gapMarkers(text))
    report[isPublished ? 'warning' : 'note']('gap-in-guide', line, `${collapseSpace(marker)} is still open`);
  const seen = new Set(known);
  for (const [at, line] of lines.entries()) {
    for (const name of known ? placeholdersIn(line) : []) {
      if (!seen.has(bareName(name)))
        report.note('unknown-placeholder', at + 1, `neither the signature nor the workflow defines ${name}`);
      seen.add(bareName(name));
    }
  }
}
