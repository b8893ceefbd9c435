import type { Argument, Command } from 'commander';

/** Words that completion offers for an argument which also takes other spellings. */
export const SUGGESTIONS = new WeakMap<Argument, readonly string[]>();

export const withExample = (command: Command, example: string): Command =>
  command.addHelpText('after', `\nExample:\n  ${example}`);
