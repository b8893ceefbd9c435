import { TendError } from './errors.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Strict, and keeps a BOM, so that encoding the text again gives the same bytes. */
export function decode(bytes: Uint8Array, file: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new TendError('not UTF-8 text. Save it as UTF-8.', { rule: 'not-utf8', place: { file } });
  }
}

/** Beside LF, a lone CR is no line ending, but something that a device printed. */
export const endsLinesWithCr = (text: string): boolean => text.includes('\r') && !text.includes('\n');

/** Without a BOM and with LF line endings. */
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

/** The name, with 2 or a higher number after `joint` if it is taken. */
export function unusedName(name: string, isTaken: (name: string) => boolean, joint = '_'): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = name + joint + count;
  return free;
}

/** As in `2026-01-31`, by UTC. */
export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

export function collapseSpace(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : nouns}`;
}

/** Joins the first few names for a message, and counts the rest. */
export function listed(names: string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** By UTF-16 code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** One word for `sh`, whatever it holds. */
export function shellQuote(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

const TOKEN =
  /\n|[^\S\n]+|(?:(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_]){1,200}|\p{RI}{2}|.)(?:[\p{M}\p{Emoji_Modifier}]|\u200D.){0,30}/gsu;

/** Words, runs of space and single marks, for comparing texts. No token ends inside a grapheme. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export const sameWord = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** A regular expression of much more than this cannot be compiled, so a pasted search is cut to it. */
export const MAX_SOUGHT = 1000;

/** The source of a regular expression that finds the text, or its start if it is longer than that. */
export const literalSource = (text: string): string => text.slice(0, MAX_SOUGHT).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** What copying from a chat or a web page leaves on that line, and a parser's own message would not name. */
export function pastingFault(text: string, line: number): string | undefined {
  const lines = text.split('\n', line + 1);
  if (/^\s*```/.test(text)) return 'a Markdown code fence around it';
  return lines.slice(Math.max(0, line - 2)).some((each) => /(^ *|:)\u00A0/.test(each))
    ? 'a no-break space in place of a space'
    : undefined;
}
