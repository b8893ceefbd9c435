import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Cache } from '../base/cache.ts';
import { errorsIn, type Finding, failsCheck, formatFinding } from '../base/findings.ts';
import { type InboxItem, MAX_DETAILS } from '../base/inbox-item.ts';
import type { SystemSnapshot } from '../base/system.ts';
import { plural } from '../base/text.ts';
import { type Digest, digestOf } from './catalog/digests.ts';
import { listingOf } from './catalog/entries.ts';
import { type GroupStatus, listedGroups, statusOf } from './catalog/status.ts';
import { checkLibrary, checkOutsideGroups } from './checks/library.ts';
import { nextStageFor } from './curation/start.ts';
import { groupFolders, type Library, loadGroup, loadLibrary, numberOf } from './files/library.ts';
import { DRAFTS, PUBLISHED } from './files/places.ts';
import { Reader } from './files/reader.ts';

export interface ArtifactsSnapshot {
  library: Library;
  statuses: GroupStatus[];
  /** These findings belong to no group. */
  otherFindings: Finding[];
  /** This counts the drafts and the published groups with errors. */
  needingWork: number;
  items: InboxItem[];
}

function itemsOf(broken: Pick<Digest, 'folder' | 'errors'>[], drafts: GroupStatus[], rest: Finding[]): InboxItem[] {
  const item = (
    urgency: InboxItem['urgency'],
    title: string,
    command: string,
    details: string[],
    place?: string,
  ): InboxItem[] =>
    details.length > 0
      ? [
          {
            system: 'artifacts',
            title,
            urgency,
            command,
            details: details.slice(0, MAX_DETAILS),
            destination: { to: 'artifacts', place },
          },
        ]
      : [];
  const errors = [...broken.flatMap((group) => group.errors), ...errorsIn(rest)];
  const next = drafts.map(nextStageFor).map(({ why, command }) => `${why}: ${command}`);
  return [
    ...item(
      'normal',
      `${plural(errors.length, 'error')} in published artifacts`,
      'tend check',
      errors.map(formatFinding),
      broken[0]?.folder,
    ),
    ...item(
      'low',
      `${plural(drafts.length, 'draft')} to finish and publish`,
      'tend ia list',
      next,
      drafts[0]?.group.folder,
    ),
    ...item(
      'low',
      'The index of the artifacts is out of date',
      'tend ia index',
      rest.filter(({ rule }) => rule === 'stale-index').map(formatFinding),
    ),
  ];
}

/**
 * Checks and tests every group. It parses only changed files again, and yields between groups so that key presses are
 * handled.
 */
export async function readArtifacts(root: string, previous?: ArtifactsSnapshot): Promise<ArtifactsSnapshot> {
  const reader = previous?.library.reader ?? new Reader(root);
  for (const folder of groupFolders(reader)) await yieldToEventLoop(loadGroup(reader, folder));
  const library = loadLibrary(reader);
  const statuses: GroupStatus[] = [];
  for (const group of listedGroups(library)) statuses.push(await yieldToEventLoop(statusOf(library, group)));
  const rest = checkOutsideGroups(library, true);
  const drafts = statuses.filter(({ group }) => group.isDraft);
  const broken = statuses.flatMap(({ group: { isDraft, folder }, findings }) =>
    !isDraft && failsCheck(findings) ? { folder, errors: errorsIn(findings) } : [],
  );
  return {
    library,
    statuses,
    otherFindings: rest,
    needingWork: drafts.length + broken.length,
    items: itemsOf(broken, drafts, rest),
  };
}

/** Returns the items and the count of `readArtifacts`. It loads only the drafts, what they revise, and the groups that have changed. */
export async function readArtifactsSummary(root: string, cache: Cache): Promise<SystemSnapshot> {
  const reader = new Reader(root);
  const drafted = new Set(groupFolders(reader, [DRAFTS]).map((folder) => numberOf({ folder })));
  const loaded = groupFolders(reader).filter((folder) => drafted.has(numberOf({ folder })));
  const library = loadLibrary(reader, undefined, loaded);
  const digests: Digest[] = [];
  for (const folder of groupFolders(reader, [PUBLISHED]))
    digests.push(await yieldToEventLoop(await digestOf(library, folder, cache)));
  const drafts = listedGroups(library).filter(({ isDraft }) => isDraft);
  const others = [...drafts.flatMap(({ artifacts }) => artifacts), ...library.loose];
  const listings = [...digests.flatMap((digest) => digest.listings), ...others.map(listingOf)];
  const broken = digests.filter(({ errors }) => errors.length > 0);
  const items = itemsOf(
    broken,
    drafts.map((group) => statusOf(library, group)),
    checkOutsideGroups(library, true, listings),
  );
  return { items, needingWork: drafts.length + broken.length };
}

/**
 * Checks the published groups. Drafts are skipped because they are unfinished and not in git, so CI would get another
 * result.
 */
export function checkPublished(root: string): Finding[] {
  return checkLibrary(loadLibrary(new Reader(root), [PUBLISHED]), true);
}
