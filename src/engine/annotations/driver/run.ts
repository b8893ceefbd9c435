import { attempt, TendError } from '../../../base/errors.ts';
import { readBytes, writeAtomically } from '../../../base/files.ts';
import { decode } from '../../../base/text.ts';
import { parseVersions } from '../merge/inputs.ts';
import { countClashes, mergeStores } from '../merge/store.ts';
import { mapTrio, type Trio } from '../merge/three-way.ts';
import { requireHeapFor } from '../store/limits.ts';
import { serializeStore } from '../store/store.ts';
import { mergeCanonicalFiles } from './fast-merge.ts';

export interface DriverOptions {
  /** Messages refer to the store by this name, which is its path in the repository. */
  name: string;
  markerSize: number;
  dryRun: boolean;
}

/**
 * Holds the bytes for the OURS file, and either the number of new reviews or the reason why a side could not be read.
 */
export type DriverResult = { bytes: Buffer } & ({ reviews: number } | { problem: TendError });

/** Returns the text with git's usual conflict markers, so that a side that could not be parsed is not lost. */
async function textConflict(files: Trio<string>, texts: Trio<string>, markerSize: number): Promise<string> {
  const labels = ['ours', 'base', 'theirs'].flatMap((label) => ['-L', label]);
  const args = [
    'merge-file',
    '--stdout',
    `--marker-size=${markerSize}`,
    ...labels,
    '--',
    files.ours,
    files.base,
    files.theirs,
  ];
  const { runGit } = await import('../../../base/git/run.ts');
  const { status, stdout } = await runGit('.', args);
  if (status > 0 && status < 128) return stdout.toString();
  const [open, middle, close] = ['<', '=', '>'].map((sign) => sign.repeat(markerSize));
  const ended = (text: string): string => (text.endsWith('\n') ? text : `${text}\n`);
  return `${open} ours\n${ended(texts.ours)}${middle}\n${ended(texts.theirs)}${close} theirs\n`;
}

async function mergeAnyLayout(
  files: Trio<string>,
  contents: Trio<Buffer>,
  name: string,
  markerSize: number,
): Promise<DriverResult> {
  const texts = mapTrio({ base: 'base', ours: 'ours', theirs: 'theirs' } as const, (side) =>
    decode(contents[side], files[side]),
  );
  const versions = attempt(() => parseVersions(texts, name).versions);
  if (versions instanceof TendError)
    return { bytes: Buffer.from(await textConflict(files, texts, markerSize)), problem: versions };
  const merge = mergeStores(versions);
  return { bytes: Buffer.from(serializeStore(merge.store)), reviews: countClashes(merge) };
}

/**
 * Runs the merge driver. It reads only the three files, because git has locked the index and is still changing the work
 * tree.
 */
export async function runDriver(
  files: Trio<string>,
  { name, markerSize, dryRun }: DriverOptions,
): Promise<DriverResult> {
  const contents = mapTrio(files, (file) => {
    const bytes = readBytes(file);
    if (!bytes) throw new TendError('no such file.', { place: { file } });
    requireHeapFor('merge', bytes, name);
    return bytes;
  });
  const result = mergeCanonicalFiles(contents) ?? (await mergeAnyLayout(files, contents, name, markerSize));
  if (!dryRun) writeAtomically(files.ours, result.bytes);
  return result;
}
