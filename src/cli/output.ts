import { inspect } from 'node:util';
import { isExpected, TendError } from '../base/errors.ts';
import { host } from '../base/host.ts';
import { escapeControls, visible } from '../base/safe-text.ts';
import { restoreNumbers } from '../base/strict-json.ts';

/** 0: fine. 1: something needs a person. 2: wrong usage or unreadable input. */
export type ExitCode = 0 | 1 | 2;

/** Data, on stdout. */
export function print(lines: string[]): void {
  host().stdout.write(lines.map((line) => `${visible(line)}\n`).join(''));
}

export function printJson(value: unknown): void {
  const escaped = escapeControls(JSON.stringify(value, null, 2));
  host().stdout.write(`${restoreNumbers(escaped)}\n`);
}

/** A message for a person, on stderr. */
export function say(message: string): void {
  host().stderr.write(`${visible(message)}\n`);
}

export function reportFailure(error: unknown): ExitCode {
  if (isExpected(error)) say(`tend: ${error.message}`);
  else host().stderr.write(`tend: unexpected error. This is a fault in tend.\n${inspect(error)}\n`);
  return error instanceof TendError ? error.exitCode : 2;
}

export function hasTerminal(): boolean {
  return Boolean(host().stdin.isTTY && host().stdout.isTTY) && host().env.TERM !== 'dumb';
}
