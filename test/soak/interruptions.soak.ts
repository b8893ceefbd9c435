import { test } from 'vitest';
import { checkInterruptions } from '../recovery/property.ts';
import { SCENARIOS } from '../recovery/scenarios.ts';

test.each(SCENARIOS)('no text is lost, and no half change goes unreported, in %s', (kind, build, args) =>
  checkInterruptions(build(), args, { runs: 20, seed: 100 + SCENARIOS.findIndex(([name]) => name === kind) }),
);
