import { attempt, TendError } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import type { Path } from '../../base/yaml.ts';
import type { Artifact } from '../files/artifact.ts';

type Add = (rule: string, place: Path | number, message: string) => void;

/** Collects the findings of one file. */
export class Report {
  readonly findings: Finding[] = [];
  readonly error = this.adder('error');
  readonly warning = this.adder('warning');
  readonly note = this.adder('note');
  private readonly artifact: Artifact;

  constructor(artifact: Artifact) {
    this.artifact = artifact;
  }

  /**
   * Returns the result of `work`. If it throws a `TendError`, this reports an error at `place` and returns undefined.
   */
  catchError<Value>(place: Path, work: () => Value): Value | undefined {
    const result = attempt(work);
    if (!(result instanceof TendError)) return result;
    this.error(result.rule ?? 'invalid', place, result.reason);
    return undefined;
  }

  requireUnique(rule: string, noun: string, names: string[], placeOf: (at: number) => Path): void {
    const seen = new Set<string>();
    for (const [at, name] of names.entries()) {
      if (seen.has(name)) this.error(rule, placeOf(at), `${noun} "${name}" is used twice`);
      seen.add(name);
    }
  }

  private adder(severity: Finding['severity']): Add {
    return (rule, place, message) => void this.findings.push(this.artifact.findingAt(severity, rule, place, message));
  }
}
