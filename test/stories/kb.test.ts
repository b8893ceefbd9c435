import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { changedLines, networkRepo, page, vaultRepo } from '../support/vault.ts';

const TODAY = new Date().toISOString().slice(0, 10);
const BACKSPACE = '\x7f';

async function openKb(repo, options = {}) {
  const screen = await openTend(repo, { args: ['kb'], columns: 120, rows: 36, ...options });
  await screen.sees('/ searches');
  return screen;
}

test('a curator ingests, lints, fixes and renames, and the diff holds only those lines', async () => {
  const repo = vaultRepo({
    'entities/Desk.md': page('entity', 'The night shift.', 'aliases: [NOC]\n'),
    'entities/r1.md': page('entity', 'A router.'),
    'runbooks/Swap.md': page(
      'runbook',
      'Ask the [[Desk]].\n\n| Who |\n|---|\n| [[Desk\\|them]] |\n\n`[[Desk]]` is an example.',
    ),
  });
  repo.tend('kb', 'lint', '--fix', '--yes');
  repo.commit({
    'kb/.raw/fans.md': 'The fan of r1 is slow.\n',
    'kb/wiki/entities/r1.md': page('entity', 'A router. Call the [[NOC]].', '# Kept as typed\n'),
  });
  const screen = await openTend(repo, { columns: 120, rows: 36 });
  await screen.sees('1 source to ingest');
  await screen.press('G');
  await screen.act('enter', 'The fan of r1 is slow.');
  await screen.act('i', 'Ingest 1 source?');
  await screen.act('y', 'Ingested Fans');
  expect(screen.pane('wiki/sources/Fans.md')).toContain('Entities Mentioned - r1');

  await screen.act('c', 'It is an alias of Desk');
  expect(screen.pane('dead-link')).toContain('+ A router. Call the [[Desk|NOC]].');
  await screen.act('f', 'Fix it: link to Desk?');
  await screen.act('y', 'Fixed 1 finding');

  await screen.press('/', 'night', 'enter');
  await screen.act('r', 'Every link to Desk');
  await screen.press('clearLine', 'Night Desk');
  await screen.act('enter', 'Rename · 2 of 2');
  await screen.act('y', 'rewrote 5 links');

  const {
    'sources/Fans.md': source,
    '.raw/.manifest.json': manifest,
    'hot.md': hot,
    'log.md': log,
    ...others
  } = changedLines(repo);
  expect(others).toEqual({
    'entities/Night Desk.md': [],
    'entities/_index-entities.md': ['-- [[Desk]] — The night shift.', '+- [[Night Desk]] — The night shift.'],
    'entities/r1.md': [
      '-updated: 2026-01-03',
      `+updated: ${TODAY}`,
      '-A router. Call the [[NOC]].',
      '+A router. Call the [[Night Desk|NOC]].',
    ],
    'index.md': [
      expect.stringMatching(/^-\| `sources.* 0 \|$/),
      expect.stringMatching(/^\+\| `sources.* 1 \|$/),
      '-- [[Desk]]',
      '+- [[Night Desk]]',
      '+',
      '+### Sources',
      '+- [[Fans]]',
    ],
    'runbooks/Swap.md': [
      '-Ask the [[Desk]].',
      '+Ask the [[Night Desk]].',
      '-| [[Desk\\|them]] |',
      '+| [[Night Desk\\|them]] |',
    ],
    'sources/_index-sources.md': ['-page_count: 0', '+page_count: 1', '+', '+- [[Fans]] — The fan of r1 is slow.'],
  });
  expect([...source, ...log].every((line) => line.startsWith('+'))).toBe(true);
  expect(hot.filter((line) => line.startsWith('+') && !line.startsWith('+updated'))).toEqual([
    `+${TODAY}. Ingested [[Fans]].`,
    '+- Ingested [[Fans]].',
  ]);
  expect(manifest).toContain('+    ".raw/fans.md": {');
  expect(repo.tend('kb', 'lint', '--strict').status).toBe(0);
});

test('a reader searches, follows links and backlinks, and comes back the same way', async () => {
  const screen = await openKb(networkRepo(), { columns: 80, rows: 24 });
  await screen.press('/', 'change pol', 'enter', 'enter');
  expect(screen.text()).toMatch(/Planned +│ A second engineer/);
  await screen.act('l', '│ Key insight: A repair need not wait');
  await screen.act('enter', '‹ wiki/business-rules/Severity Levels.md');
  expect(screen.text()).toMatch(/SEV-2 +│ A spare path/);
  await screen.press('tab', 'j');
  await screen.act('enter', '‹ wiki/entities/Operations Desk.md');
  await screen.act(BACKSPACE, 'Severity Levels.md');
  await screen.act('escape', '╭ wiki/business-rules/Change Policy.md');
  expect(screen.pane('wiki/business-rules', (cell) => cell.isInverse())).toBe('severity matrix');
});

test('a finding opens in the editor at its line, and the list follows the disk', async () => {
  const repo = vaultRepo({ 'overview.md': page('meta', 'Text \x1b[31mred.\n\n[[Gone]]') });
  const screen = await openKb(repo, { env: { EDITOR: stubEditor('sed -i s/Gone/index/ "$1"') } });
  await screen.press('c');
  await screen.act('enter', 'Gone✗');
  expect(screen.text()).toContain('Text \\x1b[31mred.');
  await screen.press('escape', 'e');
  await screen.sees('▾ Lint -');
});

test('from no vault to a new page, a saved note and an answer', async () => {
  const repo = new TestRepo();
  const editor = stubEditor('[ "$(wc -w < "$1")" -gt 0 ] || echo "The spare fan is on shelf nine." > "$1"');
  const screen = await openTend(repo, { args: ['kb'], env: { EDITOR: editor } });
  await screen.sees('has none yet');
  await screen.act('I', 'Make the vault?');
  await screen.act('y', 'Added');
  await screen.press('n', 'hot');
  await screen.act('enter', 'has that name already');
  await screen.press('clearLine', 'Airflow', 'enter');
  await screen.act('y', 'e fills it in');
  expect(screen.pane('wiki/concepts/Airflow.md')).toContain('How It Works');

  await screen.press('s', 'Spares');
  await screen.act('enter', '3 of 3');
  await screen.act('escape', 's takes up the text again');
  await screen.act('q', 'edits that are not saved');
  await screen.press('escape', 's');
  await screen.act('enter', '3 of 3');
  await screen.act('y', 'Saved kb/wiki/concepts/Spares.md');

  await screen.press('a', 'which shelf has the spare fan?');
  await screen.act('enter', 'Go to Spares');
});

test('--vault opens another vault of the repository, and --read-only writes nothing', async () => {
  const repo = new TestRepo({ 'notes/daily/Monday.md': 'See [[Gone]].' });
  const screen = await openKb(repo, { args: ['kb', '--vault', 'notes', '--read-only'] });
  await screen.press('enter', 'j', 'enter', 'l');
  await screen.act('enter', 'There is no "Gone"');
  await screen.act('r', 'Read-only');
});
