import { TendError } from '../../base/errors.ts';
import { withinTime } from '../../base/time-limit.ts';
import type { Pattern } from './python-regex.ts';

const LIMIT_MS = 1000;

/** Returns the first match with its groups. If the search times out, this throws an error that names the pattern. */
export function search({ source, regex }: Pattern, text: string): RegExpExecArray | undefined {
  const result = withinTime(LIMIT_MS, () => regex.exec(text.replaceAll('\r\n', '\n')));
  if (result) return result.value ?? undefined;
  throw new TendError(`the pattern ${source} ran for more than ${LIMIT_MS} ms. Remove the nested repetition from it`, {
    rule: 'runaway-pattern',
  });
}
