import { join } from 'node:path';
import { withCache } from '../../base/cache.ts';
import type { Repo } from '../../base/git/repo.ts';
import { PUBLISHED } from '../files/places.ts';
import { compileRules, type Rules } from './rule-sets.ts';

/** Returns the rules of the published groups. Unless one of their files has changed, the parsers are not even loaded. */
export async function publishedRules(repo: Repo, isReadOnly: boolean): Promise<Rules & { misnamed: string[] }> {
  const read = async () => (await import('./loading.ts')).publishedSources(repo.root);
  const inputs = { paths: [join(repo.root, PUBLISHED)] };
  const { sources, misnamed } = await withCache({ repo, isReadOnly }, 'signatures', (cache) =>
    cache.get('published', inputs, read),
  );
  return { ...compileRules(sources), misnamed };
}
