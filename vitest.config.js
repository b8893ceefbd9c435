import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const FILES = { real: 'test/real/*.real.ts', soak: 'test/soak/*.soak.ts' };
const usual = process.env.TEND_CORPUS ? 'test/corpus/*.corpus.ts' : 'test/**/*.test.{ts,tsx}';

export default defineConfig(({ mode }) => ({
  test: {
    include: [FILES[mode] ?? usual],
    globalSetup: ['test/support/fixtures.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Each worker loads the program once, for all of its files.
    isolate: false,
    // Node loads the built program as it is, without Vitest's transforms.
    server: { deps: { external: [/\/dist\//] } },
    // Tests often wait for the programs that they start, so there is one worker more than there are cores.
    maxWorkers: mode === 'real' ? '100%' : availableParallelism() + 1,
    testTimeout: mode === 'soak' ? 600_000 : 90_000,
  },
}));
