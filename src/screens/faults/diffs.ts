import type { ConfigDiff } from '../../fault/state/journal.ts';
import { type Content, contentOf } from '../../ui/text/content.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { hunkRows, labelsRow } from '../../ui/text/side-by-side.ts';
import { wrap } from '../../ui/text/wrap.ts';

function diffRows({ title, summary, hunks, accepted = [] }: ConfigDiff, width: number): Line[] {
  const lines = accepted.flatMap((line) => wrap([span(`  ${line}`)], width));
  return [
    ...wrap([span(title, 'title'), span(`: ${summary}`)], width),
    ...(hunks.length > 0 ? [labelsRow(['Before', 'After'], width), ...hunkRows(hunks, width)] : []),
    ...(lines.length > 0 ? [[span('Accepted lines', 'dim')], ...lines] : []),
  ];
}

/** Returns what each change did to the configuration, side by side. */
export const diffsContent = (diffs: ConfigDiff[], width: number): Content =>
  contentOf(diffs.flatMap((diff, at) => [...(at > 0 ? [[]] : []), ...diffRows(diff, width)]));
