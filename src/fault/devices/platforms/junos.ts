import type { Dialect } from './dialect.ts';

export const junos: Dialect = {
  version: /\bJunos/i,
  // Without the first line, each space would complete the word before it.
  setUp: ['set cli complete-on-space off', 'set cli screen-length 0', 'set cli screen-width 511'],
  // Plain `configure` would commit other people's edits along with ours.
  enter: 'configure private',
  configPrompt: /# ?$/,
  closing: ['commit', 'exit configuration-mode'],
  abort: ['rollback 0', 'exit configuration-mode'],
  commit: { line: 'commit', success: /^commit complete/m },
  rename: /^\s*set system host-name (\S+)/,
  errors: [
    /^(error:|syntax error|unknown command|No valid completions)|is ambiguous|missing mandatory argument|invalid numeric value/i,
  ],
  notices: [
    /^(warning:|(Entering|Exiting) configuration mode|commit complete|configuration check succeeds|(re|node|fpc)\d+:$)/,
  ],
  answers: [],
  decoration: /^(\{[\w:-]+\})?(\[edit[^\]]*\])?$/,
};
