import type { JsonObject } from '../../../base/json.ts';
import { findNode } from '../freshness/find.ts';
import { moduleKindOf } from '../notes/quality.ts';
import { NoteError, planWrite, wholeNote } from '../notes/write.ts';
import { qualityOf } from '../reports/note.ts';
import type { Done, Session } from '../session.ts';
import { counterOf } from '../store/schema.ts';

const UNSEEN_CHANGE =
  'The file changed after you inspected it, so the note is stale. Check it against the new code, call refresh_context, and write it again.';

export interface WriteRequest {
  nodeId: string;
  annotation?: JsonObject;
  refreshImportBaseline?: boolean;
  /** Vouches for the whole note as it stands. */
  confirm?: boolean;
}

export async function writeNote(
  session: Session,
  { nodeId, annotation = {}, refreshImportBaseline, confirm }: WriteRequest,
): Promise<Done<object>> {
  if (Object.keys(annotation).length === 0 && !refreshImportBaseline && !confirm) {
    throw new NoteError('no field was submitted. Give at least one, or refresh the import baseline');
  }
  const graph = await session.builder.build();
  const { catalog, standing, entry, warnings } = await session.write(async () => {
    const current = await session.catalog(graph);
    const found = findNode(current, nodeId);
    if (confirm && !found.entry) throw new NoteError(`${found.id} has no note to confirm`);
    const write = confirm
      ? ({ kind: 'whole', fields: wholeNote(found) } as const)
      : ({ kind: refreshImportBaseline ? 'baseline' : 'fields', fields: annotation } as const);
    const seen = session.inspectedHashes.get(found.id);
    const unseenChange = seen !== undefined && found.hashes?.includes(seen) === false;
    const planned = planWrite(current, unseenChange ? { ...found, hashes: [seen] } : found, write, new Date());
    if (unseenChange) planned.warnings.push(UNSEEN_CHANGE);
    return { catalog: current, standing: found, ...planned };
  });
  const chars = JSON.stringify(annotation).length;
  const result = {
    status: session.isDryRun ? 'dry-run' : 'saved',
    nodeId: standing.id,
    pass: counterOf(entry, 'pass'),
    contentHash: entry.contentHash,
    schemaVersion: counterOf(entry, 'schemaVersion'),
    merged: standing.entry !== undefined,
    moduleKind: moduleKindOf(standing),
    importBaseline: entry.importBaseline,
    importBaselineRefreshed: refreshImportBaseline || undefined,
    quality: qualityOf(catalog, { ...standing, entry }),
    submittedAnnotation: { chars, estimatedTokens: Math.ceil(chars / 4), estimateMethod: 'chars/4' },
    warnings: warnings.length > 0 ? warnings : undefined,
    persistence: { durable: !session.isDryRun, persisted: !session.isDryRun },
  };
  return { result, summary: [`${session.isDryRun ? 'Would save' : 'Saved'} ${standing.id}.`, ...warnings].join(' ') };
}
