import { listAnswers } from '../../engine/annotations/review/answers.ts';
import { type AnsweredFile, readAnswers } from '../../engine/conflicts/answers.ts';
import { stampAt } from '../../engine/conflicts/work-tree.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { answeredItems, conflictItems, type Item, reviewItem } from './items.ts';

/** Holds the answered hunks, files and reviews. They are read only while they are on show. */
export class AnswerList {
  items: Item[] = [];
  private files: AnsweredFile[] = [];
  private latest: { snapshot: Snapshot; reading: Promise<void> } | undefined;

  /** A staged file is in no snapshot, so its stamp is compared here. */
  isDue(snapshot: Snapshot): boolean {
    const isChanged = ({ original }: AnsweredFile): boolean => stampAt(snapshot.repo, original.path) !== original.stamp;
    return this.latest?.snapshot !== snapshot || this.files.some(isChanged);
  }

  load(snapshot: Snapshot): Promise<void> {
    if (!this.latest || this.isDue(snapshot)) {
      const previous = this.files;
      this.files = [];
      this.latest = { snapshot, reading: this.read(snapshot, previous) };
    }
    return this.latest.reading;
  }

  private async read(snapshot: Snapshot, previous: AnsweredFile[]): Promise<void> {
    const { repo, git, conflicts, working } = snapshot;
    const [files, reviews] = await Promise.all([
      readAnswers(repo, git, conflicts, previous),
      working ? listAnswers(working) : [],
    ]);
    if (this.latest?.snapshot !== snapshot) return;
    const paths = new Set(files.map(({ original }) => original.path));
    const resolvedElsewhere = conflicts.filter(({ path, state }) => state === 'done' && !paths.has(path));
    this.files = files;
    this.items = [
      ...conflictItems(resolvedElsewhere, 'answered', git.operation),
      ...files.flatMap((file) => answeredItems(file, git.operation)),
      ...reviews.map((review) => reviewItem(review, 'answered')),
    ];
  }
}
