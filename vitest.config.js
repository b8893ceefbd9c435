import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const TESTS = 'test/**/*.test.{ts,tsx}';
/** These run in `npm test` too, with a tenth of the cases. */
const PROPERTIES = ['test/engine/*/properties.test.ts', 'test/fuzz.test.ts'];

/** A slow test that shares its file with quick ones ends its name with "[soak]". `test:soak` runs `slow` and then `soak`. */
const SUITES = {
  test: { include: [TESTS], testNamePattern: /^(?!.*\[soak\]$)/s },
  slow: { include: [TESTS], testNamePattern: /\[soak\]$/ },
  soak: { include: ['test/**/*.soak.ts', ...PROPERTIES], testTimeout: 600_000 },
  both: { include: [TESTS] },
  real: { include: ['test/real/*.real.ts'], isolate: true, maxWorkers: '100%' },
  replay: { include: ['test/replay/*.replay.ts'], testTimeout: 3_600_000 },
  corpus: { include: ['test/corpus/*.corpus.ts'] },
};

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: ['test/support/fixtures.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Node loads the built program as it is, without Vitest's transforms.
    server: { deps: { external: [/\/dist\//] } },
    // Tests often wait for the programs that they start.
    maxWorkers: availableParallelism() + 1,
    // Each worker loads and compiles the program once, and not again for each file.
    isolate: false,
    // Removing a test's folder can take long, since one test makes 200,000 files.
    hookTimeout: 120_000,
    testTimeout: 90_000,
    ...SUITES[process.env.TEND_CORPUS ? 'corpus' : mode],
  },
}));
