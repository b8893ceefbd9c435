import { join } from 'node:path';
import { statOf } from '../../base/files.ts';
import { isoTime } from '../../base/times.ts';
import { CONTEXT_FOLDER, META } from './context-files.ts';
import { listingFingerprint, manifestFingerprint, rootListing, signalsOf, signalsText } from './fingerprints.ts';
import { textAt } from './tree.ts';

export type Verdict = 'fresh' | 'stale' | 'missing';

const COMPARED = ['schema', 'version', 'manifest_fingerprint', 'top_level_fingerprint', 'signals'] as const;
export type MetaKey = (typeof COMPARED)[number];

const REMARKS = {
  fresh: '.opencode up to date',
  stale: 'signals changed or metadata outdated',
  missing: 'no .opencode intelligence',
};

/** Returns the values that a fresh meta file has. `added` lists root entries that are about to be created. */
export function expectedMeta(root: string, added: string[] = []): Record<MetaKey, string> {
  return {
    schema: '1',
    version: '1.0',
    manifest_fingerprint: manifestFingerprint(root),
    top_level_fingerprint: listingFingerprint(rootListing(root, added)),
    signals: signalsText(signalsOf(root)),
  };
}

/** Reads the meta file. If a key repeats, its first line wins. */
export function readMeta(root: string): Map<string, string> | undefined {
  const lines = textAt(root, META)?.split('\n').reverse();
  return (
    lines &&
    new Map(
      lines.flatMap((line): [string, string][] =>
        line.includes('=') ? [[line.slice(0, line.indexOf('=')), line.slice(line.indexOf('=') + 1)]] : [],
      ),
    )
  );
}

export const differingKeys = (meta: Map<string, string> | undefined, expected: Record<MetaKey, string>): MetaKey[] =>
  COMPARED.filter((key) => meta?.get(key) !== expected[key]);

export function verdictOf(root: string, differing: MetaKey[]): Verdict {
  if (!statOf(join(root, CONTEXT_FOLDER))?.isDirectory()) return 'missing';
  return differing.length > 0 ? 'stale' : 'fresh';
}

export function metaText(expected: Record<MetaKey, string>, head: string, now: Date): string {
  const { schema, version, ...fingerprints } = expected;
  const values = {
    schema,
    tool: 'dev_agent_team-repo-bootstrap',
    version,
    git_head: head,
    ...fingerprints,
    generated_at: isoTime(now.getTime()),
  };
  return Object.entries(values)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');
}

export const statusLine = (verdict: Verdict, root: string): string =>
  `REPO_BOOTSTRAP_STATUS: ${verdict.padEnd(7)} # ${REMARKS[verdict]} (root: ${root})`;
