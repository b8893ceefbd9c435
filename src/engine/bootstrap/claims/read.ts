import { includesIn } from '../instructions/includes.ts';
import { scopeOf } from '../instructions/scope.ts';
import { type Passage, passagesOf, shellLinesOf } from '../passages.ts';
import { splitCommands } from '../shell.ts';
import type { Claim, Located } from './claim.ts';
import { commandStatements } from './commands.ts';
import { diagramClaims } from './diagrams.ts';
import { type Strength, strengthAfter, strengthOf, weakerOf } from './hedges.ts';
import { managerClaims } from './managers.ts';
import { FILE_TYPE, pathStatements, SOURCE_FILE } from './path-words.ts';
import { type Mention, type Place, sentencesOf } from './sentences.ts';
import { symbolClaims } from './symbols.ts';
import { versionClaims } from './versions.ts';

/** A comment with this word accepts its own line or, if it stands alone, the next one. */
export const ACCEPT = 'tend-ignore';
const ONLY_A_COMMENT = /^\s*(<!--.*-->|#.*)\s*$/;
const TELLS_TO_RUN = /(^|\b(run|use|execute|with|using|then|and)|[:|(—–-])\W*$/i;
const EXAMPLE_HEADING = /^\W*(examples?|anti-?patterns?|templates?)\b|\bexamples?\W*$/i;

function placed(statements: Located[], { line, column }: Place, strength: Strength): Claim[] {
  if (strength === 'none') return [];
  return statements.map((each) => ({
    ...each,
    line,
    column,
    ...(strength === 'weak' && each.kind === 'path' && each.form !== 'program' && { needsHistory: true }),
  }));
}

function mentionClaims(mention: Mention, context: Strength): Claim[] {
  const { code = '', target, before, after } = mention;
  if (target !== undefined) {
    // A link without an extension, or from the top of a site, may be a page of a web site.
    const path = target.replace(/[?#].*/, '');
    const isCertain = FILE_TYPE.test(path) || /^\.|\//.test(path);
    const isPage = path.startsWith('/') && !FILE_TYPE.test(path);
    return isPage || /^\w+:/.test(path)
      ? []
      : placed(pathStatements(path.replace(/^\//, ''), 'link', { isCertain }), mention, 'plain');
  }
  // A list of source files describes this project's own.
  const isListedSource = /^\W*$/.test(before) && SOURCE_FILE.test(code) && /^\W*[—–:-] /.test(after);
  const statements = code.includes(' ')
    ? splitCommands(code).commands.flatMap(commandStatements)
    : pathStatements(code, 'span', { isCertain: isListedSource });
  // A sentence may also tell how the product runs a package manager, which says nothing about this project's own.
  const own = statements.filter(
    ({ kind }) => kind !== 'manager' || (TELLS_TO_RUN.test(before) && !after.includes('instead of')),
  );
  // A bare folder may be the start of a branch's name or of an address, unless a list of folders has it.
  const isLooseFolder = /^[^/]+\/$/.test(code) && /\w/.test(before) && !/\b(in|under|inside|from)\W*$/i.test(before);
  return placed(own, mention, weakerOf(isLooseFolder ? weakerOf(context, 'weak') : context, strengthOf(before, after)));
}

function proseClaims(passage: Passage, context: Strength): Claim[] {
  const sentences = sentencesOf(passage);
  return sentences.flatMap((sentence) => [
    ...sentence.mentions.flatMap((mention) => mentionClaims(mention, context)),
    ...(context === 'none'
      ? []
      : [
          ...symbolClaims(sentence.mentions, sentences[0]?.mentions[0]),
          ...versionClaims(sentence, passage.heading),
          ...managerClaims(sentence),
        ]),
  ]);
}

function blockClaims(passage: Passage, context: Strength): Claim[] {
  const entries = diagramClaims(passage);
  if (entries.length > 0) return context === 'none' ? [] : entries;
  let folder: string | undefined;
  let isElsewhere = false;
  return shellLinesOf(passage).flatMap(({ text, line, comment, startsGroup }) => {
    // After a blank line or a second `cd`, people mostly start from the root again without saying so.
    if (!isElsewhere && (startsGroup || /^\W*cd /.test(text))) folder = undefined;
    const split = splitCommands(text, folder);
    folder = split.folder;
    isElsewhere ||= /\bgit clone\b|\bmkdir\b|\bcd +[~/$<.]/.test(text);
    const strength = weakerOf(isElsewhere ? 'weak' : context, strengthAfter(comment) === 'none' ? 'none' : context);
    return placed(split.commands.flatMap(commandStatements), { line, column: text.search(/\S/) + 1 }, strength);
  });
}

function acceptedLines(text: string): Set<number> {
  return new Set(
    text.split('\n').flatMap((line, at) => (line.includes(ACCEPT) ? at + (ONLY_A_COMMENT.test(line) ? 2 : 1) : [])),
  );
}

/** Returns the claims in a text. Paths and commands count only in code and links, because plain words are easily misread. */
export function claimsIn(text: string): Claim[] {
  const accepted = acceptedLines(text);
  return [
    ...scopeOf(text).map((scope): Claim => ({ kind: 'glob', ...scope })),
    ...includesIn(text).flatMap((include) =>
      include.target.endsWith('.md')
        ? placed(pathStatements(include.target, 'link', { isCertain: true }), include, 'plain')
        : [],
    ),
    ...passagesOf(text).flatMap((passage) => {
      const context = EXAMPLE_HEADING.test(passage.heading) ? 'none' : strengthAfter(passage.introduction);
      return passage.language === undefined ? proseClaims(passage, context) : blockClaims(passage, context);
    }),
  ].filter(({ line }) => !accepted.has(line));
}
