import { expect, test } from 'vitest';
import { runTend, TestRepo } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { changedLines, folderWith, networkRepo, page, vaultRepo } from '../support/vault.ts';

const TODAY = new Date().toISOString().slice(0, 10);
const BACKSPACE = '\x7f';

async function openKb(repo, options = {}) {
  const screen = await openTend(repo, { args: ['kb'], columns: 120, rows: 36, ...options });
  await screen.sees('/ search');
  return screen;
}

test('a curator ingests, lints, fixes and renames, and the diff holds only those lines [soak]', async () => {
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

test('a reader searches, follows links and backlinks, and comes back the same way [soak]', async () => {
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

test('a finding opens in the editor at its line, and the list follows the disk [soak]', async () => {
  const repo = vaultRepo({ 'overview.md': page('meta', 'Text \x1b[31mred.\n\n[[Gone]]') });
  const screen = await openKb(repo, { env: { EDITOR: stubEditor('sed -i s/Gone/index/ "$1"') } });
  await screen.press('c');
  await screen.act('enter', 'Gone✗');
  expect(screen.text()).toContain('Text \\x1b[31mred.');
  await screen.press('escape', 'e');
  await screen.sees('▾ Lint -');
});

test('from no vault to a new page, a saved note and an answer [soak]', async () => {
  const repo = new TestRepo();
  const editor = stubEditor('[ "$(wc -w < "$1")" -gt 0 ] || echo "The spare fan is on shelf nine." > "$1"');
  const screen = await openTend(repo, { args: ['kb'], env: { EDITOR: editor } });
  await screen.sees('has none yet');
  await screen.act('I', 'Make the vault?');
  await screen.act('y', 'Added');
  await screen.press('n', 'hot');
  await screen.act('enter', 'has that name already');
  await screen.press('clearLine', 'Airflow', 'enter');
  await screen.act('y', 'Press e to edit it');
  expect(screen.pane('wiki/concepts/Airflow.md')).toContain('How It Works');

  await screen.press('s', 'Spares');
  await screen.act('enter', '3 of 3');
  await screen.act('escape', 'Press s to go on');
  await screen.act('q', 'edits that are not saved');
  await screen.press('escape', 's');
  await screen.act('enter', '3 of 3');
  await screen.act('y', 'Saved kb/wiki/concepts/Spares.md');

  await screen.press('a', 'which shelf has the spare fan?');
  await screen.act('enter', 'Go to Spares');
});

test('--vault opens another vault of the repository, and --read-only writes nothing [soak]', async () => {
  const repo = new TestRepo({ 'notes/daily/Monday.md': 'See [[Gone]].' });
  const screen = await openKb(repo, { args: ['kb', '--vault', 'notes', '--read-only'] });
  await screen.press('enter', 'j', 'enter', 'l');
  await screen.act('enter', 'There is no "Gone"');
  await screen.act('r', 'Read-only');
});

const numbered = (line, gap = '\n') => Array.from({ length: 80 }, (_, at) => line(at)).join(gap);

test('a link to a block and a search both open at their line, however long the block [soak]', async () => {
  const repo = new TestRepo({
    'kb/Home.md': '[[Prose#^mid]] [[Prose#^end]]',
    'kb/Prose.md': `${numbered((at) => (at === 40 ? 'The middle. ^mid ' : 'Filler.'), '\n\n')}\n\nLast words. ^end`,
    'kb/Log.md': `\`\`\`\n${numbered((at) => `event${at} ${'long '.repeat(at < 30 ? 30 : 1)}`)}\n\`\`\`\n`,
    'kb/Ports.md': `| Port | Use |\n|---|---|\n${numbered((at) => `| port${at} | spare |`)}\n`,
  });
  const screen = await openKb(repo, { columns: 80, rows: 24 });
  await screen.press('enter', 'l');
  await screen.act('enter', 'The middle.');
  await screen.press('escape', 'l');
  await screen.act('enter', 'Last words.');
  await screen.press('tab', 'tab', '/', 'event55');
  expect(screen.pane('Log.md')).toContain('event55');
  await screen.press('clearLine', 'port55');
  expect(screen.pane('Ports.md')).toContain('port55');
});

test('a dead link makes the page that it would open, and none for an attachment [soak]', async () => {
  const repo = new TestRepo({
    'kb/daily/Monday.md': '![[gone.png]] [[plans/Idea]] [next](../plans/Next%20Step.md) [[nowhere/Else]]',
    'kb/plans/Old.md': 'Old.',
  });
  const screen = await openKb(repo);
  await screen.press('/', 'monday', 'enter', 'enter', 'l');
  await screen.act('enter', 'There is no "gone.png"');
  expect(screen.text()).not.toContain('1 of 2');
  for (const made of ['plans/Idea.md', 'plans/Next Step.md']) {
    await screen.press('l');
    await screen.act('enter', '1 of 2');
    await screen.act('enter', '2 of 2');
    await screen.act('y', `╭ ${made}`);
    await screen.press('escape', '/', 'monday', 'enter', 'enter', 'l', 'l');
  }
  await screen.press('l', 'l');
  await screen.act('enter', 'has no folder "nowhere"');
});

test('an answer draws its tables, and e edits the page that it led to [soak]', async () => {
  const repo = networkRepo();
  const screen = await openKb(repo, { columns: 80, rows: 24, env: { EDITOR: stubEditor('echo Edited. >> "$1"') } });
  await screen.press('c', 'a', 'what is the response time for SEV-2?');
  await screen.act('enter', 'Go to Severity Levels');
  expect(screen.text()).toMatch(/SEV-2 +│ A spare path/);
  await screen.press('j');
  await screen.act('enter', '‹ wiki/business-rules/Severity Levels.md');
  expect(screen.text()).not.toContain('f fix');
  await screen.press('G');
  await screen.act('e', 'Edited.');
  expect(Object.keys(changedLines(repo))).toEqual(['business-rules/Severity Levels.md']);
});

test('--vault finds the repository of a folder that is yet to be made, and says what is wrong with a name', () => {
  const repo = new TestRepo({ 'note.md': 'Text.' });
  repo.tend('kb', 'init', '--vault', 'docs/team/notes');
  expect(repo.tend('undo').status).toBe(0);
  expect(repo.tend('kb', 'init', '--vault', 'note.md/notes').stderr).toContain('note.md: is a file');
  expect(repo.tend('kb', 'init', '--vault', '').stderr).toContain('--vault is empty');
  expect(runTend(folderWith({ '.obsidian/app.json': '{}' }), ['kb', 'lint']).stderr).toContain('add `--vault .`');
});
