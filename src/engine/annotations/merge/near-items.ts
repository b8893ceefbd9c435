// Two agents often state one fact in slightly different words, or state opposite facts in almost the same words.

/** Only the punctuation of a sentence is dropped. Signs such as `<`, `-` and the point in 1.5 change the meaning. */
const PUNCTUATION = /["“”„`]|[.,;:!?。，、；：！？]+(?=[\s"“”`]|$)|(?<!\S)['‘(]|['’)](?=[\s.,;:!?]|$)/g;
const NUMBER = /(?<![\p{L}\d_])[-+]?\d+(?:[.,_]\d+)*/gu;
const NUMBER_WORDS =
  /\b(?:zero|once|twice|one|two|three|four|five|six|seven|eight|nine|ten|twelve|hundred|thousand)\b/g;
/** A sentence and its negation can differ in these words too: "clears" and "does not clear", "always" and "never". */
const NEGATING_WORDS = new Set(['no', 'not', 'never', 'longer', 'always', 'do', 'does', 'did', 'a', 'an', 'any']);
const NEGATION = /\b(?:no|not|never|without)\b/;
const CONTRACTIONS: Record<string, string> = { "can't": 'can not', cannot: 'can not', "won't": 'will not' };

/** Returns the text without its letter case and its punctuation. Texts for which this is equal say the same. */
export function plainWords(text: string): string {
  return text.toLowerCase().replace(PUNCTUATION, ' ').replaceAll('’', "'").trim().split(/\s+/).join(' ');
}

function spelledOut(text: string): string {
  return plainWords(text)
    .replace(/\b(?:can't|cannot|won't)/g, (word) => CONTRACTIONS[word] ?? word)
    .replaceAll("n't", ' not');
}

const withoutNumbers = (text: string): string => text.replace(NUMBER, '#').replace(NUMBER_WORDS, '#');

/** Returns what a text claims, apart from its numbers and negations. */
export function claimOf(text: string): string {
  return withoutNumbers(spelledOut(text))
    .split(' ')
    .filter((word) => !NEGATING_WORDS.has(word))
    .map((word) => (word === 'without' ? 'with' : word.replace(/(?<=..)(?:ies|es|[esy])$/, '')))
    .join(' ');
}

/** Returns whether two texts with the same claim differ in a number or a negation. */
export function contradicts(a: string, b: string): boolean {
  const factsOf = (text: string): string => {
    const words = spelledOut(text);
    return JSON.stringify([NEGATION.test(words), words.match(NUMBER), words.match(NUMBER_WORDS)]);
  };
  return factsOf(a) !== factsOf(b);
}
