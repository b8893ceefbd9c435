import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: [process.env.TEND_CORPUS ? 'test/corpus/*.corpus.ts' : 'test/**/*.test.{ts,tsx}'],
    setupFiles: ['test/support/isolate.ts'],
    // Stories start real programs, and one waits out a held lock.
    testTimeout: 90_000,
  },
});
