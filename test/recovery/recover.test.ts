import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from '../support/agent.ts';
import { filesUnder } from '../support/artifacts.ts';
import { planRepo, ROADMAP } from '../support/plans.ts';
import { TEND } from '../support/repo.ts';
import { openTend, start } from '../support/screen.ts';
import { annotated } from '../support/shop.ts';
import { entry } from '../support/stores.ts';
import { crashedCopy, runUntilCrash } from './crash.ts';
import { PAGES, pumpVault, RENAME, readyDraft } from './scenarios.ts';

const page = (name) => `${PAGES}/${name}.md`;
const has = (repo, path) => existsSync(repo.path(path));
const tend = (repo, ...args) => runUntilCrash(repo, args);
const json = async (repo, ...args) => JSON.parse((await tend(repo, ...args, '--json')).stdout);
const isInterrupted = ({ rule }) => rule === 'interrupted-change';
const isReported = async (repo) => (await json(repo, 'check')).findings.some(isInterrupted);
const OTHER_WRITE = ['fault', 'device', 'add', 'spare-1', '--via', 'simulated'];
const links = (repo) => ['Tank', 'Well', 'Yard'].map((name) => /\[\[(\w+)\]\]/.exec(repo.read(page(name)))[1]);

/** Booster is written and Tank links to it. Pump is still there, and Well and Yard link to that. */
const halfRenamed = () =>
  crashedCopy(pumpVault(), RENAME, (repo) => has(repo, page('Booster')) && links(repo).includes('Booster'));

async function renamedAndReused() {
  const repo = await crashedCopy(pumpVault(), RENAME, (copy) => !has(copy, page('Pump')));
  repo.write({ [page('Pump')]: '# Pump\n\nIts replacement.\n' });
  return repo;
}

test('running an interrupted command again rolls it back first, says so, and leaves one change to undo', async () => {
  const repo = await halfRenamed();
  const { status, stderr } = await tend(repo, ...RENAME);
  expect([status, stderr]).toEqual([0, expect.stringContaining('Rolled back the interrupted change')]);
  expect([links(repo), has(repo, page('Pump'))]).toEqual([['Booster', 'Booster', 'Booster'], false]);
  expect(repo.read(page('Booster'))).toContain('impellers');
  expect((await json(repo, 'undo', '--list')).undoable).toHaveLength(1);
});

test('reading, --dry-run and --read-only report an interruption and recover nothing [soak]', async () => {
  const repo = await halfRenamed();
  const withoutCache = (files) => Object.entries(files).filter(([path]) => !path.startsWith('cache/'));
  const stateOf = () => [filesUnder(repo.root), withoutCache(filesUnder(repo.path('.git/tend')))];
  const before = stateOf();
  expect((await tend(repo, ...OTHER_WRITE, '--dry-run')).stderr).toContain('was interrupted');
  for (const args of [RENAME, ['undo'], ['recover', '--roll-back']])
    for (const flag of ['--dry-run', '--read-only']) await tend(repo, ...args, flag);
  for (const args of [
    ['kb', 'lint'],
    ['kb', 'query', 'pump'],
    ['undo', '--list'],
  ])
    await tend(repo, ...args);
  for (const command of ['check', 'doctor'])
    expect((await json(repo, command)).findings.filter(isInterrupted)).toMatchObject([{ severity: 'error' }]);
  expect((await json(repo, 'status')).items[0]).toMatchObject({ urgency: 'high', command: 'tend recover' });
  expect(stateOf()).toEqual(before);
});

test('after a later edit nothing is touched, and only writes to the files of that change are refused', async () => {
  const repo = await renamedAndReused();
  const before = filesUnder(repo.path('kb'));
  expect((await tend(repo, ...OTHER_WRITE)).status).toBe(0);
  expect(await tend(repo, 'kb', 'set', 'Well', 'status', 'mature')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Well\.md is part of the interrupted change.*tend recover/),
  });
  expect([filesUnder(repo.path('kb')), await isReported(repo)]).toEqual([before, true]);
  const { interrupted } = await json(repo, 'recover');
  expect(interrupted[0].files.filter(({ state }) => state === 'edited')).toMatchObject([{ path: page('Pump') }]);
  expect(await tend(repo, 'recover')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('-Its replacement.'),
  });
});

