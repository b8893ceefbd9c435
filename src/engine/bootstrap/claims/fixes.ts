import { posix } from 'node:path';
import type { FileChange, Plan } from '../../../base/changes/change-set.ts';
import { textChanges } from '../../../base/changes/work-files.ts';
import { splitFrontMatter } from '../../../base/front-matter.ts';
import { groupBy } from '../../../base/groups.ts';
import { escapeRegExp, plural } from '../../../base/text.ts';
import type { InstructionFile } from '../instructions/files.ts';
import { passagesOf } from '../passages.ts';
import { folderOf } from '../project-files.ts';
import { ACCEPT } from './read.ts';
import type { FalseClaim } from './verify.ts';

export interface Rename {
  file: string;
  line: number;
  from: string;
  to: string;
}

/** Returns how to correct a claim about a path that git moved. The new path is written in the style of the old one. */
function renameOf({ file, claim, move }: FalseClaim): Rename | undefined {
  if (claim.kind !== 'path' || !move) return undefined;
  const from = claim.path.replace(/\/$/, '');
  const ownFolder = folderOf(file.realPath);
  const isFromOwnFolder = posix.join(ownFolder, from) === move.from;
  const base = isFromOwnFolder ? ownFolder : move.from.slice(0, -posix.normalize(from).length) || '.';
  const relative = posix.relative(base, move.to);
  // Only a link, or a command after a `cd`, has to lead out of its folder. Any other path is clearer from the root.
  const path = relative.startsWith('..') && claim.form !== 'link' && !claim.folder ? move.to : relative;
  const needsDot = from.startsWith('./') || (claim.form === 'program' && !path.includes('/'));
  const to = needsDot && !path.startsWith('..') ? `./${path}` : path;
  // A space would cut a command's argument or a link's target in two.
  return /\s/.test(to) && !from.includes(' ') ? undefined : { file: file.realPath, line: claim.line, from, to };
}

/**
 * Replaces a path on a line. A path of one word is also an ordinary word, so it is replaced only where it ends in a
 * slash, follows `./` or fills a code span or a link's target.
 */
function withRename(line: string, { from, to }: Rename): string {
  const path = escapeRegExp(from);
  const ending = String.raw`(?![\w-]|\.\w|/\w)`;
  const pattern = /[./]/.test(from)
    ? `(?<![\\w./-])(/?)${path}${ending}`
    : `(?<![\\w./-])()${path}(?=/(?![\\w])|(?<=[\`(]${path})[\`)])`;
  return line.replace(new RegExp(pattern, 'g'), (_match, slash: string) => slash + to);
}

/** Returns the correction for a claim if it can be made, which needs the path to stand on the claim's own line. */
export function renameFor(claim: FalseClaim): Rename | undefined {
  const rename = renameOf(claim);
  const line = rename ? (claim.file.text.split('\n', rename.line).at(-1) ?? '') : '';
  return rename && withRename(line, rename) !== line ? rename : undefined;
}

function renameChanges(root: string, claims: FalseClaim[]): FileChange[] {
  return [...groupBy(claims, ({ file }) => file)].flatMap(([{ realPath, text }, own]) => {
    const lines = text.split('\n');
    for (const rename of own.flatMap((claim) => renameOf(claim) ?? []))
      lines[rename.line - 1] = withRename(lines[rename.line - 1] ?? '', rename);
    return textChanges(root, realPath, lines.join('\n'));
  });
}

export function planRenames(root: string, claims: FalseClaim[]): Plan {
  const changes = renameChanges(root, claims);
  return {
    set: { title: 'correct the paths that git moved', changes },
    summary:
      changes.length > 0
        ? `Corrected ${plural(claims.length, 'path')}.`
        : 'No instruction file names a path that git moved.',
    result: {},
  };
}

/** Plans to add the comment that accepts a line, in the syntax of the place where the line stands. */
export function planAccept(root: string, { realPath, text }: InstructionFile, line: number): Plan {
  const lines = text.split('\n');
  const written = lines[line - 1] ?? '';
  const isInFrontMatter = line < splitFrontMatter(text).frontMatter.split('\n').length;
  const isInCode = passagesOf(text).some(
    (each) => each.language !== undefined && line >= each.line && line < each.line + each.lines.length,
  );
  const comment = isInFrontMatter || isInCode ? `# ${ACCEPT}` : `<!-- ${ACCEPT} -->`;
  // A comment after a backslash would end the command, and Cursor would take one after its globs for a glob.
  const isInOpenSpan = !isInCode && written.split('`').length % 2 === 0;
  if (isInOpenSpan) lines[line - 1] = written.replace(/`[^`]*$/, (span) => `${comment} ${span}`);
  else if (isInFrontMatter || written.endsWith('\\'))
    lines.splice(line - 1, 0, `${/^\s*/.exec(written)?.[0]}${comment}`);
  else
    lines[line - 1] = /^\s*\|.*\|\s*$/.test(written)
      ? written.replace(/\|\s*$/, `${comment} |`)
      : `${written.trimEnd()} ${comment}`;
  return {
    set: { title: `accept line ${line} of ${realPath}`, changes: textChanges(root, realPath, lines.join('\n')) },
    summary: `Accepted line ${line} of ${realPath}, with a comment.`,
    result: {},
  };
}
