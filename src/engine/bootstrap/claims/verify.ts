import { posix } from 'node:path';
import { groupBy } from '../../../base/groups.ts';
import { type InstructionFile, ON_REQUEST, PUBLISHED_SKILL } from '../instructions/files.ts';
import { folderOf, foldersUpFrom, type ProjectFiles } from '../project-files.ts';
import type { Claim, Doubt } from './claim.ts';
import { Evidence } from './evidence.ts';
import { History } from './history.ts';
import { managerDoubt } from './managers.ts';
import { packageDoubt } from './packages.ts';
import { entryDoubt, globDoubt, pathDoubt } from './paths.ts';
import { claimsIn } from './read.ts';
import { ignoredPaths, mentionsOf } from './searches.ts';
import { symbolDoubt } from './symbols.ts';
import { taskDoubt } from './tasks.ts';
import { versionDoubt } from './versions.ts';

const MIN_DOUBTS_OF_FOREIGN_SKILL = 3;
const FOREIGN_SHARE = 0.8;

export interface FalseClaim {
  file: InstructionFile;
  claim: Claim;
  rule: string;
  message: string;
  /** Git moved the file or folder that the claim names. Both paths start at the root. */
  move?: { from: string; to: string };
}

interface Doubted {
  file: InstructionFile;
  claim: Claim;
  bases: string[];
  doubt: Doubt;
}

/** Returns why a claim looks false, if it does. `bases` are the folders from which its paths may be meant. */
export function doubtAbout(evidence: Evidence, claim: Claim, bases: string[]): Doubt | undefined {
  switch (claim.kind) {
    case 'path':
      return pathDoubt(evidence, claim, bases);
    case 'entry':
      return entryDoubt(evidence, claim, bases);
    case 'glob':
      return globDoubt(evidence, claim, bases);
    case 'task':
      return taskDoubt(evidence, claim);
    case 'package':
      return packageDoubt(evidence, claim, bases);
    case 'symbol':
      return symbolDoubt(evidence, claim, bases);
    case 'version':
      return versionDoubt(evidence, claim);
    case 'manager':
      return managerDoubt(evidence, claim, bases);
  }
}

function doubtsIn(evidence: Evidence, file: InstructionFile, isGenerated: boolean): Doubted[] {
  const own = [...new Set([folderOf(file.realPath), ...foldersUpFrom(file.folder)])];
  const checked = claimsIn(file.text).flatMap((written) => {
    if (written.unlessExists && evidence.find(written.unlessExists, own).length > 0) return [];
    const [folder] = written.folder === undefined ? [] : evidence.findFrom(written.folder, own);
    // After a `cd` to a folder outside this project, the commands belong to another project.
    if (written.folder !== undefined && folder === undefined) return [];
    // A generated file quotes commands that run in an image, or after a build.
    const claim = { ...written, folder, ...(isGenerated && { needsHistory: true }) };
    const bases = folder === undefined ? own : [folder, ...own];
    const doubt = doubtAbout(evidence, claim, bases);
    // A bare name may be short for a longer path in the same text, and a skill often names another project's files.
    const isShortForm = doubt?.rule === 'missing-name' && file.text.includes(`/${doubt.path}`);
    const isUnsure = isShortForm || (doubt?.isGuess && ON_REQUEST.test(file.path));
    return { file, claim, bases, doubt: doubt && isUnsure ? { ...doubt, needsHistory: true } : doubt };
  });
  const doubted = checked.filter((each): each is (typeof checked)[number] & Doubted => each.doubt !== undefined);
  // A skill that was copied from elsewhere describes another project. That shows in how little of it holds here.
  const named = checked.filter(({ claim, doubt }) =>
    claim.kind === 'path' ? /[./]/.test(claim.path) && !doubt?.needsHistory : claim.kind === 'task',
  );
  const missing = named.filter(({ doubt }) => doubt).length;
  const isForeign =
    ON_REQUEST.test(file.path) && missing >= MIN_DOUBTS_OF_FOREIGN_SKILL && missing >= named.length * FOREIGN_SHARE;
  if (PUBLISHED_SKILL.test(file.path))
    return doubted.filter(({ claim }) => claim.kind === 'path' && claim.form === 'link');
  return isForeign ? doubted.map((each) => ({ ...each, doubt: { ...each.doubt, needsHistory: true } })) : doubted;
}

