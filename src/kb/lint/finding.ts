import type { Finding } from '../../base/findings.ts';
import { type Page, positionAt, type Splice } from '../pages/page.ts';
import type { Vault } from '../vault/vault.ts';

export type FixAction =
  | { kind: 'splice'; path: string; splices: Splice[] }
  | { kind: 'properties'; path: string; keys: string[] }
  | { kind: 'stub'; name: string; folder: string }
  | { kind: 'list'; path: string }
  | { kind: 'recount'; folder: string };

/** A safe fix only adds text or corrects derived values. The other fixes are offered one at a time. */
export type Fix = FixAction & { label: string; isSafe: boolean };

export interface KbFinding extends Finding {
  /** The path is relative to the vault's root. */
  path: string;
  fix?: Fix;
}

export type Report = (severity: Finding['severity'], rule: string, start: number, message: string, fix?: Fix) => void;

/** Returns a function that adds findings about one page to a list. */
export function reporter(vault: Vault, page: Pick<Page, 'path' | 'text'>, findings: KbFinding[]): Report {
  return (severity, rule, start, message, fix) => {
    findings.push({
      severity,
      rule,
      file: vault.fileOf(page.path),
      ...positionAt(page, start),
      message,
      path: page.path,
      fix,
    });
  };
}

/** Converts a finding to the shape that all checks share, with a description of what `--fix` or the screen would do. */
export function toPublicFinding({
  path: _path,
  fix,
  ...finding
}: KbFinding): Finding & { fix?: { label: string; safe: boolean } } {
  return { ...finding, fix: fix && { label: fix.label, safe: fix.isSafe } };
}

export const safelyFixable = (findings: KbFinding[]): KbFinding[] => findings.filter(({ fix }) => fix?.isSafe);
