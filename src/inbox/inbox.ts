import { TendError } from '../base/errors.ts';
import { continuationOf } from '../base/git/continue.ts';
import { describeOperation } from '../base/git/operation.ts';
import { plural } from '../base/text.ts';
import { invalidEntries } from '../engine/annotations/check.ts';
import { checkDriver } from '../engine/annotations/driver/setup.ts';
import type { Standing } from '../engine/annotations/freshness/catalog.ts';
import { explainStanding, isCounted } from '../engine/annotations/freshness/queue.ts';
import { missingChangesWarning } from '../engine/annotations/merge/outcomes.ts';
import { WHOLE_ENTRY } from '../engine/annotations/store/field-path.ts';
import { interruptionItems } from './recovery.ts';
import { type FreshnessReading, hasStore, otherConflicts, type Snapshot } from './snapshot.ts';

/** `high`: work has stopped until someone acts. `normal`: it waits for a person. `low`: worth knowing. */
export type Urgency = 'high' | 'normal' | 'low';

/** Where the workbench takes someone who opens an item. */
export type Destination =
  | { to: 'review' | 'conflicts' | 'queue' | 'orphans' | 'setup' | 'recovery' }
  | { to: 'file'; file: string; line?: number }
  | { to: 'faults' | 'context'; place?: string }
  | { to: 'artifacts'; place?: string; step?: string }
  | { to: 'kb'; place?: string; page?: string }
  | { to: 'plan'; place?: string; view: 'timeline' | 'checks' }
  | { to: 'factory'; issue?: number }
  | { to: 'log'; path: string };

export interface InboxItem {
  system: string;
  title: string;
  urgency: Urgency;
  command: string;
  details: string[];
  destination: Destination;
}

const URGENCIES: Urgency[] = ['high', 'normal', 'low'];
export const LISTED = 200;

function gitItems(snapshot: Snapshot): InboxItem[] {
  const { repo, git } = snapshot;
  const files = otherConflicts(snapshot);
  const item = { system: 'git', urgency: 'high', command: 'tend review' } as const;
  if (files.length > 0) {
    const title = `${plural(files.length, 'other file has', 'other files have')} conflicts`;
    return [{ ...item, title, details: files.slice(0, LISTED), destination: { to: 'conflicts' } }];
  }
  const next = git.operation && git.unmerged.length === 0 ? continuationOf(repo, git.operation) : undefined;
  if (!git.operation || !next) return [];
  const title = `Nothing is unmerged: ${next.label}`;
  const details = [`Git has stopped in a ${describeOperation(git.operation)}.`];
  return [{ ...item, title, command: `git ${next.args.join(' ')}`, details, destination: { to: 'review' } }];
}

function storeItems({ working, problem, reviews }: Snapshot): InboxItem[] {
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
      .slice(0, LISTED)
      .map(({ nodeId, field }) => `${nodeId}  ${field === WHOLE_ENTRY ? 'whole note' : field}`);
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
      item('high', `${path} is settled: stage it`, 'tend review', ['Git lists it as unmerged until it is staged.']),
    );
  }
  const invalid = invalidEntries(working);
  if (invalid.length > 0) {
    const title = `${plural(invalid.length, 'invalid entry', 'invalid entries')} in ${path}`;
    const details = invalid.slice(0, LISTED).map(({ id, problem: cause }) => `${id}: ${cause}`);
    items.push(item('normal', title, 'tend check', details, { to: 'file', file: path, line: invalid[0]?.line }));
  }
  return items;
}

/** One line for all stale notes, and one for all orphans. */
function freshnessItems(freshness: FreshnessReading): InboxItem[] {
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
  const line = (standings: Standing[], title: string, to: 'queue' | 'orphans'): InboxItem[] => {
    const details = standings.slice(0, LISTED).map((standing) => `${standing.id}: ${explainStanding(standing)}`);
    return standings.length > 0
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
  const [stale, orphans] = [freshness.where('stale').filter(isCounted), freshness.where('orphan')];
  return [
    ...line(stale, plural(stale.length, 'stale note'), 'queue'),
    ...line(orphans, `${plural(orphans.length, 'orphaned note')}, with no file`, 'orphans'),
  ];
}

async function setupItems({ repo, working }: Snapshot): Promise<InboxItem[]> {
  const errors = working ? (await checkDriver(repo)).filter(({ severity }) => severity === 'error') : [];
  const item = {
    system: 'setup',
    title: 'The merge driver needs setting up',
    urgency: 'low',
    command: 'tend setup',
  } as const;
  return errors.map(({ message }) => ({ ...item, details: [message], destination: { to: 'setup' } }));
}

/** The most urgent first, and among equals a live fault. */
export function inOrder(items: InboxItem[]): InboxItem[] {
  const rank = ({ urgency, system }: InboxItem): number => 2 * URGENCIES.indexOf(urgency) + Number(system !== 'faults');
  return items.toSorted((a, b) => rank(a) - rank(b));
}

/** What needs a person. The other systems are asked last, since they may have moved on while git was. */
export async function gatherInbox(
  snapshot: Snapshot,
  freshness: FreshnessReading,
  ofOtherSystems: () => InboxItem[],
): Promise<InboxItem[]> {
  const ofNotes = hasStore(snapshot)
    ? [...gitItems(snapshot), ...storeItems(snapshot), ...freshnessItems(freshness), ...(await setupItems(snapshot))]
    : [];
  return inOrder([...(await interruptionItems(snapshot.repo)), ...ofNotes, ...ofOtherSystems()]);
}
