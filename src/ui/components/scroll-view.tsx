import { type ReactElement, useLayoutEffect, useMemo } from 'react';
import type { Scroller } from '../stores/scroller.ts';
import { highlighter } from '../syntax/highlighter.ts';
import { type Content, type ContentAt, textContent } from '../text/content.ts';
import type { Line } from '../text/line.ts';
import { Rows } from './rows.tsx';

interface ScrollViewProps {
  scroller: Scroller;
  /** Its result is kept while the person scrolls. If it is slow, keep the function too, with `useCallback`. */
  content: ContentAt;
  /** It is given the index of the content's row that was clicked. */
  onClickRow?(index: number): void;
}

function remembered(content: ContentAt): ContentAt {
  let latest: { key: string; content: Content } | undefined;
  return (size) => {
    const key = `${size.width} ${size.height} ${highlighter.version}`;
    if (latest?.key !== key) latest = { key, content: content(size) };
    return latest.content;
  };
}

/** Shows content that scrolls with the keys and the wheel, and that can be searched. */
export function ScrollView({ scroller, content, onClickRow }: ScrollViewProps): ReactElement {
  const contentAt = useMemo(() => remembered(content), [content]);
  useLayoutEffect(() => () => scroller.noteHidden(), [scroller]);
  const click = (row: number): void => {
    const { top, content: shown } = scroller.shown;
    const below = row - (shown.header ? 1 : 0);
    onClickRow?.(below < 0 ? -1 : top + below);
  };
  return (
    <Rows
      store={scroller}
      view={(size) => scroller.viewOf(contentAt(size), size.height)}
      onShown={({ top }, size) => scroller.noteShown(contentAt(size), top, size.height)}
      onScroll={(rows) => scroller.scrollBy(rows)}
      onClick={onClickRow && click}
    />
  );
}

/** Shows a wrapped text, which opens at its first change or at that of the text `beside` it. */
export function TextView({ scroller, text, beside }: { scroller: Scroller; text: Line; beside?: Line }): ReactElement {
  return <ScrollView scroller={scroller} content={({ width }) => textContent(text, width, beside)} />;
}
