import { vi } from 'vitest';

/** Repeats a check until it passes. The limit only ends a test that hangs, so it is far above what a busy machine needs. */
export const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });
