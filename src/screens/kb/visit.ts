import { displayTokens } from '../../kb/pages/display.ts';
import type { Page } from '../../kb/pages/page.ts';
import { targetOf } from '../../kb/pages/syntax.ts';
import type { Vault } from '../../kb/vault/vault.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { highlighter } from '../../ui/syntax/highlighter.ts';
import { type Content, contentOf } from '../../ui/text/content.ts';
import type { Size } from '../../ui/text/line.ts';
import { type LinkStyle, type Rendering, renderTokens } from '../../ui/text/markdown.ts';

/** Drawing more would hold up a key. */
const MAX_DRAWN = 100_000;

const lettersIn = (texts: string[]): number => texts.join('').replace(/[^\p{L}\p{N}]/gu, '').length;

/** Returns the top row of a view that shows this line of the file. */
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

/** A visit is a page that is shown, with how far it is scrolled and which link is chosen. */
export class Visit {
  readonly path: string;
  readonly scroller = new Scroller();
  /** The page opens with this line of its file in view. */
  private readonly openingLine: number | undefined;
  /** This is the position of the chosen link among those that are drawn. */
  private chosen: number | undefined;
  /** Rendering takes time, so the latest one is kept. The keys find the links in it. */
  private drawn: (Rendering & { key: string; vault: Vault; chosen: number | undefined }) | undefined;

  constructor(path: string, line?: number) {
    this.path = path;
    this.openingLine = line;
  }

  get href(): string | undefined {
    return this.drawn?.links[this.chosen ?? -1]?.href;
  }

  get hasLinks(): boolean {
    return this.drawn?.links.length !== 0;
  }

  /** This is the line of the file that the person is looking at. */
  get line(): number {
    const row = this.isChosenInView() ? this.drawn?.links[this.chosen ?? 0]?.row : this.scroller.shown.top;
    return this.drawn?.lines[(row ?? 0) + 1] ?? 1;
  }

  /** Chooses the link after or before the chosen one. If that is out of view, it starts from the edge of the view. */
  chooseLink(step: 1 | -1): void {
    const { links = [] } = this.drawn ?? {};
    const { top, height } = this.scroller.shown;
    const isNotDrawnYet = this.chosen !== undefined && this.drawn?.chosen !== this.chosen;
    if (isNotDrawnYet || this.isChosenInView()) this.chosen = ((this.chosen ?? 0) + step + links.length) % links.length;
    else if (step > 0)
      this.chosen = Math.max(
        0,
        links.findIndex(({ row }) => row >= top - 1),
      );
    else {
      const last = links.findLastIndex(({ row }) => row < top + height);
      this.chosen = last < 0 ? links.length - 1 : last;
    }
    this.scroller.followCursor();
  }

  contentOf(vault: Vault, page: Page, { width, height }: Size): Content {
    const drawn = this.draw(vault, page, width);
    const chosenRow = this.chosenRow();
    return contentOf(drawn.rows, {
      cursor: chosenRow < 0 ? undefined : { first: chosenRow, last: chosenRow },
      initialTop: this.openingLine === undefined ? undefined : topFor(page, drawn, this.openingLine, height),
      source: () => page.text,
    });
  }

  private chosenRow(): number {
    return this.drawn?.rows.findIndex((row) => row.some(({ tone }) => tone === 'selected')) ?? -1;
  }

  private isChosenInView(): boolean {
    const { top, height } = this.scroller.shown;
    const row = this.chosenRow() - top;
    return row >= 0 && row < height;
  }

  private draw(vault: Vault, page: Page, width: number): Rendering {
    const { drawn, chosen } = this;
    const key = `${width} ${highlighter.version}`;
    if (drawn?.vault === vault && drawn.key === key && drawn.chosen === chosen) return drawn;
    const style: LinkStyle = (href, nth) => {
      const target = targetOf(href);
      const isDead = target && !vault.resolver.resolve(target.path, page.path);
      const tone = isDead ? 'bad' : 'link';
      return { tone: nth === chosen ? 'selected' : tone, mark: isDead ? '✗' : undefined };
    };
    const { rows, lines, links } = renderTokens(displayTokens(page, MAX_DRAWN), width, style);
    this.drawn = { rows, lines, links, vault, key, chosen };
    return this.drawn;
  }
}
