import { groupBy } from '../../base/groups.ts';
import { WILDCARD } from './shapes.ts';
import { isStateWord } from './state-words.ts';

/** A word varies once this many shapes differ in it and in nothing else. */
const MIN_VARIANTS = 3;
const MIN_SHARED_WORDS = 2;

/** A state or a mnemonic says what happened, so two messages that differ in one are about different events. */
const isFixed = (word: string): boolean => isStateWord(word) || /^%|^[A-Z]+(?:_[A-Z]+)+:$/.test(word);

export interface Cluster<Member> {
  words: string[];
  members: Member[];
}

/** A wildcard in a template stands for any word that is not a state. */
export const fits = (template: string[], shape: string[]): boolean =>
  template.length === shape.length &&
  template.every(
    (word, at) =>
      word === shape[at] ||
      (word.includes(WILDCARD) && labelOf(word) === labelOf(shape[at] ?? '') && !isFixed(shape[at] ?? '')),
  );

/** In `user=root`, only what follows the label can vary. */
const labelOf = (word: string): string => /^[\w-]+[=:](?=.)/.exec(word)?.[0] ?? '';

function mergedAt<Member>(clusters: Cluster<Member>[], at: number): Cluster<Member>[] {
  const keyOf = ({ words }: Cluster<Member>): string => {
    const word = words[at] ?? '';
    return words.with(at, isFixed(word) ? word : `\0${labelOf(word)}`).join(' ');
  };
  return [...groupBy(clusters, keyOf).values()].flatMap((siblings) => {
    const [{ words } = { words: [] as string[] }] = siblings;
    const label = labelOf(words[at] ?? '');
    const shared = words.filter((word, index) => index !== at && /[A-Za-z]/.test(word)).length;
    const hasValue = siblings.some((each) => each.words[at] === label + WILDCARD);
    const isFirstWord = words.slice(0, at).every((word) => word.includes(WILDCARD));
    const needed = (hasValue || label ? 2 : MIN_VARIANTS) * (isFirstWord ? 2 : 1);
    if (siblings.length < needed || shared < MIN_SHARED_WORDS) return siblings;
    return { words: words.with(at, label + WILDCARD), members: siblings.flatMap(({ members }) => members) };
  });
}

/** Merges shapes that differ in one word, again and again, so that several words can come to vary. The order does not matter. */
export function clusterShapes<Member>(shapes: Cluster<Member>[]): Cluster<Member>[] {
  return [...groupBy(shapes, ({ words }) => String(words.length)).values()].flatMap((sameLength) => {
    let clusters = sameLength;
    for (let before = Infinity; clusters.length < before && clusters.length > 1; ) {
      before = clusters.length;
      for (let at = (clusters[0]?.words.length ?? 0) - 1; at >= 0; at--) clusters = mergedAt(clusters, at);
    }
    return clusters;
  });
}
