import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { stopped, TestRepo } from './repo.ts';

export const FILE = 'src/price.ts';

/** Returns a text in which each of the words stands on a line of its own, well apart from the next. */
export const spaced = (...words) =>
  words
    .map(
      (word, at) =>
        `${[1, 2, 3, 4, 5].map((nth) => `const filler${at}${nth} = 0;\n`).join('')}const value${at} = '${word}';\n`,
    )
    .join('');

export const oneFile = (base, ours, theirs, path = FILE) => ({
  base: base === null ? {} : { [path]: base },
  ours: { [path]: ours },
  theirs: { [path]: theirs },
});

export const threeHunks = () =>
  oneFile(spaced('a', 'b', 'c'), spaced('our a', 'our b', 'our c'), spaced('their a', 'their b', 'their c'));

export const together = (...versions) =>
  Object.fromEntries(
    ['base', 'ours', 'theirs'].map((name) => [name, Object.assign({}, ...versions.map((each) => each[name]))]),
  );

export const stoppedOn = (base, ours, theirs, options) => stopped(oneFile(base, ours, theirs), options);

/** Stops in a merge whose three commits are made by these functions, for what a map of files cannot say. */
export function stoppedAfter({ base, ours, theirs }) {
  const repo = new TestRepo();
  const commit = (change) => {
    change(repo);
    repo.git('commit', '--message', 'Change');
  };
  commit(base);
  repo.git('checkout', '-b', 'topic');
  commit(theirs);
  repo.git('checkout', 'main');
  commit(ours);
  repo.git('merge', 'topic');
  return repo;
}

export const bytesOf = (repo, path = FILE) => readFileSync(repo.path(path), 'latin1');

/** Returns the index, and the kind, permissions and content of each path. */
export function stateOf(repo, paths) {
  const describe = (path) => {
    const stats = lstatSync(repo.path(path), { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return stats && 'folder';
    return stats.isSymbolicLink()
      ? `link ${readlinkSync(repo.path(path))}`
      : `${stats.mode.toString(8)} ${bytesOf(repo, path)}`;
  };
  return { index: repo.index(), files: paths.map(describe) };
}
