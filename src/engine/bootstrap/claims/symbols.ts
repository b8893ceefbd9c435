import { escapeRegExp } from '../../../base/text.ts';
import type { Claim, ClaimOf, Doubt } from './claim.ts';
import type { Evidence } from './evidence.ts';
import { strengthOf } from './hedges.ts';
import { FILE_TYPE, isPlaceholder, pathIn, SOURCE_FILE } from './path-words.ts';
import { MARK, type Mention } from './sentences.ts';

const SYMBOL =
  /^(?:(?:class|func|fn|def|type|struct|trait|interface|enum) )?[@#]?((?:[A-Za-z_$][\w$]*(?:\.|::|#))*[A-Za-z_$][\w$]*)[!?]?(\(.*\)|<.*>)?$/;
/** A plain word in a code span may be anything. These shapes are those of names in code. */
const CODE_SHAPE = /[a-z\d][A-Z]|\w_\w|^[A-Z][a-z]{2}|^[A-Z]{2,}[a-z]{2}/;
const MEMBER_OF_PATH = /\.\w+(?:::?|#)([A-Za-z_][\w:.]*)(?:\(\))?$/;
const MAX_FILES = 50;

const OTHERS = `(?:(?:,| and| or|, and| ?/) ?${MARK})*`;
const PLACED = 'defined|declared|implemented|located|found|exported|lives?|sits?|resides?|comes?|is|are';
/** This matches the words between a symbol and the file that it is said to be in. */
const SYMBOL_IN_FILE = new RegExp(
  String.raw`^${OTHERS}(?: [a-z-]+){0,2}?,?(?: \(?(?:which )?(?:(?:is|are) )?(?:${PLACED}))?(?: \(?(?:in|from|at|under) (?:the )?(?:root )?| \((?:see )?| \| )$`,
);
/** This matches the words between a file and a symbol that it is said to have. */
const FILE_HAS_SYMBOL = new RegExp(
  String.raw`^(?: file| module)?\W*(?:also )?(?:defines|declares|(?:re-)?exports|contains|holds|provides|implements|has|houses|exposes|owns)(?: [a-z-]+){0,3} (?:${MARK}(?:,| and|, and) )*$|^['’]s $`,
  'i',
);
const FILE_LEADS_ITEM = new RegExp(`^(?: ?[—–:|-] | \\()(?:the )?(?:${MARK}(?:,| and|, and| ?/) ?)*$`, 'i');
/** These verbs say what to do in a file, and not what it has. */
const INSTRUCTION = new RegExp(
  `\\b(add|set|put|define|declare|implement|keep|place|use|call) (an? |new )*(${MARK}(,| and| or) )*$`,
  'i',
);

function symbolIn({ code = '' }: Mention): string | undefined {
  const [, name, brackets] = SYMBOL.exec(code) ?? [];
  if (!name || FILE_TYPE.test(name) || isPlaceholder(name)) return undefined;
  const last = name.split(/\.|::|#/).at(-1) ?? '';
  return brackets || CODE_SHAPE.test(last) ? last : undefined;
}

function fileIn({ code = '', target }: Mention): string | undefined {
  const path = pathIn(target ?? code);
  return path && (FILE_TYPE.test(path) || path.includes('/')) ? path : undefined;
}

/**
 * Returns the claims of a sentence that says which file a symbol is in. `first` is the first mention in its
 * passage, because an item of a list may start with a file and then describe it in several sentences.
 */
export function symbolClaims(mentions: Mention[], first: Mention | undefined): Claim[] {
  const files = mentions.filter(fileIn);
  const subject = first && /^\W*$/.test(first.before) ? first : undefined;
  const between = (left: Mention, right: Mention): string => right.before.slice(left.before.length + 1);
  return mentions.flatMap((mention): Claim[] => {
    const { line, column, before, after, code = '' } = mention;
    if (strengthOf(before, after) === 'none') return [];
    const member = MEMBER_OF_PATH.exec(code)?.[1]?.split(/\.|::/).at(-1);
    const ownFile = fileIn(mention);
    if (member && ownFile && SOURCE_FILE.test(ownFile))
      return [{ kind: 'symbol', symbol: member, path: ownFile, line, column }];
    const symbol = symbolIn(mention);
    if (!symbol) return [];
    const next = files.find((file) => file.before.length > before.length);
    const previous = files.findLast((file) => file.before.length < before.length);
    const link = next ? between(mention, next) : '';
    const isInNext =
      SYMBOL_IN_FILE.test(link) &&
      !(INSTRUCTION.test(before) && / in (the )?$/.test(link) && !new RegExp(PLACED).test(link));
    const isInPrevious =
      previous && [FILE_HAS_SYMBOL, FILE_LEADS_ITEM].some((pattern) => pattern.test(between(previous, mention)));
    const isInSubject = files.length === 0 && FILE_HAS_SYMBOL.test(before);
    const holder = (isInNext && next) || (isInPrevious && previous) || (isInSubject && subject);
    const path = holder && fileIn(holder);
    return path ? [{ kind: 'symbol', symbol, path, line, column }] : [];
  });
}

export function symbolDoubt(
  evidence: Evidence,
  { symbol, path }: ClaimOf<'symbol'>,
  bases: string[],
): Doubt | undefined {
  const all = evidence.find(path, bases);
  const found = all.length > MAX_FILES ? evidence.findFrom(path, bases) : all;
  const files = found.filter((each) => evidence.project.has('.', each));
  // A missing file is reported as such. Settings and documents name things that they do not hold.
  if (found.length === 0 || !files.every((file) => SOURCE_FILE.test(file))) return undefined;
  const word = new RegExp(`(?<![\\w$])${escapeRegExp(symbol)}(?![\\w$])`);
  if (files.some((file) => file.includes(symbol) || word.test(evidence.project.text(file)))) return undefined;
  const doubt = { rule: 'missing-symbol', message: `${path} has no \`${symbol}\`.` };
  // A file that passes on everything from another has names that it does not spell out.
  const passesOn = files.some((file) =>
    /^(export \* from|from \S+ import \*|pub use .*\*;)/m.test(evidence.project.text(file)),
  );
  if (passesOn) return { ...doubt, unlessMentioned: symbol };
  return files.length === found.length ? doubt : { ...doubt, unlessMentioned: symbol, mentionedIn: found };
}
