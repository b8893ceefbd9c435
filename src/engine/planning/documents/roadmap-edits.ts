import { refusal, TendError } from '../../../base/errors.ts';
import { equal } from '../../../base/json.ts';
import { tableRow } from '../../../base/markdown-tables.ts';
import { collapseSpace } from '../../../base/text.ts';
import { comparePhases, type Phase, type PhaseStatus, phaseKey, type RoadmapMd } from '../models.ts';
import type { Doc, Range } from './doc.ts';
import {
  appendParagraph,
  type PathStep,
  replaceLines,
  replaceSpans,
  withItems,
  withLabel,
  withoutSection,
  withProse,
  withSection,
} from './edits.ts';
import {
  criteriaRange,
  LABELS,
  type Mention,
  NUMBER_COLUMN,
  OVERVIEW,
  type ParsedPhase,
  readPhases,
  readRoadmap,
} from './roadmap.ts';
import { PHASE_VOCABULARY, statusEdits } from './statuses.ts';

export const CHECKLIST: PathStep[] = [[/^phases$/, 'Phases']];
const DETAILS: PathStep[] = [[/^phase details/, 'Phase Details']];

export const ROADMAP_OUTLINE = `

## Overview

## Phases

## Phase Details

<!-- An example:
### Phase 2: Payment
**Goal**: An order can be paid
**Depends on**: Phase 1
**Requirements**: PAY-01, PAY-02
**Status**: not_started
-->
`;

export const keyOf = ({ label, number }: Phase): string => phaseKey(label ?? number);
const at = (line: number): Range => ({ start: line, end: line });

export function phaseNamed(doc: Doc, typed: string | number): ParsedPhase {
  const phases = readPhases(doc);
  const key = phaseKey(String(typed).replace(/^\s*(phase\s*|p)/i, ''));
  const phase = phases.find((each) => each.key === key);
  if (!phase)
    throw new TendError(
      `there is no phase ${typed}. The roadmap has ${phases.map((each) => each.key).join(', ') || 'none'}.`,
    );
  if (phase.isDuplicate) throw new TendError(`the roadmap has more than one phase ${key}. Renumber one first.`);
  return phase;
}

/** Returns the nearest mention from this source that comes before the phase, or else the first one after it. */
function neighbourOf(doc: Doc, key: string, source: string): { mention: Mention; isBefore: boolean } | undefined {
  const all = readPhases(doc).flatMap(({ mentions }) =>
    mentions.filter((mention) => mention.source === source && mention.key !== key),
  );
  const before = all.findLast((mention) => comparePhases(mention.key, key) < 0);
  const mention = before ?? all[0];
  return mention && { mention, isBefore: before !== undefined };
}

/** Gives the phase a heading if it has none, so that its labels have somewhere to go. */
function withHeading(doc: Doc, key: string, name: string): Doc {
  if (readPhases(doc).some((phase) => phase.key === key && phase.mentions[0]?.section)) return doc;
  const { mention, isBefore } = neighbourOf(doc, key, 'heading') ?? {};
  const heading = (level: number): string => `${'#'.repeat(level)} Phase ${key}: ${collapseSpace(name)}`;
  if (mention?.section)
    return isBefore
      ? appendParagraph(doc, mention, [heading(mention.section.level)])
      : replaceLines(doc, at(mention.start), [heading(mention.section.level), '']);
  const [extended, details] = withSection(doc, DETAILS);
  return appendParagraph(extended, details, [heading(details.level + 1)]);
}

function withPhaseLabel(
  doc: Doc,
  { key, name }: Pick<ParsedPhase, 'key' | 'name'>,
  names: string,
  label: string,
  value: string,
): Doc {
  const extended = withHeading(doc, key, name);
  const section = phaseNamed(extended, key).mentions[0]?.section;
  return section ? withLabel(extended, section, names, `**${label}**:`, value) : doc;
}

/** Sets a phase's status everywhere it is stated. A Status line is added only if a checkbox alone cannot express it. */
export function withPhaseStatus(doc: Doc, typed: string | number, status: PhaseStatus): Doc {
  const phase = phaseNamed(doc, typed);
  const changed = replaceSpans(
    doc,
    statusEdits(
      PHASE_VOCABULARY,
      phase.mentions.flatMap(({ statement }) => statement ?? []),
      status,
    ),
  );
  return phaseNamed(changed, phase.key).status === status
    ? changed
    : withPhaseLabel(changed, phase, LABELS.status, 'Status', status);
}

function withNewPhase(before: Doc, phase: Phase): Doc {
  const key = keyOf(phase);
  const name = collapseSpace(phase.name);
  const sources = new Set(readPhases(before).flatMap(({ mentions }) => mentions.map(({ source }) => source)));
  const line = `- [ ] **Phase ${key}: ${name}**${phase.description ? ` - ${collapseSpace(phase.description)}` : ''}`;
  let doc = sources.size === 0 ? appendParagraph(...withSection(before, CHECKLIST), [line]) : before;
  // Tables are identified by their first line, so they are edited from the bottom up.
  for (const source of [...sources]
    .filter((each) => each.startsWith('table'))
    .reverse()
    .concat('checklist')) {
    const { mention, isBefore } = neighbourOf(doc, key, source) ?? {};
    const head = doc.tables(doc.whole).find(({ start }) => source === `table ${start}`)?.head;
    const isNumbered = head?.some((column) => NUMBER_COLUMN.test(column));
    const cellOf = (column: string): string => {
      if (NUMBER_COLUMN.test(column)) return key;
      if (column === 'phase') return isNumbered ? name : `${key}. ${name}`;
      return column.startsWith('status') ? 'Not started' : '';
    };
    if (mention)
      doc = replaceLines(doc, at(isBefore ? doc.notesOf(mention).end : mention.start), [
        head ? tableRow(head.map(cellOf)) : line,
      ]);
  }
  const named = { key, name };
  if (phase.description) doc = withPhaseLabel(doc, named, LABELS.goal, 'Goal', phase.description);
  doc = withPhaseLabel(doc, named, LABELS.dependsOn, 'Depends on', 'Nothing');
  return withPhaseLabel(doc, named, LABELS.status, 'Status', 'not_started');
}

