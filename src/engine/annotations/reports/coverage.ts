import { typeOfId } from '../../graph/ids.ts';
import { certainInconsistencies } from '../editing/consistency.ts';
import { scoreOf, tierOf } from '../editing/quality.ts';
import type { Catalog, NodeStatus } from '../freshness/catalog.ts';
import { isInScope } from '../freshness/find.ts';
import { isCounted, phaseOf } from '../freshness/queue.ts';
import { countBy } from './page.ts';

const SAMPLE = 10;

export interface Bucket {
  total: number;
  annotated: number;
  fresh: number;
  stale: number;
  unannotated: number;
  unconfirmable?: number;
}

export function bucketOf(statuses: NodeStatus[]): Bucket {
  const {
    fresh = 0,
    stale = 0,
    unannotated = 0,
    'not-comparable': unconfirmable,
  } = countBy(statuses, ({ state }) => state);
  return {
    total: statuses.length,
    annotated: statuses.length - unannotated,
    fresh,
    stale,
    unannotated,
    unconfirmable,
  };
}

export function countedStatuses(catalog: Catalog, scope = '.'): NodeStatus[] {
  return [...catalog.statuses.values()].filter(
    (status) => isCounted(status) && (scope === '.' || isInScope(catalog, status, scope)),
  );
}

export function coverageReport(catalog: Catalog, scope?: string): object {
  const counted = countedStatuses(catalog, scope);
  const inPhase = (phase: string): Bucket => bucketOf(counted.filter(({ id }) => phaseOf(id) === phase));
  const ofType = (type: string): Bucket =>
    bucketOf(catalog.where('not-comparable').filter(({ id }) => typeOfId(id) === type));
  const { total, fresh, stale, unannotated } = bucketOf(counted);
  const services = ofType('runtime-resource');
  const { total: totalDomains, ...domains } = ofType('domain');
  const mostImported = counted
    .filter(({ state }) => state === 'unannotated')
    .sort((a, b) => (b.node?.importers.length ?? 0) - (a.node?.importers.length ?? 0));
  return {
    allNodeTypes: {
      scope: scope ?? 'repo',
      total,
      fresh,
      needsWork: stale + unannotated,
      unconfirmable: services.total + totalDomains || undefined,
      note: 'Annotations on domains and resources are kept, but cannot be compared with code, so they are not in the total.',
    },
    modules: inPhase('module'),
    templates: inPhase('template'),
    infra: inPhase('infra'),
    services,
    domainAnnotations: { totalDomains, ...domains },
    domainCount: totalDomains,
    anomalies: {
      staleDomains: [],
      unannotatedDomains: [],
      topUnannotatedModules: mostImported.slice(0, SAMPLE).map(({ id }) => id),
      inconsistent: counted
        .filter((status) => certainInconsistencies(catalog, status).length > 0)
        .slice(0, SAMPLE)
        .map(({ id }) => id),
    },
    byTier: countBy(
      counted.filter(({ entry }) => entry),
      ({ entry }) => tierOf(scoreOf(entry)),
    ),
  };
}

/** Reports which annotations a change to this node would make stale. */
export function propagationPreview(catalog: Catalog, { id, node }: NodeStatus): object {
  const above = new Set(node ? [node] : []);
  for (const next of above) for (const dependant of [...next.importers, ...next.users]) above.add(dependant);
  return {
    from: id,
    hard: [id],
    derived: (node?.importers ?? [])
      .filter((importer) => !catalog.isReachLimited || catalog.reached.has(importer))
      .map((importer) => catalog.statusOf(importer).id),
    domains: [],
    entrypoints: [...above]
      .filter(({ isEntrypoint }) => isEntrypoint)
      .map((entrypoint) => catalog.statusOf(entrypoint).id),
    warnings: [
      catalog.rule === 'meaning'
        ? 'An importer becomes stale only if something that it imports changes.'
        : "If its exports change as well, every importer's annotation becomes stale until its own is rewritten.",
    ],
  };
}
