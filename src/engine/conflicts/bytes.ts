import { isUtf8 } from 'node:buffer';

// A file in conflict can have any encoding, so its text is held with one byte in each character.

/** Returns the lines of a text, each with its line ending. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Turns a text with one byte in each character into readable text. Bytes that are not UTF-8 are read as Latin-1. */
export function readable(bytes: string): string {
  const buffer = Buffer.from(bytes, 'latin1');
  return isUtf8(buffer) ? buffer.toString() : bytes;
}

export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

export const isUtf8Text = (bytes: string): boolean => isUtf8(Buffer.from(bytes, 'latin1'));