test('files that were committed by hand stay, even if none of them was edited [soak]', async () => {
  const repo = await crashedCopy(readyDraft(), ['ia', 'publish', '--yes', '--commit'], (copy) =>
    /^A /m.test(copy.status()),
  );
  repo.commit({}, 'Publish by hand');
  await tend(repo, ...OTHER_WRITE);
  expect([repo.status(), await isReported(repo)]).toEqual(['?? tend.config.yml', true]);
  const head = repo.git('rev-parse', 'HEAD');
  expect((await tend(repo, 'recover', '--finish')).status).toBe(0);
  expect([repo.git('rev-parse', 'HEAD'), await isReported(repo)]).toEqual([head, false]);
});

test.each([
  ['--finish', 'Booster'],
  ['--roll-back', 'Pump'],
])('%s keeps an edit that merges, and undo brings back the interruption', async (flag, name) => {
  const repo = await halfRenamed();
  for (const linking of ['Tank', 'Yard']) repo.write({ [page(linking)]: `${repo.read(page(linking))}Added later.\n` });
  const before = filesUnder(repo.path('kb'));
  expect((await tend(repo, 'recover', flag)).status).toBe(0);
  expect([links(repo), await isReported(repo)]).toEqual([[name, name, name], false]);
  expect(readdirSync(repo.path(PAGES)).sort()).toEqual(
    [`${name}.md`, 'Tank.md', 'Well.md', 'Yard.md', 'pump.png'].sort(),
  );
  for (const linking of ['Tank', 'Yard']) expect(repo.read(page(linking))).toContain('Added later.');
  await tend(repo, 'undo');
  expect([filesUnder(repo.path('kb')), await isReported(repo)]).toEqual([before, true]);
});

test('finishing never removes a page that was made later, and keeping changes no file', async () => {
  for (const flag of ['--finish', '--keep']) {
    const repo = await renamedAndReused();
    const before = filesUnder(repo.path('kb'));
    await tend(repo, 'recover', flag);
    expect([filesUnder(repo.path('kb')), await isReported(repo)]).toEqual([before, false]);
  }
});

test('a text that a rollback replaced is named, and outlives 100 later changes', async () => {
  const repo = await renamedAndReused();
  expect((await tend(repo, 'recover', '--roll-back')).stderr).toContain(
    'Pump.md gets its old text, although it was edited',
  );
  expect(repo.read(page('Pump'))).toContain('impellers');
  const record = repo.read('.git/tend/undo/1.json');
  const harmless = JSON.stringify({
    version: 1,
    title: 'other',
    time: '2026-01-01T00:00:00.000Z',
    files: [],
    config: [],
  });
  for (let number = 2; number <= 101; number++) repo.write({ [`.git/tend/undo/${number}.json`]: harmless });
  await tend(repo, ...OTHER_WRITE);
  expect((await json(repo, 'undo', '--list')).undoable).toHaveLength(100);
  expect(Object.values(filesUnder(repo.path('.git/tend/undo/kept')))).toEqual([record]);
  expect(record).toContain('Its replacement.');
});

test('a file that was saved as Latin-1 since is an edit like any other', async () => {
  const repo = await halfRenamed();
  const bytes = Buffer.from('# Tank\n\nThe caf\xe9 tank.\n', 'latin1');
  repo.write({ [page('Tank')]: bytes });
  expect((await tend(repo, 'recover', '--roll-back')).status).toBe(0);
  expect(links(repo)).toEqual(['Pump', 'Pump', 'Pump']);
  await tend(repo, 'undo');
  expect(filesUnder(repo.root)[page('Tank')]).toBe(bytes.toString('latin1'));
});

