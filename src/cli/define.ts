import type { Command } from 'commander';
import type { Options } from './options.ts';
import type { ExitCode } from './output.ts';

export type Handler = (options: Options, ...args: string[]) => Promise<ExitCode>;

export const DRY_RUN = ['--dry-run', 'show the change and write nothing'] as const;
export const YES = ['-y, --yes', 'do not ask'] as const;
export const STRICT = ['--strict', 'fail on warnings too'] as const;

/** Handlers are imported when they run, so that each command loads only what it needs. */
export function handle(command: Command, example: string, load: () => Promise<Handler>): Command {
  return command.addHelpText('after', `\nExample:\n  ${example}`).action(async () => {
    process.exitCode = await (await load())(command.optsWithGlobals<Options>(), ...command.args);
  });
}

export function add(
  parent: Command,
  usage: string,
  description: string,
  example: string,
  load: () => Promise<Handler>,
): Command {
  return handle(parent.command(usage).description(description), example, load);
}
