import { posix } from 'node:path';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { basisFile, basisText, digestOfFiles, filesOf } from '../files/basis.ts';
import { alertOf, findPublished, type Group, type Library, revisionOf } from '../files/library.ts';
import { DRAFTS } from '../files/places.ts';
import { folderChanges, gitignoreChanges, withChangeRemark } from './drafts.ts';

/** Copies a published group to a draft with the same number. An existing draft with unpublished work is not changed. */
export function planRevise(library: Library, wanted: string): Plan<{ folder: string }> {
  const { reader } = library;
  const published = findPublished(library, wanted);
  const id = alertOf(published);
  const title = `revise ${id}`;
  const earlier = revisionOf(library, published);
  if (earlier)
    return {
      set: { title, changes: [] },
      summary: `${id} has a draft already: ${earlier.folder}`,
      result: { folder: earlier.folder },
    };
  const folder = `${DRAFTS}/${posix.basename(published.folder)}`;
  const files = filesOf(reader, published.folder);
  const changes = [
    ...withChangeRemark('a copy of the published file', folderChanges(reader, folder, files, reader.walk(folder))),
    ...withChangeRemark(
      'records what the draft is based on',
      textChanges(reader.root, basisFile(folder), basisText({ digest: digestOfFiles(files), state: 'revising' })),
    ),
    ...gitignoreChanges(reader),
  ];
  return {
    set: { title, changes },
    summary: `Edit ${folder}, then run \`tend ia publish ${id}\`.`,
    result: { folder },
  };
}

export function planDiscard({ reader }: Library, { folder }: Group): Plan {
  const changes = folderChanges(reader, folder, new Map(), [...reader.walk(folder), basisFile(folder)]);
  return {
    set: { title: `discard ${posix.basename(folder)}`, changes: withChangeRemark('removed', changes) },
    summary: `Discarded ${folder}.`,
    result: {},
  };
}

/** Returns the differences between a revision and its published group, file by file. */
export function revisionChanges({ reader }: Library, draft: Group, published: Group): FileChange[] {
  return folderChanges(reader, published.folder, filesOf(reader, draft.folder), reader.walk(published.folder));
}
