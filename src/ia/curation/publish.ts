import { posix } from 'node:path';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { writing, writingBytes } from '../../base/changes/work-files.ts';
import { formatPlace, refusal, TendError } from '../../base/errors.ts';
import { type Finding, inOrder } from '../../base/findings.ts';
import type { CommitRequest } from '../../base/git/commit.ts';
import type { Remote } from '../../base/git/remote.ts';
import { plural } from '../../base/text.ts';
import { listedGroups } from '../catalog/status.ts';
import { checkGroup } from '../checks/group.ts';
import { checkGroupFiles, checkRest } from '../checks/library.ts';
import { basisFile, basisText, digestOfFiles, type Files, filesOf, isBasedOn, readBasis } from '../files/basis.ts';
import {
  findGroup,
  type Group,
  type Library,
  loadLibrary,
  memberOf,
  numberOf,
  publishedAs,
  slugOf,
} from '../files/library.ts';
import { DRAFTS, EXPLORER, PUBLISHED } from '../files/places.ts';
import { rivalClaims } from '../matching/lookup.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { placing, remarked } from './drafts.ts';
import { explorerChanges, indexChanges, isForeignPage } from './indexes.ts';
import {
  type Bump,
  editingText,
  highestNumber,
  idsWith,
  needsNumber,
  type Renumber,
  renumbering,
  rivalOf,
  withNumber,
  withRaisedVersions,
} from './numbering.ts';
import { testSkeletons } from './test-skeletons.ts';

const MAX_SUBJECT = 72;
const REVIEWED_NOTES = ['open-questions', 'branch-not-covered'];

export interface PublishRequest {
  /** Ids, slugs or folders. None means every draft. */
  drafts: string[];
  bump?: Bump;
  missingTests?: 'write' | 'warn' | 'abort';
  /** Replaces a published group that has changed since the draft was made. */
  force?: boolean;
  commit?: boolean;
  /** `true` names it after the first group. */
  branch?: string | boolean;
}

interface Published {
  alert_def_id: string;
  folder: string;
  draft: string;
  action: 'Added' | 'Updated';
  version: string | null;
}

/** The findings are at their places in the drafts. */
export class NotPublishable extends TendError {
  readonly findings: Finding[];

  constructor(findings: Finding[]) {
    super(`Nothing was published: ${plural(findings.length, 'error')} to mend first.`, { exitCode: 1 });
    this.findings = inOrder(findings);
  }
}

/** One draft on its way. */
interface Move {
  draft: Group;
  number: string;
  renumber: Renumber;
  folder: string;
  isUpdate: boolean;
  changes: FileChange[];
  draftChanges: FileChange[];
  warnings: string[];
}

function requireCurrentBasis({ reader }: Library, draft: Group, published: Group): void {
  if (readBasis(reader, draft.folder) && !isBasedOn(reader, draft.folder, published.folder))
    throw refusal(
      `AD${numberOf(draft)} has changed since ${draft.folder} was made from it, and publishing would undo that. Bring those changes into the draft, then publish with --force. If the draft holds nothing new, delete it.`,
    );
}

function leftoverPlaceholders(draft: Group, files: Files): Finding[] {
  return [...files].flatMap(([name, bytes]): Finding[] => {
    const text = `${name}${bytes.includes(0) ? '' : ` ${bytes.toString('latin1')}`}`;
    const [found] = text.matchAll(idsWith(DRAFT_NUMBER));
    if (!found) return [];
    const place = { file: `${draft.folder}/${name}`, line: text.slice(0, found.index).split('\n').length, column: 1 };
    return [
      {
        severity: 'error',
        rule: 'draft-id',
        ...place,
        message: `${found[0]} is left in a draft that has the number ${numberOf(draft)}.`,
      },
    ];
  });
}

