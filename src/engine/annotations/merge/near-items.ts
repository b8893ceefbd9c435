// Two agents often state one fact in slightly different words, or state opposite facts in almost the same words.

/** What stands in quotes is usually code, in which every sign and the letter case count. */
const QUOTED = /`([^`]+)`|"([^"]+)"|“([^”]+)”/;
/** Only the punctuation of a sentence is dropped. Signs such as `<`, `-` and the point in 1.5 change the meaning. */
const PUNCTUATION = /[.,;:!?。，、；：！？]+(?=\s|$)|(?<!\S)['‘(]|['’)](?=[\s.,;:!?]|$)/g;
/** Digits in a name, as in sha256 or UTF-8, are not a number. */
const NUMBER = /(?<!\w|[a-z]-)[-+]?\d+(?:[.,_]\d+)*/gi;
const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const SPELLINGS = new Map([
  ...NUMBER_WORDS.map((word, number): [string, string] => [word, String(number)]),
  ...Object.entries({
    once: '1 time',
    twice: '2 times',
    "can't": 'can not',
    cannot: 'can not',
    "won't": 'will not',
    without: 'not with',
  }),
]);
const NEGATIONS = new Set(['no', 'not', 'never']);
/** A sentence and its negation often differ in these words too, as "clears" and "does not clear" do. */
const IGNORED_WORDS = new Set(['longer', 'always', 'do', 'does', 'did', 'a', 'an', 'any', 'the']);

/** Returns the text without its letter case and its punctuation. Texts for which this is equal say the same. */
export function plainWords(text: string): string {
  // Splitting gives the text between two quotations, and then one piece for each kind of quote.
  const pieces = text
    .split(QUOTED)
    .map((piece = '', at) => (at % 4 === 0 ? piece.toLowerCase().replace(PUNCTUATION, ' ') : piece));
  return pieces.join(' ').replaceAll('’', "'").trim().split(/\s+/).join(' ');
}

function wordsOf(text: string): string[] {
  return plainWords(text)
    .split(' ')
    .flatMap((word) => (SPELLINGS.get(word) ?? word.replace(/n't$/, ' not')).split(' '));
}

/** Returns what a text claims, apart from its numbers and negations. */
export function claimOf(text: string): string {
  return wordsOf(text)
    .filter((word) => !NEGATIONS.has(word) && !IGNORED_WORDS.has(word))
    .map((word) => word.replace(NUMBER, '#').replace(/(?<=..)(?:ies|es|[esy])$/, ''))
    .join(' ');
}

/** Returns whether two texts with the same claim differ in a number or a negation. */
export function differInFacts(a: string, b: string): boolean {
  const factsOf = (text: string): string => {
    const words = wordsOf(text);
    const numbers = words
      .join(' ')
      .match(NUMBER)
      ?.map((number) => number.replace(/[,_](?=\d{3}\b)/g, ''));
    return JSON.stringify([words.filter((word) => NEGATIONS.has(word)).length, numbers]);
  };
  return factsOf(a) !== factsOf(b);
}
