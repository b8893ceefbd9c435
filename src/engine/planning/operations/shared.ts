import { relative, sep } from 'node:path';
import * as z from 'zod';
import { TendError } from '../../../base/errors.ts';
import { followLinks, statOf } from '../../../base/files.ts';
import { errorsIn, formatFinding } from '../../../base/findings.ts';
import { findRepo, type Repo } from '../../../base/git/repo.ts';
import { type Context, pathFrom } from '../../../base/operations/context.ts';
import { field, optionalText } from '../../../base/operations/fields.ts';
import { DOCUMENTS } from '../models.ts';
import { PLANNING_FOLDER } from '../places.ts';
import { type Planning, readPlanning } from '../reading.ts';
import { documentsIn, type Registry, readRegistry } from '../registry.ts';

/** A language model sends a phase as a number, but `2.10` must be a string, so both are accepted. */
export const phaseNumber = z.union([z.string(), z.number()]).transform(String);

export const projectFields = {
  project: field(optionalText, "the project's slug; by default, the active one", {
    value: 'slug',
    conflictsWith: ['dir'],
  }),
  dir: field(optionalText, 'any folder of such documents, such as .planning', { only: 'command', isWorkFolder: true }),
};

export const errorsOf = ({ findings }: Registry): string[] => errorsIn(findings).map(formatFinding);

/** Reads the project that the input names. A folder given as `dir` need not be in git, and there is then no repository. */
export async function openProject(
  context: Context,
  { project, dir }: { project?: string; dir?: string },
): Promise<{ repo: Repo | undefined; planning: Planning }> {
  if (dir === undefined) {
    const repo = await context.repo();
    const planning = await readPlanning(repo.root, { project }).catch((error: unknown) => {
      // A config.json that cannot be read names no active project, and that is the thing to fix.
      for (const problem of errorsOf(readRegistry(repo.root))) context.commandLine?.say(problem);
      throw error;
    });
    return { repo, planning };
  }
  const path = followLinks(pathFrom(context, dir));
  if (!statOf(path)?.isDirectory()) throw new TendError('no such folder.', { place: { file: dir } });
  const repo = await findRepo(path);
  const root = repo?.root ?? path;
  const folder = relative(root, path).split(sep).join('/') || '.';
  const hasDocuments = documentsIn(root, folder).length > 0;
  if (!hasDocuments && folder !== PLANNING_FOLDER)
    throw new TendError(`holds none of ${Object.values(DOCUMENTS).join(', ')}.`, { place: { file: dir } });
  return { repo, planning: await readPlanning(root, hasDocuments ? { folder } : {}) };
}
