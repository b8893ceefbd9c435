import { formatPlace } from '../base/errors.ts';
import { countOf, type Finding } from '../base/findings.ts';
import { type Line, span } from '../ui/line.ts';

const CONTEXT_LINES = 4;
const MARKS = { error: span('✗ ', 'bad'), warning: span('! ', 'strong'), note: span('· ', 'dim') };

export function findingRow({ severity, message }: Finding): Line {
  return [MARKS[severity], span(message, severity === 'note' ? 'dim' : 'plain')];
}

/** The counts of errors and warnings. */
export function findingsCell(findings: Finding[]): Line {
  const [errors, warnings] = [countOf(findings, 'error'), countOf(findings, 'warning')];
  return errors + warnings === 0
    ? [span('-', 'dim')]
    : [span(errors > 0 ? `✗${errors} ` : '', 'bad'), span(warnings > 0 ? `!${warnings}` : '', 'strong')];
}

/** The message, and the lines around its place in `text`. */
export function findingText(finding: Finding, text: string | undefined): Line {
  const { severity, rule, line, message } = finding;
  const first = Math.max(0, line - 1 - CONTEXT_LINES);
  const context = (text?.split('\n', line + CONTEXT_LINES).slice(first) ?? []).map((source, at) => {
    const number = first + at + 1;
    return span(
      `${number === line ? '›' : ' '}${String(number).padStart(4)}  ${source.slice(0, 300)}\n`,
      number === line ? 'strong' : 'dim',
    );
  });
  return [
    span(`${severity}: `, MARKS[severity].tone),
    span(message),
    span(` [${rule}]\n${formatPlace(finding)}\n\n`, 'dim'),
    ...context,
  ];
}
