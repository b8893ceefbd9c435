import { orUndefined, TendError } from '../../base/errors.ts';
import { artifactsOf, findGroup, type Group, type Library, loadGroup, memberOf } from '../files/library.ts';
import { listedGroups } from './status.ts';

/**
 * Returns a function that tests whether a file is covered by `path`, which is a path from the root or a group's id or
 * name. If the path is a file or folder outside the library, it is added to the library.
 */
export function scopeOf(library: Library, path: string, typed = path): (file: string) => boolean {
  const { reader } = library;
  const under =
    (folder: string) =>
    (file: string): boolean =>
      folder === '' || `${file}/`.startsWith(`${folder}/`);
  const holdsArtifacts = (): boolean => artifactsOf(library).some(({ file }) => under(path)(file));
  if (path === '' || holdsArtifacts()) return under(path);
  if (reader.isFile(path)) library.loose.push(reader.artifact(path));
  else if (reader.walk(path).length > 0) library.groups.push(loadGroup(reader, path));
  else if (/[/.]/.test(typed)) throw new TendError('no such file or folder.', { place: { file: typed } });
  else return under(groupNamed(library, typed).folder);
  if (!holdsArtifacts()) throw new TendError('it holds no artifact.', { place: { file: path } });
  return under(path);
}

/**
 * Finds a group by name. If the name matches both a published group and its revision, `prefers` chooses between them.
 */
export function groupNamed(library: Library, name: string, prefers: 'draft' | 'published' = 'draft'): Group {
  const groups = listedGroups(library);
  const found = orUndefined(() =>
    findGroup(
      groups.filter(({ isDraft }) => isDraft === (prefers === 'draft')),
      name,
    ),
  );
  return found ?? findGroup(groups, name);
}

/** Returns `path` if it names a file, and otherwise the path of the guide in the group with that name. */
export function guideNamed(library: Library, path: string, typed = path): string {
  if (library.reader.isFile(path) || /\.\w+$/.test(typed)) return path;
  const group = groupNamed(library, typed);
  const guide = memberOf(group, 'RG');
  if (!guide) throw new TendError('this group has no guide.', { place: { file: group.folder } });
  return guide.file;
}
