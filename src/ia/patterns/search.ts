import { TendError } from '../../base/errors.ts';
import { withinTime } from '../../base/time-limit.ts';
import type { Pattern } from './python-regex.ts';

const LIMIT_MS = 1000;

/** The first match: the whole of it, then each group. A runaway pattern is stopped and named. */
export function search({ source, regex }: Pattern, text: string): RegExpExecArray | undefined {
  const result = withinTime(LIMIT_MS, () => regex.exec(text.replaceAll('\r\n', '\n')));
  if (result) return result.value ?? undefined;
  throw new TendError(
    `the pattern ${source} ran for more than ${LIMIT_MS} ms. Remove the repetition inside a repetition`,
    { rule: 'runaway-pattern' },
  );
}
