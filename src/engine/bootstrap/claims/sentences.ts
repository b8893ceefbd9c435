import type { Passage } from '../passages.ts';

/** This character stands for a code span or a link in a sentence's words. */
export const MARK = '\uFFFC';
/** A path in bold, or a plain one with a folder and an extension, counts as a code span. */
const SPAN_OR_LINK =
  /(?<!`)(`+|\*\*(?=[\w.-]+\/[\w./-]*\*\*))([^`]+?)\1(?!`)|!?\[([^[\]]*)\]\(<?((?<=<)[^<>\n]+|[^()\s>]+)>?(?:\s+"[^"]*")?\)|(?<=^|[\s(])([\w.-]{1,80}(?:\/[\w.-]{1,80}){1,12}\.[a-z]{1,4})(?![\w/])/g;
const SENTENCE_END = /(?<!\be\.g|\bi\.e|\betc|\bvs|^\s*\d+)[.;!?][*_)]*\s+/g;
const MAX_SENTENCE_LENGTH = 4000;
const MAX_MENTIONS = 60;

export interface Place {
  line: number;
  column: number;
}

/** A mention is a code span, a link or a path. */
export interface Mention extends Place {
  /** This is the text of the span, or of a span that is the link's whole label. */
  code: string | undefined;
  target: string | undefined;
  /** These are the sentence's words on each side of the mention. */
  before: string;
  after: string;
}

export interface Sentence {
  /** This is the sentence as it is written. */
  text: string;
  mentions: Mention[];
  placeOf(offset: number): Place;
}

/** Splits a passage of prose into its sentences, which may run over several lines. */
export function sentencesOf({ lines, line }: Passage): Sentence[] {
  const whole = lines.join('\n');
  const masked = whole.replace(SPAN_OR_LINK, (match) => MARK + '\0'.repeat(match.length - 1));
  const starts = [0, ...[...masked.matchAll(SENTENCE_END)].map(({ 0: end, index }) => index + end.length)];
  let firstLine = line;
  return starts.flatMap((start, nth) => {
    const text = whole.slice(start, starts[nth + 1]);
    const startLine = firstLine;
    firstLine += text.split('\n').length - 1;
    if (text.length > MAX_SENTENCE_LENGTH) return [];
    const placeOf = (offset: number): Place => ({
      line: startLine + text.slice(0, offset).split('\n').length - 1,
      column: start + offset - (start + offset > 0 ? whole.lastIndexOf('\n', start + offset - 1) : -1),
    });
    const wordsIn = (from: number, to: number): string =>
      masked
        .slice(start + from, start + to)
        .replace(/[\0*]/g, '')
        .replace(/\s+/g, ' ');
    const matches = [...text.matchAll(SPAN_OR_LINK)].slice(0, MAX_MENTIONS);
    const mentions = matches.map(({ 0: match, 2: span, 3: label, 4: target, 5: plain, index }) => {
      return {
        ...placeOf(index + (target ? match.lastIndexOf('](') : 0)),
        code: (span ?? plain ?? /^`([^`]+)`$/.exec(label ?? '')?.[1])?.replace(/\s+/g, ' ').trim(),
        target,
        before: wordsIn(0, index),
        after: wordsIn(index + match.length, text.length),
      };
    });
    return { text, mentions, placeOf };
  });
}
