import { formatPlace } from '../../base/errors.ts';
import { countOf, type Finding } from '../../base/findings.ts';
import { codeOf, codeSpan } from '../../ui/syntax/highlighter.ts';
import { type Line, span } from '../../ui/text/line.ts';

const CONTEXT_LINES = 4;
/** More text than this above the finding's line would wrap, and push that line out of a small pane. */
const MAX_LEAD_LENGTH = 120;
const MAX_LINE_LENGTH = 300;
const MARKS = { error: span('✗ ', 'bad'), warning: span('! ', 'strong'), note: span('· ', 'dim') };

export function findingRow({ severity, message }: Finding): Line {
  return [MARKS[severity], span(message, severity === 'note' ? 'dim' : 'plain')];
}

/** Returns the counts of errors and warnings. */
export function findingsCell(findings: Finding[]): Line {
  const errors = countOf(findings, 'error');
  const warnings = countOf(findings, 'warning');
  return errors + warnings === 0
    ? [span('-', 'dim')]
    : [span(errors > 0 ? `✗${errors} ` : '', 'bad'), span(warnings > 0 ? `!${warnings}` : '', 'strong')];
}

/** Returns the message, and the lines around its place in `text`. */
export function findingText(finding: Finding, text: string | undefined): Line {
  const { severity, rule, line, message } = finding;
  const lines = text?.split('\n', line + CONTEXT_LINES) ?? [];
  let first = Math.max(0, line - 1 - CONTEXT_LINES);
  while (lines.slice(first, line - 1).join('').length > MAX_LEAD_LENGTH) first++;
  const code = text === undefined ? undefined : codeOf(text, finding.file);
  const context = lines.slice(first).flatMap((source, at) => {
    const number = first + at + 1;
    const shown = source.slice(0, MAX_LINE_LENGTH);
    return [
      span(`${number === line ? '›' : ' '}${String(number).padStart(4)}  `, number === line ? 'title' : 'dim'),
      number === line ? span(shown, 'strong') : codeSpan(shown, code, number - 1),
      span('\n'),
    ];
  });
  return [
    span(`${severity}: `, MARKS[severity].tone),
    span(message),
    span(` [${rule}]\n${formatPlace(finding)}\n\n`, 'dim'),
    ...context,
  ];
}
