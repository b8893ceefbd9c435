import type { Line } from '../ui/line.ts';
import { renderMarkdown } from '../ui/markdown.ts';
import type { Pane } from '../ui/pane.ts';
import type { Scroller } from '../ui/scroller.ts';
import { wrap } from '../ui/wrap.ts';

const MAX_DRAWN = 100_000;

let latest = { text: '', width: 0, rows: [] as Line[] };

/** A document, rendered without its front matter, under a few lines about it. */
export function markdownPane(title: Pane['title'], text: string, scroller: Scroller, above: Line = []): Pane {
  const body: Pane['body'] = ({ width, height }) => {
    if (latest.text !== text || latest.width !== width)
      latest = {
        text,
        width,
        rows: renderMarkdown(
          text
            .slice(0, MAX_DRAWN)
            .replace(/^---\n[\s\S]*?\n---\n/, '')
            .replace(/^<!--.*-->$/gm, ''),
          width,
        ).rows,
      };
    return scroller.viewOf([...(above.length > 0 ? wrap(above, width) : []), ...latest.rows], height);
  };
  return { title, body };
}
