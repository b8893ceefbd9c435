import { exitCleanlyAfterHangUp } from '../base/signals.ts';
import type { ExitCode } from './output.ts';
import { runCommand } from './program.ts';

/** Runs a command that has this process to itself. */
export function runAsProcess(args: string[]): Promise<ExitCode> {
  exitCleanlyAfterHangUp();
  return runCommand(args);
}
