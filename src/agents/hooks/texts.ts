import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readWorkFile } from '../../base/changes/work-files.ts';
import { attemptAsync, TendError } from '../../base/errors.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import type { Repo } from '../../base/git/repo.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { plainText, plural } from '../../base/text.ts';
import { boundaryLines } from '../../engine/annotations/reports/short-text.ts';
import { entriesOf } from '../../engine/annotations/review/old-versions.ts';
import { reviewsIn } from '../../engine/annotations/review/review.ts';
import { storePath } from '../../engine/annotations/store/location.ts';
import { splitMarkers } from '../../engine/annotations/store/markers.ts';
import { isEntry } from '../../engine/annotations/store/schema.ts';
import { readStatus } from '../../engine/bootstrap/status.ts';
import { hashesOf } from '../../engine/graph/hash.ts';
import { moduleOfExport, olderSpelling, pathInId } from '../../engine/graph/ids.ts';
import { LANGUAGES } from '../../engine/graph/languages/index.ts';
import { foldersAbove } from '../../engine/graph/languages/language.ts';
import { Sources, sourceBytes } from '../../engine/graph/sources.ts';

// These texts state facts, since a client may treat text that gives orders as an injection.

const storeText = (repo: Repo): string => plainText(readWorkFile(repo.root, storePath(repo)) ?? '');

/** Only the manifests above a file decide its id, so the rest of the repository is not listed. */
function moduleIdOf(repo: Repo, file: string): string | undefined {
  const names =
    LANGUAGES.find(({ suffixes, keptSuffixes = [] }) =>
      [...suffixes, ...keptSuffixes].some((suffix) => file.endsWith(suffix)),
    )?.manifests ?? [];
  const manifests = foldersAbove(file).flatMap((folder) => names.map((name) => posix.join(folder, name)));
  return new Sources(repo, [file, ...manifests.filter((path) => existsSync(join(repo.root, path)))]).nameOf(file, true)
    ?.id;
}

/** Returns the boundary risks and the summary of a file's annotation, with the boundary risks of its exports. */
export function fileText(repo: Repo, file: string): string {
  const entries = entriesOf(storeText(repo));
  if (entries.size === 0) return '';
  const module = moduleIdOf(repo, file);
  const isOwn = (id: string): boolean =>
    (module !== undefined && [module, olderSpelling(module)].includes(id)) || pathInId(id) === file;
  const found = [...entries].flatMap(([id, text]) => {
    const entry =
      isOwn(id) || (module && moduleOfExport(id) === module) ? splitMarkers(parseOrUndefined(text)).content : undefined;
    return isEntry(entry) ? { id, entry } : [];
  });
  const own = found.find(({ id }) => isOwn(id))?.entry;
  const lines = [
    ...found.flatMap(({ entry }) => boundaryLines(entry.annotation)),
    ...(own ? [`Summary: ${own.annotation.summary}`] : []),
  ];
  if (lines.length === 0) return '';
  const isSameText = !own || hashesOf(sourceBytes(repo, file)?.toString() ?? '').includes(own.contentHash);
  return [
    `The repository's annotation of ${file}${isSameText ? '' : ' (the text has changed since; read_annotations says whether the code has)'}:`,
    ...lines,
  ].join('\n');
}

/** Returns what an agent should know before it starts: open reviews, and context files that are out of date. */
export async function sessionText(repo: Repo): Promise<string> {
  const text = storeText(repo);
  const reviews = [...entriesOf(text)].flatMap(([id, entry]) => (parseOrUndefined(entry) ? reviewsIn(id, entry) : []));
  const context = await attemptAsync(readStatus(repo.root));
  return [
    firstConflictLine(text) !== undefined &&
      `${storePath(repo)} has a merge conflict. The tool merge_annotations merges it, and it is not edited by hand.`,
    reviews.length > 0 &&
      `${plural(reviews.length, 'merge review is', 'merge reviews are')} open in the annotations. \`tend annotations reviews\` lists them.`,
    !(context instanceof TendError) &&
      context.verdict === 'stale' &&
      // The plugin alone makes the folder, and there is no context to be stale then.
      context.files.some((file) => file.text !== undefined && file.path.startsWith('.opencode/')) &&
      'The context files in .opencode/ are stale. `tend context status` says why, and the tool context_bootstrap refreshes them.',
  ]
    .filter(Boolean)
    .join('\n');
}
