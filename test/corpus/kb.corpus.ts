import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { changedLines } from '../support/vault.ts';

function corpusRepo() {
  const repo = new TestRepo();
  cpSync(join(process.env.TEND_CORPUS, 'fault-intelligence'), repo.root, { recursive: true });
  repo.commit({});
  return repo;
}

test('a real vault has the known counts of links, and one gap', () => {
  const { findings, ...counts } = corpusRepo().json('kb', 'lint');
  const of = (wanted) => findings.filter(({ rule }) => rule === wanted);
  expect(counts).toEqual({
    pages: 15,
    wikilinks: 265,
    wikilinks_in_front_matter: 62,
    dead_links: 197,
    dead_targets: 48,
  });
  expect(of('dead-link')).toHaveLength(197);
  expect(['orphan', 'empty-section', 'policy-conflict', 'unreadable-window'].flatMap(of)).toEqual([]);
  expect(of('front-matter-gap')).toMatchObject([
    { file: expect.stringContaining('(source)'), message: 'the front matter lacks updated.' },
  ]);
});

test.each([
  ['2026-05-26T06:24:25Z', false],
  ['2026-05-30T22:00Z', true],
  ['2026-05-31T03:59Z', true],
  ['2026-05-31T04:00Z', false],
])('at %s its change window is active: %s', (at, isActive) => {
  const repo = corpusRepo();
  const context = (mode) =>
    repo.json('kb', 'context', '--alert', 'AD000002', '--device', 'xr-43', '--at', at, '--mode', mode);
  expect(['standard', 'quick'].map((mode) => context(mode).kb_change_window_active)).toEqual([isActive, isActive]);
});

test('its rules are found, and an incident with another cause is only related', () => {
  const repo = corpusRepo();
  const context = () => repo.json('kb', 'context', '--alert', 'AD000002', '--device', 'xr-43');
  expect(context().kb_sev_level).toBe('unknown');
  repo.write({ 'tend.config.yml': 'kb: {severity: {alerts: {AD000002: SEV-2}}}' });
  const { related, ...block } = context();
  expect(block).toMatchObject({
    kb_response_sla: '15m',
    kb_change_requires_approval: true,
    kb_known_issue_match: 'none',
    kb_incident_match: 'none',
  });
  expect(related.map(({ file }) => file.split('/')[2])).toEqual(
    expect.arrayContaining(['incidents', 'known-issues', 'runbooks']),
  );
});

test('renaming a real page changes its links and nothing else', () => {
  const repo = corpusRepo();
  const { links } = repo.json('kb', 'rename', 'BGP', 'Border Gateway Protocol');
  const lines = Object.values(changedLines(repo)).flat();
  const side = (sign) =>
    lines
      .filter((line) => line.startsWith(sign))
      .map((line) => line.slice(1))
      .join('\n');
  expect(side('+')).toBe(side('-').replaceAll('[[BGP]]', '[[Border Gateway Protocol]]'));
  expect(side('-').split('[[BGP]]')).toHaveLength(links + 1);
  expect(repo.git('grep', '--count', '--fixed-strings', '[[BGP]]')).toBe('');
});
