import type { ChangePreview } from '../../base/changes/preview.ts';
import { attemptAsync, TendError } from '../../base/errors.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import type { Thread } from '../../factory/thread/thread.ts';
import type { FactoryStore } from './store.ts';

function previewsOf(diff: string): ChangePreview[] {
  return diff
    .split(/^diff --git /m)
    .slice(1)
    .map((part) => {
      const [head = '', ...hunks] = part.replace(/\n$/, '').split(/\n@@ .*\n/);
      const starts = [...part.matchAll(/\n@@ -\S+ \+(\d+).*\n/g)].map(([, start]) => Number(start));
      const [names = '', ...remarks] = head.split('\n');
      return {
        target: names.split(/ "?b\//).at(-1) ?? '',
        body: remarks
          .filter((line) => !/^(index|---|\+\+\+) /.test(line))
          .map((line) => line.replace(' mode 100644', '')),
        hunks: hunks.map((hunk, nth) => ({
          lines: hunk.split(/\r?\n/),
          oldStart: 0,
          oldLines: 0,
          newStart: starts[nth] ?? 0,
          newLines: 0,
        })),
      };
    });
}

/** Fetches a pull request's diff when it is first shown, and again when its issue has been read again. */
export class PullDiffs {
  private readonly store: FactoryStore;
  private readonly known = new Map<number, { thread: Thread; diff?: ChangePreview[] | TendError }>();

  constructor(store: FactoryStore) {
    this.store = store;
  }

  /** Returns the latest diff, the reason why there is none, or nothing while the first one is on its way. */
  of(pull: number): ChangePreview[] | TendError | undefined {
    return this.known.get(pull)?.diff;
  }

  load({ thread, pull }: IssueStatus): void {
    if (pull === undefined || this.known.get(pull)?.thread === thread) return;
    const { board, sample } = this.store.snapshot ?? {};
    const entry = { thread, diff: this.of(pull) };
    const fetchDiff = async (): Promise<void> => {
      const diff = board ? await attemptAsync(board.factory.forge.pullDiff(pull)) : (sample?.diffs.get(pull) ?? '');
      entry.diff = diff instanceof TendError ? diff : previewsOf(diff);
      this.store.changed();
    };
    this.known.set(pull, entry);
    this.store.workbench.inBackground(fetchDiff());
  }
}
