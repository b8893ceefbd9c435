import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

const SLICE_MS = 12;

/** Maps the items, and yields to the event loop regularly so that keys are handled and frames are drawn meanwhile. */
export async function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let sliceStart = performance.now();
  for (const item of items) {
    results.push(work(item));
    if (performance.now() - sliceStart > SLICE_MS) sliceStart = await yieldToEventLoop().then(() => performance.now());
  }
  return results;
}
