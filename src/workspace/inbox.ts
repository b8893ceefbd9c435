import { statOf } from '../base/files.ts';
import { continuationOf } from '../base/git/continue.ts';
import { describeOperation } from '../base/git/operation.ts';
import type { Repo } from '../base/git/repo.ts';
import { type InboxItem, MAX_DETAILS, type Urgency } from '../base/inbox-item.ts';
import type { Watch } from '../base/system.ts';
import { plural } from '../base/text.ts';
import { freshnessItems, setupItems, storeItems } from '../engine/annotations/inbox.ts';
import { isListed } from '../engine/conflicts/conflict.ts';
import { explain } from '../engine/conflicts/explain.ts';
import { describeMarkers, stagedMarkers } from '../engine/conflicts/staged.ts';
import { interruptionItems } from './recovery.ts';
import { type FreshnessResult, hasStore, type Snapshot } from './snapshot.ts';
import { SYSTEMS } from './systems.ts';

const URGENCIES: Urgency[] = ['high', 'normal', 'low'];

async function gitItems({ repo, git, conflicts }: Snapshot): Promise<InboxItem[]> {
  const { operation, unmerged } = git;
  const item = { system: 'git', urgency: 'high', command: 'tend review', destination: { to: 'review' } } as const;
  const asked = conflicts.filter(isListed);
  if (asked.length > 0) {
    const open = asked.filter(({ state }) => state !== 'done').length;
    const title =
      open > 0
        ? `${plural(open, 'file has', 'files have')} conflicts`
        : `${plural(asked.length, 'resolved file is', 'resolved files are')} not staged`;
    const details = asked
      .slice(0, MAX_DETAILS)
      .map((conflict) => `${conflict.path}: ${explain(conflict, operation).label}`);
    return [{ ...item, title, details, destination: { to: 'conflicts' } }];
  }
  if (!operation || unmerged.length > 0) return [];
  const details = [`Git has stopped in a ${describeOperation(operation)}.`];
  if (operation.isUnapplied) return [{ ...item, title: 'The patch did not apply', details }];
  const markers = await stagedMarkers(repo, git);
  if (markers.length > 0) return [{ ...item, title: describeMarkers(markers), details }];
  const next = continuationOf(repo, operation);
  return next
    ? [{ ...item, title: `Nothing is unmerged: ${next.label}`, command: `git ${next.args.join(' ')}`, details }]
    : [];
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
    ? [...storeItems(snapshot), ...freshnessItems(freshness), ...(await setupItems(snapshot))]
    : [];
  return sortByUrgency([
    ...(await interruptionItems(snapshot.repo)),
    ...(await gitItems(snapshot)),
    ...annotationItems,
    ...otherSystemItems(),
  ]);
}

/** Returns the inbox items of the systems that this repository uses. */
export async function readSystemItems(repo: Repo, isReadOnly: boolean): Promise<InboxItem[]> {
  const itemsOf = async (watch: Watch): Promise<InboxItem[]> => {
    const paths = watch.paths(repo);
    if (watch.readSummary)
      return paths.some((path) => statOf(path)) ? (await watch.readSummary({ repo, isReadOnly })).items : [];
    return watch.stamp(paths, repo) ? (await watch.read(repo)).items : [];
  };
  const items = await Promise.all(SYSTEMS.flatMap(({ watch }) => (watch ? itemsOf(watch) : [])));
  return items.flat();
}
