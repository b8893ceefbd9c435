import { diffArrays } from 'diff';
import { unifiedDiff } from '../../base/changes/preview.ts';
import { describeSide } from '../../base/git/operation.ts';
import { plural } from '../../base/text.ts';
import { annotationAsDocument } from '../../engine/annotations/editing/document.ts';
import { annotationOf } from '../../engine/annotations/editing/write.ts';
import { codeChangesOf } from '../../engine/annotations/freshness/code-changes.ts';
import { findNode } from '../../engine/annotations/freshness/find.ts';
import {
  confirmAnnotation,
  countCoverage,
  diffAnnotations,
  listOpenReviews,
  listOrphans,
  listQueue,
  mergeStore,
  readShortly,
  refreshAnnotations,
  searchNodes,
  showImpact,
  showNode,
  validateAnnotations,
  writeAnnotation,
} from '../../engine/annotations/operations/index.ts';
import { type AnnotationDiff, type FieldDiff, proseLines } from '../../engine/annotations/reports/diff.ts';
import { linksOf } from '../../engine/annotations/reports/inspect.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import { type Candidate, isTruncated, proposalFor, type Review } from '../../engine/annotations/review/review.ts';
import { SIDES } from '../../engine/annotations/store/markers.ts';
import { print, say } from '../output.ts';
import { printFindings, textFor } from './shared.ts';

function reviewAsText(review: Review): string[] {
  const section = (label: string, candidate: Candidate | undefined): string[] => {
    if (!candidate) return [];
    const text = candidate.value === undefined ? '(none)' : describeValue(candidate.value);
    return [`  ${label}${isTruncated(candidate) ? ', cut' : ''}`, ...text.split('\n').map((line) => `    ${line}`)];
  };
  const proposal = proposalFor(review);
  return [
    `${review.nodeId}  ${review.field}`,
    ...section('base', review.base),
    ...SIDES.flatMap((side) => section(`${side}: ${describeSide(review.origin?.[side])}`, review[side])),
    ...review.others.flatMap((other) => section('further candidate', other)),
    ...section('proposal', proposal === undefined ? undefined : { value: proposal }),
    '',
  ];
}

function diffAsText({ nodeId, change, fields }: AnnotationDiff): string[] {
  const fieldLines = ({ field, before, after }: FieldDiff): string[] => [
    `  ${field}`,
    ...diffArrays(proseLines(before), proseLines(after)).flatMap(({ value, added, removed }) => {
      const changeSign = added ? '+' : '-';
      return value.map((line) => `  ${added || removed ? changeSign : ' '} ${line.replace(/^- /, '• ')}`);
    }),
  ];
  return [`${nodeId}  (${change})`, ...fields.flatMap(fieldLines), ''];
}

export const TEXT = [
  textFor(diffAnnotations, ({ result, summary }) => {
    print(result.notes.flatMap(diffAsText));
    say(summary);
  }),

  textFor(showNode, async ({ result, catalog }) => {
    const status = findNode(catalog, result.id);
    const changes = status.state === 'stale' ? await codeChangesOf(catalog.working.repo, status) : [];
    const sections = [
      [status.id, result.description],
      status.entry ? annotationAsDocument(annotationOf(status), []).split('\n') : [],
      listReviews(catalog.working, [status.id]).map(({ field }) => `${field} waits for review: run \`tend review\`.`),
      linksOf(status.node).map(({ relation, target }) => `${relation.padEnd(11)}  ${target.id}`),
      ...changes.map((change) =>
        change.isKnown
          ? unifiedDiff(change)
          : [`git does not have ${change.target} as it was when the annotation was written.`],
      ),
    ];
    print(sections.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines)));
  }),

  textFor(readShortly, ({ result }) => print(result.text.split('\n'))),

  textFor(showImpact, ({ result, summary }) => {
    print(result.dependents.map(({ depth, file }) => `${depth}  ${file}`));
    say(summary);
  }),

  textFor(searchNodes, ({ result, summary }) => {
    print(
      result.matches.map(
        (match) =>
          `${match.nodeId}  (${match.state}${match.contradiction ? `; ${match.contradiction}` : ''})${match.summary ? `  ${match.summary}` : ''}`,
      ),
    );
    say(summary);
  }),

  textFor(writeAnnotation, ({ summary }) => say(summary)),
  textFor(confirmAnnotation, ({ summary }) => say(summary)),

  textFor(refreshAnnotations, ({ result, summary }) =>
    print([
      ...result.refresh.renamed.map(({ from, to }) => `${from} -> ${to}`),
      ...(result.cleanup?.removedNodeIds ?? []).map((id) => `removed ${id}`),
      summary,
    ]),
  ),

  textFor(listQueue, ({ result, summary }) => {
    print(
      result.queue.items.map(
        ({ status, nodeId, reason }) => `${status.padEnd(11)}  ${nodeId}${status === 'stale' ? `  (${reason})` : ''}`,
      ),
    );
    say(summary);
  }),

  textFor(countCoverage, ({ summary }) => print([summary])),

  textFor(listOrphans, ({ result, summary }) => {
    print(
      result.orphans.orphaned.map(
        ({ nodeId, renamedTo, summaryPreview }) => `${nodeId}  ${renamedTo ? `-> ${renamedTo}` : summaryPreview}`,
      ),
    );
    say(summary);
  }),

  textFor(validateAnnotations, ({ result }, { input: { scope } }) => {
    printFindings(result.findings);
    if (scope !== undefined)
      say(`${plural(Number(result.validation.needsWorkInScope ?? 0), 'node needs', 'nodes need')} work in ${scope}.`);
  }),

  textFor(mergeStore, ({ summary }) => print([summary])),

  textFor(listOpenReviews, ({ open, summary }) => {
    print(open.flatMap(reviewAsText));
    say(summary);
  }),
];