/** Points to the one file with the same name, which helps where git has no history or the letter case is wrong. */
function namesakeHint(evidence: Evidence, claim: Claim): string {
  if (claim.kind !== 'path') return '';
  const nameOf = (path: string): string => posix.basename(path).toLowerCase();
  const byName = evidence.once(namesakeHint, () => groupBy(evidence.project.tree.files, nameOf));
  const [namesake, another] = byName.get(nameOf(claim.path)) ?? [];
  return namesake && !another ? ` Did you mean ${namesake}?` : '';
}

export interface Verification {
  files: InstructionFile[];
  /** These are the paths of the files that `tend` generated. */
  generated: string[];
  /** These files are known to have existed, even if git never tracked them. */
  knownFiles: string[];
}

/** Returns the claims that the repository contradicts. Git is asked only about those that look false. */
export async function falseClaims(
  project: ProjectFiles,
  { files, generated, knownFiles }: Verification,
): Promise<FalseClaim[]> {
  if (files.length === 0) return [];
  const { tree } = project;
  const evidence = new Evidence(project);
  const doubted = files.flatMap((file) => doubtsIn(evidence, file, generated.includes(file.path)));
  const placesOf = ({ doubt: { path }, bases }: Doubted): string[] =>
    path === undefined ? [] : bases.map((base) => posix.join(base, path).replace(/\/$/, ''));
  const paths = doubted.flatMap(placesOf);
  const texts = doubted.flatMap(({ doubt }) => (doubt.needsHistory ? [] : (doubt.unlessMentioned ?? [])));
  const [ignored, history, mentions] = await Promise.all([
    ignoredPaths(tree, [...paths, ...doubted.map(({ file }) => folderOf(file.realPath))]),
    paths.length > 0 ? History.read(tree, knownFiles) : undefined,
    mentionsOf(tree, texts, new Set(files.map(({ realPath }) => realPath))),
  ]);
  const isMentioned = ({ unlessMentioned = '', mentionedIn }: Doubt): boolean =>
    [...(mentions.get(unlessMentioned) ?? [])].some(
      (file) => mentionedIn?.some((place) => `${file}/`.startsWith(`${place}/`)) ?? true,
    );
  // If git ignores the instructions' own folder, as it often does `.claude/`, it ignores any name there.
  const outputBases = ({ file, bases }: Doubted): string[] =>
    bases.filter((base) => base === '.' || base !== folderOf(file.realPath) || !ignored.has(base));

  const found: FalseClaim[] = [];
  for (const each of doubted) {
    const { file, claim, bases, doubt } = each;
    // The text was a path that is gone, which has a finding of its own.
    if (claim.unlessExists && history?.formerPath(claim.unlessExists, bases, false)) continue;
    const from =
      doubt.path === undefined
        ? undefined
        : history?.formerPath(doubt.path, bases, claim.kind === 'path' && claim.form === 'link');
    // A file that git once tracked may since have become an ignored output.
    const isIgnored = placesOf({ ...each, bases: outputBases(each) }).some((path) => ignored.has(path));
    if (isIgnored || (!from && (doubt.needsHistory || isMentioned(doubt)))) continue;
    const to = from && (await history?.newPathOf(from, (path) => evidence.findFrom(path, ['.']).length > 0));
    const move = from && to && from !== to ? { from, to } : undefined;
    const hint = move ? ` Git moved ${claim.kind === 'glob' ? from : 'it'} to ${to}.` : namesakeHint(evidence, claim);
    found.push({ file, claim, rule: doubt.rule, message: doubt.message + hint, move });
  }
  const places = groupBy(
    found,
    ({ file, claim, message }) => `${file.realPath}:${claim.line}:${claim.kind === 'path' ? claim.path : message}`,
  );
  return [...places.values()].flatMap((same) => same.slice(0, 1));
}
