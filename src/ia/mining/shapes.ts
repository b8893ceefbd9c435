// A message's shape is its words, with whatever plainly varies replaced by a wildcard.

export const WILDCARD = '<*>';

/** These part a name from its value, as in `uid=0` or `sshd[12]:`. */
const PUNCTUATION = String.raw`\s=:,;()[\]{}<>"'|`;
const VALUE = new RegExp(
  [
    // A mnemonic such as %LINK-3-UPDOWN has a digit, and is still the same in every line.
    String.raw`(%%?\d*[A-Z][\w/-]+)`,
    String.raw`\b[a-z]+://\S+`,
    String.raw`(?:[\da-f]{1,4}:{1,2}){2,}[\da-f]{1,4}\b`,
    `(?<![^${PUNCTUATION}])(?:[^${PUNCTUATION}\\d]*\\d|/[^${PUNCTUATION}]|[\\da-f]{8}|[\\w-]+\\.[\\w-]+\\.(?:com|net|org|edu|[a-z]{2})\\b)[^${PUNCTUATION}]*`,
  ].join('|'),
  'g',
);
const DAY_OR_MONTH = /^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$/;
const UNIT = /^[([]?[KMGT]?B[)\],]*$/;
/** An address is often followed by its host name in parentheses, which may be empty. */
const ONLY_VALUES = /^[^A-Za-z]*<\*>(?:\([\w.-]*\))?[^A-Za-z]*$|^\(\)$/;
const MAX_WORDS = 100;
const SPACE = 32;
const PERCENT = 37;

/** Several values in a row count as one, so that a list of any length has the same shape. */
export function shapeOf(message: string): string[] {
  const words = message.replace(VALUE, (_, mnemonic?: string) => mnemonic ?? WILDCARD).split(/\s+/, MAX_WORDS);
  const shape: string[] = [];
  for (const word of words) {
    const isAfterValue = shape.at(-1) === WILDCARD;
    if (!word || (isAfterValue && UNIT.test(word))) continue;
    const isValue = DAY_OR_MONTH.test(word) || ONLY_VALUES.test(word);
    if (!isValue || !isAfterValue) shape.push(isValue ? WILDCARD : word);
  }
  return shape;
}

/** Returns a number that is the same for messages which differ only in digits outside a mnemonic. It is much quicker than their shape. */
export function quickKeyOf(message: string): number {
  let low = 0x811c9dc5 | 0;
  let high = 5381;
  let isInNumber = false;
  let isInMnemonic = false;
  for (let at = 0; at < message.length; at++) {
    const code = message.charCodeAt(at);
    isInMnemonic = code === PERCENT || (isInMnemonic && code !== SPACE);
    const isDigit = code >= 48 && code <= 57 && !isInMnemonic;
    if (!isDigit || !isInNumber) {
      low = Math.imul(low ^ (isDigit ? 48 : code), 0x01000193);
      high = (Math.imul(high, 33) + (isDigit ? 48 : code)) | 0;
    }
    isInNumber = isDigit;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
