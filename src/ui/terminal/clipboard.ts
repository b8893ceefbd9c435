import { refusal } from '../../base/errors.ts';
import { visible } from '../../base/safe-text.ts';

/** Several terminals drop a sequence of more than 100,000 bytes without a word, and this many fit in one. */
const MAX_BYTES = 74_994;

/** Returns the OSC 52 sequence that puts a text on the clipboard of the person's own machine, also over SSH. */
export function clipboardSequence(text: string): string {
  // What is copied may be pasted into a shell, where a control character would act.
  const bytes = Buffer.from(text.replace(/[^\t\n]+/g, visible));
  if (bytes.length > MAX_BYTES) throw refusal('This text is too long for the clipboard. Copy its path instead.');
  return `\x1b]52;c;${bytes.toString('base64')}\x1b\\`;
}
