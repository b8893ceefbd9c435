import { realpathSync } from 'node:fs';
import type { Finding } from '../base/findings.ts';
import { createContext } from '../base/operations/context.ts';
import type { Counts } from '../engine/bootstrap/changes.ts';
import { type ContextReport, readStatus, statusReport } from '../engine/bootstrap/status.ts';
import type { ReaderBlock as FaultMatch } from '../ia/matching/lookup.ts';
import type { ReaderBlock as KbContext } from '../kb/context/context.ts';

// Each function loads its system when it is called, and returns what its command prints with --json.

export type { ContextReport, Counts as BootstrapCounts, FaultMatch, KbContext };

/** Checks every system that the repository has, as `tend check` does. */
export async function checkRepository(folder: string): Promise<Finding[]> {
  const { checkAll } = await import('../workspace/checks.ts');
  return checkAll(createContext(folder, { isReadOnly: true }));
}

/**
 * Merges three versions of an annotation store, as the merge driver does. `reviews` counts the fields left to review.
 */
export async function mergeAnnotations(texts: {
  base?: string;
  ours: string;
  theirs: string;
}): Promise<{ text: string; reviews: number }> {
  const [{ parseVersions }, { countClashes, mergeStores }, { serializeStore }] = await Promise.all([
    import('../engine/annotations/merge/inputs.ts'),
    import('../engine/annotations/merge/store.ts'),
    import('../engine/annotations/store/store.ts'),
  ]);
  const merge = mergeStores(
    parseVersions({ base: texts.base, ours: texts.ours, theirs: texts.theirs }, 'the store').versions,
  );
  return { text: serializeStore(merge.store), reviews: countClashes(merge) };
}

/** Reports whether the context files are up to date, as `tend context status` does. */
export async function contextStatus(root: string): Promise<ContextReport> {
  return statusReport(await readStatus(realpathSync.native(root)));
}

/** Writes the context files, as `tend context bootstrap` or `tend context refresh` does. It leaves no undo record. */
export async function bootstrapContext(root: string, { refresh = false } = {}): Promise<Counts> {
  const [{ bootstrapContext: operation }, { perform }] = await Promise.all([
    import('../engine/bootstrap/operations.ts'),
    import('../workspace/perform.ts'),
  ]);
  const { result } = await perform(operation, createContext(root, { caller: 'agent' }), { root: '.', refresh });
  const { before: _verdict, ...counts } = result;
  return counts;
}

/** Finds the published fault for an id or, failing that, for log lines, as `tend ia match` does. */
export async function matchFault(
  root: string,
  { id, lines = [] }: { id?: string; lines?: string[] },
): Promise<FaultMatch> {
  const [{ lookUpFault }, { Reader }] = await Promise.all([
    import('../ia/matching/lookup.ts'),
    import('../ia/files/reader.ts'),
  ]);
  return lookUpFault(new Reader(realpathSync.native(root)), id, lines).block;
}

/**
 * Returns what the vault says about an alert on a device, as `tend kb context` does. `at` is a time such as
 * `2026-05-30T22:00Z`.
 */
export async function kbContext(
  folder: string,
  question: { alert: string; device: string; at?: string },
): Promise<KbContext> {
  const [{ faultContext }, { loadVault }, { requireVault }, { DEFAULT_VAULT }] = await Promise.all([
    import('../fault/kb-context.ts'),
    import('../kb/vault/load.ts'),
    import('../kb/vault/vault.ts'),
    import('../kb/places.ts'),
  ]);
  const root = realpathSync.native(folder);
  return faultContext(requireVault(await loadVault({ root, folder: DEFAULT_VAULT })), root, question).block;
}
