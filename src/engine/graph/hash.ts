import { sha256 } from '../../base/hash.ts';

export function hashText(text: string): string {
  return sha256(text).slice(0, 16);
}

/** Hashes the decoded text, as repovine does: a BOM counts, and bad bytes count as U+FFFD. */
export function hashSource(bytes: Buffer): string {
  return hashText(bytes.toString('utf8'));
}

/** Returns the text's hash, followed by the hashes that it would have in a checkout with other line endings. */
export function hashesOf(text: string): [string, ...string[]] {
  const withLf = text.replaceAll('\r\n', '\n');
  return [hashText(text), ...[withLf, withLf.replaceAll('\n', '\r\n')].filter((other) => other !== text).map(hashText)];
}
