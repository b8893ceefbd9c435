import { realpathSync } from 'node:fs';
import { applyChanges, recover } from '../base/changes/apply.ts';
import type { Change, ChangeSet } from '../base/changes/change-set.ts';
import { type ChangePreview, previewChanges } from '../base/changes/preview.ts';
import type { Rollback } from '../base/changes/recover.ts';
import { planUndo } from '../base/changes/undo.ts';
import type { Repo } from '../base/git/repo.ts';
import { mcpSettingsChanges } from '../engine/agents/mcp-settings.ts';
import { driverChanges } from '../engine/annotations/driver/setup.ts';
import { storeFormat } from '../engine/annotations/store/entry-format.ts';

// Change sets as the fronts use them: knowing the one file whose entries change singly.

export const NOTHING_TO_TAKE = "The model's result changes nothing. What was written meanwhile is kept.";

export function apply(repo: Repo, set: ChangeSet): Promise<string[]> {
  return applyChanges(repo, set, storeFormat);
}

export function recoverFirst(repo: Repo): Promise<Rollback[]> {
  return recover(repo, storeFormat);
}

/** Leaves out the step that every way out of an interruption has. */
export function previewRecovery(set: ChangeSet): ChangePreview[] {
  const isImplied = ({ kind }: Change): boolean =>
    kind === 'interruption' || (kind === 'index' && set.commit !== undefined);
  return preview({ ...set, changes: set.changes.filter((change) => !isImplied(change)) });
}

export function preview(set: ChangeSet): ChangePreview[] {
  return previewChanges(set, storeFormat);
}

export function planLatestUndo(repo: Repo): Promise<ChangeSet> {
  return planUndo(repo, storeFormat, new Date());
}

export async function planSetup(repo: Repo, only?: 'driver' | 'mcp'): Promise<ChangeSet> {
  const driver =
    only === 'mcp'
      ? []
      : await driverChanges(repo, { node: process.execPath, script: realpathSync(process.argv[1] ?? '') });
  return { title: 'set up tend', changes: [...driver, ...(only === 'driver' ? [] : mcpSettingsChanges(repo))] };
}
