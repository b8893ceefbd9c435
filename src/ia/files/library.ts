import { posix } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { type Artifact, isBundlePath, isSettingsPath, type Kind, kindOfId } from './artifact.ts';
import { isBasedOn, isLeftOver } from './basis.ts';
import { type Config, readConfig } from './config.ts';
import { DRAFTS, PUBLISHED } from './places.ts';
import type { Reader } from './reader.ts';

/** A group is the folder of one fault, with its signature, workflow, guide and tests. */
export interface Group {
  folder: string;
  isDraft: boolean;
  artifacts: Artifact[];
  /** These files are directly in the folder, but are not named like an artifact. */
  strays: string[];
}

export interface Library {
  reader: Reader;
  config: Config;
  groups: Group[];
  /** These artifacts are outside any group. Health checks are an example. */
  loose: Artifact[];
  /** These folders hold a group's files, but are not named like a group. */
  misnamed: string[];
}

const isYaml = (name: string): boolean => /\.ya?ml$/.test(name);
const isGroup = (folder: string): boolean => /^AD\d{6}/.test(posix.basename(folder));

/** Lists the files of a folder. A `.yaml` file is skipped if a `.yml` file has the same name. */
function filesIn(reader: Reader, folder: string): string[] {
  const { files } = reader.list(folder);
  return files.filter((file) => !(file.endsWith('.yaml') && files.includes(file.replace(/aml$/, 'ml'))));
}

export function groupFolders(reader: Reader, parents = [PUBLISHED, DRAFTS]): string[] {
  return parents.flatMap((parent) => reader.list(parent).folders).filter(isGroup);
}

/**
 * Returns the folders that hold a group's files but are not named like a group. A workflow alone does not count,
 * because groups can share one.
 */
export function misnamedFolders(reader: Reader, parents: string[]): string[] {
  const holdsMember = (folder: string): boolean => {
    const member = /^AD[-_]?\d/i.test(posix.basename(folder))
      ? /\.(ya?ml|md)$/
      : /^(FS|RG)\d.*\.(ya?ml|md)$|\.tests\.ya?ml$/;
    return reader.walk(folder).some((file) => member.test(posix.basename(file)));
  };
  return parents
    .flatMap((parent) => reader.list(parent).folders)
    .filter((folder) => !isGroup(folder) && holdsMember(folder));
}

/** Loads the group in a folder. Only the files that `wanted` accepts are parsed. */
export function loadGroup(reader: Reader, folder: string, wanted = (_file: string): boolean => true): Group {
  const files = filesIn(reader, folder);
  const readable = files.filter(
    (file) => isYaml(file) || (file.endsWith('.md') && kindOfId(posix.basename(file)) === 'RG'),
  );
  const bundles = filesIn(reader, posix.join(folder, 'tests')).filter((file) => isBundlePath(file));
  return {
    folder,
    isDraft: !folder.startsWith(`${PUBLISHED}/`),
    artifacts: [...readable, ...bundles].filter(wanted).map((file) => reader.artifact(file)),
    strays: files.filter(
      (file) => !isSettingsPath(file) && !/^(FS|RG|RAW)\d{6}-.+\.(ya?ml|md)$/.test(posix.basename(file)),
    ),
  };
}

export function loadLibrary(
  reader: Reader,
  parents = [PUBLISHED, DRAFTS],
  folders = groupFolders(reader, parents),
): Library {
  const others = parents.flatMap((parent) => [
    parent,
    ...reader.list(parent).folders.filter((folder) => !isGroup(folder)),
  ]);
  return {
    reader,
    config: readConfig(reader),
    groups: folders.map((folder) => loadGroup(reader, folder)),
    loose: others.flatMap((folder) => filesIn(reader, folder).filter(isYaml)).map((file) => reader.artifact(file)),
    misnamed: misnamedFolders(reader, parents),
  };
}

export function memberOf({ artifacts }: Group, kind: Kind): Artifact | undefined {
  return artifacts.find((artifact) => artifact.kind === kind);
}

