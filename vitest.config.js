import { defineConfig } from 'vitest/config';

const usual = process.env.TEND_CORPUS ? 'test/corpus/*.corpus.ts' : 'test/**/*.test.{ts,tsx}';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'real' ? 'test/real/*.real.ts' : usual],
    setupFiles: ['test/support/isolate.ts'],
    // Each worker loads the program once, for all of its files.
    isolate: false,
    // Tests mostly wait for the programs that they start.
    maxWorkers: '100%',
    // Stories start real programs, and one waits out a held lock.
    testTimeout: 90_000,
  },
}));
