import { visible } from '../../base/safe-text.ts';
import { isoTime } from '../../base/times.ts';

const MAX_VALUE_LENGTH = 2000;
const MAX_FENCED_LINES = 60;
/** Deeper than any reader takes for a heading or a field, even one that knows nothing of fences. */
const FENCE_INDENT = ' '.repeat(8);

export type Fields = Record<string, string | number | boolean | undefined>;

const shortened = (text: string): string =>
  text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;

/** Whatever it held, it starts no block, field or escape sequence. */
export const oneLine = (text: string): string => visible(shortened(text.trim()).replace(/\s*\n\s*/g, ' '));

export function bullets(fields: Fields): string {
  return Object.entries(fields)
    .flatMap(([key, value]) => (value === undefined || value === '' ? [] : `- ${key}: ${oneLine(String(value))}\n`))
    .join('');
}

export function fenced(lines: string[], most = MAX_FENCED_LINES): string {
  const rest = lines.length > most ? [`… and ${lines.length - most} more lines in the capture`] : [];
  const shown = [...lines.slice(0, most), ...rest].map((line) => `${FENCE_INDENT}${visible(shortened(line))}\n`);
  return shown.length > 0 ? `\n\`\`\`\n${shown.join('')}\`\`\`\n` : '';
}

export function block(at: number, event: string, fields: Fields): string {
  return `\n## ${isoTime(at)} — ${event}\n${bullets(fields)}`;
}

/** A subsection of the summary. The words are a value, so they must not pass for a heading or a bullet. */
export function prose(heading: string, text: string): string {
  return text ? `\n### ${heading}\n${oneLine(text).replace(/^[#`~*+-]/, '\\$&')}\n` : '';
}
