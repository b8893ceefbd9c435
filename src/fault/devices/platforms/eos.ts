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
  errors: [...IOS_FAMILY.errors, /^% ?(Unavailable command|Duplicate sequence number)/],
  notices: [...IOS_FAMILY.notices, /^! /],
};