function withCriteria(before: Doc, phase: ParsedPhase, criteria: string[]): Doc {
  const doc = withHeading(before, phase.key, phase.name);
  const { section, criteria: old = [] } = phaseNamed(doc, phase.key).mentions[0] ?? {};
  if (!section) return before;
  const lead = (nth: number): string => `  ${nth + 1}. `;
  const range = criteriaRange(doc, section);
  if (range && old.length > 0) return withItems(doc, range, old, criteria, lead);
  const lines = criteria.map((text, nth) => lead(nth) + collapseSpace(text));
  return range
    ? replaceLines(doc, at(range.start), lines)
    : replaceLines(doc, at(doc.content(doc.ownRange(section)).end), ['**Success Criteria**:', ...lines]);
}

const dependencyList = (keys: string[]): string => keys.map((key) => `Phase ${key}`).join(', ') || 'Nothing';

/** A model gives 2A and 2B both as 2, so each number takes the next key that was written for it. */
function keysFor(numbers: number[], written: string[]): string[] {
  const unused = new Set(written);
  return numbers.map((number) => {
    const key = [...unused].find((each) => Number.parseFloat(each) === number) ?? String(number);
    unused.delete(key);
    return key;
  });
}

export const withDependencies = (doc: Doc, key: string, dependsOn: string[]): Doc =>
  withPhaseLabel(doc, phaseNamed(doc, key), LABELS.dependsOn, 'Depends on', dependencyList(dependsOn));

/** Adds an id to a phase's requirements, and keeps the wording of those that it has. */
export function withPhaseRequirement(doc: Doc, key: string, id: string): Doc {
  const phase = phaseNamed(doc, key);
  if (phase.requirements.includes(id)) return doc;
  const written = phase.mentions.map(({ requirements }) => requirements).find(Boolean) ?? '';
  const remark = written.replace(/^\[?(tbd|todo|none|nothing|n\/a|[—–-])?\]?\.?(?=\s|$)/i, '').trim();
  const value = phase.requirements.length > 0 ? written.replace(/\]?$/, `, ${id}$&`) : `${id} ${remark}`;
  return withPhaseLabel(doc, phase, LABELS.requirements, 'Requirements', value);
}

function withPhase(before: Doc, wanted: Phase): Doc {
  const key = keyOf(wanted);
  let doc = readPhases(before).some((phase) => phase.key === key) ? before : withNewPhase(before, wanted);
  const old = phaseNamed(doc, key);
  const name = collapseSpace(wanted.name);
  for (const { start, name: written } of old.name === name ? [] : old.mentions) {
    if (!written) throw refusal(`phase ${key} has no name where tend could change it. Edit the roadmap by hand.`);
    const line = doc.lines[start] ?? '';
    const from = line.indexOf(written, line.toUpperCase().indexOf(key) + key.length);
    if (from >= 0) doc = replaceSpans(doc, [[{ line: start, from, to: from + written.length, text: written }, name]]);
  }
  const named = { key, name };
  if (old.description !== collapseSpace(wanted.description))
    doc = withPhaseLabel(doc, named, LABELS.goal, 'Goal', wanted.description);
  if (!equal(old.dependsOn.map(Number.parseFloat), wanted.dependsOn))
    doc = withPhaseLabel(
      doc,
      named,
      LABELS.dependsOn,
      'Depends on',
      dependencyList(keysFor(wanted.dependsOn, old.dependsOn)),
    );
  if (!equal(old.requirements, wanted.requirements))
    doc = withPhaseLabel(doc, named, LABELS.requirements, 'Requirements', wanted.requirements.join(', ') || 'None');
  if (!equal(old.successCriteria, wanted.successCriteria))
    doc = withCriteria(doc, { ...old, name }, wanted.successCriteria);
  return old.status === wanted.status ? doc : withPhaseStatus(doc, key, wanted.status);
}

export function writeRoadmap(before: Doc, { overview, phases }: RoadmapMd): Doc {
  const known = readRoadmap(before);
  let doc = known.overview === overview ? before : withProse(before, OVERVIEW, overview, true);
  const keys = phases.map(keyOf);
  const removed = readPhases(doc).flatMap(({ key, mentions }) => (keys.includes(key) ? [] : mentions));
  for (const mention of removed.sort((a, b) => b.start - a.start))
    doc = mention.section ? withoutSection(doc, mention.section) : replaceLines(doc, mention, []);
  const unchanged = new Set(known.phases.map((phase) => JSON.stringify(phase)));
  return phases.filter((phase) => !unchanged.has(JSON.stringify(phase))).reduce(withPhase, doc);
}
