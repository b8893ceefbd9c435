import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { isUnmerged } from '../git/index-file.ts';
import type { Change, ChangeSet, EntryFormat } from './change-set.ts';
import { titleOf } from './record.ts';

const MAX_EDITS = 2000;

/** One change, as `--dry-run` prints it and the diff dialog draws it. */
export interface ChangePreview {
  target: string;
  hunks: StructuredPatchHunk[];
  /** For a commit, these are the lines of its message after the subject. */
  body?: string[];
}

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

export function hunksBetween(before = '', after = ''): StructuredPatchHunk[] {
  const isWhole = before === '' || after === '';
  if (before === after) return [];
  const patch = !isWhole && structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MAX_EDITS });
  if (patch) return patch.hunks;
  // Past `MAX_EDITS` a diff would take minutes, so the whole text counts as replaced.
  const removed = linesOf(before);
  const added = linesOf(after);
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }];
}

function previewChange(change: Change, format: EntryFormat): ChangePreview {
  switch (change.kind) {
    case 'file':
      if (change.remark) return { target: `${change.path}: ${change.remark}`, hunks: [] };
      if (change.isBinary)
        return {
          target: `${change.path}: ${change.isBinary === true ? 'a binary' : 'the'} file is ${change.after === undefined ? 'removed' : 'written'}`,
          hunks: [],
        };
      return { target: change.path, hunks: hunksBetween(change.before, change.after) };
    case 'entry':
      return {
        target: `${change.path}: ${change.id}`,
        hunks: hunksBetween(format.show(change.before), format.show(change.after)),
      };
    case 'config': {
      const setting = (value?: string): string => (value === undefined ? '' : `${value}\n`);
      return {
        target: `git config: ${change.key}`,
        hunks: hunksBetween(setting(change.before), setting(change.after)),
      };
    }
    case 'interruption':
      return {
        target: `interrupted change: "${titleOf(change.record)}" ${change.opens ? 'waits for recovery again' : 'is no longer reported'}`,
        hunks: [],
      };
    case 'index': {
      const restored = change.restore && (isUnmerged(change.restore) ? 'unmerged again' : 'unstaged');
      return { target: `git index: ${change.path} is ${restored ?? 'staged'}`, hunks: [] };
    }
  }
}

export function previewChanges(set: ChangeSet, format: EntryFormat): ChangePreview[] {
  // A file of entries has very long lines, so it reads better entry by entry.
  const inDetail = (change: Change): Change[] => {
    const entries = change.kind === 'file' ? format.compare(change) : [];
    return entries.length > 0 ? entries : [change];
  };
  const { message, branch } = set.commit ?? {};
  const [subject, ...body] = message?.trimEnd().split(/\n+/) ?? [];
  const commit = subject
    ? [{ target: `git commit${branch ? ` on the new branch ${branch}` : ''}: ${subject}`, hunks: [], body }]
    : [];
  return [
    ...(set.prelude ? previewChanges(set.prelude, format) : []),
    ...set.changes.flatMap(inDetail).map((change) => previewChange(change, format)),
    ...commit,
  ];
}

export function unifiedDiff({ target, hunks, body: message = [] }: ChangePreview): string[] {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
  return hunks.length > 0
    ? [`--- ${target}`, `+++ ${target}`, ...body]
    : [target, ...message.map((line) => `    ${line}`)];
}
