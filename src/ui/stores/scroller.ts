import { type Content, contentOf } from '../text/content.ts';
import { type Line, plainOf } from '../text/line.ts';
import { findMatches, type Match, markMatches } from '../text/matches.ts';
import { clamp, type Motion, type PaneStore, stepOf } from './pane-store.ts';
import { Store } from './store.ts';

/** A viewport is the rows that are in view, and where they lie among all the rows. */
export interface Viewport {
  rows: Line[];
  top: number;
  total: number;
}

const rowsOf = ({ total, rowAt }: Content): Line[] => Array.from({ length: total }, (_, index) => rowAt(index));

/** Holds how far one pane is scrolled, and what is searched for in it. Only the painter listens, so scrolling renders nothing. */
export class Scroller extends Store implements PaneStore {
  query = '';
  /** This is what was last drawn. Motions and searches start from it. */
  shown = { top: 0, height: 1, content: contentOf([]) };
  /** This is the top row that the person has scrolled to, if they have. */
  private offset: number | undefined;
  private group: Scroller[] = [this];
  private found: { row: number; position: number; count: number } | undefined;

  /** Makes two panes scroll together, and be searched as one. */
  linkWith(other: Scroller): void {
    this.group = [this, other];
    other.group = this.group;
  }

  viewOf(content: Content, fullHeight: number): Viewport {
    const header = content.header ? [content.header] : [];
    const height = Math.max(0, fullHeight - header.length);
    const top = clamp(this.wantedTop(content, height), 0, Math.max(0, content.total - height));
    const rows = Array.from({ length: Math.min(height, content.total - top) }, (_, index) =>
      content.rowAt(top + index),
    );
    const marked = markMatches(rows, this.query, ({ row }) =>
      top + row === this.found?.row ? 'currentMatch' : 'match',
    );
    return { rows: [...header, ...marked], top, total: content.total + header.length };
  }

  /** Records what has been drawn. */
  noteShown(content: Content, top: number, fullHeight: number): void {
    this.shown = { top, height: fullHeight - (content.header ? 1 : 0), content };
  }

  /** The pane shows something else now, so its old text must not be copied or searched. */
  noteHidden(): void {
    this.shown = { ...this.shown, content: contentOf([]) };
  }

  /** Starts again, for other content. */
  reset(): void {
    this.shown = { ...this.shown, top: 0 };
    this.found = undefined;
    this.followCursor();
  }

  /** Drops the person's own scrolling, so that the view goes back to the content's cursor. */
  followCursor(): void {
    this.offset = undefined;
    this.changed();
  }

  move(motion: Motion): void {
    this.scrollBy(stepOf(motion, this.shown.height));
  }

  scrollBy(rows: number): void {
    for (const each of this.group) each.scrollTo((each.offset ?? each.shown.top) + rows);
  }

  setQuery(query: string): void {
    for (const each of this.group) {
      each.query = query;
      each.found = undefined;
      each.changed();
    }
  }

  findNext(step: 1 | -1): boolean {
    const matches = this.group.flatMap((owner) =>
      findMatches(rowsOf(owner.shown.content), this.query).map((match): Match & { owner: Scroller } => ({
        ...match,
        owner,
      })),
    );
    const current = this.group.find(({ found }) => found)?.found;
    const firstInView = matches.findIndex(({ row, owner }) => row >= owner.shown.top);
    const position = current ? (current.position + step + matches.length) % matches.length : Math.max(0, firstInView);
    const match = matches[position];
    if (!match) return false;
    this.setQuery(this.query);
    const { owner, row } = match;
    owner.found = { row, position, count: matches.length };
    const top = owner.offset ?? owner.shown.top;
    if (row < top || row >= top + owner.shown.height) this.scrollBy(row - Math.floor(owner.shown.height / 3) - top);
    return true;
  }

  matchPosition(): string | undefined {
    const found = this.group.find((each) => each.found)?.found;
    return found && `${found.position + 1} of ${found.count}`;
  }

  textToCopy(): string {
    const { content } = this.shown;
    return (content.source?.() ?? rowsOf(content).map(plainOf).join('\n')).trimEnd();
  }

  private scrollTo(row: number): void {
    this.offset = clamp(row, 0, Math.max(0, this.shown.content.total - this.shown.height));
    this.changed();
  }

  private wantedTop({ cursor, initialTop, initialRow = 0 }: Content, height: number): number {
    if (this.offset !== undefined) return this.offset;
    if (cursor) {
      const margin = height > 2 ? 1 : 0;
      return Math.min(Math.max(this.shown.top, cursor.last + margin - height + 1), cursor.first - margin);
    }
    return initialTop ?? (initialRow < height - 1 ? 0 : initialRow - Math.floor(height / 3));
  }
}
