import type { Side } from '../../engine/annotations/store/markers.ts';
import { type Content, heightOf, textContent } from '../../ui/text/content.ts';
import type { Line, Size } from '../../ui/text/line.ts';
import type { SourcePlace } from '../shared/source.ts';
import type { Copyable } from '../workbench.ts';

export interface PaneText {
  /** Returns how many rows the pane needs. It may have more, such as the lines around a hunk. */
  rows(width: number): number;
  content(size: Size): Content;
}

/** A view is what the panes show of one item. A pane that it has no text for is left out. */
export interface ItemView {
  sides?: Record<Side, PaneText>;
  base?: PaneText;
  result?: PaneText & { title: string; note?: string };
  /** The file is unknown until the nodes have been looked up. */
  source?: SourcePlace & { file: string | undefined };
  copyables(): Copyable[];
  /** Does ahead of time what drawing the view would have to do first. */
  prepare?(): void;
}

/** Returns a wrapped text, which opens at its first change or at that of the text `beside` it. */
export function paneText(text: Line, beside?: Line): PaneText {
  return { rows: (width) => heightOf(text, width), content: ({ width }) => textContent(text, width, beside) };
}

export function paneOf(contentAt: (width: number) => Content): PaneText {
  return { rows: (width) => contentAt(width).total, content: ({ width }) => contentAt(width) };
}

export type ActionName =
  Side | 'accept' | 'combine' | 'toggle' | 'edit' | 'editInEditor' | 'nextCandidate' | 'wholeFile' | 'reopen' | 'leave';

/** These are the things that can be done with one item. A text in place of a function says why that cannot be done now. */
export type Actions = Partial<Record<ActionName, (() => unknown) | string>>;
