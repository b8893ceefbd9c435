import { orUndefined, TendError } from '../../base/errors.ts';
import { type Expression, parseCondition } from '../workflow/conditions.ts';

function currentSpellingOf(word: string): string | undefined {
  if (/^\d+$/.test(word)) return `E${word}`;
  return /^(and|or|not|e\d+)$/i.test(word) ? word.toUpperCase() : undefined;
}

/** Parses a signature's logic, which is a condition over event ids with its operators in capitals. */
export function parseLogic(logic: string): Expression {
  const stray = logic.match(/[^\s()]+/g)?.find((word) => !/^(E\d+|AND|OR|NOT)$/.test(word));
  const expression =
    stray === undefined
      ? orUndefined(() => parseCondition(logic.replace(/AND|OR|NOT/g, (word) => word.toLowerCase())))
      : undefined;
  if (expression) return expression;
  const current = stray && currentSpellingOf(stray);
  const advice = current
    ? `write ${current}, not ${stray}`
    : 'it must join event ids with AND, OR, NOT and parentheses, as in "E1 AND NOT E2"';
  throw new TendError(`the logic cannot be read: ${advice}`, { rule: 'invalid-logic' });
}
