import { type Dialect, IOS_FAMILY } from './dialect.ts';

export const nxos: Dialect = {
  ...IOS_FAMILY,
  version: /NX.?OS/i,
  // `terminal dont-ask` is left out on purpose, because it answers the device's questions.
  setUp: ['terminal length 0', 'terminal width 511'],
  errors: [...IOS_FAMILY.errors, /^(ERROR|% ?Abort|Syntax error)/],
};
