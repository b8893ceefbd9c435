import { attemptAsync, TendError } from '../../../base/errors.ts';
import { equal, type MaybeJson, parseOrUndefined } from '../../../base/json.ts';
import { backedUpSides } from '../history/backups.ts';
import { pastAnswers } from '../history/past-answers.ts';
import { FileHistory } from '../history/past-merges.ts';
import { versionsAt } from '../history/versions.ts';
import { mapTrio, otherSide } from '../merge/three-way.ts';
import { MARKER_PREFIX, SIDES } from '../store/markers.ts';
import type { WorkingStore } from '../working-store.ts';
import { completeFromVersions, entriesOf, matchesCandidate, valueIn } from './old-versions.ts';
import { type Candidate, isTruncated, type Review, reviewsIn } from './review.ts';

export const hasTruncatedSide = (review: Review): boolean =>
  [review.ours, review.theirs, ...review.others].some(isTruncated);

export function needsHistory(review: Review): boolean {
  return !review.origin || hasTruncatedSide(review);
}

function reviewKeysIn(text: string): string[] {
  const marked = [...entriesOf(text)].filter(([, entry]) => entry.includes(MARKER_PREFIX) && parseOrUndefined(entry));
  return marked.flatMap(([id, entry]) => reviewsIn(id, entry)).map(({ key }) => key);
}

async function fromIntroducingCommits(
  { repo, path, git }: WorkingStore,
  history: FileHistory,
  reviews: Map<string, Review>,
): Promise<void> {
  const wanted = new Set([...reviews.values()].filter(({ origin }) => !origin).map(({ key }) => key));
  const incoming = git.operation?.revisions.theirs;
  const commits = await history.introducing(incoming ? ['HEAD', incoming] : ['HEAD'], wanted, reviewKeysIn);
  for (const commit of new Set(commits.values())) {
    for (const { revisions, origin } of await history.mergesBehind(commit)) {
      const versions = mapTrio(await versionsAt(repo, path, revisions), (text) => entriesOf(text));
      for (const [key, review] of reviews) {
        const made = !review.origin && commits.get(key) === commit && completeFromVersions(review, versions);
        if (made) reviews.set(key, { ...made, origin });
      }
    }
  }
}

/** A review that was reopened after its merge is in no commit, and only the undo records know where it came from. */
async function fromPastAnswers(working: WorkingStore, reviews: Map<string, Review>): Promise<void> {
  if ([...reviews.values()].every(({ origin }) => origin)) return;
  const answers = await attemptAsync(pastAnswers(working));
  for (const { key, origin } of answers instanceof TendError ? [] : answers) {
    const review = reviews.get(key);
    if (review && !review.origin) reviews.set(key, { ...review, origin });
  }
}

function fromBackups({ repo }: WorkingStore, reviews: Map<string, Review>): void {
  if ([...reviews.values()].every((review) => review.base)) return;
  for (const texts of backedUpSides(repo)) {
    const versions = mapTrio(texts, (text) => entriesOf(text));
    for (const [key, review] of reviews)
      if (!review.base) reviews.set(key, completeFromVersions(review, versions) ?? review);
  }
}

/**
 * Replaces a truncated text with the full text if exactly one matches. If several match, they become extra candidates.
 */
function withMatches(review: Review, found: MaybeJson[]): Review {
  const result = { ...review };
  const known = [review.base, review.ours, review.theirs].filter((candidate) => candidate && !isTruncated(candidate));
  const matchesOf = (truncated: Candidate): Candidate[] =>
    found
      .filter((value) => matchesCandidate(truncated, value) && !known.some((other) => equal(other?.value, value)))
      .map((value) => ({ value }));
  result.others = review.others.flatMap((other) =>
    isTruncated(other) && matchesOf(other).length > 0 ? matchesOf(other) : [other],
  );
  for (const side of SIDES) {
    const truncated = review[side];
    const matches = truncated && isTruncated(truncated) ? matchesOf(truncated) : [];
    if (matches.length === 1 && truncated?.preview !== review[otherSide(side)]?.preview) result[side] = matches[0];
    else
      result.others.push(...matches.filter(({ value }) => !result.others.some((other) => equal(other.value, value))));
  }
  return result;
}

async function fromAnyCommit(history: FileHistory, reviews: Map<string, Review>): Promise<void> {
  const searches = [...reviews.values()]
    .filter(hasTruncatedSide)
    .map((review) => ({ review, found: [] as MaybeJson[] }));
  if (searches.length === 0) return;
  for await (const text of history.everyText()) {
    const entries = entriesOf(text);
    for (const { review, found } of searches) {
      const value = valueIn(entries, review);
      if (!found.some((other) => equal(other, value))) found.push(value);
    }
  }
  for (const { review, found } of searches) reviews.set(review.key, withMatches(review, found));
}

/** Adds to the reviews whatever origins, bases and full texts can still be found in git and in repovine's backups. */
export async function completeReviews(working: WorkingStore, reviews: Review[]): Promise<Review[]> {
  const searched = new Map(reviews.filter(needsHistory).map((review) => [review.key, review]));
  if (searched.size === 0) return reviews;
  const history = new FileHistory(working.repo, working.path);
  await fromIntroducingCommits(working, history, searched);
  await fromPastAnswers(working, searched);
  fromBackups(working, searched);
  await fromAnyCommit(history, searched);
  return reviews.map((review) => searched.get(review.key) ?? review);
}
