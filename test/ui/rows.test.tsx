import { Box } from 'ink';
import { expect, onTestFinished, test } from 'vitest';
import { App } from '../../src/app.tsx';
import { Pane } from '../../src/ui/components/pane.tsx';
import { TextView } from '../../src/ui/components/scroll-view.tsx';
import { Scroller } from '../../src/ui/stores/scroller.ts';
import { rendered } from '../../src/ui/stores/store.ts';
import { Canvas } from '../../src/ui/terminal/canvas.tsx';
import { span } from '../../src/ui/text/line.ts';
import { renderAt, renderTend } from '../support/workbench.tsx';
import { copyDemo } from '../support/workload.ts';
import { createTerminal } from '../terminal/emulator.js';

/** Returns each row as its characters, with a note wherever the style changes. A blank shows only inverse and underline. */
async function cellsOf(output, { width, height }) {
  const terminal = createTerminal(width, height);
  await new Promise((done) => terminal.write(`\x1b[?7l${output}`, done));
  return Array.from({ length: height }, (_, y) => {
    let row = '';
    let before = '';
    for (let x = 0; x < width; x++) {
      const cell = terminal.buffer.active.getLine(y).getCell(x);
      const character = cell.getChars() || ' ';
      const ink = character === ' ' && !cell.isInverse() ? [] : [cell.getFgColor(), cell.isBold(), cell.isDim()];
      const style = [cell.isInverse(), cell.isUnderline(), ...ink].map((value) => (value > 255 ? 1 : value)).join();
      row += (style === before ? '' : `‹${style}›`) + character;
      before = style;
    }
    return row;
  });
}

function paint(tree, size) {
  const frames = [];
  const canvas = new Canvas({ size: () => size, isActive: () => true, write: (frame) => frames.push(frame) });
  onTestFinished(canvas.mount(tree).unmount);
  return { frames, cells: () => cellsOf(frames.join(''), size) };
}

const plainCells = (frame, size) => cellsOf(frame.replaceAll('\n', '\r\n'), size);

const SIZE = { width: 41, height: 12 };
const TEXT = Array.from({ length: 30 }, (_, at) => [
  span(`row ${at} 合計 e\u0301\ttab \x1b[2J `),
  span('marked words', at % 2 ? 'oursChanged' : 'link'),
  span(' and a tail that wraps\n', 'dim'),
]).flat();

function twoPanes(scroller) {
  return (
    <Box {...SIZE}>
      <Pane title="Left" width={25} hasFocus>
        <TextView scroller={scroller} text={TEXT} />
      </Pane>
      <Pane title="Right" note="a note">
        <TextView scroller={new Scroller()} text={[span('short')]} />
      </Pane>
    </Box>
  );
}

test('painted and plain rows have the same cells, wherever they are scrolled to', async () => {
  const scroller = new Scroller();
  const painted = paint(twoPanes(scroller), SIZE);
  const plain = renderAt(SIZE.width, twoPanes(scroller));
  const views = new Set();
  for (const step of [
    () => {},
    () => scroller.move('down'),
    () => scroller.move('last'),
    () => scroller.setQuery('tail that'),
  ]) {
    step();
    await rendered();
    await rendered();
    const cells = await painted.cells();
    expect(cells).toEqual(await plainCells(plain.lastFrame(), SIZE));
    views.add(cells.join());
  }
  expect(views.size).toBe(4);
});

test('scrolling paints only the rows, and none of the frame that Ink drew', async () => {
  const scroller = new Scroller();
  const { frames } = paint(twoPanes(scroller), SIZE);
  await rendered();
  await rendered();
  frames.length = 0;
  scroller.move('down');
  await rendered();
  await rendered();
  expect(frames.join('')).toContain('marked');
  expect(frames.join('')).not.toMatch(/Left|short|╭/);
});

test('every screen has the same cells painted and plain, also beneath a dialog [soak]', async () => {
  const size = { width: 120, height: 36 };
  const tend = await renderTend({ root: copyDemo() }, { columns: size.width, rows: size.height });
  const painted = paint(<App shell={tend.shell} />, size);
  for (const key of [...'123456789'].flatMap((screen) => [screen, '?', 'escape'])) {
    await tend.press(key);
    await tend.until(async () => expect(await painted.cells(), key).toEqual(await plainCells(tend.frame(), size)));
  }
});
