import { expect, test } from 'vitest';
import { lint } from '../../src/kb/lint/lint.ts';
import { query } from '../../src/kb/search/query.ts';
import { backlinkFacts } from '../../src/kb/vault/reports.ts';
import { vaultWith } from '../support/vault.ts';

// At these sizes, work that grows with the square of a page runs into the time limit.
const LIMIT_MS = 20_000;

test.each([
  ['addresses without a space', 'http://a[[A]]'.repeat(100_000)],
  ['block links', Array.from({ length: 150_000 }, (_, at) => `[[#^b${at}]] ^b${at}\n`).join('')],
  ['marks that close far away', `${'a <code> '.repeat(100_000)}\n\n</code>`],
])(
  'a page of %s is linted',
  async (_name, text) => {
    expect((await lint(await vaultWith({ 'A.md': text }))).findings).toEqual([]);
  },
  LIMIT_MS,
);

test(
  'the backlinks of one long line are listed',
  async () => {
    const vault = await vaultWith({ 'A.md': '[[B]] · '.repeat(100_000), 'B.md': '' });
    expect(backlinkFacts(vault, 'B.md').length).toBe(100_000);
  },
  LIMIT_MS,
);

test(
  'a query may find more passages than a call takes arguments [soak]',
  async () => {
    expect(query(await vaultWith({ 'A.md': 'fan tray\n\n'.repeat(150_000) }), 'fan').passages.length).toBe(6);
  },
  LIMIT_MS,
);
