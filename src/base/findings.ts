import { formatPlace, type TendError } from './errors.ts';
import { compareText, plural } from './text.ts';

export interface Finding {
  severity: 'error' | 'warning' | 'note';
  rule: string;
  file: string;
  line: number;
  column: number;
  message: string;
}

export function findingFrom(error: TendError, fallbackFile: string): Finding {
  const { file = fallbackFile, line = 1, column = 1 } = error.place ?? {};
  return { severity: 'error', rule: error.rule ?? 'unreadable', file, line, column, message: error.reason };
}

export const firstError = (findings: Finding[]): Finding | undefined =>
  findings.find(({ severity }) => severity === 'error');

/** Returns a finding's place and message, for another message to quote. */
export const quoteFinding = (finding: Finding): string => `${formatPlace(finding)}: ${finding.message}`;

export function formatFinding(finding: Finding): string {
  return `${formatPlace(finding)}: ${finding.severity}: ${finding.message} [${finding.rule}]`;
}

export function failsCheck(findings: Finding[], strict = false): boolean {
  return findings.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));
}

export function sortFindings<Item extends Finding>(findings: Item[]): Item[] {
  return findings.toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column);
}

export function countOf(findings: Finding[], severity: Finding['severity']): number {
  return findings.filter((finding) => finding.severity === severity).length;
}

/** Counts findings by severity, as in `2 errors, 1 note`. The text is empty if there are none. */
export function summarizeCounts(
  findings: Finding[],
  severities: Finding['severity'][] = ['error', 'warning', 'note'],
): string {
  return severities
    .flatMap((severity) => (countOf(findings, severity) > 0 ? plural(countOf(findings, severity), severity) : []))
    .join(', ');
}

/** Returns a finding about a file as a whole. */
export function fileFinding(severity: Finding['severity'], rule: string, file: string, message: string): Finding {
  return { severity, rule, file, line: 1, column: 1, message };
}

export const errorsIn = (findings: Finding[]): Finding[] => findings.filter(({ severity }) => severity === 'error');
