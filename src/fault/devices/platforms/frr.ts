import { type Dialect, IOS_FAMILY } from './dialect.ts';

export const frr: Dialect = {
  ...IOS_FAMILY,
  version: /\bFRR/i,
  enable: 'enable',
  // FRR prints nothing for a line that it accepts, and some of its errors have no mark.
  errors: [/./],
  notices: [],
};
