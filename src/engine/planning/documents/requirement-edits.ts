import { TendError } from '../../../base/errors.ts';
import { equal, type Json } from '../../../base/json.ts';
import { nearest } from '../../../base/nearest.ts';
import { collapseSpace } from '../../../base/text.ts';
import type { RequirementStatus, RequirementsMd } from '../models.ts';
import { type Doc, type Section, withoutParentheses } from './doc.ts';
import {
  appendParagraph,
  replaceLines,
  replaceSpans,
  rowsOf,
  sectionAt,
  withList,
  withRows,
  withSection,
} from './edits.ts';
import {
  EXCLUSION_COLUMNS,
  OUT_OF_SCOPE,
  type ParsedRequirement,
  parseRequirements,
  phasesIn,
  readDefinitions,
  readRequirements,
  statementsOf,
  TRACE_COLUMNS,
  TRACEABILITY,
  type Version,
  versionSections,
} from './requirements.ts';
import { idsIn } from './roadmap.ts';
import { REQUIREMENT_VOCABULARY, statusEdits } from './statuses.ts';

export const REQUIREMENTS_OUTLINE = `

## v1 Requirements

<!-- An example:
### Payment
- [ ] **PAY-01**: A card can be charged
-->

## v2 Requirements

## Out of Scope

## Traceability
`;

export function requirementNamed(doc: Doc, typed: string): ParsedRequirement {
  const all = parseRequirements(doc);
  const found =
    all.find(({ id }) => id === typed.trim()) ?? all.find(({ id }) => id.toLowerCase() === typed.trim().toLowerCase());
  const [guess] = found
    ? []
    : nearest(
        typed,
        all.map(({ id }) => id),
        1,
      );
  if (!found) throw new TendError(`there is no requirement ${typed}.${guess ? ` Did you mean ${guess}?` : ''}`);
  if (found.definitions.length > 1) throw new TendError(`${found.id} is defined more than once. Rename one first.`);
  return found;
}

const traceRow = (id: string, phase: string | number | null | undefined, status: RequirementStatus): string[] => [
  id,
  phase === null || phase === undefined ? '—' : `Phase ${phase}`,
  REQUIREMENT_VOCABULARY.words[status][1],
];

export function withTraceRow(doc: Doc, id: string, phase: string | undefined, status: RequirementStatus): Doc {
  const rows = rowsOf(doc, sectionAt(doc, TRACEABILITY), TRACE_COLUMNS);
  return withRows(doc, TRACEABILITY, TRACE_COLUMNS, [...rows, traceRow(id, phase, status)]);
}

/**
 * Sets a requirement's status everywhere it is stated. If no place can express it, a traceability row is added for
 * `phase`.
 */
export function withRequirementStatus(doc: Doc, typed: string, status: RequirementStatus, phase?: string): Doc {
  const requirement = requirementNamed(doc, typed);
  const { id, traces } = requirement;
  const spans = statusEdits(REQUIREMENT_VOCABULARY, statementsOf(requirement), status);
  const shared = traces.find(({ ids, line }) => ids.length > 1 && spans.some(([span]) => span.line === line));
  if (shared)
    throw new TendError(`${id} shares the row "${shared.written}" with others. Give it a row of its own first.`);
  const changed = replaceSpans(doc, spans);
  if (requirementNamed(changed, id).status === status) return changed;
  const extended = withTraceRow(changed, id, phase, status);
  if (requirementNamed(extended, id).status === status) return extended;
  throw new TendError('the traceability table has no Status column. Add one first.');
}

function withCategory(doc: Doc, version: Version, category: string): [Doc, Section] {
  const sections = versionSections(doc).flatMap(([name, section]) => (name === version ? section : []));
  const [extended, parent] = sections[0]
    ? [doc, sections[0]]
    : withSection(doc, [[new RegExp(`^${version} requirements`), `${version} Requirements`]]);
  const known = sections.flatMap((section) => doc.within(section)).find(({ title }) => title === category);
  if (known || category === '') return [extended, known ?? parent];
  return withCategory(
    appendParagraph(extended, parent, [`${'#'.repeat(parent.level + 1)} ${category}`]),
    version,
    category,
  );
}

