import { join } from 'node:path';
import { readText, writeAtomically } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { sha256 } from '../../../base/hash.ts';
import { listOf, own, parseOrUndefined } from '../../../base/json.ts';
import type { Review } from './review.ts';

const FORMAT_VERSION = 1;
const MAX_REMEMBERED = 5000;

/** Remembers which reviews the person leaves for their owner. That is their own choice, so it is not written to the store. */
export class LeftReviews {
  private readonly path: string;
  private digests: Set<string>;

  constructor({ stateDir }: Repo) {
    this.path = join(stateDir, 'left-reviews.json');
    this.digests = this.read();
  }

  has({ key }: Review): boolean {
    return this.digests.size > 0 && this.digests.has(sha256(key));
  }

  set({ key }: Review, isLeft: boolean): void {
    const digests = this.read();
    if (isLeft) digests.add(sha256(key));
    else digests.delete(sha256(key));
    writeAtomically(
      this.path,
      JSON.stringify({ version: FORMAT_VERSION, reviews: [...digests].slice(-MAX_REMEMBERED) }),
    );
    this.digests = digests;
  }

  private read(): Set<string> {
    return new Set(listOf(own(parseOrUndefined(readText(this.path)), 'reviews')).map(String));
  }
}
