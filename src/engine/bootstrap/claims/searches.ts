import { posix } from 'node:path';
import { askGit, PASSIVE_ARGS, runGit } from '../../../base/git/run.ts';
import { escapeRegExp } from '../../../base/text.ts';
import { folderOf, foldersUpFrom } from '../project-files.ts';
import type { Tree } from '../tree.ts';

/** These files name what is gone, so a mention in them explains nothing. */
const RECORDS_THE_PAST = /(^|\/)(change(log|s)|history|news|release[-_]?notes|relnotes|\.changeset)[^/]*(\/|$)/i;
const TEXTS_PER_SEARCH = 200;

/** Returns those of the paths that git ignores, as a file or as a folder. */
export async function ignoredPaths({ root, files, isInGit }: Tree, paths: string[]): Promise<Set<string>> {
  const listed = new Set(paths.length > 0 ? files : []);
  const inside = paths
    .map((path) => posix.normalize(path).replace(/\/$/, ''))
    .filter((path) => !path.startsWith('..'))
    // Git gives up at a path that leads through a symbolic link or into a submodule, and it lists both as files.
    .filter((path) => !foldersUpFrom(folderOf(path)).some((folder) => listed.has(folder)));
  if (!isInGit || inside.length === 0) return new Set();
  const { stdout } = await runGit(root, [...PASSIVE_ARGS, 'check-ignore', '--no-index', '-z', '--stdin'], {
    input: [...new Set(inside)].map((path) => `${path}\0${path}/\0`).join(''),
  });
  return new Set(
    stdout
      .toString()
      .split('\0')
      .map((path) => path.replace(/\/$/, '')),
  );
}

/** Maps each of the texts to the files that contain it as whole words. The files in `except` do not count. */
export async function mentionsOf(
  { root, isInGit }: Tree,
  texts: string[],
  except: Set<string>,
): Promise<Map<string, Set<string>>> {
  const mentions = new Map(texts.map((text) => [text, new Set<string>()]));
  const wanted = [...mentions.keys()];
  for (let start = 0; start < wanted.length; start += TEXTS_PER_SEARCH) {
    const batch = wanted.slice(start, start + TEXTS_PER_SEARCH);
    const search = (syntax: string[]): ReturnType<typeof askGit> =>
      askGit(root, [
        'grep',
        isInGit ? '--untracked' : '--no-index',
        '-I',
        '-z',
        '--no-color',
        '--no-line-number',
        '--no-column',
        '--no-full-name',
        ...syntax,
      ]);
    // One Perl pattern is many times faster than a list of texts, but not every git is built with them.
    const fast = await search(['-P', '-e', batch.map(escapeRegExp).join('|')]);
    const { stdout } = fast.status > 1 ? await search(['-F', ...batch.flatMap((text) => ['-e', text])]) : fast;
    const patterns = batch.map(
      (text) => new RegExp(`(?<![\\w-])${escapeRegExp(text)}${/\w$/.test(text) ? '(?![\\w-])' : ''}`),
    );
    for (const row of stdout.toString().split('\n')) {
      const [file = '', line = ''] = row.split('\0');
      if (except.has(file) || RECORDS_THE_PAST.test(file)) continue;
      for (const [at, text] of batch.entries())
        if (line.includes(text) && patterns[at]?.test(line)) mentions.get(text)?.add(file);
    }
  }
  return mentions;
}
