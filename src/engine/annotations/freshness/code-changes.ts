import { type ChangePreview, hunksBetween } from '../../../base/changes/preview.ts';
import { findBlobs, readBlobs } from '../../../base/git/objects.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { askGit } from '../../../base/git/run.ts';
import { plainText } from '../../../base/text.ts';
import { hashesOf } from '../../graph/hash.ts';
import { sourceText } from '../../graph/sources.ts';
import { baselineOf, type NodeStatus } from './catalog.ts';

const MAX_VERSIONS = 300;
const BATCH = 20;
const MAX_IMPORTS = 10;

/** Returns the version of a file that has this hash, if the index or a commit holds it. Renames are followed. */
export async function textWithHash(repo: Repo, file: string, hash: string): Promise<string | undefined> {
  const log = async (...args: string[]): Promise<string[]> => {
    const options = ['--raw', '--no-abbrev', '--format=', `--max-count=${MAX_VERSIONS}`, ...args];
    const { stdout } = await askGit(repo.root, ['log', ...options, '--', file]);
    return [...stdout.toString().matchAll(/^:\d+ \d+ (\w+) (\w+)/gm)].flatMap(([, before = '', after = '']) => [
      after,
      before,
    ]);
  };
  const searches = [
    () => findBlobs(repo, [`:0:${file}`, `HEAD:${file}`]),
    () => log('--follow'),
    () => log('--all', '--reflog', '--full-history', '-m'),
  ];
  const seen = new Set<string | undefined>([undefined]);
  for (const search of searches) {
    const ids = [...new Set(await search())].filter((id): id is string => !seen.has(id) && !/^0+$/.test(id ?? ''));
    for (let at = 0; at < ids.length; at += BATCH) {
      const present = (await findBlobs(repo, ids.slice(at, at + BATCH))).filter((id) => id !== undefined);
      for (const [id, bytes] of await readBlobs(repo, present)) {
        if (hashesOf(bytes.toString()).includes(hash)) return plainText(bytes.toString());
        seen.add(id);
      }
    }
  }
  return undefined;
}

/** Holds a file's diff since an annotation was written. `isKnown` is false if git does not have the old text. */
export interface CodeChange extends ChangePreview {
  isKnown: boolean;
}

/** Returns the changes that made an annotation stale, which are either in its own file or in files that it imports. */
export async function codeChangesOf(repo: Repo, { file, entry, reason, triggers }: NodeStatus): Promise<CodeChange[]> {
  const files =
    reason === 'propagation'
      ? triggers.slice(0, MAX_IMPORTS).map((imported) => ({ target: imported.file, hash: baselineOf(entry, imported) }))
      : [{ target: file ?? '', hash: entry?.contentHash }];
  const changes: CodeChange[] = [];
  for (const { target, hash } of files) {
    const old = hash && hash !== 'unknown' ? await textWithHash(repo, target, hash) : undefined;
    changes.push({
      target,
      isKnown: old !== undefined,
      hunks: old === undefined ? [] : hunksBetween(old, sourceText(repo, target)),
    });
  }
  return changes;
}
