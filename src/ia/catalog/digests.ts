import { join } from 'node:path';
import type { Cache } from '../../base/cache.ts';
import { isInFolder } from '../../base/files.ts';
import { errorsIn, type Finding } from '../../base/findings.ts';
import { timesStopped } from '../../base/time-limit.ts';
import { type Library, loadGroup } from '../files/library.ts';
import { CONFIG } from '../files/places.ts';
import { Reader } from '../files/reader.ts';
import { type Listing, listingOf } from './entries.ts';
import { statusOf } from './status.ts';

/** A digest is all that the inbox needs of a published group. It is small enough to keep for thousands. */
export interface Digest {
  folder: string;
  errors: Finding[];
  listings: Listing[];
  /** The same files would give the same digest: it needed no file outside the group, and met no time limit. */
  isRepeatable: boolean;
}

/** Notes whether anything outside one folder is looked at. */
class GroupReader extends Reader {
  hasLeft = false;
  private readonly folder: string;

  constructor(root: string, folder: string) {
    super(root);
    this.folder = folder;
  }

  override isFile(path: string): boolean {
    return super.isFile(this.noted(path));
  }

  override list(folder: string, prefix?: string): ReturnType<Reader['list']> {
    return super.list(this.noted(folder), prefix);
  }

  override text(file: string): string {
    return super.text(this.noted(file));
  }

  private noted(path: string): string {
    this.hasLeft ||= !isInFolder(path, this.folder);
    return path;
  }
}

/** Checks and tests a published group, unless the cache has its digest. Nothing else of it stays in memory. */
export function digestOf({ reader: { root }, config }: Library, folder: string, cache: Cache): Promise<Digest> {
  const compute = (): Digest => {
    const reader = new GroupReader(root, folder);
    const group = loadGroup(reader, folder);
    const stoppedBefore = timesStopped();
    const { findings } = statusOf({ reader, config, groups: [group], loose: [], misnamed: [] }, group);
    return {
      folder,
      errors: errorsIn(findings),
      listings: group.artifacts.map(listingOf),
      isRepeatable: !reader.hasLeft && timesStopped() === stoppedBefore,
    };
  };
  const inputs = { paths: [join(root, folder), join(root, CONFIG)] };
  // A string that is cut from a file keeps the whole file in memory, and a copy does not.
  return cache.get(
    folder,
    inputs,
    () => structuredClone(compute()),
    ({ isRepeatable }) => isRepeatable,
  );
}
