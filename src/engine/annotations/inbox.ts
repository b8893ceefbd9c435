import { TendError } from '../../base/errors.ts';
import { errorsIn } from '../../base/findings.ts';
import { type Destination, type InboxItem, MAX_DETAILS, type Urgency } from '../../base/inbox-item.ts';
import { plural } from '../../base/text.ts';
import { invalidEntries } from './check.ts';
import { checkDriver } from './driver/setup.ts';
import type { Catalog, NodeStatus } from './freshness/catalog.ts';
import { explainStatus, isCounted } from './freshness/queue.ts';
import { missingChangesWarning } from './merge/outcomes.ts';
import type { Review } from './review/review.ts';
import { WHOLE_ENTRY } from './store/field-path.ts';
import type { WorkingStore } from './working-store.ts';

interface StoreSnapshot {
  working: WorkingStore | undefined;
  problem: TendError | undefined;
  reviews: Review[];
}

export function storeItems({ working, problem, reviews }: StoreSnapshot): InboxItem[] {
  const item = (
    urgency: Urgency,
    title: string,
    command: string,
    details: string[],
    destination: Destination = { to: 'review' },
  ): InboxItem => ({
    system: 'annotations',
    title,
    urgency,
    command,
    details,
    destination,
  });
  if (!working) {
    const destination = problem?.place && { to: 'file' as const, ...problem.place };
    return [item('high', problem?.message ?? '', 'tend check', [], destination)];
  }
  const { path, unwritten, isUnmerged } = working;
  const items: InboxItem[] = [];
  const missing = isUnmerged && missingChangesWarning(working);
  if (missing)
    items.push(
      item('high', missing, 'tend annotations merge --from-index', ['Stage it only if you meant to take one side.']),
    );
  if (reviews.length > 0) {
    const details = reviews
      .slice(0, MAX_DETAILS)
      .map(({ nodeId, field }) => `${nodeId}  ${field === WHOLE_ENTRY ? 'whole annotation' : field}`);
    items.push(
      item(
        isUnmerged ? 'high' : 'normal',
        `${plural(reviews.length, 'field')} to review in ${path}`,
        'tend review',
        details,
      ),
    );
  } else if (unwritten) {
    items.push(
      item('high', `${path} merges with no review: write it`, 'tend annotations merge', [
        'The Review screen shows what would be merged.',
      ]),
    );
  } else if (isUnmerged && !missing) {
    items.push(
      item('high', `${path} is resolved: stage it`, 'tend review', ['Git lists it as unmerged until it is staged.']),
    );
  }
  const invalid = invalidEntries(working);
  if (invalid.length > 0) {
    const title = `${plural(invalid.length, 'invalid entry', 'invalid entries')} in ${path}`;
    const details = invalid.slice(0, MAX_DETAILS).map(({ id, problem: cause }) => `${id}: ${cause}`);
    items.push(item('normal', title, 'tend check', details, { to: 'file', file: path, line: invalid[0]?.line }));
  }
  return items;
}

/** Returns one inbox item for all stale annotations, and one for all orphans. */
export function freshnessItems(freshness: Catalog | TendError | undefined): InboxItem[] {
  if (!freshness) return [];
  if (freshness instanceof TendError) {
    const destination: Destination = freshness.place ? { to: 'file', ...freshness.place } : { to: 'queue' };
    return [
      {
        system: 'annotations',
        title: freshness.message,
        urgency: 'normal',
        command: 'tend check',
        details: [],
        destination,
      },
    ];
  }
  const itemFor = (statuses: NodeStatus[], title: string, to: 'queue' | 'orphans'): InboxItem[] => {
    const details = statuses.slice(0, MAX_DETAILS).map((status) => `${status.id}: ${explainStatus(status)}`);
    return statuses.length > 0
      ? [
          {
            system: 'annotations',
            title,
            urgency: 'low',
            command: `tend annotations ${to}`,
            details,
            destination: { to },
          },
        ]
      : [];
  };
  const stale = freshness.where('stale').filter(isCounted);
  const orphans = freshness.where('orphan');
  return [
    ...itemFor(stale, plural(stale.length, 'stale annotation'), 'queue'),
    ...itemFor(orphans, `${plural(orphans.length, 'orphaned annotation')}, with no file`, 'orphans'),
  ];
}

export async function setupItems({ working }: StoreSnapshot): Promise<InboxItem[]> {
  const errors = working ? errorsIn(await checkDriver(working.repo)) : [];
  const item = {
    system: 'setup',
    title: 'The merge driver needs setting up',
    urgency: 'low',
    command: 'tend setup',
  } as const;
  return errors.map(({ message }) => ({ ...item, details: [message], destination: { to: 'setup' } }));
}
