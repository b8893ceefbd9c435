import { join, posix } from 'node:path';
import { Cache } from '../../base/cache.ts';
import { attempt, orUndefined, TendError } from '../../base/errors.ts';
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
import { compilePattern, type Pattern } from '../patterns/python-regex.ts';
import { requiredLiteralsOf, requireSameAsPython } from '../patterns/structure.ts';
import type { Signature, SignatureEvent } from '../schemas/signature.ts';
import { compare, type Expression } from '../workflow/conditions.ts';
import { ClearPattern } from './clear-pattern.ts';

export type Variables = Record<string, string>;

/** One event of a signature, compiled so that it can be tested against lines. */
export interface EventRule {
  event: SignatureEvent;
  pattern?: Pattern;
  /** A matching line contains at least one of these texts. If this is undefined, every line must be tested. */
  literals: string[] | undefined;
  /**
   * Returns the captured variables if the line is a hit. `message` returns the line without its time stamp and device.
   */
  test(line: string, message: () => string): Variables | undefined;
  clearing?: ClearPattern;
}

export interface Rule {
  file: string;
  signature: Signature;
  logic: Expression;
  events: EventRule[];
}

const OPERATORS = { gt: '>', gte: '>=', lt: '<', lte: '<=', eq: '==', ne: '!=' };
const MEASUREMENT = /^(?:(\S+?)\s*[\s=:]\s*)?(-?\d+(?:\.\d+)?)$/;

function testFor({ evaluation, path }: SignatureEvent): Omit<EventRule, 'event'> {
  const { type, value = '', operator = 'eq', threshold_value: threshold, parameters = [] } = evaluation;
  const sources = parameters.map(({ name, source }) => [name, Number(/\d+/.exec(source)?.[0])] as const);
  const extract = (groups: (string | undefined)[]): Variables => {
    const variables: Variables = {};
    for (const [name, group] of sources) if (groups[group] !== undefined) variables[name] = groups[group];
    return variables;
  };
  if (type === 'regex') {
    const pattern = compilePattern(value);
    for (const [, group] of sources) requireSameAsPython(pattern, group);
    const test = (line: string): Variables | undefined => {
      const groups = pattern.regex.exec(line);
      return groups ? extract(groups) : undefined;
    };
    return { pattern, literals: requiredLiteralsOf(pattern), test };
  }
  if (type === 'exact-match') {
    const wanted = value.trim();
    return {
      literals: /[ -~]+/.exec(wanted)?.slice(0, 1),
      test: (line, message) => (line.trim() === wanted || message() === wanted ? extract([wanted]) : undefined),
    };
  }
  const test: EventRule['test'] = (line, message) => {
    const [, source = path, measurement] = (/\d\s*$/.test(line.slice(-8)) && MEASUREMENT.exec(message())) || [];
    return source === path && measurement && compare(Number(measurement), OPERATORS[operator], Number(threshold))
      ? extract([measurement])
      : undefined;
  };
  return type === 'threshold' ? { literals: undefined, test } : { literals: [], test: () => undefined };
}

function compileEvents({ conditions }: Signature): EventRule[] {
  return conditions.events.map(({ event }) => ({
    event,
    ...testFor(event),
    clearing: event.clear_event && new ClearPattern(event.clear_event),
  }));
}

/** Returns undefined if a pattern has an error, which the signature's own check reports. */
export const eventRulesOf = (signature: Signature): EventRule[] | undefined =>
  orUndefined(() => compileEvents(signature));

/** This is a group's signature as plain data, or the reason why it has none that can be used. */
type Source = { file: string; signature: Signature } | { problem: string };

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

function ruleOf(source: Source): Rule {
  if ('problem' in source) throw new TendError(source.problem);
  const { file, signature } = source;
  const compiled = attempt(() => ({
    logic: parseLogic(signature.conditions.logic),
    events: compileEvents(signature),
  }));
  if (compiled instanceof TendError)
    throw new TendError(`${file}: ${compiled.message}. This signature is skipped in scans.`);
  return { file, signature, ...compiled };
}

export const rulesOf = (groups: Group[]): Rules =>
  compileRules(groups.filter((group) => !group.isDraft || memberOf(group, 'FS')).map(sourceOf));

/** Returns the rules of the published groups, whose signatures are parsed only if one of their files has changed. */
export async function publishedRules(repo: Repo, isReadOnly: boolean): Promise<Rules> {
  const cache = new Cache(repo, 'signatures');
  const read = (): Source[] => signatureGroups(new Reader(repo.root)).map(sourceOf);
  const sources = await cache.get('published', { paths: [join(repo.root, PUBLISHED)] }, read);
  if (!isReadOnly) await cache.save();
  return compileRules(sources);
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
