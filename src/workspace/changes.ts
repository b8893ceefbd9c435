import { fileURLToPath } from 'node:url';
import { codexChanges, cursorChanges, mcpSettingsChanges } from '../agents/mcp-settings.ts';
import { assetUrl } from '../base/assets.ts';
import { applyChanges, recover } from '../base/changes/apply.ts';
import type { Change, ChangeSet } from '../base/changes/change-set.ts';
import { type ChangePreview, previewChanges, unifiedDiff } from '../base/changes/preview.ts';
import type { Rollback } from '../base/changes/recover.ts';
import { planUndo } from '../base/changes/undo.ts';
import type { Repo } from '../base/git/repo.ts';
import { currentDate } from '../base/host.ts';
import { diffDriverChanges, driverChanges } from '../engine/annotations/driver/setup.ts';
import { storeFormat } from '../engine/annotations/store/entry-format.ts';

// The fronts use these wrappers, which supply the format of the annotation store. It is the only file that a change set
// edits entry by entry.

export function apply(repo: Repo, set: ChangeSet, isUndoable = true): Promise<string[]> {
  return applyChanges(repo, set, storeFormat, isUndoable);
}

export function recoverFirst(repo: Repo): Promise<Rollback[]> {
  return recover(repo, storeFormat);
}

/** Previews a recovery, without the bookkeeping steps that every kind of recovery includes. */
export function previewRecovery(set: ChangeSet): ChangePreview[] {
  const isImplied = ({ kind }: Change): boolean =>
    kind === 'interruption' || (kind === 'index' && set.commit !== undefined);
  return preview({ ...set, changes: set.changes.filter((change) => !isImplied(change)) });
}

export function preview(set: ChangeSet): ChangePreview[] {
  return previewChanges(set, storeFormat);
}

export const diffOf = (set: ChangeSet): string[] => preview(set).flatMap(unifiedDiff);

/** Returns what a command's JSON says about its change. */
export function changeReport(set: ChangeSet, isApplied: boolean): object {
  const changes = preview(set).map((change) => ({ target: change.target, diff: unifiedDiff(change).join('\n') }));
  return { title: set.title, applied: isApplied && changes.length > 0, changes };
}

export function planLatestUndo(repo: Repo): Promise<ChangeSet> {
  return planUndo(repo, storeFormat, currentDate());
}

export const SETUP_PARTS = ['driver', 'mcp', 'diff', 'hooks', 'codex', 'cursor'] as const;
export type SetupPart = (typeof SETUP_PARTS)[number];

/** Plans one part or, by default, the merge driver and the MCP server. The other parts change more than most people expect. */
export async function planSetup(repo: Repo, only?: SetupPart): Promise<ChangeSet> {
  const program = { node: process.execPath, script: fileURLToPath(assetUrl('main.js')) };
  const planners: Record<SetupPart, () => Change[] | Promise<Change[]>> = {
    driver: () => driverChanges(repo, program),
    mcp: () => mcpSettingsChanges(repo),
    diff: () => diffDriverChanges(repo, program),
    hooks: async () => (await import('../agents/hooks/install.ts')).hookChanges(repo),
    codex: () => codexChanges(repo),
    cursor: () => cursorChanges(repo),
  };
  const parts: SetupPart[] = only ? [only] : ['driver', 'mcp'];
  const changes: Change[] = [];
  for (const part of parts) changes.push(...(await planners[part]()));
  return { title: 'set up tend', changes };
}
