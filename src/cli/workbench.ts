import { setFlagsFromString } from 'node:v8';
import { TendError } from '../base/errors.ts';
import { openRepo, type Repo } from '../base/git/repo.ts';
import type { Destination } from '../base/inbox-item.ts';
import { createContext } from '../base/operations/context.ts';
import { exitCleanlyAfterHangUp } from '../base/signals.ts';
import { takeSnapshot } from '../workspace/snapshot.ts';
import { folderOf, type GlobalFlags } from './global-flags.ts';
import type { ExitCode } from './output.ts';

/** `vault` and `repo` are the flags of the `kb` and `factory` groups, and the demo gives `tips`. */
export type ScreenFlags = GlobalFlags & { vault?: string; repo?: string; tips?: Record<string, string[]> };

/** The workbench follows a repository, and keeps its undo records there. */
async function vaultInGit(flags: ScreenFlags): Promise<{ repo: Repo; folder: string }> {
  const { target, place } = await (await import('../kb/operations/shared.ts')).locateVault(
    createContext(folderOf(flags)),
    flags,
  );
  if ('gitDir' in target) return { repo: target, folder: place.folder };
  const reason =
    'the screen needs the vault to be in a git repository: run `git init` there. The kb commands work without.';
  throw new TendError(reason, { place: { file: place.root } });
}

function limitHeapGrowth(): void {
  // A merge makes much short-lived garbage. Letting V8 grow its young heap for that costs 25 MB and saves no time.
  setFlagsFromString('--semi-space-growth-factor=1');
  // The old heap would otherwise grow by 40 MB of garbage between collections.
  setFlagsFromString('--heap-growing-percent=20');
}

export async function startWorkbench(
  flags: ScreenFlags,
  screen?: string,
  destination?: Destination,
  opened?: Repo,
): Promise<ExitCode> {
  const named = flags.vault === undefined ? undefined : await vaultInGit(flags);
  const repo = Promise.resolve(named?.repo ?? opened ?? openRepo(folderOf(flags)));
  // The flags wait for the imports, because Node loads its own modules more slowly once one has changed.
  const loading = import('../screens/shell/launch.tsx').finally(limitHeapGrowth);
  const [snapshot, { openWorkbench }] = await Promise.all([repo.then(takeSnapshot), loading]);
  await openWorkbench({
    snapshot,
    screen,
    destination,
    named: { vault: named?.folder, repository: flags.repo },
    readOnly: Boolean(flags.readOnly),
    tips: flags.tips,
  });
  // Each of Ink's frames makes megabytes of garbage. With a small young heap, that would slow every key.
  setFlagsFromString('--semi-space-growth-factor=2');
  return 0;
}

/** Opens the workbench for a bare `tend`, which does not go through the argument parser. */
export function startAsProcess(): Promise<ExitCode> {
  exitCleanlyAfterHangUp();
  return startWorkbench({});
}
