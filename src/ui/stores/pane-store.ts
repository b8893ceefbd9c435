/** A motion is a step of one row, of one page, or to an end. */
export type Motion = 'up' | 'down' | 'pageUp' | 'pageDown' | 'first' | 'last';

export function stepOf(motion: Motion, pageHeight: number): number {
  const page = Math.max(1, pageHeight - 1);
  return { up: -1, down: 1, pageUp: -page, pageDown: page, first: -1e9, last: 1e9 }[motion];
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}

/** This is what the keys that all screens share can do to the pane that has the focus. */
export interface PaneStore {
  /** The query is a list's filter, or the text that is searched for in any other pane. */
  readonly query: string;
  setQuery(query: string): void;
  move(motion: Motion): void;
  /** Scrolls to the next match of the query, and returns whether there is one. A list has no such step. */
  findNext?(step: 1 | -1): boolean | Promise<boolean>;
  /** Returns a phrase such as "2 of 5", if the matches are counted. */
  matchPosition?(): string | undefined;
  /** Returns the text that the clipboard gets: a list's selected row, or all of a text. */
  textToCopy(): string;
}
