import { orNothing, TendError } from '../../base/errors.ts';
import { type Expression, parseCondition } from '../workflow/conditions.ts';

/** A signature's logic is a condition over event ids, with its operators in capitals. */
export function parseLogic(logic: string): Expression {
  const stray = logic.match(/[^\s()]+/g)?.find((word) => !/^(E\d+|AND|OR|NOT)$/.test(word));
  const expression =
    stray === undefined
      ? orNothing(() => parseCondition(logic.replace(/AND|OR|NOT/g, (word) => word.toLowerCase())))
      : undefined;
  if (expression) return expression;
  const current =
    stray && (/^\d+$/.test(stray) ? `E${stray}` : /^(and|or|not|e\d+)$/i.test(stray) && stray.toUpperCase());
  const advice = current
    ? `write ${current}, not ${stray}`
    : 'it must join event ids with AND, OR, NOT and parentheses, as in "E1 AND NOT E2"';
  throw new TendError(`the logic cannot be read: ${advice}`, { rule: 'invalid-logic' });
}
