import { displayTokens } from '../../kb/pages/display.ts';
import type { Page } from '../../kb/pages/page.ts';
import { targetOf } from '../../kb/pages/syntax.ts';
import type { Vault } from '../../kb/vault/vault.ts';
import type { Size } from '../../ui/line.ts';
import { type LinkStyle, type Rendering, renderTokens } from '../../ui/markdown.ts';
import { clamp, Scroller, type Window } from '../../ui/scroller.ts';

/** Drawing more would hold up a key. */
const MAX_DRAWN = 100_000;

/** A page on show, with how far it is scrolled and which link is chosen. */
export class Visit {
  readonly path: string;
  readonly scroller = new Scroller();
  /** The position of the chosen link among those drawn. */
  private chosen: number | undefined;
  private seeks: number | 'link' | undefined;
  private drawn: (Rendering & { vault: Vault; width: number; chosen: number | undefined }) | undefined;

  /** It opens with this line of the file in view. */
  constructor(path: string, line?: number) {
    this.path = path;
    this.seeks = line;
  }

  get href(): string | undefined {
    return this.drawn?.links[this.chosen ?? -1]?.href;
  }

  get hasLinks(): boolean {
    return this.drawn?.links.length !== 0;
  }

  /** The line of the file that the person is looking at. */
  get line(): number {
    const row = this.isChosenInView() ? this.drawn?.links[this.chosen ?? 0]?.row : this.scroller.top;
    return this.drawn?.lines[(row ?? 0) + 1] ?? 1;
  }

  /** From the chosen link, or from the edge of the view if that is elsewhere. */
  chooseLink(step: 1 | -1): void {
    const { links = [] } = this.drawn ?? {};
    const { top, height } = this.scroller;
    const nearest =
      step > 0 ? links.findIndex(({ row }) => row >= top - 1) : links.findLastIndex(({ row }) => row < top + height);
    const goesOn = this.seeks === 'link' || this.isChosenInView();
    this.chosen = goesOn
      ? ((this.chosen ?? 0) + step + links.length) % links.length
      : nearest < 0
        ? step > 0
          ? 0
          : links.length - 1
        : nearest;
    this.seeks = 'link';
  }

  window(vault: Vault, page: Page, { width, height }: Size): Window {
    const { rows, lines } = this.draw(vault, page, width);
    const { seeks, scroller } = this;
    this.seeks = undefined;
    if (seeks === 'link') return scroller.following(rows.length, height, (at) => rows[at] ?? [], this.chosenRow());
    if (seeks !== undefined) {
      const block = lines.reduce((nearest, line) => (line <= seeks && line > nearest ? line : nearest), 0);
      scroller.jumpTo(clamp(lines.indexOf(block) - 2, 0, rows.length));
    }
    return scroller.over(rows, height);
  }

  private chosenRow(): number {
    return this.drawn?.rows.findIndex((row) => row.some(({ tone }) => tone === 'selected')) ?? -1;
  }

  private isChosenInView(): boolean {
    const row = this.chosenRow() - this.scroller.top;
    return row >= 0 && row < this.scroller.height;
  }

  private draw(vault: Vault, page: Page, width: number): Rendering {
    const { drawn, chosen } = this;
    if (drawn?.vault === vault && drawn.width === width && drawn.chosen === chosen) return drawn;
    const style: LinkStyle = (href, nth) => {
      const target = targetOf(href);
      const isDead = target && !vault.resolver.resolve(target.path, page.path);
      return { tone: nth === chosen ? 'selected' : isDead ? 'bad' : 'link', mark: isDead ? '✗' : undefined };
    };
    const { rows, lines, links } = renderTokens(displayTokens(page, MAX_DRAWN), width, style);
    this.drawn = { rows, lines, links, vault, width, chosen };
    return this.drawn;
  }
}
