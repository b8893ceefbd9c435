import { expect, onTestFinished, test, vi } from 'vitest';
import { Pace } from '../../src/screens/shell/disk/pace.ts';

test('one edit is followed at once, and a stream of them with longer and longer pauses', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const pace = new Pace();
  pace.listen({ isComplete: true });
  const pauseAfterEdit = async () => {
    await pace.run(async () => 100);
    pace.notice();
    const start = Date.now();
    while (!pace.isDue) vi.advanceTimersByTime(50);
    return Date.now() - start;
  };
  const pauses = [];
  for (let edit = 0; edit < 7; edit++) pauses.push(await pauseAfterEdit());
  expect(pauses).toEqual([100, 200, 400, 800, 1600, 2000, 2000]);
  vi.advanceTimersByTime(5000);
  expect(await pauseAfterEdit()).toBe(100);
});
