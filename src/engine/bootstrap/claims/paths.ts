import { posix } from 'node:path';
import picomatch from 'picomatch';
import { CONTEXT_FILES, POINTER } from '../context-files.ts';
import { folderOf, foldersUpFrom } from '../project-files.ts';
import type { ClaimOf, Doubt } from './claim.ts';
import type { Evidence } from './evidence.ts';
import { FILE_TYPE, SOURCE_FILE } from './path-words.ts';

/** A path that starts with any other unknown folder may be a package's or another repository's. */
const USUAL_FOLDER =
  /^(src|lib|app|apps|packages|crates|pkg|cmd|internal|scripts?|tools|docs?|tests?|spec|config|\.github)$/;
/** These paths are created by a build or at run time, even if git does not ignore them. */
const OUTPUT = /(^|\/)(dist|build|out|target|bin|obj|coverage|te?mp|logs?|node_modules|\.?venv|AgentsReport)\//;
const MAX_GLOB_LENGTH = 1000;
const NEVER_TRACKED = /(^|\/)\.(git\/|env)/;
/** Products have names like `Node.js`. */
const PRODUCT = /^([A-Z]\w*|node|next|nuxt|vue|three|d3)\.js$/;

/** Returns whether the path can be read as a package's member, an imported module, a name's ending or a file in a submodule. */
function hasOtherReading(evidence: Evidence, path: string): boolean {
  const isMember = /\.[A-Z]\w*$|\.[cm]?js$/.test(path) && evidence.findAnywhere(path.replace(/\.\w+$/, '')).length > 0;
  const isEnding = /^[._-][^/]+$/.test(path) && evidence.project.tree.files.some((file) => file.endsWith(path));
  const parts = posix.normalize(path).split('/');
  return isMember || isEnding || parts.some((_part, at) => evidence.project.has('.', parts.slice(0, at).join('/')));
}

/** A folder such as `bin/` or `build/` holds sources if git tracks files in it, and a source file is named. */
function mayBeOutput(evidence: Evidence, path: string): boolean {
  const isBesideSources =
    FILE_TYPE.test(path) && path.includes('/') && evidence.findAnywhere(folderOf(path)).length > 0;
  return /\.local\./.test(path) || (OUTPUT.test(path) && !isBesideSources);
}

function ruleFor({ path, form }: ClaimOf<'path'>): string {
  if (form === 'argument' || form === 'entry') return `missing-${form}`;
  return form === 'span' && !/\/./.test(path) ? 'missing-name' : 'missing-path';
}

