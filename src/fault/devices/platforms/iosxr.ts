import { type Dialect, IOS_FAMILY } from './dialect.ts';

export const iosxr: Dialect = {
  ...IOS_FAMILY,
  version: /IOS.?XR/i,
  setUp: ['terminal length 0', 'terminal width 512', 'terminal exec prompt no-timestamp'],
  closing: ['commit', 'end'],
  abort: ['abort'],
  commit: { line: 'commit', explain: 'show configuration failed', question: /proceed with this commit anyways?\?/i },
  errors: [
    ...IOS_FAMILY.errors,
    /^% ?(This command is not authorized|Unmatched quote)/,
    /' detected the '\w+' condition/,
  ],
  answers: [...IOS_FAMILY.answers, /^% ?No (such configuration item|matching routes found)/],
  decoration: /^\w{3} \w{3} +\d+ \d\d:\d\d:\d\d\.\d{3} \S+$/,
};
