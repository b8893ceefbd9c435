import { PassThrough } from 'node:stream';
import { type DOMElement, type Instance, render } from 'ink';
import type { Dialog } from './dialog.ts';
import { DIALOG_SLOT, Frame, type FrameProps, type Layout, MENU_SLOT, type Slots } from './frame.tsx';
import { type Line, type Size, span } from './line.ts';
import type { Block, Rect } from './painter.ts';
import { PANE_MARGIN, type Pane, paneBlocks } from './pane.ts';

/** The content of a slot is either a framed pane or a function that returns bare rows. */
export type Content = Pane | ((size: Size) => Line[]);

export interface View {
  layout: Layout;
  slots: Record<string, Content>;
}

export const onlyPane = (pane: Pane): View => ({
  layout: { slot: 'only' },
  slots: { only: { ...pane, hasFocus: true } },
});

const MAX_CACHED_LAYOUTS = 100;

function rectOf(node: DOMElement): Rect {
  const rect = {
    x: 0,
    y: 0,
    width: node.yogaNode?.getComputedWidth() ?? 0,
    height: node.yogaNode?.getComputedHeight() ?? 0,
  };
  for (let part: DOMElement | undefined = node; part; part = part.parentNode) {
    rect.x += part.yogaNode?.getComputedLeft() ?? 0;
    rect.y += part.yogaNode?.getComputedTop() ?? 0;
  }
  return rect;
}

function dimmed(block: Block): Block {
  const rows = block.rows.map((row) => (typeof row === 'string' ? row : row.map(({ text }) => span(text, 'dim'))));
  return { ...block, rows };
}

/** Returns the height of the dialog's menu, including a blank row above it. */
const menuHeight = ({ menu }: Dialog): number => (menu ? menu.choices.length + 1 : 0);

function dialogSize(dialog: Dialog, screen: Size): Size {
  const width = Math.min(dialog.width, screen.width - 2);
  return { width, height: Math.min(dialog.heightAt(width - PANE_MARGIN) + menuHeight(dialog) + 2, screen.height - 2) };
}

/**
 * Turns a view into blocks for the painter. Ink computes the layout and draws menus, and runs only when one of those
 * changes. Text bypasses Ink, because Ink would parse every styled cell again on each frame.
 */
export class Surface {
  private readonly slots: Slots = new Map();
  private readonly stdout = Object.assign(new PassThrough(), { columns: 0, rows: 0 });
  private ink: Instance | undefined;
  private inkRows: string[] = [];
  /** Layouts are cached by their props. A person switches among only a few, and Ink takes milliseconds for each. */
  private readonly layouts = new Map<string, { rects: Map<string, Rect>; inkRows: string[] }>();
  private rects = new Map<string, Rect>();

  constructor() {
    this.stdout.write = (frame: string): boolean => {
      this.inkRows = frame.split('\n');
      return true;
    };
  }

  blocks({ layout, slots }: View, dialog: Dialog | undefined, size: Size): Block[] {
    this.layOut({ size, layout, dialog: dialog && { ...dialogSize(dialog, size), menu: dialog.menu } });
    const blocks = Object.entries(slots).flatMap(([name, content]): Block[] => {
      const rect = this.rects.get(name);
      if (!rect) return [];
      if (typeof content === 'function') return [{ ...rect, rows: content(rect) }];
      return dialog ? paneBlocks(content, rect).map(dimmed) : paneBlocks(content, rect);
    });
    return dialog ? [...blocks, ...this.dialogBlocks(dialog)] : blocks;
  }

  private dialogBlocks(dialog: Dialog): Block[] {
    const box = this.rects.get(DIALOG_SLOT);
    const menu = this.rects.get(MENU_SLOT);
    const body: Pane['body'] = ({ width, height }) =>
      dialog.body({ width, height: Math.max(0, height - menuHeight(dialog)) });
    const blocks = box ? paneBlocks({ title: dialog.title, hasFocus: true, body }, box) : [];
    if (!menu) return blocks;
    return [
      ...blocks,
      { ...menu, rows: this.inkRows.slice(menu.y, menu.y + menu.height).map((row) => row.slice(menu.x)) },
    ];
  }

  private layOut(props: FrameProps): void {
    const wanted = JSON.stringify(props);
    const known = this.layouts.get(wanted);
    if (known) return void Object.assign(this, known);
    Object.assign(this.stdout, { columns: props.size.width, rows: props.size.height });
    const frame = <Frame {...props} slots={this.slots} />;
    // With `debug`, Ink writes each frame whole and never moves the cursor.
    const streams = {
      stdout: this.stdout as unknown as NodeJS.WriteStream,
      stdin: new PassThrough() as unknown as NodeJS.ReadStream,
    };
    if (this.ink) this.ink.rerender(frame);
    else
      this.ink = render(frame, {
        ...streams,
        debug: true,
        patchConsole: false,
        exitOnCtrlC: false,
        isScreenReaderEnabled: false,
      });
    this.rects = new Map([...this.slots].map(([name, node]) => [name, rectOf(node)]));
    if (this.layouts.size > MAX_CACHED_LAYOUTS) this.layouts.clear();
    this.layouts.set(wanted, { rects: this.rects, inkRows: this.inkRows });
  }
}