/** `bases` are the folders from which the path may be meant, the most likely first. */
export function pathDoubt(evidence: Evidence, claim: ClaimOf<'path'>, bases: string[]): Doubt | undefined {
  const { path, form, isCertain } = claim;
  const plain = path.replace(/^\.\//, '');
  if (NEVER_TRACKED.test(path) || CONTEXT_FILES.some((file) => file.path !== POINTER && file.path.startsWith(plain)))
    return undefined;
  if (evidence.findFrom(path, bases).length > 0) return undefined;
  const doubt = { rule: ruleFor(claim), message: `there is no ${path}.`, path };
  const bare = plain.replace(/\/$/, '');
  if (form === 'entry') {
    const isBelow = evidence.findAnywhere(path).some((each) => each.startsWith(`${claim.folder}/`));
    return isBelow
      ? undefined
      : { ...doubt, message: `there is no ${path} in ${claim.folder}/.`, needsHistory: OUTPUT.test(path) };
  }
  if (evidence.findAnywhere(path).length > 0) {
    // A link leads to one place. Any other path may be meant from a folder that the text has been talking about.
    if (form === 'link' && FILE_TYPE.test(path)) return doubt;
    // In a package's own instructions, a path that the package once had does not mean another package's.
    const [own = '.'] = bases;
    const isInPackage = !own.startsWith('.') && !evidence.findAnywhere(path).some((each) => each.startsWith(`${own}/`));
    if (isInPackage && bare.includes('/')) return { ...doubt, path: posix.join(own, path), needsHistory: true };
    return path.startsWith('./') ? { ...doubt, needsHistory: true } : undefined;
  }
  if (!isCertain && !/[./]|file$/.test(path)) return undefined;
  const mayBeOutside = path.startsWith('..') && (form !== 'link' || posix.join(bases[0] ?? '.', path).startsWith('..'));
  if (claim.needsHistory || mayBeOutside || mayBeOutput(evidence, path) || hasOtherReading(evidence, path))
    return { ...doubt, needsHistory: true };
  if (isCertain) return doubt;
  const [first = ''] = bare.split('/');
  const looksLikeFile = FILE_TYPE.test(path) || path.endsWith('/');
  if (!bare.includes('/'))
    return looksLikeFile && !PRODUCT.test(path)
      ? { ...doubt, unlessMentioned: plain, isGuess: true }
      : { ...doubt, needsHistory: true };
  const startsHere = evidence.findFrom(first, bases).some((each) => evidence.isFolder(each));
  const hasParent = evidence.findAnywhere(folderOf(bare)).some((each) => evidence.isFolder(each));
  const isWorkFolder = form === 'argument' && path.endsWith('/');
  const isPlainlyPath = isWorkFolder
    ? hasParent
    : startsHere || (looksLikeFile && (hasParent || USUAL_FOLDER.test(first)));
  // Code that still names a missing file in a folder of this project is as stale as the instructions.
  if (
    startsHere &&
    looksLikeFile &&
    evidence.findFrom(folderOf(bare), bases).length > 0 &&
    (path.endsWith('/') || SOURCE_FILE.test(path))
  )
    return doubt;
  return isPlainlyPath ? { ...doubt, unlessMentioned: bare, isGuess: !startsHere } : { ...doubt, needsHistory: true };
}

/**
 * A diagram may start at any folder, or at the repository's own name. One in which most entries are missing shows
 * something else, such as a project that this one generates.
 */
export function entryDoubt(
  evidence: Evidence,
  { path, diagram }: ClaimOf<'entry'>,
  bases: string[],
): Doubt | undefined {
  const { missing, isOfRepository, top } = evidence.once(diagram, () => {
    const [first = ''] = diagram;
    const hasOwnName =
      diagram.every((each) => `${each}/`.startsWith(`${first}/`)) && evidence.find(first, bases).length === 0;
    const prefix = hasOwnName ? `${first}/` : '';
    const isThere = (entry: string): boolean =>
      `${entry}/` === prefix || evidence.find(entry.slice(prefix.length), bases).length > 0;
    const absent = new Set(diagram.filter((entry) => !isThere(entry)));
    return { missing: absent, isOfRepository: absent.size + (hasOwnName ? 1 : 0) < diagram.length / 2, top: prefix };
  });
  const isBelowMissing = foldersUpFrom(folderOf(path)).some((folder) => missing.has(folder));
  if (!missing.has(path) || isBelowMissing || NEVER_TRACKED.test(path)) return undefined;
  const own = path.slice(top.length);
  return {
    rule: 'missing-entry',
    message: `the diagram shows ${own}, which does not exist.`,
    path: own,
    needsHistory: !isOfRepository || OUTPUT.test(`${own}/`),
  };
}

/** A glob is read as generously as any client reads it: from the rule's folder or the root, or as a name at any depth. */
export function globDoubt(evidence: Evidence, { glob }: ClaimOf<'glob'>, bases: string[]): Doubt | undefined {
  const pattern = glob.replace(/^\.?\/|\/$/g, '');
  if (glob.startsWith('!') || pattern === '' || pattern.length > MAX_GLOB_LENGTH) return undefined;
  const forms = [
    ...bases.map((base) => posix.join(base, pattern)),
    ...(pattern.includes('/') ? [] : [`**/${pattern}`]),
  ];
  const isMatch = picomatch(
    forms.flatMap((form) => [form, `${form}/**`]),
    { dot: true },
  );
  if (evidence.project.tree.files.some((file) => isMatch(file))) return undefined;
  const { base } = picomatch.scan(pattern);
  return {
    rule: 'empty-scope',
    message: `${glob} matches no file, so it never brings this rule in.`,
    path: base || undefined,
  };
}
