import type { Commit } from './objects.ts';
import type { Repo } from './repo.ts';
import { gitAnswer } from './run.ts';

export type Authorship = Pick<Commit, 'author' | 'time'>;

/** Returns who wrote each line of a file at `tip`. A line that is as old as `base` has no author. */
export async function blameLines(
  repo: Repo,
  path: string,
  tip: string,
  base: string | undefined,
): Promise<(Authorship | undefined)[]> {
  const args = ['blame', '--incremental', '--root', '--no-textconv', base ? `${base}..${tip}` : tip, '--', path];
  const groups = (await gitAnswer(repo.root, args))?.split(/^filename .*\n?/m) ?? [];
  // Git describes each commit only the first time that it names it.
  const known = new Map<string, Authorship | undefined>();
  const lines: (Authorship | undefined)[] = [];
  for (const group of groups) {
    const [id = '', , first, count] = group.split(/\s/, 4);
    const author = /^author (.*)$/m.exec(group)?.[1];
    const time = Number(/^author-time (\d+)$/m.exec(group)?.[1]) * 1000;
    if (author !== undefined) known.set(id, /^boundary$/m.test(group) ? undefined : { author, time });
    for (let at = 0; at < Number(count); at++) lines[Number(first) - 1 + at] = known.get(id);
  }
  return lines;
}
