import { type Dialect, IOS_FAMILY } from './dialect.ts';

export const nxos: Dialect = {
  ...IOS_FAMILY,
  version: /NX.?OS/i,
  // `terminal dont-ask` is left out on purpose, because it answers the device's questions.
  setUp: ['terminal length 0', 'terminal width 511'],
  save: { line: 'copy running-config startup-config', success: /Copy complete/ },
  errors: [...IOS_FAMILY.errors, /^(ERROR|% ?(Abort|Can not open)|Syntax error)/],
};
