import { posix } from 'node:path';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { formatPlace, refusal } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { errorsIn } from '../../base/findings.ts';
import type { CommitRequest } from '../../base/git/commit.ts';
import type { Remote } from '../../base/git/remote.ts';
import { groupBy } from '../../base/groups.ts';
import { listedGroups } from '../catalog/status.ts';
import { checkGroupFiles, checkOutsideGroups } from '../checks/library.ts';
import { findGroup, type Group, type Library, loadLibrary, memberOf, numberOf, slugOf } from '../files/library.ts';
import { PUBLISHED } from '../files/places.ts';
import { overlapWarnings } from '../matching/lookup.ts';
import { explorerChanges, foreignPage, indexChanges } from './indexes.ts';
import { type Move, moveOf, type PublishRequest } from './move.ts';
import { NotPublishable } from './not-publishable.ts';
import { highestNumber, needsNumber } from './numbering.ts';
import { blockersIn } from './publish-blockers.ts';

const MAX_SUBJECT = 72;
const REVIEWED_NOTES = ['open-questions', 'branch-not-covered', 'command-not-in-guide', 'command-not-in-workflow'];

export interface Published {
  alert_def_id: string;
  folder: string;
  draft: string;
  action: 'Added' | 'Updated';
  version: string | null;
}

function chosenDrafts(library: Library, wanted: string[]): Group[] {
  const all = listedGroups(library).filter(({ isDraft, artifacts }) => isDraft && artifacts.length > 0);
  const drafts =
    wanted.length > 0 ? [...new Set(wanted.map((name) => findGroup(all, name, 'unpublished draft')))] : all;
  if (drafts.length === 0)
    throw refusal('There is no draft to publish. Run `tend ia new` or `tend ia revise` to make one.');
  const numbers = drafts.filter((draft) => !needsNumber(library, draft)).map(numberOf);
  const twice = numbers.find((number, at) => numbers.indexOf(number) < at);
  if (twice) throw refusal(`Two drafts have the number ${twice}. Name the one to publish.`);
  return drafts;
}

/** Checks and tests the groups as they would be once published. */
function findingsAfter(after: Library, moves: Move[]): Finding[] {
  const elsewhere = checkOutsideGroups(after, false);
  return moves.flatMap(({ draft, folder, renumber }) => {
    const own = after.groups
      .filter((group) => group.folder === folder)
      .flatMap((group) => checkGroupFiles(after, group, true));
    const sources = new Map(
      after.reader.walk(draft.folder).map((file) => [folder + renumber(file.slice(draft.folder.length)), file]),
    );
    const inDraft = (file: string): string => (file === folder ? draft.folder : (sources.get(file) ?? file));
    return [...own, ...elsewhere.filter(({ file }) => file.startsWith(`${folder}/`))].map((finding) => ({
      ...finding,
      file: inDraft(finding.file),
    }));
  });
}

function todosIn({ artifacts }: Group): Finding[] {
  return artifacts.flatMap(({ text, findingAt }) =>
    text
      .split('\n')
      .flatMap((line, at) => (/\bTODO\b/.test(line) ? findingAt('warning', 'todo', at + 1, 'a TODO is left') : [])),
  );
}

/** Returns one warning for each rule in each file. */
function reviewWarnings(findings: Finding[]): string[] {
  const notable = findings.filter(({ severity, rule }) => severity === 'warning' || REVIEWED_NOTES.includes(rule));
  const kinds = groupBy(notable, ({ file, rule }) => `${file} ${rule}`);
  return [...kinds.values()].flatMap(([first, ...more]) => {
    if (!first) return [];
    const warning = `${formatPlace({ file: first.file, line: first.line })}: ${first.message}`;
    if (more.length === 0) return warning;
    return `${warning} There ${more.length > 1 ? 'are' : 'is'} ${more.length} more like it.`;
  });
}

function commitOf(moves: Move[], changes: FileChange[], { branch }: PublishRequest): CommitRequest {
  const type = moves.every(({ isUpdate }) => isUpdate) ? 'fix' : 'feat';
  const names = moves.map(({ folder }) => posix.basename(folder));
  const subject = `${type}: ${type === 'fix' ? 'revise' : 'publish'} ${names.join(', ')}`;
  return {
    message: subject.length <= MAX_SUBJECT ? subject : `${subject.slice(0, MAX_SUBJECT - 3)}...`,
    paths: changes.map(({ path }) => path),
    branch: branch === true ? `${type}/${slugOf({ folder: names[0] ?? '' })}` : branch || undefined,
  };
}

/** Numbers, validates, tests, copies and indexes the drafts, as one change set. Throws unless every check passes. */
export function planPublish(
  library: Library,
  request: PublishRequest,
  remote: Remote,
  now: Date,
): Plan<{ published: Published[] }> {
  let highest = highestNumber(library);
  const moves = chosenDrafts(library, request.drafts).map((draft) => {
    const kept = needsNumber(library, draft) ? undefined : numberOf(draft);
    return moveOf(library, draft, kept ?? String(++highest).padStart(6, '0'), request, now);
  });
  const copies = moves.flatMap(({ changes }) => changes);
  const after = loadLibrary(library.reader.after(copies), [PUBLISHED]);
  const findings = findingsAfter(after, moves);
  const errors = [...errorsIn(findings), ...moves.flatMap(({ draft }) => blockersIn(draft))];
  if (errors.length > 0) throw new NotPublishable(errors);

  const changed = new Set(moves.flatMap(({ folder, changes }) => (changes.length > 0 ? posix.basename(folder) : [])));
  const keptPage = foreignPage(library.reader);
  const shared = [
    ...copies,
    ...indexChanges(after, remote, now, changed),
    ...(keptPage ? [] : explorerChanges(after, remote)),
  ];
  const signatures = moves.map(({ folder }) => {
    const group = after.groups.find((candidate) => candidate.folder === folder);
    return group && memberOf(group, 'FS')?.signature;
  });
  const published = moves.map(({ number, folder, draft, isUpdate }, at): Published => {
    const version = signatures[at]?.metadata.version ?? null;
    return {
      alert_def_id: `AD${number}`,
      folder,
      draft: draft.folder,
      action: isUpdate ? 'Updated' : 'Added',
      version,
    };
  });
  const commit = (request.commit || request.branch) && shared.length > 0 ? commitOf(moves, shared, request) : undefined;
  const onBranch = commit?.branch ? ` on ${commit.branch}` : '';
  const committed = commit ? `, and committed it${onBranch}` : '';
  return {
    set: {
      title: `publish ${published.map(({ alert_def_id }) => alert_def_id).join(', ')}`,
      changes: [...shared, ...moves.flatMap(({ draftChanges }) => draftChanges)],
      commit,
    },
    summary: `Published ${published.map(({ folder, version }) => `${posix.basename(folder)} ${version}`).join(', ')}${committed}.`,
    warnings: [
      ...moves.flatMap(({ warnings }) => warnings),
      ...signatures.flatMap((signature) => (signature ? overlapWarnings(after.reader, signature) : [])),
      ...reviewWarnings([...findings, ...moves.flatMap(({ draft }) => todosIn(draft))]),
      ...(keptPage
        ? [`${keptPage} was not written by tend, so it is left as it is, and no explorer page is written.`]
        : []),
    ],
    result: { published },
  };
}
