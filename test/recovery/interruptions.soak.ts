import { test } from 'vitest';
import { runsOf } from '../support/runs.ts';
import { checkInterruptions } from './property.ts';
import { SCENARIOS } from './scenarios.ts';

test.each(SCENARIOS)('no text is lost, and no half change goes unreported, in %s', (kind, build, args) =>
  checkInterruptions(build(), args, { runs: runsOf(10), seed: SCENARIOS.findIndex(([name]) => name === kind) }),
);
