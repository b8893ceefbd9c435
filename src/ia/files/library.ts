import { posix } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { type Artifact, isBundlePath, type Kind, kindOfId } from './artifact.ts';
import { isBasedOn, isLeftOver } from './basis.ts';
import { type Config, readConfig } from './config.ts';
import { DRAFTS, PUBLISHED } from './places.ts';
import type { Reader } from './reader.ts';

/** One fault's folder: its signature, workflow, guide and tests. */
export interface Group {
  folder: string;
  isDraft: boolean;
  artifacts: Artifact[];
  /** Files in its root that are named like no artifact. */
  strays: string[];
}

export interface Library {
  reader: Reader;
  config: Config;
  groups: Group[];
  /** Artifacts outside any group, such as health checks. */
  loose: Artifact[];
  /** Folders with a group's files, but not a group's name. */
  misnamed: string[];
}

const isYaml = (name: string): boolean => /\.ya?ml$/.test(name);
const isGroup = (folder: string): boolean => /^AD\d{6}/.test(posix.basename(folder));

/** `.yml` wins over `.yaml`. */
function filesIn(reader: Reader, folder: string): string[] {
  const { files } = reader.list(folder);
  return files.filter((file) => !(file.endsWith('.yaml') && files.includes(file.replace(/aml$/, 'ml'))));
}

export function groupFolders(reader: Reader, shelves = [PUBLISHED, DRAFTS]): string[] {
  return shelves.flatMap((shelf) => reader.list(shelf).folders).filter(isGroup);
}

/** A workflow alone may stand outside a group, since groups can share it. */
export function misnamedFolders(reader: Reader, shelves: string[]): string[] {
  const holdsMember = (folder: string): boolean => {
    const member = /^AD[-_]?\d/i.test(posix.basename(folder))
      ? /\.(ya?ml|md)$/
      : /^(FS|RG)\d.*\.(ya?ml|md)$|\.tests\.ya?ml$/;
    return reader.walk(folder).some((file) => member.test(posix.basename(file)));
  };
  return shelves
    .flatMap((shelf) => reader.list(shelf).folders)
    .filter((folder) => !isGroup(folder) && holdsMember(folder));
}

/** `wanted` spares the parsing of files that the caller has no use for. */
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
    strays: files.filter((file) => !/^(FS|RG|RAW)\d{6}-.+\.(ya?ml|md)$/.test(posix.basename(file))),
  };
}

export function loadLibrary(reader: Reader, shelves = [PUBLISHED, DRAFTS]): Library {
  const others = shelves.flatMap((shelf) => [
    shelf,
    ...reader.list(shelf).folders.filter((folder) => !isGroup(folder)),
  ]);
  return {
    reader,
    config: readConfig(reader),
    groups: groupFolders(reader, shelves).map((folder) => loadGroup(reader, folder)),
    loose: others.flatMap((folder) => filesIn(reader, folder).filter(isYaml)).map((file) => reader.artifact(file)),
    misnamed: misnamedFolders(reader, shelves),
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

/** The published group that this one revises. Its number alone does not tell, since two branches can each give out the same one. */
export function publishedAs({ groups, reader }: Pick<Library, 'groups' | 'reader'>, group: Group): Group | undefined {
  const name = memberOf(group, 'FS')?.name;
  const isSameFault = (other: Group): boolean =>
    slugOf(other) === slugOf(group) ||
    (name !== undefined && name === memberOf(other, 'FS')?.name) ||
    isBasedOn(reader, group.folder, other.folder);
  return groups.find((other) => !other.isDraft && numberOf(other) === numberOf(group) && isSameFault(other));
}

/** The draft that holds unpublished work on this group. */
export function revisionOf(library: Library, published: Group): Group | undefined {
  return library.groups.find(
    (group) =>
      group.isDraft &&
      group.artifacts.length > 0 &&
      publishedAs(library, group) === published &&
      !isLeftOver(library.reader, group.folder),
  );
}

/** The six digits of any of a group's ids, in any case and with or without padding. */
export function digitsOf(id: string): string | undefined {
  return /^(?:AD|FS|RAW|RG)?0*(\d{1,6})$/i.exec(id.trim())?.[1]?.padStart(6, '0');
}

/** The one group that an id, a slug, a signature's name or a path means. */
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
    throw new TendError(`there is no ${noun} "${wanted}". \`tend ia list\` shows what there is.`, { rule: 'no-group' });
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

/** The file that a bundle names: from the bundle's folder, else from the root. A draft's tests mean the draft's own files. */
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