test('undo after an interruption takes back that change, and not the one before it', async () => {
  const vault = pumpVault();
  vault.tend(...OTHER_WRITE);
  const repo = await crashedCopy(vault, RENAME, (copy) => has(copy, page('Booster')));
  expect((await tend(repo, 'undo')).status).toBe(0);
  expect(filesUnder(repo.root)).toEqual(filesUnder(vault.root));
});

test('finishing makes the commit that is missing, and its undo commits the old text [soak]', async () => {
  const plans = planRepo();
  const repo = await crashedCopy(plans, ['plan', 'set', 'phase', '2', 'complete'], (copy) =>
    /^ ?M/.test(copy.status()),
  );
  await tend(repo, 'recover', '--finish');
  expect([repo.git('log', '-1', '--format=%s'), repo.status()]).toEqual(['docs(P02): mark phase 2 complete', '']);
  await tend(repo, 'undo');
  expect([repo.read(ROADMAP), repo.status(), await isReported(repo)]).toEqual([plans.read(ROADMAP), '', false]);
});

test("an interrupted write to the store is rolled back entry by entry, around another program's write [soak]", async () => {
  const id = 'mod:shop/src/a';
  const notes = annotated({}, { [id]: { summary: 'The old summary.' } });
  const write = ['annotations', 'write', id, '--summary', 'The new summary.'];
  const repo = await crashedCopy(notes, write, (copy) => copy.note(id).summary === 'The new summary.');
  repo.rewrite((entries) => Object.assign(entries, { 'mod:shop/src/b': entry({}) }));
  const agent = await connect(repo);
  await expect(agent.write(id, { summary: 'From an agent.' })).rejects.toThrow('tend recover');
  await tend(repo, 'recover', '--roll-back');
  expect([repo.note(id).summary, repo.entries()['mod:shop/src/b']]).toEqual(['The old summary.', entry({})]);
});

test("an agent's tool recovers first, unless it is a dry run", async () => {
  const repo = await halfRenamed();
  const agent = await connect(repo, '--role', 'planner');
  await agent.answer('context_bootstrap', { dryRun: true });
  expect(has(repo, page('Booster'))).toBe(true);
  expect((await agent.answer('context_bootstrap')).summary).toContain('Rolled back the interrupted change');
  expect([has(repo, page('Booster')), links(repo)]).toEqual([false, ['Pump', 'Pump', 'Pump']]);
});

test('at a terminal, recover shows the diffs and asks', async () => {
  const repo = await halfRenamed();
  const screen = start(process.execPath, [TEND, 'recover'], repo.root, { rows: 120 });
  await screen.sees('[f/r/k');
  expect(screen.text()).toContain('+It is next to the [[Booster]].');
  screen.send('f\r');
  await screen.until(() => screen.exit, 'the exit');
  expect([screen.exit.exitCode, links(repo)]).toEqual([0, ['Booster', 'Booster', 'Booster']]);
});

test('the Inbox shows an interruption, opens on the harmless choice, and finishes it [soak]', async () => {
  const repo = await halfRenamed();
  const screen = await openTend(repo, { columns: 80, rows: 24 });
  await screen.sees('Interrupted: rename');
  await screen.act('r', 'not yet written');
  await screen.press('enter');
  expect(has(repo, page('Pump'))).toBe(true);
  await screen.press('enter', 'j');
  await screen.act('enter', 'Finished the interrupted change');
  await screen.until(() => !screen.text().includes('Interrupted: rename'), 'the item go');
  expect([links(repo), has(repo, page('Pump'))]).toEqual([['Booster', 'Booster', 'Booster'], false]);
});

test('a key that writes rolls back first, and then waits to be pressed again [soak]', async () => {
  const repo = await halfRenamed();
  const readOnly = await openTend(repo, { args: ['--read-only'] });
  await readOnly.sees('Interrupted: rename');
  await readOnly.act('S', 'Read-only');
  await readOnly.act('enter', 'not yet written');
  expect(has(repo, page('Booster'))).toBe(true);
  const screen = await openTend(repo);
  await screen.act('S', 'Rolled back first');
  expect([has(repo, page('Booster')), has(repo, '.gitattributes')]).toEqual([false, false]);
});
