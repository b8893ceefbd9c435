import { normalized, readLines, withoutInlineCode } from './lines.ts';

const START = '<!-- opencode:spec:start -->';
const END = '<!-- opencode:spec:end -->';
const MARKER = /<!--\s*opencode:spec:(start|end)\s*-->/;

export interface Block {
  kind: 'block';
  content: string;
  /** These are the lines of the block's markers, counted from 0. */
  start: number;
  end: number;
}

export type Mark = Block | { kind: 'broken'; why: string };

export function withoutBlankEnds(lines: string[]): string {
  const isFilled = (line: string): boolean => line.trim() !== '';
  return lines.slice(lines.findIndex(isFilled), lines.findLastIndex(isFilled) + 1).join('\n');
}

/** Returns the spec blocks of a text, and its broken markers, in order. */
export function marksIn(text: string): Mark[] {
  if (!text.includes('opencode:spec:')) return [];
  const { lines, openFence } = readLines(text);
  const marks: Mark[] = [];
  const broken = (why: string): number => marks.push({ kind: 'broken', why });
  let start: number | undefined;
  for (const [at, line] of lines.entries()) {
    const [marker, side] = (line.isLive && MARKER.exec(line.text)) || [];
    if (marker === undefined) continue;
    if (marker !== line.text.trim()) {
      if (start === undefined && MARKER.test(withoutInlineCode(line.text)))
        broken(`line ${at + 1} has a marker beside other text`);
    } else if (side === 'start') start = at;
    else if (start === undefined) broken(`line ${at + 1} ends a block that never started`);
    else {
      const content = withoutBlankEnds(lines.slice(start + 1, at).map((each) => each.text));
      if (content) marks.push({ kind: 'block', content, start, end: at });
      else broken(`the block at line ${start + 1} is empty`);
      start = undefined;
    }
  }
  if (start !== undefined)
    broken(`the block at line ${start + 1} never ends${openFence ? ', since a code fence in it is left open' : ''}`);
  return marks;
}

export const blockOf = (content: string): string => `${START}\n${content}\n${END}`;

/** Replaces each spec block, including its markers, with `replacement`. */
export function withoutBlocks(text: string, replacement: string[] = []): string {
  const lines = normalized(text).split('\n');
  const kept: string[][] = [];
  let from = 0;
  for (const mark of marksIn(text)) {
    if (mark.kind !== 'block') continue;
    kept.push(lines.slice(from, mark.start), replacement);
    from = mark.end + 1;
  }
  return [...kept.flat(), ...lines.slice(from)].join('\n').trim();
}
