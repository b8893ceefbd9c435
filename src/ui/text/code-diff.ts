import { tokensOf } from '../../base/text.ts';
import type { Line } from './line.ts';

// A word diff of a whole block of code matches brackets and dots from unrelated lines. So each line is compared with one other.

/** Two lines are versions of each other if this share of their text is common. */
const SIMILAR = 0.5;
/** A line's partner is looked for this many lines above and below its own place. */
const REACH = 40;
/** A pane shows no more of a line than this. */
const MAX_COMPARED_LENGTH = 2100;

const shownPart = (line: string): string => line.slice(0, MAX_COMPARED_LENGTH);

function wordsOf(line: string): Set<string> {
  return new Set(tokensOf(shownPart(line)).filter((token) => token.trim() !== ''));
}

const weightOf = (words: Iterable<string>): number => [...words].reduce((sum, word) => sum + word.length, 0);

/** Returns for each line the line of `others` that is most like it, or an empty one if none is. */
function partnersOf(lines: string[], others: string[]): string[] {
  const own = new Set(lines);
  const same = new Set(others);
  const candidates = others.map((text) => {
    const words = own.has(text) ? new Set<string>() : wordsOf(text);
    return { text, words, weight: weightOf(words) };
  });
  return lines.map((line, at) => {
    if (same.has(line)) return line;
    const words = [...wordsOf(line)];
    const weight = weightOf(words);
    let best = { text: '', share: 0 };
    for (const other of candidates.slice(Math.max(0, at - REACH), at + REACH)) {
      const share = (2 * weightOf(words.filter((word) => other.words.has(word)))) / (weight + other.weight);
      if (share > best.share) best = { text: other.text, share };
    }
    const isOnlyLine = lines.length === 1 && others.length === 1;
    return best.share >= SIMILAR || isOnlyLine ? best.text : '';
  });
}

/** This is a line of code with its changed words marked. */
export interface MarkedLine {
  text: Line;
  /** For each of the other texts, this says whether it has the same line, a version of it, or nothing like it. */
  matches: ('same' | 'similar' | 'none')[];
}

/** Marks each line of `text` against its partner in each of the other texts. */
export function markCode(
  text: string,
  others: string[],
  mark: (line: string, partners: string[]) => Line,
): MarkedLine[] {
  const lines = text.split('\n');
  const partnerLists = others.map((other) => partnersOf(lines, other.split('\n')));
  return lines.map((line, at) => {
    const partners = partnerLists.map((list) => list[at] ?? '');
    const matches = partners.map((partner) => {
      if (partner === line) return 'same';
      return partner === '' ? 'none' : 'similar';
    });
    // A line that is new as a whole reads better with its syntax colours than as one block of marks.
    const isEdited = matches.includes('similar');
    return {
      text: isEdited
        ? mark(
            shownPart(line),
            partners.map((partner) => shownPart(partner || line)),
          )
        : [{ text: shownPart(line) }],
      matches,
    };
  });
}
