import { attempt, TendError } from '../../../base/errors.ts';
import { readText, writeAtomically } from '../../../base/files.ts';
import { runGit } from '../../../base/git/run.ts';
import { parseVersions } from '../merge/inputs.ts';
import { countClashes, mergeStores } from '../merge/store.ts';
import { mapTrio, type Trio } from '../merge/three-way.ts';
import { requireHeapFor } from '../store/limits.ts';
import { serializeStore } from '../store/store.ts';
import { mergeCanonicalTexts } from './fast-merge.ts';

export interface DriverOptions {
  /** Messages refer to the store by this name, which is its path in the repository. */
  name: string;
  markerSize: number;
  dryRun: boolean;
}

/**
 * Holds the text for the OURS file, and either the number of new reviews or the reason why a side could not be read.
 */
export type DriverResult = { text: string } & ({ reviews: number } | { problem: TendError });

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
  const { status, stdout } = await runGit('.', args);
  if (status > 0 && status < 128) return stdout.toString();
  const [open, middle, close] = ['<', '=', '>'].map((sign) => sign.repeat(markerSize));
  const ended = (text: string): string => (text.endsWith('\n') ? text : `${text}\n`);
  return `${open} ours\n${ended(texts.ours)}${middle}\n${ended(texts.theirs)}${close} theirs\n`;
}

async function mergeAnyLayout(
  files: Trio<string>,
  texts: Trio<string>,
  name: string,
  markerSize: number,
): Promise<DriverResult> {
  const versions = attempt(() => parseVersions(texts, name).versions);
  if (versions instanceof TendError) return { text: await textConflict(files, texts, markerSize), problem: versions };
  const merge = mergeStores(versions);
  return { text: serializeStore(merge.store), reviews: countClashes(merge) };
}

/**
 * Runs the merge driver. It reads only the three files, because git has locked the index and is still changing the work
 * tree.
 */
export async function runDriver(
  files: Trio<string>,
  { name, markerSize, dryRun }: DriverOptions,
): Promise<DriverResult> {
  const texts = mapTrio(files, (file) => {
    const text = readText(file);
    if (text === undefined) throw new TendError('no such file.', { place: { file } });
    requireHeapFor('merge', text, name);
    return text;
  });
  const result = mergeCanonicalTexts(texts) ?? (await mergeAnyLayout(files, texts, name, markerSize));
  if (!dryRun) writeAtomically(files.ours, result.text);
  return result;
}
