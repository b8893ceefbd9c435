import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { TendError } from '../../base/errors.ts';
import { fenced, labelledList } from '../../base/markdown.ts';
import { kebabCase } from '../../base/text.ts';
import { RESEARCH } from '../files/places.ts';
import type { Reader } from '../files/reader.ts';
import { lookUpFault } from '../matching/lookup.ts';

const MAX_SLUG_LENGTH = 80;

export interface Research {
  folder: string;
  mnemonics: string[];
  cases: string[];
  defects: string[];
  samples: { line: string; covered_by: string[] }[];
}

const findDistinct = (text: string, pattern: RegExp): string[] => [...new Set(text.match(pattern))];

/**
 * Creates the folder for research notes on an issue, filled with what its description and sample lines show. Existing
 * notes are not changed.
 */
export function planResearch(reader: Reader, issue: string, lines: string[]): Plan<Research> {
  const text = [issue, ...lines].join('\n');
  const mnemonics = findDistinct(
    text,
    /\b[A-Z][A-Z0-9_]*(?:-[A-Z0-9_]+)*-[0-7]-[A-Z][A-Z0-9_]*|(?<=\B%)[A-Z][A-Z0-9_]+(?![\w-])/g,
  );
  const defects = findDistinct(text, /\bCSC[a-z]{2}\d{5}\b/gi);
  // In a log line, a number that looks like a case number is a counter.
  const isLogLine = /%[A-Z]/.test(issue);
  const cases = isLogLine ? [] : findDistinct(issue, /\b\d{7,9}\b/g);
  const slug = kebabCase(isLogLine ? [mnemonics[0], ...defects].join(' ') : issue)
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/-$/, '');
  if (!slug) throw new TendError('name the issue in a few words, such as "bgp flap asr9000".');
  const folder = `${RESEARCH}/${slug}`;
  const logLines = isLogLine ? [issue, ...lines] : lines;
  const { matched_events: matches = [] } = lookUpFault(reader, undefined, logLines).block;
  const samples = logLines.map((line) => ({
    line,
    covered_by: [
      ...new Set(matches.filter(({ event_text }) => event_text === line).map(({ alert_def_id }) => alert_def_id)),
    ],
  }));

  const listed = (found: string[]): string => found.join(', ') || 'none yet';
  const [Messages, Cases, Defects] = [mnemonics, cases, defects].map(listed);
  const coverage = samples.map(
    ({ line, covered_by: ids }) =>
      `${ids.length > 0 ? `Covered by ${ids.join(', ')}:` : 'No signature covers:'}\n\n${fenced(line)}`,
  );
  const notes = {
    'cisco-support-findings.md': [`# Support findings: ${slug}`, labelledList({ Cases, Defects }), '## Findings'],
    'cisco-docs-findings.md': [`# Documentation findings: ${slug}`, labelledList({ Messages }), '## Findings'],
    'research-summary.md': [
      `# Research summary: ${slug}`,
      '## Findings Overview',
      labelledList({ Messages, Cases, Defects }),
      '## Artifact Recommendations',
      '## Coverage Gap Summary',
      ...coverage,
      '## Next Steps',
      `Draft the group: \`tend ia new --name ${slug} 'LOG LINE'\``,
    ],
  };
  const changes = Object.entries(notes).flatMap(([name, blocks]) =>
    reader.isFile(`${folder}/${name}`) ? [] : textChanges(reader.root, `${folder}/${name}`, `${blocks.join('\n\n')}\n`),
  );
  return {
    set: { title: `start research on ${slug}`, changes },
    summary:
      changes.length > 0 ? `Created ${folder}/ for your notes.` : `${folder}/ already exists, and was not changed.`,
    warnings: samples.flatMap(({ line, covered_by: ids }) =>
      ids.length > 0 ? `${ids.join(', ')} covers this line already: ${line}` : [],
    ),
    result: { folder, mnemonics, cases, defects, samples },
  };
}
