import type { Finding } from '../../base/findings.ts';
import { fileFinding } from '../../base/findings.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { plainText } from '../../base/text.ts';
import { DOMAINS_FILE } from '../graph/domains.ts';
import { certainInconsistencies } from './editing/consistency.ts';
import { SECRET_ADVICE, secretPaths } from './editing/secrets.ts';
import type { Catalog } from './freshness/catalog.ts';
import { explainStatus, isCounted } from './freshness/queue.ts';
import { missingChangesWarning } from './merge/outcomes.ts';
import { listReviews } from './review/list.ts';
import { entryLineNumbers } from './store/parse.ts';
import { entryProblem } from './store/schema.ts';
import type { WorkingStore } from './working-store.ts';

export function invalidEntries({ store, text }: WorkingStore): { id: string; problem: string; line?: number }[] {
  let lines: Map<string, number> | undefined;
  return [...store.entries].flatMap(([id, entry]) => {
    const problem = entryProblem(id, parseOrUndefined(entry));
    if (problem) lines ??= entryLineNumbers(text ?? '');
    return problem ? [{ id, problem, line: lines?.get(id) }] : [];
  });
}

/** Returns the findings for a store that could be read: conflicts, invalid entries and open reviews. */
export function checkStore(working: WorkingStore): Finding[] {
  const { path: file, unwritten, isUnmerged } = working;
  const text = plainText(working.text ?? '');
  const lines = entryLineNumbers(text);
  const findings: Finding[] = [];
  const add = (severity: Finding['severity'], rule: string, line: number | undefined, message: string): void => {
    findings.push({ severity, rule, file, line: line ?? 1, column: 1, message });
  };

  const conflictLine = firstConflictLine(text);
  if (conflictLine !== undefined)
    add('error', 'conflict-markers', conflictLine, 'holds conflict markers. Run `tend`, or `tend annotations merge`.');
  else if (unwritten)
    add(
      'error',
      'one-sided-merge',
      1,
      'is unmerged, and not all of the merge is in it. Run `tend`, or `tend annotations merge`.',
    );
  else if (isUnmerged) add('warning', 'not-staged', 1, 'is merged, but git still lists it as unmerged. Stage it.');

  const missing = isUnmerged && missingChangesWarning(working);
  if (missing)
    add('warning', 'missing-changes', 1, `${missing}. \`tend annotations merge --from-index\` merges both sides.`);
  for (const { id, problem, line } of invalidEntries(working)) {
    add('error', 'invalid-entry', line, `${id}: ${problem}. repovine cannot use this entry until it is corrected.`);
  }
  for (const { nodeId, field } of listReviews(working)) {
    add('error', 'merge-review', lines.get(nodeId), `${nodeId}: ${field} waits for review. Run \`tend review\`.`);
  }
  return findings.sort((a, b) => a.line - b.line);
}

/**
 * Returns findings for annotations that are stale, orphaned or inconsistent, or that hold a secret. They are only
 * warnings, because code normally changes between two rounds of annotation.
 */
export function checkFreshness(catalog: Catalog): Finding[] {
  const { path: file, text } = catalog.working;
  const lines = entryLineNumbers(text ?? '');
  const ofDomains = catalog.domains.problems.map((message) =>
    fileFinding('warning', 'invalid-config', DOMAINS_FILE, message),
  );
  const ofAnnotations = [...catalog.statuses.values()].flatMap((status) => {
    const { id, state, entry } = status;
    const warn = (rule: string, message: string): Finding => ({
      severity: 'warning',
      rule,
      file,
      line: lines.get(id) ?? 1,
      column: 1,
      message: `${id}: ${message}.`,
    });
    return [
      ...(state === 'stale' && isCounted(status) ? [warn('stale-note', explainStatus(status))] : []),
      ...(state === 'orphan'
        ? [warn('orphan-note', `${explainStatus(status)}. Run \`tend annotations orphans\``)]
        : []),
      ...certainInconsistencies(catalog, status).map(({ field, detail }) =>
        warn('inconsistent-note', `${field}: ${detail}`),
      ),
      ...secretPaths(entry?.annotation, 'annotation').map((path) => warn('secret-in-note', `${path} ${SECRET_ADVICE}`)),
    ];
  });
  return [...ofDomains, ...ofAnnotations];
}
