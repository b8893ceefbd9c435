import { planBootstrap } from '../../src/engine/bootstrap/changes.ts';
import { checkContext } from '../../src/engine/bootstrap/check.ts';
import { readStatus } from '../../src/engine/bootstrap/status.ts';

export const checkOf = async (repo) => checkContext(await readStatus(repo.root));

/** Writes what a bootstrap would, and returns the Markdown texts by path. */
export async function bootstrap(repo) {
  const { set } = await planBootstrap(await readStatus(repo.root), true, new Date());
  const files = set.changes.map(({ path, after }) => [path, after]);
  repo.write(Object.fromEntries(files));
  return Object.fromEntries(files.filter(([path]) => path.endsWith('.md')));
}
