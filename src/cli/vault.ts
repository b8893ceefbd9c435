import { dirname, relative, sep } from 'node:path';
import { orProblem, TendError } from '../base/errors.ts';
import { followLinks, statOf } from '../base/files.ts';
import { type Repo, repoAround } from '../base/git/repo.ts';
import { DEFAULT_VAULT, type VaultPlace } from '../kb/places.ts';
import type { Target } from './changes.ts';
import { type Options, pathFrom, repoFrom } from './options.ts';

/** The repository's vault, or the one that `--vault` names, which need not be in git. */
export async function vaultPlaceFrom(options: Options): Promise<{ target: Target; place: VaultPlace }> {
  if (options.vault === undefined) {
    const repo = await orProblem(repoFrom(options));
    if (repo instanceof TendError)
      throw statOf(pathFrom(options, '.obsidian'))
        ? new TendError(`${repo.message} For the vault in this folder, add \`--vault .\`.`)
        : repo;
    return { target: repo, place: { root: repo.root, folder: DEFAULT_VAULT } };
  }
  // As an unset variable leaves it. It would mean the current folder.
  if (options.vault === '') throw new TendError('--vault is empty. Name a folder.');
  const path = followLinks(pathFrom(options, options.vault));
  // `init` makes the folders that are missing, in the repository of the nearest one that is there.
  let existing = path;
  while (!statOf(existing)) existing = dirname(existing);
  if (statOf(existing)?.isFile())
    throw new TendError('is a file, and a vault is a folder.', {
      place: { file: existing === path ? options.vault : existing },
    });
  const target = (await repoAround(existing)) ?? { root: path };
  return { target, place: { root: target.root, folder: relative(target.root, path).split(sep).join('/') } };
}

/** The workbench follows a repository, and keeps its undo records there. */
export async function vaultInGit(options: Options): Promise<{ repo: Repo; folder: string }> {
  const { target, place } = await vaultPlaceFrom(options);
  if ('gitDir' in target) return { repo: target, folder: place.folder };
  throw new TendError(
    'the screen needs the vault to be in a git repository: run `git init` there. The kb commands work without.',
    {
      place: { file: place.root },
    },
  );
}
