import { escapeRegExp } from '../../base/text.ts';
import { loadGroup, memberOf, publishedFolderOf } from '../files/library.ts';
import type { Reader } from '../files/reader.ts';
import { maybeSignature, rulesOf } from '../matching/loading.ts';

export interface SignatureFacts {
  severity: string;
  patterns: RegExp[];
  words: string[];
}

/** Returns what the knowledge base needs to know about a published signature, as plain data. */
export function signatureFacts(reader: Reader, alert: string): SignatureFacts | undefined {
  const folder = publishedFolderOf(reader, alert);
  const group = folder ? loadGroup(reader, folder, maybeSignature) : undefined;
  const { metadata, conditions } = (group && memberOf(group, 'FS')?.signature) ?? {};
  if (!group || !metadata || !conditions) return undefined;
  const literal = (text = ''): RegExp => new RegExp(escapeRegExp(text.trim()));
  return {
    severity: metadata.severity,
    patterns: rulesOf([group]).rules.flatMap(({ events }) =>
      events.flatMap(
        ({ pattern, event: { evaluation } }) =>
          pattern?.regex ?? (evaluation.type === 'exact-match' ? literal(evaluation.value) : []),
      ),
    ),
    words: [
      metadata.component,
      ...metadata.tags,
      ...conditions.events.flatMap(({ event }) => event.message_type ?? []),
    ],
  };
}
