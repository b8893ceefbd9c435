import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { TendError } from '../../base/errors.ts';
import type { Pattern } from './python-regex.ts';

const parser = new RegExpParser();

export function treeOf({ regex }: Pattern): AST.Pattern {
  return parser.parsePattern(regex.source);
}

export function groupsIn(tree: AST.Pattern): AST.CapturingGroup[] {
  const groups: AST.CapturingGroup[] = [];
  visitRegExpAST(tree, { onCapturingGroupEnter: (group) => void groups.push(group) });
  return groups;
}

/**
 * Throws if the value of this group could differ from Python's. When a repetition skips a group, Python keeps the value
 * from the earlier iteration and JavaScript resets it.
 */
export function requireSameAsPython(pattern: Pattern, group: number): void {
  let isOptional = false;
  for (let node: AST.Node | null | undefined = groupsIn(treeOf(pattern))[group - 1]?.parent; node; node = node.parent) {
    if (node.type === 'Quantifier' && node.max > 1 && isOptional)
      throw new TendError(
        `reading group ${group}, which a round of the repetition around it can skip, is not supported. Match it outside the repetition`,
        { rule: 'invalid-pattern' },
      );
    isOptional ||= node.type === 'Quantifier' ? node.min === 0 : 'alternatives' in node && node.alternatives.length > 1;
  }
}

/** A match must contain at least one of the texts in a choice. */
type Choice = string[];

const shortest = (choice: Choice): number => Math.min(...choice.map(({ length }) => length));

function longest(choices: Choice[]): Choice | undefined {
  return choices.reduce<Choice | undefined>(
    (best, choice) => (best && shortest(best) >= shortest(choice) ? best : choice),
    undefined,
  );
}

/** Replaces each group that has only one alternative with its elements. */
function flattened(elements: AST.Element[]): AST.Element[] {
  return elements.flatMap((element) => {
    const [only, second] = element.type === 'Group' || element.type === 'CapturingGroup' ? element.alternatives : [];
    return only && !second ? flattened(only.elements) : element;
  });
}

function choicesInSequence(elements: AST.Element[]): Choice[] {
  const runs = [''];
  const inner: Choice[] = [];
  for (const element of flattened(elements)) {
    // Printable ASCII reads the same however the bytes around it are decoded.
    if (element.type === 'Character' && element.value >= 0x20 && element.value < 0x7f) {
      runs.push(runs.pop() + String.fromCharCode(element.value));
      continue;
    }
    runs.push('');
    if (element.type === 'Quantifier' && element.min > 0) inner.push(...choicesInSequence([element.element]));
    if (element.type === 'Group' || element.type === 'CapturingGroup') inner.push(...choicesIn(element.alternatives));
  }
  return [...runs.filter(Boolean).map((run) => [run]), ...inner];
}

function choicesIn(alternatives: AST.Alternative[]): Choice[] {
  const each = alternatives.map(({ elements }) => choicesInSequence(elements));
  if (each.length === 1) return each.flat();
  const best = each.map(longest);
  return best.every((choice) => choice !== undefined) ? [best.flat()] : [];
}

/**
 * Returns literals of which every match contains at least one, so that other lines can be skipped. Returns undefined if
 * the pattern has no such literals.
 */
export function requiredLiteralsOf(pattern: Pattern): string[] | undefined {
  return longest(choicesIn(treeOf(pattern).alternatives));
}

export function alwaysContains(pattern: Pattern, text: string): boolean {
  const choices = pattern.regex.ignoreCase ? [] : choicesIn(treeOf(pattern).alternatives);
  return choices.some((choice) => choice.every((literal) => literal.includes(text)));
}
