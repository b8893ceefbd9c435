import { posix } from 'node:path';
import type { FileChange } from '../../base/changes/change-set.ts';
import { bytesChanges, textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { checkGroup } from '../checks/group.ts';
import { basisFile, basisText, digestOfFiles, type Files, filesOf, isBasedOn, readBasis } from '../files/basis.ts';
import { alertOf, type Group, type Library, memberOf, numberOf, publishedVersionOf } from '../files/library.ts';
import { DRAFTS, PUBLISHED } from '../files/places.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { folderChanges, withChangeRemark } from './drafts.ts';
import { withoutEditorHelp } from './editor-help.ts';
import { NotPublishable } from './not-publishable.ts';
import {
  type Bump,
  groupWithSameNumber,
  idPatternFor,
  type Renumber,
  renumbering,
  withEditedText,
  withNumber,
  withRaisedVersions,
} from './numbering.ts';
import { testSkeletons } from './test-skeletons.ts';

export interface PublishRequest {
  /** Each draft is named by its id, slug or folder. An empty list means every draft. */
  drafts: string[];
  bump?: Bump;
  missingTests?: 'write' | 'warn' | 'abort';
  /** Replaces a published group that has changed since the draft was made. */
  force?: boolean;
  commit?: boolean;
  /** This is the branch to commit on. With `true`, it is named after the first group. */
  branch?: string | boolean;
}

/** A move is the plan for publishing one draft. */
export interface Move {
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
      `${alertOf(draft)} has changed since ${draft.folder} was made from it, and publishing would undo that. Bring those changes into the draft, then publish with --force. If the draft holds nothing new, delete it.`,
    );
}

function leftoverPlaceholders(draft: Group, files: Files): Finding[] {
  return [...files].flatMap(([name, bytes]): Finding[] => {
    const text = `${name}${bytes.includes(0) ? '' : ` ${bytes.toString('latin1')}`}`;
    const [found] = text.matchAll(idPatternFor(DRAFT_NUMBER));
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

export function moveOf(library: Library, draft: Group, number: string, request: PublishRequest, now: Date): Move {
  const { reader } = library;
  const published = number === numberOf(draft) ? publishedVersionOf(library, draft) : undefined;
  const renumber = renumbering(numberOf(draft) ?? DRAFT_NUMBER, number);
  const name = renumber(posix.basename(draft.folder));
  const folder = `${PUBLISHED}/${name}`;
  const keptAs = `${DRAFTS}/${name}`;
  const clash = groupWithSameNumber(library, draft);
  const warnings = clash
    ? [`${clash.folder} is another fault with this number, so ${draft.folder} gets AD${number}.`]
    : [];
  let files = withEditedText(filesOf(reader, draft.folder), withoutEditorHelp);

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
  files = withEditedText(withNumber(files, renumber), (text, file) =>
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
    ...folderChanges(reader, keptAs, whole, reader.walk(draft.folder)),
    ...(keptAs === draft.folder ? [] : bytesChanges(reader.root, basisFile(draft.folder), undefined)),
    ...textChanges(reader.root, basisFile(keptAs), basis),
  ].flatMap((change) =>
    withChangeRemark(change.after === undefined ? `moves to ${keptAs}` : 'the draft, kept as published', [change]),
  );
  return {
    draft,
    number,
    renumber,
    folder,
    isUpdate: published !== undefined,
    changes: isChanged ? folderChanges(reader, folder, files, replaced) : [],
    draftChanges,
    warnings,
  };
}
