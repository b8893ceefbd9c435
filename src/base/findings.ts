import { formatPlace, type TendError } from './errors.ts';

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

export function formatFinding(finding: Finding): string {
  return `${formatPlace(finding)}: ${finding.severity}: ${finding.message} [${finding.rule}]`;
}

export function failsCheck(findings: Finding[], strict = false): boolean {
  return findings.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));
}
