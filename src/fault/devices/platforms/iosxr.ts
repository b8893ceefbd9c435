import { type Dialect, IOS_FAMILY } from './dialect.ts';

const COMMIT = {
  line: 'commit',
  explain: 'show configuration failed',
  question: /proceed with this commit anyways?\?/i,
};
const DEFAULT_TIMER_SECONDS = 600;
const CONFIRMING = /Confirming commit for trial session/;

export const iosxr: Dialect = {
  ...IOS_FAMILY,
  version: /IOS.?XR/i,
  setUp: ['terminal length 0', 'terminal width 512', 'terminal exec prompt no-timestamp'],
  closing: ['commit', 'end'],
  abort: ['abort'],
  commit: COMMIT,
  timed: {
    round: (seconds) => Math.max(30, seconds),
    start({ seconds }) {
      const line = `commit confirmed ${seconds}`;
      return { closing: [line], commit: { ...COMMIT, line } };
    },
    confirm: () => ({ lines: ['commit', 'end'], commit: { ...COMMIT, success: CONFIRMING }, notices: [CONFIRMING] }),
    secondsIn(line) {
      const [isTimed, minutes, count = DEFAULT_TIMER_SECONDS] =
        /^commit confirmed(?:( minutes)? (\d+))?$/.exec(line) ?? [];
      return isTimed ? Number(count) * (minutes ? 60 : 1) : undefined;
    },
    needsOneLogin: true,
  },
  errors: [
    ...IOS_FAMILY.errors,
    /^% ?(This command is not authorized|Unmatched quote)/,
    /' detected the '\w+' condition/,
  ],
  notices: [...IOS_FAMILY.notices, /^(% ?)?No configuration changes to commit/],
  decoration: /^\w{3} \w{3} +\d+ \d\d:\d\d:\d\d\.\d{3} \S+$/,
};
