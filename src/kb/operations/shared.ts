import { dirname, relative, sep } from 'node:path';
import * as z from 'zod';
import { attemptAsync, TendError } from '../../base/errors.ts';
import { followLinks, statOf } from '../../base/files.ts';
import { findRepo } from '../../base/git/repo.ts';
import { type Context, oncePerFront, pathFrom } from '../../base/operations/context.ts';
import { field, optionalText } from '../../base/operations/fields.ts';
import type { Target } from '../../base/operations/operation.ts';
import { DEFAULT_VAULT, type VaultPlace } from '../places.ts';
import { MODES } from '../search/query.ts';
import { loadVault } from '../vault/load.ts';
import { requireVault, type Vault } from '../vault/vault.ts';

export const vaultField = field(optionalText, 'any Obsidian vault', { only: 'command', isWorkFolder: true });
export const modeField = z.enum(MODES).optional().describe('how much is read; standard by default');
export const pageName = z.string().describe("a page's name, alias or path");

interface InVault {
  vault?: string;
}

/** Returns the repository's vault, or the one that the input names, which need not be in git. */
export async function locateVault(
  context: Context,
  { vault }: InVault,
): Promise<{ target: Target; place: VaultPlace }> {
  if (vault === undefined) {
    const repo = await attemptAsync(context.repo());
    if (!(repo instanceof TendError)) return { target: repo, place: { root: repo.root, folder: DEFAULT_VAULT } };
    const isVault = statOf(pathFrom(context, '.obsidian'));
    throw isVault ? new TendError(`${repo.message} For the vault in this folder, add \`--vault .\`.`) : repo;
  }
  // An unset shell variable leaves it empty, and that would mean the current folder.
  if (vault === '') throw new TendError('--vault is empty. Name a folder.');
  const path = followLinks(pathFrom(context, vault));
  // `init` makes the folders that are missing, in the repository of the nearest one that is there.
  let existing = path;
  while (!statOf(existing)) existing = dirname(existing);
  if (statOf(existing)?.isFile())
    throw new TendError('is a file, and a vault is a folder.', {
      place: { file: existing === path ? vault : existing },
    });
  const target = (await findRepo(existing)) ?? { root: path };
  return { target, place: { root: target.root, folder: relative(target.root, path).split(sep).join('/') } };
}

const vaultCache = oncePerFront((): { vault?: Vault } => ({}));

/** Reads the vault's folder as it is now, even if it is empty. Only the pages that changed since the last call are parsed. */
export async function readVault(context: Context, input: InVault): Promise<{ target: Target; vault: Vault }> {
  const { target, place } = await locateVault(context, input);
  const latest = vaultCache(context);
  latest.vault = await loadVault(place, latest.vault);
  return { target, vault: latest.vault };
}

/** Reads the vault like `readVault`, but throws if its folder does not exist. */
export async function openVault(context: Context, input: InVault): Promise<{ target: Target; vault: Vault }> {
  const { target, vault } = await readVault(context, input);
  return { target, vault: requireVault(vault) };
}

/** Caches a vault that a front has already read, so that the next operation need not parse it again. */
export function shareVault(context: Context, vault: Vault): void {
  vaultCache(context).vault = vault;
}
