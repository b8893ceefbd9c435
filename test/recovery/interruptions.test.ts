import { test } from 'vitest';
import { checkInterruptions } from './property.ts';
import { SCENARIOS } from './scenarios.ts';

test.each(SCENARIOS)('no text is lost, and no half change goes unreported, in %s', (kind, build, args) =>
  checkInterruptions(build(), args, { runs: 1, seed: SCENARIOS.findIndex(([name]) => name === kind) }),
);
