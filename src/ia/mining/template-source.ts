import { commonSample } from '../curation/common-sample.ts';
import type { DraftSource } from '../curation/draft-source.ts';
import { linesOf, type MinedTemplate, type Mining } from './mine.ts';
import { isStateWord, verdictOf } from './state-words.ts';

const MIN_LIKENESS = 0.45;
const NEAR_TEMPLATES = 4;

const wordsOf = ({ text }: MinedTemplate): Set<string> => new Set(text.toLowerCase().match(/[a-z]{2,}/g));

function likeness(a: MinedTemplate, b: MinedTemplate): number {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const [head, itsHead] = [a, b].map(({ words }) =>
    words.slice(0, Math.max(0, words.findIndex(isStateWord))).join(' '),
  );
  // After the state, a fault and its recovery often give quite different reasons.
  const sameStart = head && head === itsHead ? MIN_LIKENESS : 0;
  return sameStart + (2 * [...ours].filter((word) => theirs.has(word)).length) / Math.max(1, ours.size + theirs.size);
}

const nearTo = (template: MinedTemplate, { templates }: Mining): MinedTemplate[] =>
  templates
    .map((other) => ({ other, score: other === template ? 0 : likeness(template, other) }))
    .filter(({ score }) => score >= MIN_LIKENESS)
    .sort((a, b) => b.score - a.score)
    .map(({ other }) => other);

const facilityOf = ({ text }: MinedTemplate): string | undefined => /^%(.*?)(?:-\d-|:)/.exec(text)?.[1];

/** Returns the template that says all is well again, and is most like this one. One from the same device comes first. */
export function clearingTemplateOf(template: MinedTemplate, mining: Mining): MinedTemplate | undefined {
  if (verdictOf(template.text) === 'good') return undefined;
  const candidates = nearTo(template, mining).filter(
    (other) => verdictOf(other.text) === 'good' && facilityOf(other) === facilityOf(template),
  );
  return candidates.find(({ devices }) => devices.some((device) => template.devices.includes(device))) ?? candidates[0];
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
  // A line that was cut off is the same fault, and so no example of what must not match.
  const others = nearTo(template, mining).filter(({ text }) => !template.text.startsWith(text));
  const near = [...new Set([clearing ?? [], others].flat())].slice(0, NEAR_TEMPLATES);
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
