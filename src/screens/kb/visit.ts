import { displayTokens } from '../../kb/pages/display.ts';
import type { Page } from '../../kb/pages/page.ts';
import { targetOf } from '../../kb/pages/syntax.ts';
import type { Vault } from '../../kb/vault/vault.ts';
import type { Size } from '../../ui/line.ts';
import { type LinkStyle, type Rendering, renderTokens } from '../../ui/markdown.ts';
import { clamp, Scroller, type Viewport } from '../../ui/scroller.ts';

/** Drawing more would hold up a key. */
const MAX_DRAWN = 100_000;

const lettersIn = (texts: string[]): number => texts.join('').replace(/[^\p{L}\p{N}]/gu, '').length;

/** The top row of a view that shows this line of the file. */
function topFor({ text }: Page, { rows, lines }: Rendering, line: number, height: number): number {
  const block = lines.reduce((nearest, each) => (each <= line && each > nearest ? each : nearest), 0);
  const first = lines.indexOf(block);
  const own = rows.filter((_, at) => lines[at] === block);
  if (own.length <= height - 2 || line === block) return first - 2;
  // Rows know only where their block starts. In a long table or fence, the line is as far through the letters as in the file.
  const next = lines.find((each) => each > block) ?? Infinity;
  const source = text
    .slice(0, MAX_DRAWN)
    .split('\n')
    .slice(block - 1, next - 1);
  const counts = own.map((row) => lettersIn(row.map((part) => part.text)));
  let ahead =
    (counts.reduce((sum, count) => sum + count, 0) * lettersIn(source.slice(0, line - block))) / lettersIn(source);
  let row = 0;
  while (row < counts.length && ahead > 0) ahead -= counts[row++] ?? 0;
  return first + Math.max(-2, row - (height >> 1));
}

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

  window(vault: Vault, page: Page, { width, height }: Size): Viewport {
    const drawn = this.draw(vault, page, width);
    const { rows } = drawn;
    const { seeks, scroller } = this;
    this.seeks = undefined;
    if (seeks === 'link')
      return scroller.viewAroundCursor(rows.length, height, (at) => rows[at] ?? [], this.chosenRow());
    if (seeks !== undefined) scroller.jumpTo(clamp(topFor(page, drawn, seeks, height), 0, rows.length));
    return scroller.viewOf(rows, height);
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
