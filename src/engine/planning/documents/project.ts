import { collapseSpace } from '../../../base/text.ts';
import type { ProjectMd } from '../models.ts';
import type { Doc, Section } from './doc.ts';
import {
  type Columns,
  type PathStep,
  replaceLines,
  rowsOf,
  sectionAt,
  withList,
  withProse,
  withRows,
} from './edits.ts';

const CORE_VALUE: PathStep[] = [[/^core value/, 'Core Value']];
const CONTEXT: PathStep[] = [[/^context/, 'Context']];
const CONSTRAINTS: PathStep[] = [[/^constraints/, 'Constraints']];
const DECISIONS: PathStep[] = [[/^key decisions/, 'Key Decisions']];
const REQUIREMENTS: PathStep = [/^requirements/, 'Requirements'];
const LISTS = {
  validated: [[/^validated/, 'Validated'], '- ✓ '],
  active: [[/^active/, 'Active'], '- [ ] '],
  outOfScope: [[/^out[ -]of[ -]scope/, 'Out of Scope'], '- '],
} satisfies Record<string, [PathStep, string]>;
const COLUMNS: Columns = [
  [/^decision/, 'Decision'],
  [/^(rationale|why|reason)/, 'Rationale'],
  [/^outcome/, 'Outcome'],
];

export const PROJECT_OUTLINE = `

## Core Value

## Requirements

### Validated

### Active

<!-- An example:
- [ ] A customer can pay by card
-->

### Out of Scope

## Context

## Constraints

<!-- An example:
- **Hosting**: One small server, with no managed database
-->

## Key Decisions
`;

/** Returns the path to a list of requirements, which some documents have at the top level. */
const pathTo = (doc: Doc, step: PathStep): PathStep[] =>
  !sectionAt(doc, [REQUIREMENTS, step]) && sectionAt(doc, [step]) ? [step] : [REQUIREMENTS, step];

export const projectSections = (doc: Doc): (Section | undefined)[] =>
  [CORE_VALUE, CONTEXT, CONSTRAINTS, DECISIONS, [REQUIREMENTS]].map((path) => sectionAt(doc, path));

export function readProject(doc: Doc): ProjectMd {
  const listAt = (path: PathStep[]): string[] => doc.list(sectionAt(doc, path)).map(({ text }) => text);
  const listOf = (name: keyof typeof LISTS): string[] => listAt(pathTo(doc, LISTS[name][0]));
  return {
    name: doc.title?.title ?? '',
    coreValue: doc.prose(sectionAt(doc, CORE_VALUE)),
    requirements: { validated: listOf('validated'), active: listOf('active'), outOfScope: listOf('outOfScope') },
    constraints: listAt(CONSTRAINTS),
    context: doc.prose(sectionAt(doc, CONTEXT)),
    keyDecisions: rowsOf(doc, sectionAt(doc, DECISIONS), COLUMNS).map(
      ([decision = '', rationale = '', outcome = '']) => ({ decision, rationale, outcome }),
    ),
  };
}

export function writeProject(before: Doc, project: ProjectMd): Doc {
  const { title } = before;
  const heading = `# ${collapseSpace(project.name)}`;
  let doc = before;
  if ((title?.title ?? '') !== project.name)
    doc = title
      ? replaceLines(before, { start: title.start - 1, end: title.start }, [heading])
      : replaceLines(before, { start: 0, end: 0 }, [heading, '']);
  doc = withProse(doc, CORE_VALUE, project.coreValue);
  const lists = Object.entries(LISTS).map(([name, [step, lead]]) => {
    const texts = project.requirements[name as keyof typeof LISTS].map(collapseSpace);
    const items = before.list(sectionAt(before, pathTo(before, step)));
    return { step, lead, texts, leaving: items.filter(({ text }) => !texts.includes(collapseSpace(text))) };
  });
  const staying = lists.flatMap(({ texts }) => texts);
  for (const { step, lead, texts } of lists) {
    const arriving = lists.flatMap((other) => (other.step === step ? [] : other.leaving));
    doc = withList(doc, pathTo(doc, step), texts, () => lead, { arriving, staying });
  }
  doc = withProse(doc, CONTEXT, project.context);
  doc = withList(doc, CONSTRAINTS, project.constraints, () => '- ');
  return withRows(
    doc,
    DECISIONS,
    COLUMNS,
    project.keyDecisions.map(({ decision, rationale, outcome }) => [decision, rationale, outcome]),
  );
}
