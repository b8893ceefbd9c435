import chalk, { Chalk } from 'chalk';
import type { Tone } from './line.ts';

export const hasColor = !process.env.NO_COLOR;

// Sixteen colours only, so that the terminal's own palette applies, light or dark. Ink draws with the shared instance.
chalk.level = 1;
const style = new Chalk({ level: 1 });
const [accent, good, bad] = hasColor ? [style.cyan, style.green, style.red] : [style, style, style.bold];

export const TONES: Record<Tone, (text: string) => string> = {
  plain: (text) => text,
  dim: style.dim,
  strong: style.bold,
  accent,
  link: accent.underline,
  found: style.bold.underline,
  title: accent.bold,
  changed: accent.bold.underline,
  selected: style.inverse,
  cursor: style.inverse,
  good,
  bad,
  added: good.bold.underline,
  removed: bad.bold.underline,
};
