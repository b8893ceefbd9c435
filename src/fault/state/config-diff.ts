import { structuredPatch } from 'diff';
import { plural } from '../../base/text.ts';
import type { ConfigDiff } from './journal.ts';

/** A diff of more lines than this is not kept, since it would come close to a copy of the configuration. */
const MAX_CHANGED_LINES = 400;

export const EDIT_TITLE = "Someone else's edit";

/** Compares two masked configurations. `isSame` says whether they were equal before they were masked. */
export function compareConfigs(before: string, after: string, isSame: boolean): Pick<ConfigDiff, 'summary' | 'hunks'> {
  if (before === after) return { summary: isSame ? 'no difference' : 'only masked secrets differ', hunks: [] };
  const patch = structuredPatch('', '', before, after, '', '', { context: 1, maxEditLength: MAX_CHANGED_LINES });
  if (!patch) return { summary: `over ${MAX_CHANGED_LINES} lines differ, which are not shown`, hunks: [] };
  const old = before.split('\n');
  const hunks = patch.hunks.map(({ oldStart, lines }) => {
    // An indented line means little without the unindented one that it stands under.
    const parent = /^.\s/.test(lines[0] ?? '') && old.slice(0, oldStart - 1).findLast((line) => /^[^\s!]/.test(line));
    return [...(parent ? [` ${parent}`] : []), ...lines];
  });
  const count = (sign: string): number => hunks.flat().filter((line) => line.startsWith(sign)).length;
  return { summary: `${plural(count('-'), 'line')} removed, ${count('+')} added`, hunks };
}

export const hunkLines = (hunks: string[][]): string[] =>
  hunks.flatMap((lines, at) => (at > 0 ? ['@@', ...lines] : lines));

export const diffLines = ({ title, summary, hunks, accepted = [] }: ConfigDiff): string[] => [
  `${title}: ${summary}`,
  ...hunkLines(hunks),
  ...(accepted.length > 0 ? [`Accepted lines: ${accepted.join('; ')}`] : []),
];
