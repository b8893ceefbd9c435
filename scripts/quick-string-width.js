// The bundle uses this in place of string-width, for Ink too. That library's emoji pattern takes a tenth of the time to the first
// frame, so it is loaded only for a text that needs it.
import { stripVTControlCharacters } from 'node:util';
import { isSimple } from '../src/base/safe-text.ts';

export default function stringWidth(text, options) {
  if (isSimple(text)) return text.length;
  const plain = stripVTControlCharacters(text);
  return isSimple(plain) ? plain.length : require('./string-width.cjs').default(text, options);
}
