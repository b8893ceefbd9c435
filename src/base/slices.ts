import { setImmediate as breathe } from 'node:timers/promises';

const SLICE_MS = 12;

/** As `map`, but keys are answered and frames drawn along the way. */
export async function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let sliceStart = performance.now();
  for (const item of items) {
    results.push(work(item));
    if (performance.now() - sliceStart > SLICE_MS) sliceStart = await breathe().then(() => performance.now());
  }
  return results;
}
