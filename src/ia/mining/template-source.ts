import { commonSample } from '../curation/common-sample.ts';
import type { DraftSource } from '../curation/draft-source.ts';
import { linesOf, type MinedTemplate, type Mining } from './mine.ts';

const RECOVERY =
  /\b(up|clear(ed)?|ok|normal|restored|recovered|established|inserted|online|full)\b|_(UP|CLEAR(ED)?|OK)\b/i;
const MIN_LIKENESS = 0.5;
const NEAR_TEMPLATES = 4;

const wordsOf = ({ text }: MinedTemplate): Set<string> => new Set(text.toLowerCase().match(/[a-z]{2,}/g));

function likeness(a: MinedTemplate, b: MinedTemplate): number {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  return (2 * [...ours].filter((word) => theirs.has(word)).length) / Math.max(1, ours.size + theirs.size);
}

const nearTo = (template: MinedTemplate, { templates }: Mining): MinedTemplate[] =>
  templates
    .map((other) => ({ other, score: other === template ? 0 : likeness(template, other) }))
    .filter(({ score }) => score >= MIN_LIKENESS)
    .sort((a, b) => b.score - a.score)
    .map(({ other }) => other);

/** Returns the template that is most like this one, but has a word such as "up" or "cleared" that this one lacks. */
export function clearingTemplateOf(template: MinedTemplate, mining: Mining): MinedTemplate | undefined {
  const own = wordsOf(template);
  return nearTo(template, mining).find((other) =>
    [...wordsOf(other)].some((word) => !own.has(word) && RECOVERY.test(word)),
  );
}

/** Returns what a draft is made from: all lines of the template, those of its clear event, and the lines that are only like them. */
export async function sourceFromTemplate(
  log: { chunks: AsyncIterable<Buffer>; name: string },
  mining: Mining,
  template: MinedTemplate,
  clearing: MinedTemplate | undefined,
): Promise<DraftSource> {
  const [lines = [], clearLines = []] = await linesOf(
    log.chunks,
    log.name,
    clearing ? [template, clearing] : [template],
  );
  const near = [...new Set([clearing ?? [], nearTo(template, mining)].flat())].slice(0, NEAR_TEMPLATES);
  return {
    title: undefined,
    samples: [commonSample(lines)],
    recovery: clearing && commonSample(clearLines),
    steps: [],
    evidence: [],
    lines,
    otherLines: near.map(({ example }) => example),
  };
}
