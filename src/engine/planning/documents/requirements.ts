import { groupBy } from '../../../base/groups.ts';
import {
  PHASE_NUMBER,
  phaseKey,
  type RequirementGroup,
  type RequirementStatus,
  type RequirementsMd,
} from '../models.ts';
import {
  columnOf,
  type Doc,
  headingWords,
  type Item,
  type Section,
  withoutEmphasis,
  withoutParentheses,
} from './doc.ts';
import { type Columns, type PathStep, rowsOf, sectionAt } from './edits.ts';
import { ID, idsIn } from './roadmap.ts';
import { REQUIREMENT_VOCABULARY, type ResolvedStatus, resolveStatus, type Statement } from './statuses.ts';

const DEFINITION = new RegExp(
  String.raw`^(?:\*\*|\x60)?(${ID})(?:\*\*|\x60)?(?:\s*\([^)]*\))?\s*(?::\*\*|[:—–]|-\s|(?<=\*\*\s*))\s*(.*)`,
);
const VERSIONS = { v1: /\bv1\b(?!.*\bv2\b.*require)/, v2: /\bv([2-9]|\d\d)\b|^future/ };
const NOT_DEFINITIONS = /traceab|out.of.scope|coverage(?! requirements)/;

export const OUT_OF_SCOPE: PathStep[] = [[/^out[ -]of[ -]scope/, 'Out of Scope']];
export const TRACEABILITY: PathStep[] = [[/traceability/, 'Traceability']];
export const EXCLUSION_COLUMNS: Columns = [
  [/./, 'Feature'],
  [/^(reason|why|rationale)/, 'Reason'],
];
export const TRACE_COLUMNS: Columns = [
  [/^(req|id$)/, 'Requirement'],
  [/^phase/, 'Phase'],
  [/^status/, 'Status'],
];

export type Version = keyof typeof VERSIONS;

export interface Definition extends Item {
  id: string;
  description: string;
  version: Version;
  category: string;
}

export interface Trace {
  line: number;
  /** This is the text of the row's first cell. */
  written: string;
  ids: string[];
  phases: string[];
  statement: Statement | undefined;
}

export interface ParsedRequirement extends ResolvedStatus<RequirementStatus> {
  id: string;
  definitions: Definition[];
  traces: Trace[];
}

function namedSections(doc: Doc): [Version, Section][] {
  const found = doc.sections.flatMap((section): [Version, Section][] => {
    const words = section === doc.title ? '' : headingWords(section.title);
    const version = (['v1', 'v2'] as const).find((name) => VERSIONS[name].test(words) && !NOT_DEFINITIONS.test(words));
    return version ? [[version, section]] : [];
  });
  return found.filter(
    ([, section]) => !found.some(([, outer]) => outer.start < section.start && section.start <= outer.end),
  );
}

/**
 * Returns the sections that define requirements. One whose heading names no version, such as "Active Requirements", counts if it
 * has a new id in a checklist, or in any list if its heading speaks of requirements.
 */
export function versionSections(doc: Doc): [Version, Section][] {
  const found = namedSections(doc);
  const idsOf = (items: Item[]): string[] => items.flatMap(({ text }) => DEFINITION.exec(text)?.[1] ?? []);
  const defined = new Set(found.flatMap(([, section]) => idsOf(doc.items(section))));
  let skipUntil = 0;
  for (const section of doc.sections) {
    const overlaps = found.some(([, other]) => other.start <= section.end && section.start <= other.end);
    if (section === doc.title || section.start <= skipUntil || overlaps) continue;
    skipUntil = section.end;
    const words = headingWords(section.title);
    const ids = idsOf(doc.items(section).filter(({ box }) => box || /requirements$/.test(words)));
    if (NOT_DEFINITIONS.test(words) || ids.every((id) => defined.has(id))) continue;
    for (const id of ids) defined.add(id);
    found.push([/^(deferred|later|backlog)/.test(words) ? 'v2' : 'v1', section]);
  }
  return found;
}

export function readDefinitions(doc: Doc): Definition[] {
  const named = new Set(namedSections(doc).map(([, section]) => section));
  const seen = new Set<string | undefined>();
  return versionSections(doc).flatMap(([version, section]) => {
    const categories = doc.within(section);
    // A section that names no version may sum up others, so an id that it repeats is no second definition.
    const repeated = new Set(named.has(section) ? [] : seen);
    return doc.items(section).flatMap((item) => {
      const [, id, description = ''] = DEFINITION.exec(item.text) ?? [];
      seen.add(id);
      return id && !repeated.has(id)
        ? {
            ...item,
            id,
            description,
            version,
            category: categories.findLast(({ start }) => start <= item.start)?.title ?? '',
          }
        : [];
    });
  });
}

