import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { orUndefined, TendError } from '../../base/errors.ts';
import { pathInside, readBytes, readText, stampOf, statOf, tooLarge } from '../../base/files.ts';
import { type MaybeJson, parseOrUndefined } from '../../base/json.ts';
import { plainText } from '../../base/text.ts';
import { type Artifact, readArtifact } from './artifact.ts';
import { GROUP_SETTINGS } from './places.ts';

export const MAX_ARTIFACT_BYTES = 5 * 1024 * 1024;

const joined = new WeakMap<Artifact, Artifact>();

/** Returns the same object for as long as neither file changes, because test results are cached by it. */
function withSettings(raw: Artifact, settingsFile: Artifact): Artifact {
  const known = joined.get(raw);
  if (known?.settingsFile === settingsFile) return known;
  const workflow = raw.workflow && { ...raw.workflow, settings: settingsFile.settings };
  const artifact = { ...raw, workflow, settingsFile };
  joined.set(raw, artifact);
  return artifact;
}

/**
 * Reads the files of a repository, as they are or as a plan would leave them. Parsed files are cached until they
 * change.
 */
export class Reader {
  readonly root: string;
  /** Holds the planned text of each file. An undefined text means that the file is removed. */
  private readonly planned: Map<string, string | undefined>;
  private readonly parsed: Map<string, { stamp: string; artifact: Artifact }>;

  constructor(root: string, planned: Reader['planned'] = new Map(), parsed: Reader['parsed'] = new Map()) {
    this.root = root;
    this.planned = planned;
    this.parsed = parsed;
  }

  after(changes: { path: string; after: string | undefined }[]): Reader {
    const planned = new Map([...this.planned, ...changes.map(({ path, after }) => [path, after] as const)]);
    return new Reader(this.root, planned, new Map(this.parsed));
  }

  isFile(path: string): boolean {
    return this.planned.has(path)
      ? this.planned.get(path) !== undefined
      : Boolean(statOf(join(this.root, path))?.isFile());
  }

  /** Lists a folder without its hidden files. It reads the disk and not git's index, because git ignores drafts. */
  list(folder: string, prefix = ''): { files: string[]; folders: string[] } {
    const isFolder = (path: string): boolean => Boolean(statOf(join(this.root, path))?.isDirectory());
    const names = isFolder(folder)
      ? readdirSync(join(this.root, folder)).filter((name) => name.startsWith(prefix))
      : [];
    const found = new Map(names.map((name) => [name, isFolder(posix.join(folder, name))]));
    for (const [path, text] of this.planned) {
      const [name, deeper] = path.startsWith(`${folder}/`) ? path.slice(folder.length + 1).split('/') : [];
      if (name && text !== undefined) found.set(name, deeper !== undefined);
      else if (name && !deeper) found.delete(name);
    }
    const paths = (wantsFolders: boolean): string[] =>
      [...found]
        .flatMap(([name, holdsFiles]) =>
          holdsFiles === wantsFolders && !name.startsWith('.') && name.startsWith(prefix)
            ? posix.join(folder, name)
            : [],
        )
        .sort();
    return { files: paths(false), folders: paths(true) };
  }

  /** Returns every file below the folder. Symbolic links to folders are not followed. */
  walk(folder: string): string[] {
    const { files, folders } = this.list(folder);
    const real = folders.filter((path) => !statOf(join(this.root, path), false)?.isSymbolicLink());
    return [...files, ...real.flatMap((path) => this.walk(path))];
  }

  /** Returns the bytes that are on disk, and ignores planned changes. */
  bytes(file: string): Buffer {
    const bytes = readBytes(pathInside(this.root, file), file);
    if (!bytes) throw new TendError('no such file.', { place: { file } });
    return bytes;
  }

  /** Returns the text without a BOM and with LF line endings. */
  text(file: string): string {
    const text = this.planned.has(file)
      ? this.planned.get(file)
      : readText(pathInside(this.root, file), file, MAX_ARTIFACT_BYTES);
    if (text !== undefined && text.length > MAX_ARTIFACT_BYTES) throw tooLarge(file, text.length, MAX_ARTIFACT_BYTES);
    if (text === undefined) throw new TendError('no such file.', { place: { file } });
    return plainText(text);
  }

  /** Returns the parsed JSON, or undefined if the file is missing or cannot be read. */
  json(file: string): MaybeJson {
    return parseOrUndefined(orUndefined(() => this.text(file)));
  }

  /** Returns a parsed file. A workflow comes with the settings in the `tend.yml` beside it. */
  artifact(file: string): Artifact {
    const artifact = this.parse(file);
    if (artifact.kind !== 'RAW') return artifact;
    const beside = posix.join(posix.dirname(file), GROUP_SETTINGS);
    const path = [beside, beside.replace(/yml$/, 'yaml')].find((each) => this.isFile(each));
    return path ? withSettings(artifact, this.parse(path)) : artifact;
  }

  private parse(file: string): Artifact {
    const stamp = this.planned.get(file) ?? stampOf([join(this.root, file)]);
    const known = this.parsed.get(file);
    if (known?.stamp === stamp) return known.artifact;
    const artifact = readArtifact(file, () => this.text(file));
    this.parsed.set(file, { stamp, artifact });
    return artifact;
  }
}
