import { PassThrough } from 'node:stream';
import { type DOMElement, type Instance, render } from 'ink';
import { createContext, type ReactElement } from 'react';
import { hasUnrenderedChanges } from '../stores/store.ts';
import { dropColumns, type Line, type Size, takeColumns } from '../text/line.ts';
import { type Block, Painter, type Rect } from './painter.ts';
import { rectOf } from './rect.ts';

/** A drawing is what a `<Rows>` component shows at one size. */
export interface Drawing {
  rows: Line[];
  /** The scroll bar lies on the pane's border, two columns to the right of the rows. */
  scrollBar?: { top: number; rows: Line[] };
  /** This is called once the drawing is on the screen. */
  onShown(): void;
}

/** A slot is an empty box in Ink's frame, which the painter fills. */
export interface Slot {
  box: DOMElement;
  isCovered: boolean;
  draw(size: Size): Drawing;
}

interface Output {
  size(): Size;
  /** Returns false while another program has the terminal. */
  isActive(): boolean;
  write(frame: string): void;
}

/** Returns the parts of a block that lie outside the hole. */
function around(block: Block & { rows: Line[] }, hole: Rect): Block[] {
  const { x, y, width, height } = block;
  const first = Math.max(0, hole.y - y);
  const end = Math.min(height, hole.y + hole.height - y);
  const left = Math.max(0, hole.x - x);
  const right = Math.min(width, hole.x + hole.width - x);
  if (first >= end || left >= right) return [block];
  const rows: Line[] = block.rows;
  const beside = rows.slice(first, end);
  const middle = { y: y + first, height: end - first };
  return [
    { ...block, height: first },
    { ...middle, x, width: left, rows: beside.map((row) => takeColumns(row, left)) },
    { ...middle, x: x + right, width: width - right, rows: beside.map((row) => dropColumns(row, right)) },
    { x, width, y: y + end, height: height - end, rows: rows.slice(end) },
  ];
}

/**
 * Takes each frame from Ink, adds the rows of the slots, and writes only what has changed. Ink parses every styled cell
 * again on each commit and clears a terminal that its frame fills, so it is given stand-ins for the real streams.
 */
export class Canvas {
  private readonly output: Output;
  private readonly painter = new Painter();
  private readonly slots = new Set<Slot>();
  private readonly stdout = Object.assign(new PassThrough(), { columns: 0, rows: 0, isTTY: true });
  private inkRows: string[] = [];
  private dialog: DOMElement | undefined;
  private isPaintDue = false;

  constructor(output: Output) {
    this.output = output;
    this.stdout.write = (frame: string): boolean => {
      // Ink also writes here to show the cursor and to flush, and neither is a frame.
      if (frame.includes('\n')) this.inkRows = frame.split('\n');
      this.requestPaint();
      return true;
    };
  }

  mount(tree: ReactElement): Instance {
    this.invalidate();
    // The decoder reads the real input. Only a menu writes keys to this one.
    const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {}, ref() {}, unref() {} });
    return render(<CanvasContext value={this}>{tree}</CanvasContext>, {
      stdout: this.stdout as unknown as NodeJS.WriteStream,
      stdin: stdin as unknown as NodeJS.ReadStream,
      // With `debug`, Ink writes each frame whole and never moves the cursor.
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
  }

  /** Makes the next frame repaint every cell. Call it after the terminal was resized or used by another program. */
  invalidate(): void {
    const { width, height } = this.output.size();
    Object.assign(this.stdout, { columns: width, rows: height });
    this.painter.invalidate();
    this.requestPaint();
  }

  addSlot(slot: Slot): () => void {
    this.slots.add(slot);
    this.requestPaint();
    return () => void this.slots.delete(slot);
  }

  /** Keeps covered slots from being painted over this box. */
  setDialog(box: DOMElement | undefined): void {
    this.dialog = box;
  }

  /** However many changes arrive together, they make one frame. */
  readonly requestPaint = (): void => {
    if (this.isPaintDue) return;
    this.isPaintDue = true;
    setImmediate(() => {
      this.isPaintDue = false;
      // A slot must not show state that the frame around it does not show yet.
      if (hasUnrenderedChanges()) this.requestPaint();
      else if (this.output.isActive() && this.inkRows.length > 0) this.paint();
    });
  };

  private paint(): void {
    const size = this.output.size();
    const hole = this.dialog && rectOf(this.dialog);
    const blocks: Block[] = [{ x: 0, y: 0, ...size, rows: this.inkRows }];
    const drawings: Drawing[] = [];
    for (const { box, isCovered, draw } of this.slots) {
      const rect = rectOf(box);
      if (rect.width <= 0 || rect.height <= 0) continue;
      const drawing = draw(rect);
      const { rows, scrollBar: bar } = drawing;
      const parts = [{ ...rect, rows }];
      if (bar)
        parts.push({
          x: rect.x + rect.width + 1,
          y: rect.y + bar.top,
          width: 1,
          height: bar.rows.length,
          rows: bar.rows,
        });
      blocks.push(...parts.flatMap((part) => (isCovered && hole ? around(part, hole) : part)));
      drawings.push(drawing);
    }
    this.output.write(this.painter.paint(blocks, size));
    for (const drawing of drawings) drawing.onShown();
  }
}

export const CanvasContext = createContext<Canvas | undefined>(undefined);
