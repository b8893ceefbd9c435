import { createRequire } from 'node:module';
import { TendError } from '../../../base/errors.ts';

const MB = 1024 * 1024;
/** A store of this size fits in any heap that Node can start with, so the heap size is not checked. */
const SMALL_BYTES = 2 * MB;
/** The program itself and V8's young generation, which holds nothing large, take this much of the heap. */
const RESERVED_BYTES = 80 * MB;
/**
 * One byte of a store needs at most this much heap, as measured with very short annotations and text outside Latin-1.
 */
const HEAP_PER_BYTE = { read: 14, merge: 26 };

/** Throws if the store is large enough to exhaust the heap. The message says how much memory is needed. */
export function requireHeapFor(
  work: keyof typeof HEAP_PER_BYTE,
  content: string | Buffer | undefined,
  file: string,
): void {
  const size = content?.length ?? 0;
  if (size <= SMALL_BYTES) return;
  const v8 = createRequire(import.meta.url)('node:v8') as typeof import('node:v8');
  const needed = RESERVED_BYTES + size * HEAP_PER_BYTE[work];
  if (needed <= v8.getHeapStatistics().heap_size_limit) return;
  const reason = `too large to ${work} in the memory that Node has: ${Math.ceil(size / MB)} MB. Set NODE_OPTIONS=--max-old-space-size=${Math.ceil(needed / MB)}.`;
  throw new TendError(reason, { rule: 'too-large', place: { file } });
}
