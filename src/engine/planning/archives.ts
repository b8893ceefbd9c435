import { join, posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { namesIn, pathInside, readText } from '../../base/files.ts';
import { plainText } from '../../base/text.ts';
import { Doc } from './documents/doc.ts';
import { type ParsedRequirement, parseRequirements } from './documents/requirements.ts';
import { readPhases } from './documents/roadmap.ts';
import { DOCUMENTS, type DocumentName } from './models.ts';
import { FOREIGN_FOLDERS, PLANNING_FOLDER } from './places.ts';
import type { Planning } from './reading.ts';
import { MAX_DOCUMENT_BYTES } from './registry.ts';

/** Returns a document's copies from finished milestones, which GSD keeps as `milestones/v1.0-ROADMAP.md`. */
function archivesOf({ registry: { root }, project }: Planning, document: DocumentName): Doc[] {
  // A migration takes only the four documents, so the first project's archives may still be where it came from.
  const wasMigrated = project.isFirst && project.kind !== 'foreign';
  const folders = [project.folder, ...(wasMigrated ? [PLANNING_FOLDER, ...FOREIGN_FOLDERS] : [])];
  const files = folders.flatMap((folder) =>
    namesIn(join(root, folder, 'milestones'))
      .filter((name) => name.toLowerCase().endsWith(DOCUMENTS[document].toLowerCase()))
      .map((name) => posix.join(folder, 'milestones', name)),
  );
  return files.flatMap((file) => {
    const text = attempt(() => readText(pathInside(root, file), file, MAX_DOCUMENT_BYTES));
    return text instanceof TendError ? [] : new Doc(plainText(text ?? ''));
  });
}

export const archivedRequirements = (planning: Planning): ParsedRequirement[] =>
  archivesOf(planning, 'requirements').flatMap(parseRequirements);

/** An archive also lists what was put off to v2, which a later milestone has yet to define. */
export const archivedIds = (planning: Planning): Set<string> =>
  new Set(
    archivedRequirements(planning).flatMap(({ id, definitions }) => (definitions[0]?.version === 'v2' ? [] : id)),
  );

export const archivedPhases = (planning: Planning): Set<string> =>
  new Set(archivesOf(planning, 'roadmap').flatMap((doc) => readPhases(doc).map(({ key }) => key)));
