import { type ReactElement, useMemo } from 'react';
import { splitFrontMatter } from '../../base/front-matter.ts';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import type { Scroller } from '../../ui/stores/scroller.ts';
import { contentOf, perWidth } from '../../ui/text/content.ts';
import type { Line } from '../../ui/text/line.ts';
import { renderMarkdown } from '../../ui/text/markdown.ts';
import { wrap } from '../../ui/text/wrap.ts';

/** Drawing more characters than this would hold up a key. */
const MAX_DRAWN = 100_000;

function visiblePart(text: string): string {
  return splitFrontMatter(text.slice(0, MAX_DRAWN)).body.replace(/^<!--.*-->$/gm, '');
}

/** Shows a document without its front matter and comments, under a few lines about it. */
export function MarkdownView({
  scroller,
  text,
  above,
}: {
  scroller: Scroller;
  text: string;
  above?: Line;
}): ReactElement {
  const rowsAt = useMemo(() => perWidth((width) => renderMarkdown(visiblePart(text), width).rows), [text]);
  const content = ({ width }: { width: number }) =>
    contentOf([...(above?.length ? wrap(above, width) : []), ...rowsAt(width)], { source: () => text });
  return <ScrollView scroller={scroller} content={content} />;
}
