import { type Finding, fileFinding } from '../../../base/findings.ts';
import { withCommas } from '../../../base/text.ts';
import { MAX_LINE_LENGTH } from '../passages.ts';
import { MAX_TEXT_BYTES } from '../tree.ts';
import type { InstructionFile } from './files.ts';

const RULE = 'unchecked-instructions';

/** Reports the text whose claims cannot be checked, so that a check which passes has really read the files. */
export function uncheckedParts({ realPath, text, bytes }: InstructionFile): Finding[] {
  const whole = (reason: string): Finding[] => [
    fileFinding('warning', RULE, realPath, `nothing in it was checked: ${reason}`),
  ];
  if (bytes > MAX_TEXT_BYTES) return whole(`it is larger than ${MAX_TEXT_BYTES / 2 ** 20} MB.`);
  if (text.includes('\0')) return whole('it is not UTF-8 text. Save it as UTF-8.');
  const line = text.split('\n').findIndex(({ length }) => length > MAX_LINE_LENGTH) + 1;
  const message = `lines of over ${withCommas(MAX_LINE_LENGTH)} characters are not checked. Wrap this one.`;
  return line > 0 ? [{ ...fileFinding('note', RULE, realPath, message), line }] : [];
}