function moveOf(library: Library, draft: Group, number: string, request: PublishRequest, now: Date): Move {
  const { reader } = library;
  const published = number === numberOf(draft) ? publishedAs(library, draft) : undefined;
  const renumber = renumbering(numberOf(draft) ?? DRAFT_NUMBER, number);
  const name = renumber(posix.basename(draft.folder));
  const [folder, keptAs] = [`${PUBLISHED}/${name}`, `${DRAFTS}/${name}`];
  const rival = rivalOf(library, draft);
  const warnings = rival
    ? [`${rival.folder} is another fault with this number, so ${draft.folder} gets AD${number}.`]
    : [];
  let files = filesOf(reader, draft.folder);

  const mixed = [
    ...checkGroup(reader, draft).filter(({ rule }) => rule === 'id-mismatch'),
    ...(numberOf(draft) === DRAFT_NUMBER ? [] : leftoverPlaceholders(draft, files)),
  ];
  if (mixed.length > 0) throw new NotPublishable(mixed);
  if (published && !request.force) requireCurrentBasis(library, draft, published);
  if (
    memberOf(draft, 'RAW')?.workflow &&
    !memberOf(draft, 'bundle') &&
    !(published && memberOf(published, 'bundle') && !readBasis(reader, draft.folder))
  ) {
    if (request.missingTests === 'abort') throw refusal(`${draft.folder} has no tests, so nothing was published.`);
    const tests = request.missingTests === 'warn' ? undefined : testSkeletons(library, draft, false);
    if (tests?.added.length) files.set(tests.file.slice(draft.folder.length + 1), Buffer.from(tests.text));
    warnings.push(
      `AD${number} had no tests${tests?.added.length ? ', so some were generated from its workflow' : ''}.`,
    );
  }
  const before = published && digestOfFiles(filesOf(reader, published.folder));
  const isChanged = published?.folder !== folder || digestOfFiles(files) !== before;
  if (published && isChanged) files = withRaisedVersions(files, draft, published, request.bump ?? 'patch', now);
  files = editingText(withNumber(files, renumber), (text, file) =>
    file.startsWith('tests/') ? text.replaceAll(`${keptAs}/`, `${folder}/`) : text,
  );
  if (!isChanged) warnings.push(`AD${number} is unchanged, so its version stays.`);

  // A draft that began as a whole copy replaces the whole group. Any other may hold only some of its files.
  const replaced =
    published && (published.folder !== folder || readBasis(reader, draft.folder)) ? reader.walk(published.folder) : [];
  const kept = published && replaced.length === 0 ? filesOf(reader, folder) : [];
  const whole = new Map([...kept, ...files]);
  const basis = basisText({
    digest: digestOfFiles(whole),
    state: 'published',
    replaced: isChanged ? before : undefined,
  });
  const draftChanges = [
    ...placing(reader, keptAs, whole, reader.walk(draft.folder)),
    ...(keptAs === draft.folder ? [] : writingBytes(reader.root, basisFile(draft.folder), undefined)),
    ...writing(reader.root, basisFile(keptAs), basis),
  ].flatMap((change) =>
    remarked(change.after === undefined ? `moves to ${keptAs}` : 'the draft, kept as published', [change]),
  );
  return {
    draft,
    number,
    renumber,
    folder,
    isUpdate: published !== undefined,
    changes: isChanged ? placing(reader, folder, files, replaced) : [],
    draftChanges,
    warnings,
  };
}

function chosenDrafts(library: Library, wanted: string[]): Group[] {
  const all = listedGroups(library).filter(({ isDraft, artifacts }) => isDraft && artifacts.length > 0);
  const drafts =
    wanted.length > 0 ? [...new Set(wanted.map((name) => findGroup(all, name, 'unpublished draft')))] : all;
  if (drafts.length === 0) throw refusal('There is no draft to publish. `tend ia new` and `tend ia revise` make one.');
  const numbers = drafts.filter((draft) => !needsNumber(library, draft)).map(numberOf);
  const twice = numbers.find((number, at) => numbers.indexOf(number) < at);
  if (twice) throw refusal(`Two drafts have the number ${twice}. Name the one to publish.`);
  return drafts;
}

/** Checks and tests the groups as they would be once published. */
function findingsAfter(after: Library, moves: Move[]): Finding[] {
  const elsewhere = checkRest(after, false);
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

/** One line for each kind of finding in a file. */
function pointsToReview(findings: Finding[]): string[] {
  const kinds = new Map<string, Finding[]>();
  for (const finding of findings.filter(
    ({ severity, rule }) => severity === 'warning' || REVIEWED_NOTES.includes(rule),
  )) {
    const key = `${finding.file} ${finding.rule}`;
    kinds.set(key, [...(kinds.get(key) ?? []), finding]);
  }
  return [...kinds.values()].flatMap(([first, ...more]) =>
    first
      ? `${formatPlace({ file: first.file, line: first.line })}: ${first.message}${more.length > 0 ? ` There ${more.length > 1 ? 'are' : 'is'} ${more.length} more like it.` : ''}`
      : [],
  );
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

/** Numbers, validates, tests, copies and indexes, as one change set. Throws unless every check passes. */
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
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new NotPublishable(errors);

  const changed = new Set(moves.flatMap(({ folder, changes }) => (changes.length > 0 ? posix.basename(folder) : [])));
  const keepsPage = isForeignPage(library.reader);
  const shared = [
    ...copies,
    ...indexChanges(after, remote, now, changed),
    ...(keepsPage ? [] : explorerChanges(after, remote)),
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
  return {
    set: {
      title: `publish ${published.map(({ alert_def_id }) => alert_def_id).join(', ')}`,
      changes: [...shared, ...moves.flatMap(({ draftChanges }) => draftChanges)],
      commit,
    },
    summary: `Published ${published.map(({ folder, version }) => `${posix.basename(folder)} ${version}`).join(', ')}${commit ? `, and committed it${commit.branch ? ` on ${commit.branch}` : ''}` : ''}.`,
    warnings: [
      ...moves.flatMap(({ warnings }) => warnings),
      ...signatures.flatMap((signature) => (signature ? rivalClaims(after.reader, signature) : [])),
      ...pointsToReview([...findings, ...moves.flatMap(({ draft }) => todosIn(draft))]),
      ...(keepsPage ? [`${EXPLORER} was not written by tend, so it is left as it is.`] : []),
    ],
    result: { published },
  };
}
