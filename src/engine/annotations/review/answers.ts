import type { ChangeSet } from '../../../base/changes/change-set.ts';
import { Journal } from '../../../base/changes/journal.ts';
import { headsAt } from '../../../base/git/heads.ts';
import { findCommit, shortId } from '../../../base/git/objects.ts';
import type { Origin, SideLabel } from '../../../base/git/operation.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { equal, isObject, keysOfAll, type MaybeJson, own } from '../../../base/json.ts';
import { compareText } from '../../../base/text.ts';
import { newerSide, reviewWholeEntry } from '../merge/entry.ts';
import { markClashes } from '../merge/markers.ts';
import { outcomesOf } from '../merge/outcomes.ts';
import { FILE_ID, type Outcome } from '../merge/store.ts';
import { type Clash, mapTrio } from '../merge/three-way.ts';
import { mergeChanges } from '../merge/write.ts';
import { isWithin, valueAt, WHOLE_ENTRY } from '../store/field-path.ts';
import { splitMarkers, withMarkers } from '../store/markers.ts';
import { counterOf, isEntry, restamped } from '../store/schema.ts';
import { entryOf } from '../store/store.ts';
import type { WorkingStore } from '../working-store.ts';
import { isTruncated, type Review, reviewsIn } from './review.ts';

// A decision is a review without its marker: someone answered it, or the merge decided it alone. Its `live` is the outcome.

export function liveValueOf({ store }: WorkingStore, { nodeId, field }: Pick<Review, 'nodeId' | 'field'>): MaybeJson {
  return valueAt(splitMarkers(entryOf(store, nodeId)).content, field);
}

export function decisionFrom(working: WorkingStore, nodeId: string, clash: Clash): Review {
  const place = { nodeId, field: clash.path };
  return {
    ...place,
    ...mapTrio(clash, (value) => ({ value })),
    key: JSON.stringify([nodeId, clash]),
    live: liveValueOf(working, place),
    others: [],
    origin: working.origin,
    hasNoMarker: true,
  };
}

/** An undo record has the commits of a merge that is over, but not the names of its branches. */
async function originAt(repo: Repo, position: string): Promise<Origin | undefined> {
  const { head, merged, replayed, picked } = headsAt(position);
  const incoming = merged.at(-1) ?? replayed ?? picked;
  if (!head || !incoming) return undefined;
  const label = async (id: string, role: string): Promise<SideLabel> => ({
    name: shortId(id),
    role,
    commit: await findCommit(repo, id),
  });
  const [ours, theirs] = merged.length > 0 ? ['merged into', 'merged in'] : ['replayed onto', 'replayed commit'];
  return { ours: await label(head, ours), theirs: await label(incoming, theirs) };
}

async function answersInJournal(working: WorkingStore): Promise<Review[]> {
  const { repo, git, path, store, origin } = working;
  const origins = new Map([[git.position, origin]]);
  const answers: Review[] = [];
  for (const { files, position } of new Journal(repo).newestFirst()) {
    for (const { id, before, after } of files.find((file) => file.path === path)?.entries ?? []) {
      const current = entryOf(store, id);
      // Each answer raises the counter, so a lower one means that its merge was aborted or is on another branch.
      const stands =
        after === undefined ? current === undefined : counterOf(current, 'pass') >= counterOf(after, 'pass');
      const stillOpen = splitMarkers(after).markers;
      const answered = reviewsIn(id, JSON.stringify(before)).filter(({ field }) => stands && !stillOpen.has(field));
      if (answered.length > 0 && !origins.has(position)) origins.set(position, await originAt(repo, position));
      for (const review of answered)
        answers.push({
          ...review,
          live: liveValueOf(working, review),
          origin: origins.get(position),
          hasNoMarker: true,
        });
    }
  }
  return answers;
}

/** Returns the answered reviews of the merge in progress, and those of earlier merges that the undo records still hold. */
export async function listAnswers(working: WorkingStore): Promise<Review[]> {
  const ofMerge = outcomesOf(working).flatMap(({ id, clashes, isMissing }) =>
    isMissing ? [] : clashes.map((clash) => decisionFrom(working, id, clash)),
  );
  const latest = new Map<string, Review>();
  for (const answer of [...ofMerge, ...(await answersInJournal(working))]) {
    const { nodeId, field } = answer;
    const isOpen = splitMarkers(entryOf(working.store, nodeId)).markers.has(field);
    if (!isOpen && nodeId !== FILE_ID && !latest.has(`${nodeId}\n${field}`)) latest.set(`${nodeId}\n${field}`, answer);
  }
  return [...latest].sort(([a], [b]) => compareText(a, b)).map(([, answer]) => answer);
}

/** Returns a decision for each field of an annotation on which the sides differ, and which was merged without a review. */
export function automaticDecisions(working: WorkingStore, { id, clashes }: Outcome): Review[] {
  if (!working.versions || id === FILE_ID) return [];
  const entries = mapTrio(working.versions, (version) => splitMarkers(entryOf(version, id)).content);
  const differs = (path: string): boolean => !equal(valueAt(entries.ours, path), valueAt(entries.theirs, path));
  const pathsOf = (field: string): string[] => {
    const [ours, theirs] = [entries.ours, entries.theirs].map((entry) => valueAt(entry, field));
    return isObject(ours) && isObject(theirs) && !field.includes('.')
      ? keysOfAll(ours, theirs).map((key) => `${field}.${key}`)
      : [field];
  };
  const paths =
    isEntry(entries.ours) && isEntry(entries.theirs)
      ? keysOfAll(own(entries.ours, 'annotation'), own(entries.theirs, 'annotation')).flatMap(pathsOf)
      : [WHOLE_ENTRY];
  return paths
    .filter(
      (path) => differs(path) && !clashes.some((clash) => isWithin(path, clash.path) || isWithin(clash.path, path)),
    )
    .map((path) => decisionFrom(working, id, { path, ...mapTrio(entries, (entry) => valueAt(entry, path)) }));
}

/** Returns why a decision cannot be opened as a review again, or nothing if it can. */
export function whyNotReopen({ ours, theirs }: Review): string | undefined {
  return [ours, theirs].some((side) => !side || isTruncated(side))
    ? 'The whole text of one side is no longer known'
    : undefined;
}

/** Plans to make reviews of these decisions, which are all about one annotation. Each field keeps its value until it is answered. */
export function planReopen(working: WorkingStore, decisions: Review[], now: Date): ChangeSet {
  const { path, store } = working;
  const id = decisions[0]?.nodeId ?? '';
  const before = entryOf(store, id);
  const clashes = decisions.map(({ field, base, ours, theirs }) => ({
    path: field,
    base: base?.value,
    ours: ours?.value,
    theirs: theirs?.value,
  }));
  const { content, markers } = splitMarkers(before);
  const whole = clashes.find((clash) => clash.path === WHOLE_ENTRY);
  let after: MaybeJson = whole && reviewWholeEntry(whole, newerSide(whole)).entry;
  if (isEntry(content)) after = withMarkers(content, markClashes(markers, clashes));
  return {
    title: `reopen ${decisions.map(({ field }) => field).join(', ')} of ${id}`,
    changes: [...mergeChanges(working), { kind: 'entry', path, id, before, after: restamped(after, before, now) }],
    locks: [path],
  };
}
