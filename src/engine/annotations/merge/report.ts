import { WHOLE_ENTRY } from '../store/field-path.ts';
import { previewOf, SIDES, type Side } from '../store/markers.ts';
import type { WorkingStore } from '../working-store.ts';
import type { BaseSource } from './from-conflict.ts';
import { FILE_ID, type Outcome } from './store.ts';
import { type Clash, otherSide } from './three-way.ts';

export interface ConflictRecord {
  nodeId: string;
  field: string;
  chosen: Side;
  reason: string;
  oursPreview?: string;
  theirsPreview?: string;
}

/** This is the result of repovine's `merge_annotations` tool. */
export interface MergeReport {
  status: 'merged' | 'normalized' | 'no-conflict' | 'dry-run';
  filePath: string;
  wroteFile: boolean;
  autoMerged: number;
  added: number;
  deleted: number;
  unchanged: number;
  annotationConflicts: ConflictRecord[];
  baseSource?: BaseSource;
  deletedNodeIds?: string[];
  baseWarning?: string;
  indexUnmerged?: boolean;
  message?: string;
}

export const NO_BASE_WARNING =
  'No common ancestor was found, so an annotation that one side deleted is kept, and every difference is a review.';

function recordOf({ id, newer }: Outcome, clash: Clash): ConflictRecord {
  const { path, ours, theirs } = clash;
  const deleter = SIDES.find((side) => clash[side] === undefined);
  const isWhole = path === WHOLE_ENTRY || id === FILE_ID;
  const fieldKind = Array.isArray(ours) ? 'list' : 'scalar field';
  const kind = isWhole ? 'annotation' : fieldKind;
  return {
    nodeId: id,
    field: path.startsWith(WHOLE_ENTRY) ? path : `annotation.${path}`,
    chosen: deleter ? otherSide(deleter) : newer,
    reason: deleter
      ? `${deleter} deleted ${isWhole ? 'annotation' : 'field'} while ${otherSide(deleter)} changed it`
      : `both sides changed this ${kind} differently`,
    oursPreview: ours === undefined ? undefined : previewOf(ours),
    theirsPreview: theirs === undefined ? undefined : previewOf(theirs),
  };
}

export function mergeReport(
  { path, store, unwritten, isUnmerged }: WorkingStore,
  changesFile: boolean,
  dryRun: boolean,
): MergeReport {
  const outcomes = unwritten?.merge.outcomes ?? [];
  const idsOf = (kind: Outcome['kind']): string[] =>
    outcomes
      .filter((outcome) => outcome.kind === kind)
      .map(({ id }) => id)
      .sort();
  const statusIfWritten = unwritten ? 'merged' : 'normalized';
  const statusIfChanged = dryRun ? 'dry-run' : statusIfWritten;
  const deleted = idsOf('deleted');
  return {
    status: changesFile ? statusIfChanged : 'no-conflict',
    filePath: path,
    wroteFile: changesFile && !dryRun,
    autoMerged: idsOf('changed').length,
    added: idsOf('added').length,
    deleted: deleted.length,
    unchanged: unwritten?.merge.unchanged ?? store.entries.size,
    annotationConflicts: outcomes.flatMap((outcome) => outcome.clashes.map((clash) => recordOf(outcome, clash))),
    baseSource: unwritten?.baseSource,
    deletedNodeIds: deleted.length > 0 ? deleted : undefined,
    baseWarning: unwritten?.baseSource === 'none' ? NO_BASE_WARNING : undefined,
    indexUnmerged: isUnmerged || undefined,
  };
}
