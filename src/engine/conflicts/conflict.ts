import type { TendError } from '../../base/errors.ts';
import type { IndexEntry } from '../../base/git/index-file.ts';
import type { Trio } from '../annotations/merge/three-way.ts';
import type { Hunk } from './hunks.ts';

export type ConflictKind =
  'both-modified' | 'both-added' | 'deleted-by-us' | 'deleted-by-them' | 'renamed' | 'binary' | 'submodule';

/** A stage is one of the versions of a path that git could not merge. */
export interface Stage extends IndexEntry {
  /** A submodule has no size. */
  size: number | undefined;
  /** The content has one byte in each character. It is missing if the file is binary or too large. */
  text: string | undefined;
}

/** A conflict is an unmerged path other than the annotation store. */
export interface Conflict {
  path: string;
  kind: ConflictKind;
  /** A side has no stage if it has no file at this path. */
  stages: Partial<Trio<Stage>>;
  /** If the sides gave a file two new names, these are its three versions, each under its own name. */
  rename?: Trio<IndexEntry>;
  /** One side moved the file here from this path, and the other deleted it. */
  movedFrom?: string;
  /** This is the file with its markers, with one byte in each character. It is missing if there is no such text file. */
  text: string | undefined;
  markerSize: number;
  hunks: Hunk[];
  /**
   * The state says what is left to do: to answer its `hunks`, to choose an outcome for the `whole` file, to correct `broken`
   * markers, or only to stage it because it is `done`.
   */
  state: 'hunks' | 'whole' | 'broken' | 'done';
  problem?: TendError;
  /** A file that is done still has something like a conflict marker on this line. */
  strayMarker?: number;
  /** The stamp changes whenever the file in the work tree does. */
  stamp: string;
}

export function entriesOf({ stages }: Conflict): IndexEntry[] {
  return Object.values(stages).map(({ mode, id, stage, path }) => ({ mode, id, stage, path }));
}

/** The three paths of a file that got two new names are one question, which the old path stands for. */
export const isListed = ({ path, rename }: Conflict): boolean => !rename || rename.base.path === path;

/** Returns how many questions are open: one for each hunk, and one for each file that has to be answered as a whole. */
export function countOpen(conflicts: Conflict[]): number {
  const open = conflicts.filter((conflict) => isListed(conflict) && conflict.state !== 'done');
  return open.reduce((count, { hunks }) => count + Math.max(1, hunks.length), 0);
}