function withDefinitions(before: Doc, model: RequirementsMd): Doc {
  const wanted = (['v1', 'v2'] as const).flatMap((version) =>
    model[version].flatMap(({ category, items }) =>
      items.map((item) => ({ ...item, version, category: collapseSpace(category) })),
    ),
  );
  let doc = before;
  const kept = new Set<string>();
  const moved = new Map<string, string[]>();
  for (const old of readDefinitions(doc).reverse()) {
    const now = wanted.find(
      ({ id, version, category }) => id === old.id && version === old.version && category === old.category,
    );
    const lead = (doc.lines[old.start] ?? '').match(/^.*?[A-Z].*?(?::\*\*|:|[—–]| - )/)?.[0];
    const reworded = ({ description }: { description: string }): string[] =>
      description === old.description
        ? doc.lines.slice(old.start, old.end)
        : [`${lead ?? `- **${old.id}**:`} ${collapseSpace(description)}`];
    const elsewhere = now ? undefined : wanted.find(({ id }) => id === old.id);
    // Requirements that are nested under this one have their own entries, and stay.
    const notes = doc.notesOf(old);
    const isParent =
      Boolean(elsewhere) && readDefinitions(doc).some(({ start }) => start >= notes.start && start < notes.end);
    const end = elsewhere && !isParent ? notes.end : old.end;
    if (now) kept.add(old.id);
    if (elsewhere) {
      const lines = [...reworded(elsewhere), ...doc.lines.slice(old.end, end)];
      moved.set(
        old.id,
        lines.map((line) => line.replace(new RegExp(`^\\s{0,${old.indent}}`), '')),
      );
    }
    if (now?.description !== old.description)
      doc = replaceLines(doc, { start: old.start, end }, now ? reworded(now) : []);
  }
  for (const [at, { id, description, version, category }] of wanted.entries()) {
    if (kept.has(id)) continue;
    const [extended, section] = withCategory(doc, version, category);
    const siblings = readDefinitions(extended).filter((each) => each.version === version && each.category === category);
    const previous = siblings.find((each) => each.id === wanted[at - 1]?.id);
    const place = previous ? extended.notesOf(previous).end : siblings[0]?.start;
    const [first = `- **${id}**: ${collapseSpace(description)}`, ...rest] = moved.get(id) ?? [];
    const lines = [version === 'v1' ? first.replace(/^[-*+] (?!\[|\s)/, '$&[ ] ') : first, ...rest];
    doc =
      place === undefined
        ? appendParagraph(extended, extended.ownRange(section), lines)
        : replaceLines(extended, { start: place, end: place }, lines);
  }
  return doc;
}

/**
 * Returns the new traceability rows. Cells keep their wording, and a range of ids stays one row while all of it is in
 * one phase. The caller sets the statuses afterwards.
 */
function traceRows(doc: Doc, wanted: RequirementsMd['traceability']): string[][] {
  const old = rowsOf(doc, sectionAt(doc, TRACEABILITY), TRACE_COLUMNS).map((row) => {
    const [key] = phasesIn(row[1] ?? '');
    return { row, ids: idsIn(withoutParentheses(row[0] ?? '')), phase: key ? Number.parseFloat(key) : null };
  });
  const rows = wanted.flatMap(({ requirement, phase, status }) => {
    const fresh = traceRow(requirement, phase, status);
    const own = old.filter(({ ids }) => ids.includes(requirement));
    const was = own.find((each) => each.phase === phase) ?? own[0];
    if (!was?.ids.every((id) => wanted.some((other) => other.requirement === id && other.phase === phase)))
      return [fresh];
    return requirement === was.ids[0] ? [was.phase === phase ? was.row : was.row.with(1, fresh[1] ?? '')] : [];
  });
  // A row that names no requirement, such as a total, is not in the model.
  for (const [at, { row, ids }] of old.entries())
    if (ids.length === 0) rows.splice(at === old.length - 1 ? rows.length : at, 0, row);
  return rows;
}

export function writeRequirements(before: Doc, model: RequirementsMd): Doc {
  const old = readRequirements(before);
  const isSame = (a: object, b: object): boolean => equal(a as Json, b as Json);
  let doc = withDefinitions(before, model);
  if (!isSame(old.outOfScope, model.outOfScope)) {
    const rows = model.outOfScope.map(({ feature, reason }) => [feature, reason]);
    const isList = doc.list(sectionAt(doc, OUT_OF_SCOPE)).length > 0;
    doc = isList
      ? withList(
          doc,
          OUT_OF_SCOPE,
          rows.map((row) => row.filter(Boolean).join(' — ')),
          () => '- ',
        )
      : withRows(doc, OUT_OF_SCOPE, EXCLUSION_COLUMNS, rows);
  }
  const placesOf = ({ traceability }: RequirementsMd): object =>
    traceability.map(({ requirement, phase }) => [requirement, phase]);
  if (!isSame(placesOf(old), placesOf(model)))
    doc = withRows(doc, TRACEABILITY, TRACE_COLUMNS, traceRows(doc, model.traceability));
  const changed = model.traceability.filter(
    ({ requirement, status }) =>
      !old.traceability.some((row) => row.requirement === requirement && row.status === status),
  );
  return changed.reduce((edited, { requirement, status }) => withRequirementStatus(edited, requirement, status), doc);
}
