import { compareText } from '../../../base/text.ts';
import { typeOfId } from '../../graph/ids.ts';
import { findMoves } from '../editing/find-moves.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { counterOf } from '../store/schema.ts';
import { countBy, type Paging, pageOf } from './page.ts';

const PREVIEW_LENGTH = 100;

export interface OrphanReport {
  total: number;
  orphaned: { nodeId: string; summaryPreview: string; renamedTo: string | undefined }[];
  [key: string]: unknown;
}

export async function orphanReport(catalog: Catalog, paging: Paging): Promise<OrphanReport> {
  const moves = await findMoves(catalog);
  const orphans = catalog.where('orphan').map(({ id, entry }) => ({
    nodeId: id,
    nodeType: typeOfId(id),
    pass: counterOf(entry, 'pass'),
    updatedAt: entry?.updatedAt,
    summaryPreview: String(entry?.annotation.summary).slice(0, PREVIEW_LENGTH),
    reason: 'node_missing',
    renamedTo: moves.get(id),
  }));
  orphans.sort((a, b) => b.pass - a.pass || compareText(a.nodeId, b.nodeId));
  const { items, truncation } = pageOf(orphans, paging);
  return { total: orphans.length, orphaned: items, byType: countBy(orphans, ({ nodeType }) => nodeType), truncation };
}
