import { visible } from '../../base/safe-text.ts';
import { isoTime } from '../../base/times.ts';

const MAX_VALUE_LENGTH = 2000;
const MAX_FENCED_LINES = 60;
/** Fenced lines are indented so far that no parser reads them as headings or fields, even one that ignores fences. */
const FENCE_INDENT = ' '.repeat(8);

export type Fields = Record<string, string | number | boolean | undefined>;

const shortened = (text: string): string =>
  text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;

/** Returns the text as one escaped line, which cannot start a block, a field or an escape sequence. */
export const oneLine = (text: string): string => visible(shortened(text.trim()).replace(/\s*\n\s*/g, ' '));

export function bullets(fields: Fields): string {
  return Object.entries(fields)
    .flatMap(([key, value]) => (value === undefined || value === '' ? [] : `- ${key}: ${oneLine(String(value))}\n`))
    .join('');
}

export function fenced(lines: string[], maxLines = MAX_FENCED_LINES): string {
  const rest = lines.length > maxLines ? [`… and ${lines.length - maxLines} more lines in the capture`] : [];
  const shown = [...lines.slice(0, maxLines), ...rest].map((line) => `${FENCE_INDENT}${visible(shortened(line))}\n`);
  return shown.length > 0 ? `\n\`\`\`\n${shown.join('')}\`\`\`\n` : '';
}

export function block(at: number, event: string, fields: Fields): string {
  return `\n## ${isoTime(at)} — ${event}\n${bullets(fields)}`;
}

/** Returns a subsection of the summary. The text is escaped so that it cannot be read as a heading or a bullet. */
export function prose(heading: string, text: string): string {
  return text ? `\n### ${heading}\n${oneLine(text).replace(/^[#`~*+-]/, '\\$&')}\n` : '';
}
