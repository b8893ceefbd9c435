import { editsByFile, type LineEdit } from '../../base/git/line-edits.ts';
import type { Repo } from '../../base/git/repo.ts';
import { groupBy } from '../../base/groups.ts';
import type { Sources } from '../../engine/graph/sources.ts';
import type { Item } from './items.ts';

const commitsOf = ({ origin }: Item): string | undefined =>
  origin?.ours.commit && origin.theirs.commit && `${origin.ours.commit.id} ${origin.theirs.commit.id}`;

/** Knows where the two sides of each review differ in its source file. */
export class SideEdits {
  private readonly known = new Map<string, LineEdit[] | undefined>();

  isLoading = false;

  of(item: Item, file: string | undefined): LineEdit[] | undefined {
    return this.known.get(`${commitsOf(item)} ${file}`);
  }

  private unknownFiles(sources: Sources, items: Item[]): string[] {
    const files = items.flatMap((item) => {
      const file = item.kind === 'field' && commitsOf(item) && sources.fileOf(item.nodeId);
      return file && !this.known.has(`${commitsOf(item)} ${file}`) ? file : [];
    });
    return [...new Set(files)];
  }

  isDue(sources: Sources, items: Item[]): boolean {
    return this.unknownFiles(sources, items).length > 0;
  }

  /** Asks git once for each pair of commits, and returns whether it found any edit. */
  async load(repo: Repo, sources: Sources, items: Item[]): Promise<boolean> {
    let hasFound = false;
    this.isLoading = true;
    for (const [commits, group] of groupBy(items, commitsOf)) {
      const [ours, theirs] = commits?.split(' ') ?? [];
      const unknown = this.unknownFiles(sources, group);
      if (!ours || !theirs) continue;
      for (const file of unknown) this.known.set(`${commits} ${file}`, undefined);
      for (const [file, edits] of await editsByFile(repo, ours, theirs, unknown)) {
        this.known.set(`${commits} ${file}`, edits);
        hasFound = true;
      }
    }
    this.isLoading = false;
    return hasFound;
  }
}
