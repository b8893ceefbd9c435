import type { Operation } from '../../../base/git/operation.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { futureId } from '../../graph/renames.ts';
import { movesInMerge, renamesInMerge, withMovedIds } from '../editing/moves.ts';
import { versionsAt } from '../history/versions.ts';
import { parseVersions } from '../merge/inputs.ts';
import { mergeStores } from '../merge/store.ts';
import { mapTrio } from '../merge/three-way.ts';
import { listReviews } from './list.ts';
import type { Review } from './review.ts';

/** Returns the reviews that a merge of two commits would add to the store. */
export async function reviewsOfMerge(repo: Repo, path: string, merge: Operation): Promise<Review[]> {
  const texts = await versionsAt(repo, path, merge.revisions);
  if (texts.ours === texts.theirs) return [];
  const parsed = parseVersions(texts, path).versions;
  const moves = await movesInMerge(repo, await renamesInMerge(repo, merge), Object.values(parsed), futureId);
  const versions = mapTrio(parsed, (version) => withMovedIds(version, moves));
  return listReviews({ store: mergeStores(versions).store, versions, origin: merge }).filter(({ origin }) => origin);
}
