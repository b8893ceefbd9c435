import { Box, measureElement } from 'ink';
import { type ReactElement, useContext, useEffect, useLayoutEffect, useState } from 'react';
import { type MouseHandlers, useMouse } from '../input/mouse.ts';
import type { Viewport } from '../stores/scroller.ts';
import { type Store, useStore } from '../stores/store.ts';
import { highlighter } from '../syntax/highlighter.ts';
import { CanvasContext, type Drawing } from '../terminal/canvas.tsx';
import { fit, type Size, span, type Tone } from '../text/line.ts';
import { LayerContext, PaneContext } from './contexts.ts';
import { Spans, useLineStyle } from './line-text.tsx';

interface RowsProps extends MouseHandlers {
  /** The rows are drawn again when this store changes, without a React render. */
  store: Store;
  /** Returns the rows that are in view. It must change no state. */
  view(size: Size): Viewport;
  /** This is told what has been drawn, unless a dialog lay over it. */
  onShown?(viewport: Viewport, size: Size): void;
}

function scrollBarOf({ top, total }: Viewport, height: number, borderTone: Tone): Drawing['scrollBar'] {
  if (total <= height) return undefined;
  const length = Math.max(1, Math.floor((height * height) / total));
  const rows = Array.from({ length }, () => [span('┃', borderTone === 'dim' ? 'plain' : borderTone)]);
  return { top: Math.round((top / (total - height)) * (height - length)), rows };
}

/** Without a painter, Ink draws the rows as ordinary text. They are out of the flow, so that they cannot change the layout. */
function PlainRows({ store, size, draw }: { store: Store; size: Size; draw(size: Size): Drawing }): ReactElement {
  useStore(store);
  useStore(highlighter);
  const { rows, scrollBar, onShown } = draw(size);
  useEffect(onShown);
  const column = (lines: Drawing['rows'], width: number): ReactElement[] =>
    // biome-ignore lint/suspicious/noArrayIndexKey: A row has no identity apart from its place.
    lines.map((line, index) => <Spans key={index} line={fit(line, width)} />);
  return (
    <>
      <Box position="absolute" flexDirection="column" width={size.width}>
        {column(rows.slice(0, size.height), size.width)}
      </Box>
      {scrollBar && (
        <Box position="absolute" flexDirection="column" width={1} marginLeft={size.width + 1} marginTop={scrollBar.top}>
          {column(scrollBar.rows, 1)}
        </Box>
      )}
    </>
  );
}

/**
 * Shows long text in a `<Pane>`. To Ink it is an empty box that fills the room left, and the painter adds the rows, because
 * Ink would parse every one of their cells again on each frame.
 */
export function Rows({ store, view, onShown, onClick, onScroll }: RowsProps): ReactElement {
  const canvas = useContext(CanvasContext);
  const isCovered = useContext(LayerContext) === 'covered';
  const { borderTone } = useContext(PaneContext);
  const styled = useLineStyle();
  const box = useMouse({ onClick, onScroll });
  const [measured, setMeasured] = useState<Size>();

  const draw = ({ width, height }: Size): Drawing => {
    const viewport = view({ width, height });
    return {
      rows: viewport.rows.map(styled),
      scrollBar: scrollBarOf(viewport, height, borderTone),
      onShown() {
        if (!isCovered) onShown?.(viewport, { width, height });
      },
    };
  };

  useLayoutEffect(() => {
    if (!box.current) return undefined;
    if (canvas) return canvas.addSlot({ box: box.current, isCovered, draw });
    const size = measureElement(box.current);
    if (size.width !== measured?.width || size.height !== measured.height) setMeasured(size);
    return undefined;
  });
  useLayoutEffect(() => canvas && store.subscribe(canvas.requestPaint), [canvas, store]);
  useLayoutEffect(() => canvas && highlighter.subscribe(canvas.requestPaint), [canvas]);

  return (
    <Box ref={box} flexGrow={1} flexBasis={0}>
      {measured && measured.width > 0 && measured.height > 0 && <PlainRows store={store} size={measured} draw={draw} />}
    </Box>
  );
}
