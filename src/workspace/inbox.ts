import { continuationOf } from '../base/git/continue.ts';
import { describeOperation } from '../base/git/operation.ts';
import type { Repo } from '../base/git/repo.ts';
import { type InboxItem, MAX_DETAILS, type Urgency } from '../base/inbox-item.ts';
import { plural } from '../base/text.ts';
import { freshnessItems, setupItems, storeItems } from '../engine/annotations/inbox.ts';
import { interruptionItems } from './recovery.ts';
import { type FreshnessResult, hasStore, otherConflicts, type Snapshot } from './snapshot.ts';
import { SYSTEMS } from './systems.ts';

const URGENCIES: Urgency[] = ['high', 'normal', 'low'];

function gitItems(snapshot: Snapshot): InboxItem[] {
  const { repo, git } = snapshot;
  const files = otherConflicts(snapshot);
  const item = { system: 'git', urgency: 'high', command: 'tend review' } as const;
  if (files.length > 0) {
    const title = `${plural(files.length, 'other file has', 'other files have')} conflicts`;
    return [{ ...item, title, details: files.slice(0, MAX_DETAILS), destination: { to: 'conflicts' } }];
  }
  const next = git.operation && git.unmerged.length === 0 ? continuationOf(repo, git.operation) : undefined;
  if (!git.operation || !next) return [];
  const title = `Nothing is unmerged: ${next.label}`;
  const details = [`Git has stopped in a ${describeOperation(git.operation)}.`];
  return [{ ...item, title, command: `git ${next.args.join(' ')}`, details, destination: { to: 'review' } }];
}

/** Sorts the items by urgency. A live fault comes before other items of the same urgency. */
export function sortByUrgency(items: InboxItem[]): InboxItem[] {
  const rank = ({ urgency, system }: InboxItem): number => 2 * URGENCIES.indexOf(urgency) + Number(system !== 'faults');
  return items.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * Returns everything that needs a person. The other systems' items are fetched last, because they may change while git
 * runs.
 */
export async function gatherInbox(
  snapshot: Snapshot,
  freshness: FreshnessResult,
  otherSystemItems: () => InboxItem[],
): Promise<InboxItem[]> {
  const annotationItems = hasStore(snapshot)
    ? [...gitItems(snapshot), ...storeItems(snapshot), ...freshnessItems(freshness), ...(await setupItems(snapshot))]
    : [];
  return sortByUrgency([...(await interruptionItems(snapshot.repo)), ...annotationItems, ...otherSystemItems()]);
}

/** Returns the inbox items of the systems that this repository uses. */
export async function readSystemItems(repo: Repo): Promise<InboxItem[]> {
  const present = SYSTEMS.flatMap(({ watch }) => (watch?.stamp(watch.paths(repo), repo) ? watch : []));
  return (await Promise.all(present.map((watch) => watch.read(repo)))).flatMap(({ items }) => items);
}
