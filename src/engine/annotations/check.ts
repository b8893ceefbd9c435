import type { Finding } from '../../base/findings.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { plainText } from '../../base/text.ts';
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

/** What is wrong with a store that could be read. */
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
    add('error', 'one-sided-merge', 1, 'is unmerged and holds only one side. Run `tend`, or `tend annotations merge`.');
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

/** The result of repovine's `validate_annotations`, for a store that could be read or not. */
export function validation(working: WorkingStore | undefined, findings: Finding[]): object {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const parseError = errors.find(({ rule }) => rule !== 'merge-review' && rule !== 'one-sided-merge');
  const annotations = working?.store.entries.size;
  const nextActions = [
    ...new Map(findings.toReversed().map(({ rule, message }) => [rule, { reason: message }])).values(),
  ].reverse();
  const file = {
    exists: !working || working.text !== undefined,
    parseOk: !parseError,
    hasConflictMarkers: errors.some(({ rule }) => rule.endsWith('conflict-markers')),
    annotationCount: annotations,
    error: parseError?.message,
  };
  const marked = new Set(working ? listReviews(working).map(({ nodeId }) => nodeId) : []);
  return {
    status: errors.length > 0 ? 'needs-review' : 'clean',
    mergeStatus: {
      filePath: working?.path ?? parseError?.file,
      file,
      indexUnmerged: working?.isUnmerged || undefined,
      nextActions,
    },
    counts: { annotations: annotations ?? 0, mergeReview: marked.size },
    nextActions,
  };
}
