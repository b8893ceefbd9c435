import chalk, { Chalk, type ForegroundColorName } from 'chalk';
import type { Tone } from './text/line.ts';

export const hasColor = !process.env.NO_COLOR;

/** Only the sixteen basic colours are used, so that the terminal's own light or dark palette applies. */
export const DEFAULT_COLORS = {
  accent: 'cyan',
  link: 'cyan',
  good: 'green',
  bad: 'red',
  warning: 'yellow',
  match: 'yellow',
  // Nothing else has these two colours, so that they always say which side a word came from.
  ours: 'blueBright',
  theirs: 'magenta',
  keyword: 'cyan',
  string: 'green',
  literal: 'yellow',
} satisfies Record<string, ForegroundColorName>;

export type Colors = Record<keyof typeof DEFAULT_COLORS, ForegroundColorName>;

/** These are the props of Ink's `Text` that a tone can set. */
interface Style {
  color?: ForegroundColorName;
  bold?: boolean;
  dimColor?: boolean;
  underline?: boolean;
  inverse?: boolean;
}

function stylesWith(colors: Partial<Colors>): Record<Tone, Style> {
  return {
    plain: {},
    dim: { dimColor: true },
    strong: { bold: true },
    accent: { color: colors.accent },
    title: { color: colors.accent, bold: true },
    key: { color: colors.accent, bold: true },
    link: { color: colors.link, underline: true },
    selected: { inverse: true },
    cursor: { inverse: true },
    match: { color: colors.match, bold: true },
    currentMatch: { color: colors.match, bold: true, inverse: true },
    good: { color: colors.good },
    bad: { color: colors.bad, bold: !hasColor },
    warning: { color: colors.warning },
    added: { color: colors.good, bold: true, inverse: true },
    removed: { color: colors.bad, bold: true, inverse: true },
    changed: { bold: true, inverse: true },
    ours: { color: colors.ours, bold: true },
    oursChanged: { color: colors.ours, bold: true, inverse: true },
    theirs: { color: colors.theirs, bold: true },
    theirsChanged: { color: colors.theirs, bold: true, inverse: true },
    keyword: { color: colors.keyword },
    string: { color: colors.string },
    literal: { color: colors.literal },
  };
}

// Ink draws with the shared instance, which would look at the environment and turn bold off along with the colours.
chalk.level = 1;
const basic = new Chalk({ level: 1 });

let styles = stylesWith(hasColor ? DEFAULT_COLORS : {});
const painters = new Map<Tone, (text: string) => string>();

/** Replaces some of the default colours. Call it before the first frame. */
export function setColors(colors: Partial<Colors>): void {
  styles = stylesWith(hasColor ? { ...DEFAULT_COLORS, ...colors } : {});
  painters.clear();
}

export const styleOf = (tone: Tone = 'plain'): Style => styles[tone];

/** Returns the text with the escape codes of its tone, as Ink would draw it with `styleOf`. */
export function paint(text: string, tone: Tone = 'plain'): string {
  if (tone === 'plain') return text;
  let painter = painters.get(tone);
  if (!painter) {
    const { color, bold, dimColor, underline, inverse } = styles[tone];
    const names = [color, bold && 'bold', dimColor && 'dim', underline && 'underline', inverse && 'inverse'] as const;
    painter = names.reduce((style, name) => (name ? style[name] : style), basic);
    painters.set(tone, painter);
  }
  return painter(text);
}
