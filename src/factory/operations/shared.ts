import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { findRepo } from '../../base/git/repo.ts';
import type { Context } from '../../base/operations/context.ts';
import { optionalText } from '../../base/operations/fields.ts';
import type { RepoLocation } from '../connection.ts';
import { REPO_FLAG } from '../places.ts';

export const repoField = optionalText.describe(REPO_FLAG.description);
export const issueField = z.string().describe("an issue's number or address");

/** Locates the repository. A workflow's job has no checkout, so the folder need not be in git. */
export async function locateRepo({ folder }: Context, { repo }: { repo?: string }): Promise<RepoLocation> {
  if (!statOf(folder)) throw new TendError('no such folder.', { place: { file: folder } });
  return { repo: await findRepo(folder), named: repo };
}

/** Reads an issue's number, which may also be given as `#12` or as the issue's address. */
export function issueNumber(typed: string): number {
  const number = Number(/^(?:#|https?:\/\/\S+\/(?:issues|pulls)\/)?(\d{1,15})(?:#[\w-]+)?$/.exec(typed.trim())?.[1]);
  if (number > 0) return number;
  throw new TendError(`"${typed}" is not an issue's number.`);
}
