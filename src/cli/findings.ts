import { type Finding, failsCheck, formatFinding } from '../base/findings.ts';
import { plural } from '../base/text.ts';
import type { Options } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

export function reportFindings(findings: Finding[], options: Options, moreJson: object = {}): ExitCode {
  if (options.json) printJson({ ...moreJson, findings });
  else {
    print(findings.map(formatFinding));
    const counts = ['error', 'warning', 'note'].flatMap((kind) => {
      const count = findings.filter(({ severity }) => severity === kind).length;
      return count > 0 ? plural(count, kind) : [];
    });
    say(counts.length > 0 ? `${counts.join(', ')}.` : 'No problems found.');
  }
  return failsCheck(findings, options.strict) ? 1 : 0;
}
