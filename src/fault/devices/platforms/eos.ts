import { type Dialect, IOS_FAMILY } from './dialect.ts';

export const eos: Dialect = {
  ...IOS_FAMILY,
  version: /\bEOS/i,
  setUp: ['terminal length 0', 'terminal width 32767'],
  enable: 'enable',
  // The device names the session itself, and its commit leaves it.
  enter: 'configure session',
  closing: ['commit'],
  abort: ['abort'],
  commit: { line: 'commit' },
  timed: {
    round: (seconds) => seconds,
    start({ seconds, name }) {
      const line = `commit timer ${new Date(seconds * 1000).toISOString().slice(11, 19)}`;
      return { enter: `configure session ${name}`, closing: [line], commit: { line } };
    },
    confirm: ({ name }) => ({ lines: [`configure session ${name} commit`] }),
    secondsIn: (line) =>
      /^commit timer (\d+):(\d+):(\d+)$/
        .exec(line)
        ?.slice(1)
        .reduce((sum, part) => 60 * sum + Number(part), 0),
  },
  save: { line: 'write memory', success: /Copy completed successfully/ },
  errors: [...IOS_FAMILY.errors, /^% ?(Unavailable command|Duplicate sequence number)/],
  notices: [...IOS_FAMILY.notices, /^! /],
};
