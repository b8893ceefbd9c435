import { posix } from 'node:path';
import { firstError, quoteFinding } from '../../base/findings.ts';
import { isBundlePath, isSettingsPath, kindOfId } from '../files/artifact.ts';
import {
  type Group,
  groupFolders,
  loadGroup,
  memberOf,
  misnamedFolders,
  publishedVersionOf,
} from '../files/library.ts';
import { DRAFTS, PUBLISHED } from '../files/places.ts';
import { Reader } from '../files/reader.ts';
import { compileRules, type Rules, type Source } from './rule-sets.ts';

import { eventRulesOf } from './rules.ts';

function sourceOf(group: Group): Source {
  const artifact = memberOf(group, 'FS');
  if (!artifact) return { problem: `${group.folder} is skipped: it has no signature.` };
  const { file, signature, findings } = artifact;
  const error = firstError(findings);
  return signature
    ? { file, signature }
    : { problem: `${error ? quoteFinding(error) : `${file}:`} This signature is skipped.` };
}

const withAnalyses = (source: Source): Source =>
  'problem' in source
    ? source
    : { ...source, analyses: eventRulesOf(source.signature)?.map(({ literals }) => ({ literals })) };

export const rulesOf = (groups: Group[]): Rules =>
  compileRules(groups.filter((group) => !group.isDraft || memberOf(group, 'FS')).map(sourceOf));

/** Returns what a scan needs of the published groups, as plain data. */
export function publishedSources(root: string): { sources: Source[]; misnamed: string[] } {
  const reader = new Reader(root);
  return { sources: signatureGroups(reader).map(sourceOf).map(withAnalyses), misnamed: misnamedProblems(reader) };
}

/** Returns the rules of the published groups and the drafts. A revision takes the place of what it revises. */
export function rulesWithDrafts(root: string): Rules & { misnamed: string[] } {
  const reader = new Reader(root);
  const groups = signatureGroups(reader, [PUBLISHED, DRAFTS]);
  const drafts = groups.filter(({ isDraft }) => isDraft);
  const revised = new Set(drafts.map((draft) => publishedVersionOf({ groups, reader }, draft)));
  const rules = rulesOf(groups.filter((group) => !revised.has(group)));
  return { ...rules, misnamed: misnamedProblems(reader, [PUBLISHED, DRAFTS]) };
}

export function misnamedProblems(reader: Reader, parents = [PUBLISHED]): string[] {
  return misnamedFolders(reader, parents).map(
    (folder) => `${folder} is skipped: a group's name must start with AD and six digits.`,
  );
}

export const maybeSignature = (file: string): boolean =>
  (kindOfId(posix.basename(file)) ?? 'FS') === 'FS' && !isBundlePath(file) && !isSettingsPath(file);

/** Loads the groups, but parses only their signatures. */
export function signatureGroups(reader: Reader, parents = [PUBLISHED]): Group[] {
  return groupFolders(reader, parents).map((folder) => loadGroup(reader, folder, maybeSignature));
}
