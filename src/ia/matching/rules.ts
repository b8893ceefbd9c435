import { posix } from 'node:path';
import { attempt, formatPlace, TendError } from '../../base/errors.ts';
import { type Artifact, kindOfId } from '../files/artifact.ts';
import { type Group, groupFolders, loadGroup, memberOf } from '../files/library.ts';
import { PUBLISHED } from '../files/places.ts';
import type { Reader } from '../files/reader.ts';
import { parseLogic } from '../patterns/logic.ts';
import { compilePattern, type Pattern } from '../patterns/python-regex.ts';
import { cluesOf } from '../patterns/structure.ts';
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

function ruleOf({ file, signature, findings: [finding] }: Artifact): Rule {
  if (!signature)
    throw new TendError(finding ? `${formatPlace(finding)}: ${finding.message}` : `${file}: it is no signature.`);
  const compiled = attempt(() => ({
    logic: parseLogic(signature.conditions.logic),
    events: signature.conditions.events.map(({ event }) => ({
      event,
      ...testFor(event),
      clearing: event.clear_event && new Clearing(event.clear_event),
    })),
  }));
  if (compiled instanceof TendError) throw new TendError(`${file}: ${compiled.message}.`);
  return { file, signature, ...compiled };
}

/** The groups' signatures. `problems` names those that were left out, and the events that can never occur. */
export function rulesOf(groups: Group[]): { rules: Rule[]; problems: string[] } {
  const compiled = groups
    .flatMap((group) => memberOf(group, 'FS') ?? [])
    .map((artifact) => attempt(() => ruleOf(artifact)));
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
  const broken = compiled.flatMap((rule) =>
    rule instanceof TendError ? `${rule.message} This signature is left out.` : [],
  );
  return { rules, problems: [...broken, ...inert] };
}

/** The groups with only their signatures read. */
export function signatureGroups(reader: Reader, shelves = [PUBLISHED]): Group[] {
  const maybeSignature = (file: string): boolean =>
    (kindOfId(posix.basename(file)) ?? 'FS') === 'FS' && !/\.tests\.ya?ml$/.test(file);
  return groupFolders(reader, shelves).map((folder) => loadGroup(reader, folder, maybeSignature));
}
