import { unescape as decoded } from 'node:querystring';
import { includesIn } from '../instructions/includes.ts';
import { alwaysApplies, scopeOf } from '../instructions/scope.ts';
import { type Passage, passagesOf, shellLinesOf } from '../passages.ts';
import { splitCommands } from '../shell.ts';
import type { Claim, Located } from './claim.ts';
import { commandStatements } from './commands.ts';
import { diagramClaims, listedEntries } from './diagrams.ts';
import { isInBadColumn, type Strength, strengthAfter, strengthOf, strengthOfPassage, weakerOf } from './hedges.ts';
import { managerClaims } from './managers.ts';
import { FILE_TYPE, pathStatements, SOURCE_FILE, wholePathStatements } from './path-words.ts';
import { type Mention, type Place, sentencesOf } from './sentences.ts';
import { symbolClaims } from './symbols.ts';
import { versionClaims } from './versions.ts';

/** A comment with this word accepts its own line or, if it stands alone, the next one. */
export const ACCEPT = 'tend-ignore';
const ONLY_A_COMMENT = new RegExp(String.raw`^\s*(<!--\s*${ACCEPT}.*-->\s*$|#\s*${ACCEPT})`);
const TELLS_TO_RUN = /(^|\b(run|use|execute|with|using|then|and)|[:|(—–-])\W*$/i;
const LINK_DEFINITION = /^ {0,3}\[[^\]^][^\]]*\]: *<?([^\s>]+\.\w+)>?$/;

function placed(statements: Located[], { line, column }: Place, strength: Strength): Claim[] {
  if (strength === 'none') return [];
  return statements.map((each) => ({
    ...each,
    line,
    column,
    ...(strength === 'weak' && each.kind === 'path' && each.form !== 'program' && { needsHistory: true }),
  }));
}

function linkClaims(target: string, place: Place): Claim[] {
  // A link without an extension, or from the top of a site, may be a page of a web site.
  const path = decoded(target.replace(/[?#].*/, ''));
  const isCertain = FILE_TYPE.test(path) || /^\.|\//.test(path);
  const isPage = path.startsWith('/') && !FILE_TYPE.test(path);
  return isPage || /^\w+:/.test(path)
    ? []
    : placed(wholePathStatements(path.replace(/^\//, ''), 'link', { isCertain }), place, 'plain');
}

/** A code span with spaces is a command, unless the whole of it is a path, as `docs/Style Guide.md` may be. */
function spacedStatements(code: string): Located[] {
  const commands = splitCommands(code).commands.flatMap(commandStatements);
  const whole = /^\S*\//.test(code) ? wholePathStatements(code, 'span', { needsHistory: true }) : [];
  return whole.length > 0 ? [...whole, ...commands.map((each) => ({ ...each, unlessExists: code }))] : commands;
}

function mentionClaims(mention: Mention, context: Strength): Claim[] {
  const { code = '', target, before, after } = mention;
  if (target !== undefined) return linkClaims(target, mention);
  // A list of source files describes this project's own.
  const isListedSource =
    /^\W*$/.test(before) && !code.includes('/') && SOURCE_FILE.test(code) && /^\W*[—–:-] /.test(after);
  const statements = code.includes(' ')
    ? spacedStatements(code)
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
    ...sentence.mentions.flatMap((mention) =>
      mentionClaims(mention, isInBadColumn(passage, mention.before) ? 'none' : context),
    ),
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

/** A link's definition is part of no passage. A line that looks like one inside a passage is something else. */
function definitionClaims(text: string, passages: Passage[]): Claim[] {
  const inPassages = new Set(passages.flatMap(({ line, lines }) => lines.map((_text, at) => line + at)));
  return text.split('\n').flatMap((line, at) => {
    const target = inPassages.has(at + 1) ? undefined : LINK_DEFINITION.exec(line)?.[1];
    return target ? linkClaims(target, { line: at + 1, column: line.lastIndexOf(target) + 1 }) : [];
  });
}

/** Anything but a page may also be an import's alias or a package, so it needs as much evidence as a path in a code span. */
function includeStatements(target: string): Located[] {
  if (target.endsWith('.md')) return pathStatements(target, 'link', { isCertain: true });
  return FILE_TYPE.test(target) ? pathStatements(target, 'span') : [];
}

export function acceptedLines(text: string): Set<number> {
  return new Set(
    text.split('\n').flatMap((line, at) => (line.includes(ACCEPT) ? at + (ONLY_A_COMMENT.test(line) ? 2 : 1) : [])),
  );
}

/** Returns the claims in a text. Commands count only in code, because plain words are easily misread. */
export function claimsIn(text: string): Claim[] {
  const accepted = acceptedLines(text);
  const passages = passagesOf(text);
  return [
    ...(alwaysApplies(text) ? [] : scopeOf(text)).map((scope): Claim => ({ kind: 'glob', ...scope })),
    ...includesIn(text).flatMap((include) => placed(includeStatements(include.target), include, 'plain')),
    ...definitionClaims(text, passages),
    ...listedEntries(passages),
    ...passages.flatMap((passage) =>
      (passage.language === undefined ? proseClaims : blockClaims)(passage, strengthOfPassage(passage)),
    ),
  ].filter(({ line }) => !accepted.has(line));
}
