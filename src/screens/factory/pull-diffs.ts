import type { ChangePreview } from '../../base/changes/preview.ts';
import { attemptAsync, TendError } from '../../base/errors.ts';
import type { FactorySnapshot } from '../../factory/inbox.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import type { Thread } from '../../factory/thread/thread.ts';
import { patchText } from '../../ui/diff.ts';
import { type Line, span } from '../../ui/line.ts';
import type { Workbench } from '../screen.ts';

const WAITING = [span('Reading the diff…', 'dim')];

function previewsOf(diff: string): ChangePreview[] {
  return diff
    .split(/^diff --git /m)
    .slice(1)
    .map((part) => {
      const [head = '', ...hunks] = part.replace(/\n$/, '').split(/\n@@ .*\n/);
      const [names = '', ...remarks] = head.split('\n');
      return {
        target: names.split(/ "?b\//).at(-1) ?? '',
        body: remarks
          .filter((line) => !/^(index|---|\+\+\+) /.test(line))
          .map((line) => line.replace(' mode 100644', '')),
        hunks: hunks.map((hunk) => ({
          lines: hunk.split(/\r?\n/),
          oldStart: 0,
          oldLines: 0,
          newStart: 0,
          newLines: 0,
        })),
      };
    });
}

/** Fetched when they are first shown, and again when their issue has been read again. */
export class PullDiffs {
  private readonly owner: { workbench: Workbench; reading: FactorySnapshot | undefined };
  private readonly known = new Map<number, { thread: Thread; text: Line }>();

  constructor(owner: PullDiffs['owner']) {
    this.owner = owner;
  }

  of({ thread }: IssueStatus, pull: number): Line {
    const entry = this.known.get(pull) ?? { thread: undefined, text: WAITING };
    if (entry.thread === thread) return entry.text;
    const { board, sample } = this.owner.reading ?? {};
    const fresh = { thread, text: entry.text };
    const load = async (): Promise<void> => {
      const diff = board ? await attemptAsync(board.factory.forge.pullDiff(pull)) : (sample?.diffs.get(pull) ?? '');
      fresh.text = diff instanceof TendError ? [span(diff.message, 'bad')] : patchText(previewsOf(diff));
    };
    this.known.set(pull, fresh);
    this.owner.workbench.inBackground(load());
    return fresh.text;
  }
}
