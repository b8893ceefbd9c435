import { type Authorship, blameLines } from '../../base/git/blame.ts';
import { listCommits } from '../../base/git/objects.ts';
import { listed } from '../../base/text.ts';
import { findAuthors } from '../../engine/annotations/review/authors.ts';
import { SIDES, type Side } from '../../engine/annotations/store/markers.ts';
import { linesInVersion } from '../../engine/conflicts/bases.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { FileItem, HunkItem, Item } from './items.ts';

/** Returns the commit whose files hold one side of the item. A revert's side is the parent of the commit that it names. */
function tipOf({ origin }: Item, side: Side): string | undefined {
  const commit = origin?.[side].commit;
  return side === 'theirs' && origin?.kind === 'revert' ? commit?.parents[0] : commit?.id;
}

const keyOf = (item: Item, side: Side): string => `${tipOf(item, side)}\0${item.id}`;

/** Finds who wrote each side's text, and when. Until that is known a side names nobody, since the latest commit may be someone else's. */
export class Authors {
  private readonly known = new Map<string, Authorship | undefined>();
  private readonly blames = new Map<string, Promise<(Authorship | undefined)[]>>();
  isLoading = false;

  of(item: Item, side: Side): Authorship | undefined {
    return this.known.get(keyOf(item, side));
  }

  isPending(item: Item): boolean {
    return this.isLoading || SIDES.some((side) => tipOf(item, side) && !this.known.has(keyOf(item, side)));
  }

  /** Looks the item up, together with the nearby reviews that have the same sides. */
  async load(snapshot: Snapshot, item: Item, nearby: Item[]): Promise<void> {
    this.isLoading = true;
    try {
      for (const side of SIDES) {
        const tip = tipOf(item, side);
        if (!tip || this.known.has(keyOf(item, side))) continue;
        this.known.set(keyOf(item, side), undefined);
        if (item.kind === 'field') await this.loadFields(snapshot, tip, side, nearby);
        else if (item.kind !== 'pair')
          this.known.set(keyOf(item, side), await this.authorOfCode(snapshot, item, side, tip));
      }
    } finally {
      this.isLoading = false;
    }
  }

  private async loadFields({ repo, working }: Snapshot, tip: string, side: Side, nearby: Item[]): Promise<void> {
    const items = nearby.flatMap((item) => (item.kind === 'field' && tipOf(item, side) === tip ? item : []));
    const places = items.map(({ nodeId, review }) => ({ nodeId, field: review?.field }));
    const commits = working ? await findAuthors(repo, working.path, tip, places) : [];
    for (const [at, item] of items.entries()) this.known.set(keyOf(item, side), commits[at]);
  }

  private async authorOfCode(
    { repo }: Snapshot,
    item: HunkItem | FileItem,
    side: Side,
    tip: string,
  ): Promise<Authorship | undefined> {
    const { conflict, origin } = item;
    const path = conflict.rename?.[side].path ?? conflict.path;
    if (item.kind === 'file') return (await listCommits(repo, ['-1', '--no-follow', tip, '--', path]))[0];
    const lines = linesInVersion(conflict, item.hunk, side);
    const base = origin?.revisions?.base;
    const blame = this.blames.get(`${tip}\0${path}`) ?? blameLines(repo, path, tip, base);
    this.blames.set(`${tip}\0${path}`, blame);
    const authors = lines
      ? (await blame).slice(lines.start, lines.end).filter((authorship) => authorship !== undefined)
      : [];
    const [latest] = authors.sort((a, b) => b.time - a.time);
    return latest && { ...latest, author: listed([...new Set(authors.map(({ author }) => author))]) };
  }
}
