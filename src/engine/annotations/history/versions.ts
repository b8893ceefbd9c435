import { findBlobs, readBlobs } from '../../../base/git/objects.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { decode, plainText } from '../../../base/text.ts';
import type { Trio } from '../merge/three-way.ts';

/** Names a commit for each version, or `:1` to `:3` for the index stages. An undefined revision means an empty file. */
export type Revisions = Trio<string | undefined>;

export const INDEX_STAGES: Revisions = { base: ':1', ours: ':2', theirs: ':3' };

/** Returns the file's text at each revision, or `undefined` where the file does not exist. */
export async function textsAt(
  repo: Repo,
  path: string,
  revisions: (string | undefined)[],
): Promise<(string | undefined)[]> {
  const ids = await findBlobs(
    repo,
    revisions.map((revision) => (revision ? `${revision}:${path}` : '')),
  );
  const blobs = await readBlobs(repo, [...new Set(ids.filter((id) => id !== undefined))]);
  const texts = new Map([...blobs].map(([id, bytes]) => [id, plainText(decode(bytes, `${path} (in git)`))]));
  return ids.map((id) => (id ? texts.get(id) : undefined));
}

export async function versionsAt(repo: Repo, path: string, revisions: Revisions): Promise<Trio<string | undefined>> {
  const [base, ours, theirs] = await textsAt(repo, path, [revisions.base, revisions.ours, revisions.theirs]);
  return { base, ours, theirs };
}
