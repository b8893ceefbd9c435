import { isUtf8 } from 'node:buffer';
import { TendError } from './errors.ts';

/** Decodes UTF-8, and throws if it is invalid. A BOM is kept, so that encoding the text again gives the same bytes. */
export function decode(bytes: Uint8Array, file: string): string {
  if (!isUtf8(bytes)) throw new TendError('not UTF-8 text. Save it as UTF-8.', { rule: 'not-utf8', place: { file } });
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}

/**
 * Returns whether the text uses CR alone to end lines. In a text that also has LF, a lone CR is something that a device
 * printed.
 */
export const endsLinesWithCr = (text: string): boolean => text.includes('\r') && !text.includes('\n');

/** Returns the text without a BOM and with LF line endings. */
export function plainText(text: string): string {
  const withoutBom = text.startsWith('\uFEFF') ? text.slice(1) : text;
  return withoutBom.includes('\r') ? withoutBom.replaceAll(endsLinesWithCr(text) ? '\r' : '\r\n', '\n') : withoutBom;
}

export function kebabCase(text: string): string {
  return (
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join('-');
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const snakeCase = (text: string): string => kebabCase(text).replaceAll('-', '_');

/** Returns the name if it is free. Otherwise it appends `separator` and the first free number from 2. */
export function unusedName(name: string, isTaken: (name: string) => boolean, separator = '_'): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = name + separator + count;
  return free;
}

/** Returns the UTC date, as in `2026-01-31`. */
export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

export function collapseSpace(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/** `toLocaleString` would do the same, but its first call takes 20 ms. */
export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : nouns}`;
}

/** Joins the first few names for a message, and counts the rest. */
export function listed(names: string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** Compares by UTF-16 code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Quotes a text so that `sh` reads it as one word. */
export function shellQuote(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Chinese and Japanese have no spaces between words, so each of their characters is a token. */
const UNSPACED_SCRIPT = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const WORD = String.raw`(?:(?!${UNSPACED_SCRIPT})[\p{L}\p{N}\p{M}_]){1,200}`;
const FLAG_EMOJI = String.raw`\p{RI}{2}`;
const REST_OF_GRAPHEME = String.raw`(?:[\p{M}\p{Emoji_Modifier}]|\u200D.){0,30}`;
const TOKEN_SOURCE = String.raw`\n|[^\S\n]+|(?:${WORD}|${FLAG_EMOJI}|.)${REST_OF_GRAPHEME}`;
let tokenPattern: RegExp | undefined;

/** Splits a text into words, runs of whitespace and single symbols, for a diff. No token ends inside a grapheme. */
export function tokensOf(text: string): string[] {
  // Unicode properties are slow to parse, and most commands never need this pattern.
  tokenPattern ??= new RegExp(TOKEN_SOURCE, 'gsu');
  return text.match(tokenPattern) ?? [];
}

export const sameWord = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** A much longer regular expression cannot be compiled, so a pasted search text is cut to this length. */
export const MAX_SEARCH_LENGTH = 1000;

/** Escapes a text for use in a regular expression. Only its first `MAX_SEARCH_LENGTH` characters are used. */
export const escapeRegExp = (text: string): string =>
  text.slice(0, MAX_SEARCH_LENGTH).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * Describes a mistake near this line that comes from pasting from a chat or a web page. A parser's own message would
 * not name it.
 */
export function describePasteError(text: string, line: number): string | undefined {
  const lines = text.split('\n', line + 1);
  if (/^\s*```/.test(text)) return 'a Markdown code fence around it';
  return lines.slice(Math.max(0, line - 2)).some((each) => /(^ *|:)\u00A0/.test(each))
    ? 'a no-break space in place of a space'
    : undefined;
}

export const withoutFullStop = (sentence: string): string => sentence.replace(/\.$/, '');
