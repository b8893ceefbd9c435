import chalk, { Chalk } from 'chalk';
import type { Tone } from './line.ts';

export const hasColor = !process.env.NO_COLOR;

// Only the sixteen basic colours are used, so that the terminal's own light or dark palette applies. The shared chalk
// instance is set too, because Ink draws with it.
chalk.level = 1;
const style = new Chalk({ level: 1 });
const accent = hasColor ? style.cyan : style;
const good = hasColor ? style.green : style;
const bad = hasColor ? style.red : style.bold;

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
