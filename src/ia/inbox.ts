import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { type Finding, failsCheck, formatFinding } from '../base/findings.ts';
import { type InboxItem, MAX_DETAILS } from '../base/inbox-item.ts';
import { plural } from '../base/text.ts';
import { type GroupStatus, listedGroups, statusOf } from './catalog/status.ts';
import { checkLibrary, checkOutsideGroups } from './checks/library.ts';
import { nextStageFor } from './curation/start.ts';
import { groupFolders, type Library, loadGroup, loadLibrary } from './files/library.ts';
import { PUBLISHED } from './files/places.ts';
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

function itemsOf(broken: GroupStatus[], drafts: GroupStatus[], rest: Finding[]): InboxItem[] {
  const item = (
    urgency: InboxItem['urgency'],
    title: string,
    command: string,
    details: string[],
    first?: GroupStatus,
  ): InboxItem[] =>
    details.length > 0
      ? [
          {
            system: 'artifacts',
            title,
            urgency,
            command,
            details: details.slice(0, MAX_DETAILS),
            destination: { to: 'artifacts', place: first?.group.folder },
          },
        ]
      : [];
  const errors = [...broken.flatMap(({ findings }) => findings), ...rest].filter(
    ({ severity }) => severity === 'error',
  );
  const next = drafts.map(nextStageFor).map(({ why, command }) => `${why}: ${command}`);
  return [
    ...item(
      'normal',
      `${plural(errors.length, 'error')} in published artifacts`,
      'tend check',
      errors.map(formatFinding),
      broken[0],
    ),
    ...item('low', `${plural(drafts.length, 'draft')} to finish and publish`, 'tend ia list', next, drafts[0]),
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
  const broken = statuses.filter(({ group, findings }) => !group.isDraft && failsCheck(findings));
  return {
    library,
    statuses,
    otherFindings: rest,
    needingWork: drafts.length + broken.length,
    items: itemsOf(broken, drafts, rest),
  };
}

/**
 * Checks the published groups. Drafts are skipped because they are unfinished and not in git, so CI would get another
 * result.
 */
export function checkPublished(root: string): Finding[] {
  return checkLibrary(loadLibrary(new Reader(root), [PUBLISHED]), true);
}
