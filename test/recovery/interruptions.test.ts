import { test } from 'vitest';
import { checkInterruptions } from './property.ts';
import { SCENARIOS } from './scenarios.ts';

test.each(SCENARIOS)(
  'no text is lost, and no half change goes unreported, in %s',
  (_kind, build, args) => checkInterruptions(build(), args, Number(process.env.RUNS ?? 4)),
  3_000_000,
);
