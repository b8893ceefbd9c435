import { Box, type DOMElement, Text } from 'ink';
import { type ReactElement, type ReactNode, useContext, useLayoutEffect, useRef } from 'react';
import { useArea } from '../components/contexts.ts';
import { PANE_COLUMNS, PANE_ROWS, Pane } from '../components/pane.tsx';
import { CanvasContext } from '../terminal/canvas.tsx';
import type { Size } from '../text/line.ts';

/** Returns the most room that the content of a dialog of this width can have. */
export function useDialogRoom(wantedWidth: number): Size {
  const { width, height } = useArea();
  return { width: Math.min(wantedWidth, width - 2) - PANE_COLUMNS, height: height - PANE_ROWS };
}

/** Draws a pane in the middle of the screen, on top of everything. The size is that of its content. */
export function Dialog({ title, size, children }: { title: string; size: Size; children: ReactNode }): ReactElement {
  const area = useArea();
  const canvas = useContext(CanvasContext);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    canvas?.setDialog(box.current ?? undefined);
    return () => canvas?.setDialog(undefined);
  }, [canvas]);
  const width = Math.max(1, size.width + PANE_COLUMNS);
  const height = Math.max(1, Math.min(size.height + PANE_ROWS, area.height));
  const margins = { marginLeft: (area.width - width) >> 1, marginTop: (area.height - height) >> 1 };
  return (
    <Box ref={box} position="absolute" width={width} height={height} {...margins}>
      {/* A box is transparent, so these spaces hide the borders beneath it. */}
      <Box position="absolute">
        <Text>{Array(height).fill(' '.repeat(width)).join('\n')}</Text>
      </Box>
      <Pane title={title} hasFocus>
        {children}
      </Pane>
    </Box>
  );
}
