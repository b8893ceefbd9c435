import { posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { firstError, quoteFinding } from '../../base/findings.ts';
import { isBundlePath, kindOfId } from '../files/artifact.ts';
import { type Group, groupFolders, loadGroup, memberOf, misnamedFolders } from '../files/library.ts';
import { PUBLISHED } from '../files/places.ts';
import type { Reader } from '../files/reader.ts';
import { parseLogic } from '../patterns/logic.ts';
import { compilePattern, type Pattern } from '../patterns/python-regex.ts';
import { cluesOf, requireSameAsPython } from '../patterns/structure.ts';
import type { Signature, SignatureEvent } from '../schemas/signature.ts';
import { compare, type Expression } from '../workflow/conditions.ts';
import { Clearing } from './clearing.ts';

export type Variables = Record<string, string>;

/** One event of a signature, ready to be tried on lines. */
export interface EventRule {
  event: SignatureEvent;
  pattern?: Pattern;
  /** Texts of which a hit holds one. Without them, every line has to be tried. */
  clues: string[] | undefined;
  /** The variables, if the line is a hit. `message` gives the line without its time stamp and device. */
  test(line: string, message: () => string): Variables | undefined;
  clearing?: Clearing;
}

export interface Rule {
  file: string;
  signature: Signature;
  logic: Expression;
  events: EventRule[];
}

const OPERATORS = { gt: '>', gte: '>=', lt: '<', lte: '<=', eq: '==', ne: '!=' };
const READING = /^(?:(\S+?)\s*[\s=:]\s*)?(-?\d+(?:\.\d+)?)$/;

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
    return { pattern, clues: cluesOf(pattern), test };
  }
  if (type === 'exact-match') {
    const wanted = value.trim();
    return {
      clues: /[ -~]+/.exec(wanted)?.slice(0, 1),
      test: (line, message) => (line.trim() === wanted || message() === wanted ? extract([wanted]) : undefined),
    };
  }
  const test: EventRule['test'] = (line, message) => {
    const [, source = path, reading] = (/\d\s*$/.test(line.slice(-8)) && READING.exec(message())) || [];
    return source === path && reading && compare(Number(reading), OPERATORS[operator], Number(threshold))
      ? extract([reading])
      : undefined;
  };
  return type === 'threshold' ? { clues: undefined, test } : { clues: [], test: () => undefined };
}

function ruleOf(group: Group): Rule {
  const artifact = memberOf(group, 'FS');
  if (!artifact) throw new TendError(`${group.folder} is left out: it has no signature.`);
  const { file, signature, findings } = artifact;
  const error = firstError(findings);
  if (!signature) throw new TendError(`${error ? quoteFinding(error) : `${file}:`} This signature is left out.`);
  const compiled = attempt(() => ({
    logic: parseLogic(signature.conditions.logic),
    events: signature.conditions.events.map(({ event }) => ({
      event,
      ...testFor(event),
      clearing: event.clear_event && new Clearing(event.clear_event),
    })),
  }));
  if (compiled instanceof TendError)
    throw new TendError(`${file}: ${compiled.message}. This signature is left out of scans.`);
  return { file, signature, ...compiled };
}

/** The groups' signatures. `leftOut` names those that cannot be used, and `problems` also the events that can never occur. */
export function rulesOf(groups: Group[]): { rules: Rule[]; leftOut: string[]; problems: string[] } {
  const compiled = groups
    .filter((group) => !group.isDraft || memberOf(group, 'FS'))
    .map((group) => attempt(() => ruleOf(group)));
  const rules = compiled.filter((rule): rule is Rule => !(rule instanceof TendError));
  const inert = rules.flatMap(({ file, events }) =>
    events.flatMap(
      ({
        event: {
          id,
          evaluation: { type },
        },
      }) =>
        type === 'range' || type === 'state-change'
          ? `${file}: ${id} is not evaluated, since the format gives ${type} no fields.`
          : [],
    ),
  );
  const leftOut = compiled.flatMap((rule) => (rule instanceof TendError ? rule.message : []));
  return { rules, leftOut, problems: [...leftOut, ...inert] };
}

export function misnamedProblems(reader: Reader, shelves = [PUBLISHED]): string[] {
  return misnamedFolders(reader, shelves).map(
    (folder) => `${folder} is left out: a group's name starts with AD and six digits.`,
  );
}

/** The groups with only their signatures read. */
export function signatureGroups(reader: Reader, shelves = [PUBLISHED]): Group[] {
  const maybeSignature = (file: string): boolean =>
    (kindOfId(posix.basename(file)) ?? 'FS') === 'FS' && !isBundlePath(file);
  return groupFolders(reader, shelves).map((folder) => loadGroup(reader, folder, maybeSignature));
}