export function numberOf({ folder }: Pick<Group, 'folder'>): string | undefined {
  return /^AD(\d{6})/.exec(posix.basename(folder))?.[1];
}

export const alertOf = (group: Group): string => `AD${numberOf(group)}`;

export function slugOf({ folder }: Pick<Group, 'folder'>): string {
  return posix.basename(folder).replace(/^AD\d{6}-?/, '');
}

export function artifactsOf({ groups, loose }: Library): Artifact[] {
  return [...groups.flatMap(({ artifacts }) => artifacts), ...loose];
}

/**
 * Returns the published group that this draft revises. The number alone is not enough, because two branches can assign
 * the same one.
 */
export function publishedVersionOf(
  { groups, reader }: Pick<Library, 'groups' | 'reader'>,
  group: Group,
): Group | undefined {
  const name = memberOf(group, 'FS')?.name;
  const isSameFault = (other: Group): boolean =>
    slugOf(other) === slugOf(group) ||
    (name !== undefined && name === memberOf(other, 'FS')?.name) ||
    isBasedOn(reader, group.folder, other.folder);
  return groups.find((other) => !other.isDraft && numberOf(other) === numberOf(group) && isSameFault(other));
}

/** Returns the draft that holds unpublished work on this group. */
export function revisionOf(library: Library, published: Group): Group | undefined {
  return library.groups.find(
    (group) =>
      group.isDraft &&
      group.artifacts.length > 0 &&
      publishedVersionOf(library, group) === published &&
      !isLeftOver(library.reader, group.folder),
  );
}

/** Returns the six digits of any of a group's ids. The id may be in either case, with or without leading zeros. */
export function digitsOf(id: string): string | undefined {
  return /^(?:AD|FS|RAW|RG)?0*(\d{1,6})$/i.exec(id.trim())?.[1]?.padStart(6, '0');
}

/** Returns the folder of the published group with this id, without looking into any other. */
export function publishedFolderOf(reader: Reader, id: string): string | undefined {
  const digits = digitsOf(id);
  return digits && reader.list(PUBLISHED, `AD${digits}`).folders[0];
}

/** Finds a group by its id, slug, signature name or path. Throws unless exactly one matches. */
export function findGroup(groups: Group[], wanted: string, noun = 'group'): Group {
  const name = wanted.replace(/\/+$/, '').toLowerCase();
  const namesOf = (group: Group): (string | undefined)[] => [
    group.folder,
    posix.basename(group.folder),
    slugOf(group),
    memberOf(group, 'FS')?.name,
  ];
  const [found, ...others] = groups.filter(
    (group) =>
      (digitsOf(name) ?? '') === numberOf(group) || namesOf(group).some((known) => known?.toLowerCase() === name),
  );
  if (!found)
    throw new TendError(`there is no ${noun} "${wanted}". Run \`tend ia list\` to see the groups.`, {
      rule: 'no-group',
    });
  if (others.length > 0)
    throw new TendError(
      `"${wanted}" could be ${[found, ...others].map(({ folder }) => folder).join(' or ')}. Name one.`,
    );
  return found;
}

export function findPublished({ groups }: Library, wanted: string): Group {
  const published = groups.filter(({ isDraft }) => !isDraft);
  return findGroup(published, wanted, 'published group');
}

/**
 * Returns the artifact that a test bundle refers to. The path is resolved from the bundle's folder first, then from the
 * root. If a draft's tests refer to its published group, the draft's own copy is used.
 */
export function referencedBy({ reader }: Library, bundle: Artifact, path: string): Artifact | undefined {
  const folder = posix.dirname(bundle.file);
  const number = numberOf({ folder: posix.dirname(folder) });
  const candidates = [posix.join(folder, path), posix.normalize(path)];
  const ownCopy = candidates.some((file) => file.startsWith(`${PUBLISHED}/AD${number}`))
    ? [posix.join(folder, '..', posix.basename(path))]
    : [];
  const file = [...ownCopy, ...candidates].find((candidate) => reader.isFile(candidate));
  return file === undefined ? undefined : reader.artifact(file);
}
