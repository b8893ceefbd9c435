import { join } from 'node:path';
import { readText } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { SETTINGS_FILE } from '../../../base/places.ts';
import type { Graph } from '../../graph/graph.ts';
import type { WorkingStore } from '../working-store.ts';
import { Catalog, type FreshnessRule } from './catalog.ts';

export async function readFreshnessRule({ root }: Repo): Promise<FreshnessRule> {
  // Most repositories do not have the setting, and need not load the libraries that read it.
  if (!readText(join(root, SETTINGS_FILE), SETTINGS_FILE)?.includes('freshness')) return 'meaning';
  const [{ readSettings }, { ANNOTATION_SETTINGS }] = await Promise.all([
    import('../../../base/settings.ts'),
    import('../settings.ts'),
  ]);
  return readSettings(root, ANNOTATION_SETTINGS).annotations?.freshness ?? 'meaning';
}

/** Returns a catalog that has compared all changed code with its earlier versions. That is `catalog` itself if it had them all. */
export async function withEarlierCode(catalog: Catalog): Promise<Catalog> {
  const { working, graph, rule, comparedVersions } = catalog.compareCode();
  const hasLearned = await graph.meanings.load(comparedVersions, graph.sources);
  return hasLearned ? new Catalog(working, graph, rule).compareCode() : catalog;
}

/** Works out the freshness of every annotation. */
export async function judge(working: WorkingStore, graph: Graph): Promise<Catalog> {
  return withEarlierCode(new Catalog(working, graph, await readFreshnessRule(working.repo)));
}
