import type { AST } from '@eslint-community/regexpp';
import type { Pattern } from './python-regex.ts';
import { groupsIn, treeOf } from './structure.ts';

const CHARACTERS = [...'1x X.-_:/\n'];
const MAX_REPEATS = 50;

/**
 * Returns a text that the pattern is likely to match, with the given values in its groups. A group that maps to
 * undefined is included with any value. Lookaround is ignored.
 */
export function exampleOf(pattern: Pattern, values = new Map<number, string | undefined>()): string {
  const tree = treeOf(pattern);
  const groups = groupsIn(tree);
  const given = groups.filter((_, at) => values.has(at + 1));
  const holdsGiven = ({ start, end }: AST.Node): boolean =>
    given.some((group) => group.start >= start && group.end <= end);

  const ofAlternatives = (alternatives: AST.Alternative[]): string =>
    (alternatives.find(holdsGiven) ?? alternatives[0])?.elements.map(ofElement).join('') ?? '';
  const ofElement = (element: AST.Element): string => {
    switch (element.type) {
      case 'Character':
        return String.fromCodePoint(element.value);
      case 'CapturingGroup':
        return values.get(groups.indexOf(element) + 1) ?? ofAlternatives(element.alternatives);
      case 'Group':
        return ofAlternatives(element.alternatives);
      case 'Quantifier':
        return ofElement(element.element).repeat(
          Math.min(MAX_REPEATS, Math.max(element.min, Number(holdsGiven(element)))),
        );
      case 'CharacterClass':
      case 'CharacterSet': {
        const regex = new RegExp(element.raw);
        return [...CHARACTERS, ...element.raw].find((character) => regex.test(character)) ?? '';
      }
      default:
        return '';
    }
  };
  return ofAlternatives(tree.alternatives);
}
