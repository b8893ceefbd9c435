import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FaultRepo } from '../support/faults.ts';
import { scripted } from '../support/opencode.ts';
import { spawnTend, stopped } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { demoRepo } from '../support/workload.ts';

const HUGE = 3 * 1024 ** 3;
/** Far less than any of these files. */
const CAPPED = { NODE_OPTIONS: '--max-old-space-size=96' };
const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
const ALIASES = [
  'a0: &a0 [x, x]',
  ...Array.from({ length: 60 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`),
].join('\n');
const GROUP = 'ia-drafts/AD000000-big';
const SIGNATURE = 'ia-drafts/AD000000-fan-slow/FS000000-FAN_SLOW.yml';

const LIMITS = [
  ['repovine.annots.json', HUGE, 'annotations validate', /too large/],
  ['repovine.annots.json', nested(1e6), 'annotations validate', /100 levels/],
  ['tend.config.yml', HUGE, 'doctor', /too large/],
  ['tend.config.yml', ALIASES, 'doctor', /alias/],
  [`${GROUP}/FS000000-big.yml`, HUGE, `ia validate ${GROUP}`, /too large/],
  [`${GROUP}/FS000000-big.yml`, ALIASES, `ia validate ${GROUP}`, /alias/],
  [`${GROUP}/FS000000-big.yml`, nested(1e5), `ia validate ${GROUP}`, /100 levels/],
  [`${GROUP}/FS000000-big.yml`, '- '.repeat(1e6), `ia validate ${GROUP}`, /100 levels/],
  [`${GROUP}/FS000000-big.yml`, `[${'a,'.repeat(2e6)}]`, `ia validate ${GROUP}`, /300,000/],
  [`${GROUP}/tend.yml`, HUGE, `ia validate ${GROUP}`, /too large/],
  [`${GROUP}/tend.yml`, ALIASES, `ia validate ${GROUP}`, /alias/],
  ['big.log', HUGE, 'ia scan big.log', /1 MB/],
  ['big.log', HUGE, 'ia mine big.log', /1 MB/],
  ['AGENTS.md', HUGE, 'context check --claims --strict', /AGENTS\.md.*larger than 20 MB/],
  ['guide.md', HUGE, 'ia new --guide guide.md', /too large/],
  ['alert.json', HUGE, 'fault run alert.json', /too large/],
  ['event.json', HUGE, 'factory event event.json', /too large/],
  ['note.json', HUGE, 'annotations write mod:shop/src/money --file note.json', /too large/],
  ['kb/wiki/Big.md', HUGE, 'kb lint', /Big\.md.*(too large|5 MB)/],
  ['kb/wiki/Big.md', `---\n${'a: b\n'.repeat(30_000)}---\n`, 'kb lint', /Big\.md.*100,?000/],
  ['source.txt', HUGE, 'kb ingest source.txt', /too large|MB/],
  ['source.pdf', HUGE, 'kb ingest source.pdf', /50 MB/],
  [SIGNATURE, (text) => text.replace(/(?<=value: ')/, 'a'.repeat(4001)), 'ia validate', /4000 characters/],
  ['.ciagent/shop/ROADMAP.md', HUGE, 'plan check', /too large/],
  ['src/big.ts', HUGE, 'annotations show src/big.ts', /very large files/],
];

test('input past a limit is refused by name, in little memory', () => {
  const repo = demoRepo();
  for (const [file, content, command, message] of LIMITS) {
    repo.write({ [file]: content === HUGE ? '' : (content.call?.(null, repo.read(file)) ?? content) });
    if (content === HUGE) truncateSync(repo.path(file), HUGE);
    const { status, stdout, stderr } = spawnTend(repo.root, command.split(' '), CAPPED);
    expect.soft(stdout + stderr, `${command}, with ${file}`).toMatch(message);
    expect.soft(stderr, command).not.toMatch(/unexpected error|out of memory/);
    expect.soft([1, 2], command).toContain(status);
    repo.write({ [file]: null });
    repo.git('checkout', '--', '.');
  }
});

test('too many files for a vault, or for a copy that a model works in, are refused in little memory', () => {
  const repo = demoRepo();
  for (let folder = 0; folder <= 200; folder++) {
    mkdirSync(repo.path(`kb/wiki/${folder}`));
    for (let file = 0; file < 1000; file++) writeFileSync(repo.path(`kb/wiki/${folder}/${file}.md`), '');
  }
  const { env, calls } = scripted({});
  for (const command of ['kb lint', 'ia research fans --with-model --yes'])
    expect(spawnTend(repo.root, command.split(' '), { ...env, ...CAPPED }).stderr, command).toContain('200,000 files');
  expect(calls()).toEqual([]);
});

test('huge personal settings and a huge file in conflict are named on the screen, in little memory', async () => {
  const repo = stopped({ base: { 'a.txt': 'a\n' }, ours: { 'a.txt': 'b\n' }, theirs: { 'a.txt': 'c\n' } });
  repo.write({ '.git/home/tend/config.yml': '' });
  for (const file of ['a.txt', '.git/home/tend/config.yml']) truncateSync(repo.path(file), HUGE);
  const screen = await openTend(repo, { env: { ...CAPPED, XDG_CONFIG_HOME: repo.path('.git/home') } });
  await screen.sees('Your settings, line 1: too large');
  await screen.sees('it is missing, too large');
});

test('a relay in little memory refuses a huge body and a padded one, and goes on', async () => {
  const relay = await new FaultRepo().serve({ NODE_OPTIONS: '--max-old-space-size=128' });
  const statuses = [];
  for (const megabytes of [100, 15]) {
    const body = `{"alerts": []}${' '.repeat(megabytes * 2 ** 20)}`;
    statuses.push((await fetch(`${relay.url}/alertmanager`, { method: 'POST', body })).status);
  }
  expect([...statuses, (await fetch(`${relay.url}/health`)).status]).toEqual([413, 400, 200]);
});
