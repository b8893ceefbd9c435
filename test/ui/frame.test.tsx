import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import { Frame } from '../../src/ui/frame.tsx';

const frame = (selected) => (
  <Frame
    size={{ width: 40, height: 10 }}
    layout={{ slot: 'all' }}
    slots={new Map()}
    dialog={{ width: 30, height: 6, menu: { choices: ['Cancel', 'Apply'], selected } }}
  />
);
const rowsOf = (output) =>
  stripVTControlCharacters(output)
    .split('\n')
    .map((row) => row.trim())
    .filter(Boolean);

test('the menu follows the cursor that it is given', () => {
  const { lastFrame, rerender } = render(frame(0));
  expect(rowsOf(lastFrame())).toEqual(['› Cancel', 'Apply']);
  rerender(frame(1));
  expect(rowsOf(lastFrame())).toEqual(['Cancel', '› Apply']);
});
