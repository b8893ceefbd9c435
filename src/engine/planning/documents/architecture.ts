import { collapseSpace } from '../../../base/text.ts';
import type { ArchitectureMd } from '../models.ts';
import type { Doc, Section } from './doc.ts';
import {
  appendParagraph,
  type PathStep,
  sectionAt,
  withLabel,
  withList,
  withoutSection,
  withProse,
  withSection,
} from './edits.ts';

const OVERVIEW: PathStep[] = [[/overview/, 'Overview']];
const COMPONENTS: PathStep[] = [[/components/, 'Components']];
const DATA_FLOW: PathStep[] = [[/data flow/, 'Data Flow']];
const BUILD_ORDER: PathStep[] = [[/build order/, 'Build Order']];
const LABELS = {
  description: ['description', 'Description'],
  boundaries: ['boundaries', 'Boundaries'],
  dependsOn: ['depends on|dependencies', 'Depends on'],
} as const;

export const ARCHITECTURE_OUTLINE = `# Architecture

## Overview

## Components

<!-- An example:
### Checkout
- **Description**: Turns a cart into a paid order
- **Boundaries**: Only this component talks to the payment provider
- **Depends on**: Catalog
-->

## Data Flow

## Build Order
`;

export const architectureSections = (doc: Doc): (Section | undefined)[] =>
  [OVERVIEW, COMPONENTS, DATA_FLOW, BUILD_ORDER].map((path) => sectionAt(doc, path));

function componentSections(doc: Doc): Section[] {
  const parent = sectionAt(doc, COMPONENTS);
  return parent ? doc.within(parent).filter(({ level }) => level === parent.level + 1) : [];
}

function componentAt(doc: Doc, section: Section): ArchitectureMd['components'][number] {
  const own = doc.ownRange(section);
  const [description, boundaries, dependsOn] = Object.values(LABELS).map(([names]) => doc.findLabel(own, names));
  const names = doc.valueOf(dependsOn);
  return {
    name: section.title,
    description: description
      ? doc.valueOf(description)
      : collapseSpace(doc.prose(own).split(/\n(?:\n|- |\*\*)|^- |^\*\*/)[0] ?? ''),
    boundaries: doc.valueOf(boundaries),
    dependsOn: /^(nothing|none)\b/i.test(names)
      ? []
      : names
          .split(',')
          .map((name) => name.trim())
          .filter(Boolean),
  };
}

export function readArchitecture(doc: Doc): ArchitectureMd {
  return {
    overview: doc.prose(sectionAt(doc, OVERVIEW)),
    components: componentSections(doc).map((section) => componentAt(doc, section)),
    dataFlow: doc.prose(sectionAt(doc, DATA_FLOW)),
    buildOrder: doc.list(sectionAt(doc, BUILD_ORDER)).map(({ text }) => text),
  };
}

export function writeArchitecture(before: Doc, { overview, components, dataFlow, buildOrder }: ArchitectureMd): Doc {
  let doc = withProse(before, OVERVIEW, overview);
  const names = components.map(({ name }) => collapseSpace(name));
  for (const section of componentSections(doc).reverse())
    if (!names.includes(section.title)) doc = withoutSection(doc, section);
  for (const [at, component] of components.entries()) {
    const find = (): Section | undefined => componentSections(doc).find(({ title }) => title === names[at]);
    if (!find()) {
      const [grown, parent] = withSection(doc, COMPONENTS);
      doc = appendParagraph(grown, parent, [`${'#'.repeat(parent.level + 1)} ${names[at]}`]);
    }
    for (const [key, [labels, label]] of Object.entries(LABELS)) {
      const section = find();
      const [old, value] = [section && componentAt(doc, section), component].map((each) =>
        [each?.[key as keyof typeof LABELS]].flat().join(', '),
      );
      if (section && old !== value) doc = withLabel(doc, section, labels, `- **${label}**:`, value ?? '');
    }
  }
  return withList(withProse(doc, DATA_FLOW, dataFlow), BUILD_ORDER, buildOrder, (at) => `${at + 1}. `);
}
