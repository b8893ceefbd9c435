import { type Dialect, wholeMinutes } from './dialect.ts';

const COMMIT = { line: 'commit', success: /^commit complete/m };
const LEAVE = 'exit configuration-mode';
/** A private candidate cannot be committed with a timer. */
const ENTER_EXCLUSIVE = 'configure exclusive';
const DEFAULT_TIMER_MINUTES = 10;

export const junos: Dialect = {
  version: /\bJunos/i,
  // Without the first line, each space would complete the word before it.
  setUp: ['set cli complete-on-space off', 'set cli screen-length 0', 'set cli screen-width 511'],
  // Plain `configure` would commit other people's edits along with ours.
  enter: 'configure private',
  configPrompt: /# ?$/,
  closing: ['commit', LEAVE],
  abort: ['rollback 0', LEAVE],
  commit: COMMIT,
  timed: {
    round: wholeMinutes,
    start({ seconds }) {
      const line = `commit confirmed ${seconds / 60}`;
      return { enter: ENTER_EXCLUSIVE, closing: [line, LEAVE], commit: { ...COMMIT, line } };
    },
    confirm: () => ({ lines: [ENTER_EXCLUSIVE, 'commit', LEAVE], enter: ENTER_EXCLUSIVE }),
    secondsIn(line) {
      const [isTimed, minutes = DEFAULT_TIMER_MINUTES] = /^commit confirmed(?: (\d+))?$/.exec(line) ?? [];
      return isTimed ? 60 * Number(minutes) : undefined;
    },
  },
  showConfig: { line: 'show configuration | display set', volatile: /^#/ },
  showClock: 'show system uptime',
  rename: /^\s*set system host-name (\S+)/,
  errors: [
    /^(error:|syntax error|unknown command|No valid completions)|is ambiguous|missing mandatory argument|invalid numeric value/i,
  ],
  notices: [
    /^(warning:|(Entering|Exiting) configuration mode|commit complete|commit confirmed will be|configuration check succeeds|(re|node|fpc)\d+:$)/,
  ],
  decoration: /^(\{[\w:-]+\})?(\[edit[^\]]*\])?$|^# commit confirmed will be rolled back/,
};
