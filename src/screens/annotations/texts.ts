import { plural } from '../../base/text.ts';
import type { CauseGroup } from '../../engine/annotations/editing/confirm.ts';
import { allInconsistencies, contradictionOf } from '../../engine/annotations/editing/consistency.ts';
import { annotationOf } from '../../engine/annotations/editing/write.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { describeDoubt } from '../../engine/annotations/freshness/causes.ts';
import type { CodeChange } from '../../engine/annotations/freshness/code-changes.ts';
import { explainStatus } from '../../engine/annotations/freshness/queue.ts';
import { bucketOf } from '../../engine/annotations/reports/coverage.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import { patchText } from '../../ui/text/diff.ts';
import { clipStart, fit, type Line, lineWidth, span, withRightLabel } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { markOf } from './coverage.ts';
import type { Row } from './rows.ts';
import type { AnnotationsStore, Link } from './store.ts';

const RELATION_WIDTH = 13;

export function rowLine(
  store: AnnotationsStore,
  { id, label, depth, status, members = [], group }: Row,
  width: number,
): Line {
  const margin = span('  '.repeat(depth));
  if (status) {
    const renamed = store.workbench.disk.code.moves.has(id) ? ' (renamed)' : '';
    const remark = store.drafts.has(id) ? ' (draft)' : renamed;
    const name = clipStart(label, Math.max(8, width - 2 * depth - 2 - remark.length));
    return [margin, markOf(status), span(name), span(remark, 'accent')];
  }
  if (group) return withRightLabel([span(clipStart(label, width - 6), 'strong')], String(group.members.length), width);
  const { total, fresh, stale } = bucketOf(members);
  const count = total > 0 ? [span(stale > 0 ? ` ${stale}!` : '', 'bad'), span(` ${fresh}/${total}`, 'dim')] : [];
  const sign = store.collapsed.has(id) && !store.list.query ? '+ ' : '- ';
  return [...fit([margin, span(sign, 'dim'), span(`${label}/`, 'strong')], width - lineWidth(count)), ...count];
}

export function linkLine(catalog: Catalog, { relation, target }: Link): Line {
  const status = catalog.statusOf(target);
  const { entry } = status;
  return [
    span(relation.replace('-', ' ').padEnd(RELATION_WIDTH), 'dim'),
    markOf(status),
    span(target.file),
    span(`  ${entry?.annotation.summary ?? ''}`, 'dim'),
  ];
}

/** `waitingId` names an orphan whose annotation could move to this node. */
export function annotationText(catalog: Catalog, status: NodeStatus, waitingId: string | undefined): Line {
  const { id, state, entry } = status;
  if (!entry && waitingId) return prose(`Its annotation is still under ${waitingId}. Press \`m\` to move it here.`);
  if (!entry && catalog.working.store.entries.has(id))
    return [span('Its entry is invalid. Run `tend check` to see why.', 'dim')];
  if (!entry) return prose('No annotation yet. Press `e` to write one.', 'dim');
  const doubts = [
    ...(state === 'stale' ? [`Stale: ${explainStatus(status)}`] : []),
    ...allInconsistencies(catalog, status).flatMap(({ detail }) =>
      state === 'stale' && detail === contradictionOf(status) ? [] : detail,
    ),
    ...listReviews(catalog.working, [id]).map(({ field }) => `${field} waits on the Review screen`),
  ];
  const fields = Object.entries(annotationOf(status)).flatMap(([field, value]) => [
    span(field === 'summary' ? '' : `\n${field}\n`, 'strong'),
    span(`${describeValue(value)}\n`),
  ]);
  const remark =
    state === 'fresh' && status.hasOtherText ? 'The text differs, but only in comments or formatting.\n\n' : '';
  return [
    span(remark, 'dim'),
    span(doubts.map((doubt) => `${doubt}.\n`).join('') + (doubts.length > 0 ? '\n' : ''), 'bad'),
    ...fields,
  ];
}

/** Lists the annotations that one change affects, each with its summary and with what of the change reaches it. */
export function groupText({ file, members }: CauseGroup): Line {
  return members.flatMap(({ status, cause }) => {
    const how =
      status.file === file ? 'its own code' : (cause.names && `imports ${cause.names.join(', ')}`) || 'imports it';
    const others = status.causes.length > 1 ? `, and has ${plural(status.causes.length - 1, 'other cause')}` : '';
    return [
      span(status.file ?? status.id, 'strong'),
      span(`  ${how}${describeDoubt(cause)}${others}\n`, 'dim'),
      span(`${status.entry?.annotation.summary}\n\n`),
    ];
  });
}

export function changesText(changes: CodeChange[]): Line {
  const unknown = changes
    .filter(({ isKnown }) => !isKnown)
    .map(({ target }) => span(`Git does not have ${target} as it was then.\n`, 'dim'));
  return [...patchText(changes.filter(({ isKnown }) => isKnown)), ...unknown];
}
