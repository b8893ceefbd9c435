import { type Finding, failsCheck, formatFinding, tally } from '../base/findings.ts';
import type { Options } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

export function reportFindings(findings: Finding[], options: Options, moreJson: object = {}): ExitCode {
  if (options.json) printJson({ ...moreJson, findings });
  else {
    print(findings.map(formatFinding));
    say(`${tally(findings) || 'No problems found'}.`);
  }
  return failsCheck(findings, options.strict) ? 1 : 0;
}
