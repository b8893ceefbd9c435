import { TendError } from '../../base/errors.ts';
import { type Finding, sortFindings } from '../../base/findings.ts';
import { plural } from '../../base/text.ts';

/** This error stops a publication. Its findings point at the files of the drafts. */
export class NotPublishable extends TendError {
  readonly findings: Finding[];

  constructor(findings: Finding[]) {
    super(`Nothing was published: ${plural(findings.length, 'error')} to fix first.`, { exitCode: 1 });
    this.findings = sortFindings(findings);
  }
}
