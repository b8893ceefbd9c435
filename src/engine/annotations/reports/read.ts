import { attempt, TendError } from '../../../base/errors.ts';
import { plural } from '../../../base/text.ts';
import { moduleOfExport } from '../../graph/ids.ts';
import { contradictionOf } from '../editing/consistency.ts';
import { annotationOf } from '../editing/write.ts';
import type { Catalog, NodeStatus } from '../freshness/catalog.ts';
import { codeChangesOf, relevanceOf } from '../freshness/code-changes.ts';
import { candidatesFor, findNode, isInScope } from '../freshness/find.ts';
import { explainStatus } from '../freshness/queue.ts';
import { splitMarkers } from '../store/markers.ts';
import { annotationLines } from './short-text.ts';

const MAX_DIFF_LINES = 30;
const MAX_DIFF_LINE_LENGTH = 160;
/** Only this many annotations of one answer get a diff. */
const MAX_DIFFS = 10;
const MAX_IN_FOLDER = 50;

async function diffLines(catalog: Catalog, status: NodeStatus): Promise<string[]> {
  const changes = await codeChangesOf(catalog.working.repo, status);
  const hunks = changes.flatMap(({ target, hunks: all }) =>
    all.map(({ newStart, lines }) => ({
      heading: `@@ ${target}:${newStart}`,
      changed: lines.filter((line) => /^[+-]/.test(line)),
      rank: relevanceOf(lines, status.causes),
    })),
  );
  // The diff is cut, so changes of code come before those of comments, and the imported names first.
  const lines = hunks.sort((a, b) => b.rank - a.rank).flatMap(({ heading, changed }) => [heading, ...changed]);
  const shown = lines.slice(0, MAX_DIFF_LINES).map((line) => line.slice(0, MAX_DIFF_LINE_LENGTH));
  return lines.length > MAX_DIFF_LINES
    ? [...shown, `(${plural(lines.length - MAX_DIFF_LINES, 'more line')} of the diff)`]
    : shown;
}

function headingOf(status: NodeStatus): string {
  const { id, file, state, entry, hasOtherText } = status;
  const name = moduleOfExport(id) ? id : (file ?? id);
  if (!entry) return `## ${name}: no annotation`;
  if (state === 'fresh' && !contradictionOf(status))
    return `## ${name} (fresh${hasOtherText ? '; only comments or formatting differ' : ''})`;
  return state === 'not-comparable' ? `## ${name}` : `## ${name} (${state}: ${explainStatus(status)})`;
}

/** Returns what a name stands for: a node with the annotations of its exports, or the annotated nodes of a folder or a domain. */
function statusesFor(catalog: Catalog, name: string): NodeStatus[] | TendError {
  const annotated = [...catalog.statuses.values()].filter(({ entry }) => entry);
  const isFolder = candidatesFor(catalog, name).every(
    ({ file }) => file?.includes(`${name.replace(/\/$/, '')}/`) ?? true,
  );
  const members = isFolder ? annotated.filter((status) => isInScope(catalog, status, name)) : [];
  if (members.length > 0) return members;
  return attempt(() => {
    const status = findNode(catalog, name);
    return [status, ...annotated.filter(({ id }) => moduleOfExport(id) === status.id)];
  });
}

/** Returns the annotations of these paths as short text. A path that is unknown gets a line, and does not fail the others. */
export async function readAnnotations(
  catalog: Catalog,
  names: string[],
): Promise<{ text: string; statuses: NodeStatus[]; unknown: string[] }> {
  const sections: string[] = [];
  const shown = new Map<string, NodeStatus>();
  const unknown: string[] = [];
  let diffs = 0;
  for (const name of names) {
    const found = statusesFor(catalog, name);
    if (found instanceof TendError) {
      unknown.push(name);
      sections.push(`## ${name}: ${found.message}`);
      continue;
    }
    for (const status of found.slice(0, MAX_IN_FOLDER).filter(({ id }) => !shown.has(id))) {
      shown.set(status.id, status);
      const reviews = [...splitMarkers(status.entry).markers.keys()].map(
        (field) => `(${field} waits for a merge review)`,
      );
      const diff = status.state === 'stale' && diffs++ < MAX_DIFFS ? await diffLines(catalog, status) : [];
      sections.push(
        [headingOf(status), ...(status.entry ? annotationLines(annotationOf(status)) : []), ...reviews, ...diff].join(
          '\n',
        ),
      );
    }
    if (found.length > MAX_IN_FOLDER)
      sections.push(`(${name} has ${found.length - MAX_IN_FOLDER} more. Name a smaller folder.)`);
  }
  return { text: sections.join('\n\n'), statuses: [...shown.values()], unknown };
}
