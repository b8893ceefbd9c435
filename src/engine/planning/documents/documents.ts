import { refusal } from '../../../base/errors.ts';
import { collapseSpace } from '../../../base/text.ts';
import {
  type ArchitectureMd,
  DOCUMENTS,
  type DocumentName,
  type ProjectMd,
  type RequirementsMd,
  type RoadmapMd,
} from '../models.ts';
import { ARCHITECTURE_OUTLINE, architectureSections, readArchitecture, writeArchitecture } from './architecture.ts';
import { Doc } from './doc.ts';
import { sectionAt } from './edits.ts';
import { PROJECT_OUTLINE, projectSections, readProject, writeProject } from './project.ts';
import { REQUIREMENTS_OUTLINE, writeRequirements } from './requirement-edits.ts';
import { readRequirements, readTraces, versionSections } from './requirements.ts';
import { OVERVIEW, readPhases, readRoadmap } from './roadmap.ts';
import { CHECKLIST, ROADMAP_OUTLINE, writeRoadmap } from './roadmap-edits.ts';

export interface Models {
  project: ProjectMd;
  roadmap: RoadmapMd;
  requirements: RequirementsMd;
  architecture: ArchitectureMd;
}

interface Format<Model> {
  read(doc: Doc): Model;
  write(doc: Doc, model: Model): Doc;
  outline(name: string): string;
  hasStructure(doc: Doc): boolean;
}

export const FORMATS: { [Name in DocumentName]: Format<Models[Name]> } = {
  project: {
    read: readProject,
    write: writeProject,
    outline: (name) => `# ${name}${PROJECT_OUTLINE}`,
    hasStructure: (doc) => projectSections(doc).some(Boolean),
  },
  roadmap: {
    read: readRoadmap,
    write: writeRoadmap,
    outline: (name) => `# Roadmap: ${name}${ROADMAP_OUTLINE}`,
    hasStructure: (doc) => readPhases(doc).length > 0 || [OVERVIEW, CHECKLIST].some((path) => sectionAt(doc, path)),
  },
  requirements: {
    read: readRequirements,
    write: writeRequirements,
    outline: (name) => `# Requirements: ${name}${REQUIREMENTS_OUTLINE}`,
    hasStructure: (doc) => versionSections(doc).length + readTraces(doc).length > 0,
  },
  architecture: {
    read: readArchitecture,
    write: writeArchitecture,
    outline: () => ARCHITECTURE_OUTLINE,
    hasStructure: (doc) => architectureSections(doc).some(Boolean),
  },
};

/** Flattens a model into a list of values that does not depend on order or spacing. */
function valuesOf(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null)
    return value === undefined || path.endsWith('.category') ? [] : [`${path}: ${collapseSpace(String(value))}`];
  return Object.entries(value)
    .flatMap(([key, inner]) => valuesOf(inner, Array.isArray(value) ? path : `${path}.${key}`))
    .sort();
}

/**
 * Returns the document's text for this model, changing only the lines whose meaning changes. The result is parsed
 * again, and the edit is refused if it does not give the same model.
 */
export function textWith<Name extends DocumentName>(
  name: Name,
  text: string | undefined,
  model: Models[Name],
  projectName: string,
): string {
  const { read, write, outline, hasStructure } = FORMATS[name];
  const doc = new Doc(text?.trim() ? text : outline(projectName));
  if (!hasStructure(doc))
    throw refusal(
      `${DOCUMENTS[name]} has no sections that tend knows, so it is not rewritten. \`tend plan edit ${name}\` edits it as text.`,
    );
  const written = write(doc, model);
  const wanted = valuesOf(model);
  const got = valuesOf(read(written));
  const lost = wanted.find((value, at) => value !== got[at]) ?? got[wanted.length];
  if (lost)
    throw refusal(
      `${DOCUMENTS[name]} cannot store this change, near "${lost.slice(1, 80)}". Run \`tend plan edit ${name}\` to edit it as text.`,
    );
  return written.text;
}
