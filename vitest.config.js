import { defineConfig } from 'vitest/config';

/** These run in `npm test` too, with a tenth of the cases. */
const PROPERTIES = [
  'test/engine/annotations/properties.test.ts',
  'test/fuzz.test.ts',
  'test/recovery/interruptions.test.ts',
];
const FILES = { real: ['test/real/*.real.ts'], soak: ['test/soak/*.soak.ts', ...PROPERTIES] };
const usual = process.env.TEND_CORPUS ? 'test/corpus/*.corpus.ts' : 'test/**/*.test.{ts,tsx}';

export default defineConfig(({ mode }) => ({
  test: {
    include: FILES[mode] ?? [usual],
    globalSetup: ['test/support/fixtures.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Node loads the built program as it is, without Vitest's transforms.
    server: { deps: { external: [/\/dist\//] } },
    // Tests often wait for the programs that they start.
    maxWorkers: '100%',
    // Removing a test's folder can take long, since one test makes 200,000 files.
    hookTimeout: 120_000,
    testTimeout: mode === 'soak' ? 600_000 : 90_000,
  },
}));
