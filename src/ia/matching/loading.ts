import { join, posix } from 'node:path';
import { withCache } from '../../base/cache.ts';
import { attempt, TendError } from '../../base/errors.ts';
import { firstError, quoteFinding } from '../../base/findings.ts';
import type { Repo } from '../../base/git/repo.ts';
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
import { parseLogic } from '../patterns/logic.ts';
import type { Signature } from '../schemas/signature.ts';

import { type Analysis, compileEvents, eventRulesOf, type Rule } from './rules.ts';

/** This is a group's signature as plain data, or the reason why it has none that can be used. */
type Source = { file: string; signature: Signature; analyses?: Analysis[] } | { problem: string };

interface Rules {
  rules: Rule[];
  /** There is a message for each signature that cannot be used. */
  skipped: string[];
  /** These add the events that can never occur. */
  problems: string[];
}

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

function ruleOf(source: Source): Rule {
  if ('problem' in source) throw new TendError(source.problem);
  const { file, signature, analyses } = source;
  const compiled = attempt(() => ({
    logic: parseLogic(signature.conditions.logic),
    events: compileEvents(signature, analyses),
  }));
  if (compiled instanceof TendError)
    throw new TendError(`${file}: ${compiled.message}. This signature is skipped in scans.`);
  return { file, signature, ...compiled };
}

export const rulesOf = (groups: Group[]): Rules =>
  compileRules(groups.filter((group) => !group.isDraft || memberOf(group, 'FS')).map(sourceOf));

/** Returns the rules of the published groups, whose signatures are parsed only if one of their files has changed. */
export async function publishedRules(repo: Repo, isReadOnly: boolean): Promise<Rules> {
  const read = (): Source[] => signatureGroups(new Reader(repo.root)).map(sourceOf).map(withAnalyses);
  const inputs = { paths: [join(repo.root, PUBLISHED)] };
  return compileRules(
    await withCache({ repo, isReadOnly }, 'signatures', (cache) => cache.get('published', inputs, read)),
  );
}

/** Returns the rules of the published groups and the drafts. A revision takes the place of what it revises. */
export function rulesWithDrafts(reader: Reader): Rules {
  const groups = signatureGroups(reader, [PUBLISHED, DRAFTS]);
  const drafts = groups.filter(({ isDraft }) => isDraft);
  const revised = new Set(drafts.map((draft) => publishedVersionOf({ groups, reader }, draft)));
  return rulesOf(groups.filter((group) => !revised.has(group)));
}

function compileRules(sources: Source[]): Rules {
  const compiled = sources.map((source) => attempt(() => ruleOf(source)));
  const rules = compiled.filter((rule): rule is Rule => !(rule instanceof TendError));
  const unevaluated = rules.flatMap(({ file, events }) =>
    events.flatMap(({ event: { id, evaluation } }) =>
      evaluation.type === 'range' || evaluation.type === 'state-change'
        ? `${file}: ${id} is not evaluated, since the format gives ${evaluation.type} no fields.`
        : [],
    ),
  );
  const skipped = compiled.flatMap((rule) => (rule instanceof TendError ? rule.message : []));
  return { rules, skipped, problems: [...skipped, ...unevaluated] };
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
