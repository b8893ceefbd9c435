import { type Dialect, IOS_FAMILY } from './dialect.ts';

export const frr: Dialect = {
  ...IOS_FAMILY,
  version: /\bFRR/i,
  enable: 'enable',
  // Each daemon saves its own file, unless the configuration is integrated. One that fails says "Can't".
  save: { line: 'write memory', success: /^(?![\s\S]*(Can't|Error|denied))[\s\S]*configuration saved to/i },
  showClock: undefined,
  // FRR prints nothing for a line that it accepts, and some of its errors have no mark.
  errors: [/./],
  notices: [],
};
