import type { Tone } from '../text/line.ts';

export const SYNTAX_TONES = [
  'plain',
  'dim',
  'strong',
  'keyword',
  'string',
  'literal',
  'good',
  'bad',
] as const satisfies Tone[];

/** These are the colours of one text. Typed arrays pass between threads without being copied piece by piece. */
export interface Runs {
  /** Each run is two numbers: its length, and the index of its tone. No run holds a newline. */
  runs: Uint32Array;
  /** For each line, this holds the index in `runs` at which its runs start. */
  lineStarts: Uint32Array;
}