/** Returns the lines of items that look like requirements but have no id to track them by. */
export const linesWithoutId = (doc: Doc): number[] =>
  versionSections(doc).flatMap(([, section]) =>
    doc.list(section).flatMap(({ box, text, start }) => (box && !DEFINITION.test(text) ? start : [])),
  );

const PHASE_IN_TEXT = new RegExp(
  String.raw`(?:phases?\s+|(?<=\d[a-z]?)\s*[,+&/]\s*)(${PHASE_NUMBER})(?![a-z\d])`,
  'gi',
);
const LEADING_PHASES = new RegExp(
  String.raw`^(?:${PHASE_NUMBER}(?:[,\s]+${PHASE_NUMBER})*[.,\s]*$|${PHASE_NUMBER}(?![a-z\d]))`,
  'i',
);

export function phasesIn(cell: string): string[] {
  const text = withoutParentheses(withoutEmphasis(cell));
  if (/phase/i.test(text)) return [...text.matchAll(PHASE_IN_TEXT)].map(([, number = '']) => phaseKey(number));
  return (LEADING_PHASES.exec(text)?.[0].match(new RegExp(PHASE_NUMBER, 'gi')) ?? []).map(phaseKey);
}

export function readTraces(doc: Doc): Trace[] {
  return doc.tables(doc.whole).flatMap((table) => {
    const [ids = -1, phases = -1, statuses = -1] = TRACE_COLUMNS.map(([pattern]) => columnOf(table, pattern));
    return (ids < 0 || phases < 0 ? [] : table.rows).flatMap(({ line, cells }) => {
      const written = cells[ids]?.text ?? '';
      const status = cells[statuses];
      const named = idsIn(withoutParentheses(written));
      return named.length > 0
        ? {
            line,
            written,
            ids: named,
            phases: phasesIn(cells[phases]?.text ?? ''),
            statement: status && { ...status, kind: 'cell' as const },
          }
        : [];
    });
  });
}

export function parseRequirements(doc: Doc): ParsedRequirement[] {
  const definitions = groupBy(readDefinitions(doc), ({ id }) => id);
  const traces = groupBy(
    readTraces(doc).flatMap((trace) => trace.ids.map((id) => ({ id, trace }))),
    ({ id }) => id,
  );
  return [...new Set([...definitions.keys(), ...traces.keys()])].map((id) => {
    const own = { id, definitions: definitions.get(id) ?? [], traces: traces.get(id)?.map(({ trace }) => trace) ?? [] };
    return { ...own, ...resolveStatus(REQUIREMENT_VOCABULARY, statementsOf(own)) };
  });
}

export function statementsOf({ definitions, traces }: Pick<ParsedRequirement, 'definitions' | 'traces'>): Statement[] {
  return [
    ...traces.flatMap(({ statement }) => statement ?? []),
    ...definitions.flatMap(({ box }) => (box ? { ...box, kind: 'box' as const } : [])),
  ];
}

export function readRequirements(doc: Doc): RequirementsMd {
  const definitions = readDefinitions(doc);
  const groupsOf = (wanted: Version): RequirementGroup[] =>
    [
      ...groupBy(
        definitions.filter(({ version }) => version === wanted),
        ({ category }) => category,
      ),
    ].map(([category, items]) => ({ category, items: items.map(({ id, description }) => ({ id, description })) }));
  const excluded = sectionAt(doc, OUT_OF_SCOPE);
  const listed = doc.list(excluded).map(({ text }) => /^(.*?)(?: [—–-] |: )(.*)/.exec(text)?.slice(1) ?? [text]);
  const boxes = groupBy(definitions, ({ id }) => id);
  return {
    v1: groupsOf('v1'),
    v2: groupsOf('v2'),
    outOfScope: [...rowsOf(doc, excluded, EXCLUSION_COLUMNS), ...listed].map(([feature = '', reason = '']) => ({
      feature,
      reason,
    })),
    traceability: readTraces(doc).flatMap((trace) =>
      trace.ids.map((requirement) => ({
        requirement,
        phase: trace.phases[0] === undefined ? null : Number.parseFloat(trace.phases[0]),
        status: resolveStatus(
          REQUIREMENT_VOCABULARY,
          statementsOf({ traces: [trace], definitions: boxes.get(requirement) ?? [] }),
        ).status,
      })),
    ),
  };
}
