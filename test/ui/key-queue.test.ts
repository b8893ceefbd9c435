import { expect, onTestFinished, test, vi } from 'vitest';
import { KeyQueue } from '../../src/ui/input/key-queue.ts';

test.each([
  [['m'], false],
  [['m', 'j'], true],
])('after the keys %s, of which the first is slow, the screen has to settle: %s', async (names, settles) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const dispatch = ({ name }) => name === 'm' && new Promise((resolve) => setTimeout(resolve, 1000));
  const queue = new KeyQueue({ dispatch, onError: () => {}, onChange: () => {} });
  for (const name of names) {
    queue.press([{ name }]);
    await vi.advanceTimersByTimeAsync(1000 / names.length);
  }
  expect([queue.isBusy, queue.isSettling]).toEqual([false, settles]);
  await vi.advanceTimersByTimeAsync(300);
  expect(queue.isSettling).toBe(false);
});
