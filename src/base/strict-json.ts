import type { ParseErrorCode } from 'jsonc-parser';
import { printParseErrorCode, visit } from 'jsonc-parser';
import { TendError } from './errors.ts';
import type { Json } from './json.ts';
import { describePasteError } from './text.ts';

export const MAX_DEPTH = 100;
const CAUSES: Record<string, string> = { InvalidCommentToken: 'a comment', InvalidSymbol: 'text outside quotes' };

export function syntaxMessage(text: string, code: ParseErrorCode, offset: number, known?: string): string {
  const name = printParseErrorCode(code);
  const line = text.slice(0, offset).split('\n').length;
  const cause =
    known ?? describePasteError(text, line) ?? CAUSES[name] ?? name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  return `not valid JSON (${cause}). Correct it there.`;
}

// A number that a double cannot hold is parsed as a tagged string. `restoreNumbers` turns it back when the JSON is
// written.
const NUMBER_TAG = '\\u0000number:';
const TAGGED_NUMBER = /"\\u0000number:(-?\d[\d.eE+-]*)"/g;

export function restoreNumbers(json: string): string {
  return json.includes(NUMBER_TAG) ? json.replace(TAGGED_NUMBER, '$1') : json;
}

function losesDigits(value: number, literal: string): boolean {
  return !Number.isFinite(value) || (literal.length > 15 && String(value) !== literal);
}

/**
 * Parses JSON and reports the position of any error. Unlike `JSON.parse`, it rejects a repeated key and keeps every
 * digit of a number.
 */
export function parseStrictJson(text: string, file: string): Json {
  const fail = (rule: string, reason: string, line: number, column: number): never => {
    throw new TendError(reason, { rule, place: { file, line: line + 1, column: column + 1 } });
  };
  const open: Map<string, number>[] = [];
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (open.push(new Map()) > MAX_DEPTH) fail('invalid-json', `nested over ${MAX_DEPTH} levels deep.`, line, column);
  };
  const leave = (): void => void open.pop();
  let tagged = '';
  let copiedTo = 0;

  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line, column) {
        const first = open.at(-1)?.get(key);
        if (first !== undefined) {
          const reason = `duplicate key ${JSON.stringify(key)}, on line ${first + 1} and line ${line + 1}. Remove one of them.`;
          fail('duplicate-key', reason, line, column);
        }
        open.at(-1)?.set(key, line);
      },
      onLiteralValue(value: unknown, offset, length) {
        if (typeof value !== 'number') return;
        const literal = text.slice(offset, offset + length);
        if (!losesDigits(value, literal)) return;
        tagged += `${text.slice(copiedTo, offset)}"${NUMBER_TAG}${literal}"`;
        copiedTo = offset + length;
      },
      onError(code, offset, _length, line, column) {
        const followsComma = text.slice(0, offset).trimEnd().endsWith(',') && /[\]}]/.test(text.charAt(offset));
        const known = followsComma ? 'a comma after the last item' : undefined;
        fail('invalid-json', syntaxMessage(text, code, offset, known), line, column);
      },
    },
    { disallowComments: true },
  );
  return JSON.parse(tagged + text.slice(copiedTo)) as Json;
}
