import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planRepo, ROADMAP, under } from '../support/plans.ts';
import { TestRepo } from '../support/repo.ts';
import { crashedCopy, runUntilCrash } from './crash.ts';
import { PAGES, pumpVault, RENAME, readyDraft } from './scenarios.ts';

// What people do with git and their files between an interruption and its recovery.

const OTHER_WRITE = ['fault', 'device', 'add', 'spare-1', '--via', 'simulated'];
const SET_PHASE = ['plan', 'set', 'phase', '2', 'complete'];
const YARD = `${PAGES}/Yard.md`;
const tend = (repo, ...args) => runUntilCrash(repo, args);
const interrupted = async (repo) => JSON.parse((await tend(repo, 'recover', '--json')).stdout).interrupted;
const halfRenamed = () => crashedCopy(pumpVault(), RENAME, (repo) => repo.read(`${PAGES}/Tank.md`).includes('Booster'));
const isPending = (repo) => existsSync(repo.path('.git/tend/undo/pending.json'));

test('a folder in the place of one of its files blocks no other write, and no recovery [soak]', async () => {
  const repo = await halfRenamed();
  rmSync(repo.path(YARD));
  mkdirSync(repo.path(YARD));
  expect((await tend(repo, ...OTHER_WRITE)).status).toBe(0);
  for (const way of ['--keep', '--roll-back', '--finish']) {
    const copy = repo.copy();
    expect([(await tend(copy, 'recover', way)).status, await interrupted(copy)]).toEqual([0, []]);
  }
});

test('what a person staged afterwards stays staged', async () => {
  const repo = await halfRenamed();
  const text = repo.read(YARD);
  repo.write({ [YARD]: `${text}Only in the index.\n` });
  repo.git('add', YARD);
  repo.write({ [YARD]: text });
  expect((await tend(repo, ...OTHER_WRITE)).stderr).toContain(`someone staged ${YARD}`);
  expect(repo.git('show', `:${YARD}`)).toContain('Only in the index.');
});

test('half of a change that comes back from the stash is still reported', async () => {
  const repo = await halfRenamed();
  repo.git('stash', '--include-untracked');
  repo.write({ [`${PAGES}/Pump.md`]: '# Pump\n\nThree hours of notes on impellers.\n' });
  expect((await tend(repo, ...OTHER_WRITE)).stderr).toMatch(/interrupted, and then git's stash changed/);
  repo.git('checkout', '--', PAGES);
  repo.git('stash', 'pop');
  expect(await interrupted(repo)).toHaveLength(1);
});

test('a commit is finished only on the branch that it was meant for [soak]', async () => {
  const isOnBranch = (copy) => copy.git('branch', '--show-current') !== 'main';
  const repo = await crashedCopy(readyDraft(), ['ia', 'publish', '--yes', '--branch'], isOnBranch);
  const branch = repo.git('branch', '--show-current');
  repo.git('switch', 'main');
  expect(await tend(repo, 'recover', '--finish')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`git switch ${branch}`),
  });
  repo.git('switch', branch);
  expect((await tend(repo, 'recover', '--finish')).status).toBe(0);
  expect(repo.git('rev-list', '--count', `main..${branch}`)).toBe('1');
});

test('finishing says that it commits a later edit too [soak]', async () => {
  const repo = await crashedCopy(
    planRepo(),
    SET_PHASE,
    (copy) => copy.status().includes(`${ROADMAP}\n`) || copy.status().endsWith(ROADMAP),
  );
  repo.write({ [ROADMAP]: `${repo.read(ROADMAP)}\nA private note.\n` });
  expect((await tend(repo, 'recover', '--finish', '--dry-run')).stderr).toContain(
    `includes the later edits to ${ROADMAP}`,
  );
});

test('undo stops at an interrupted change that had written nothing, and its dry run shows that step [soak]', async () => {
  const start = planRepo();
  await tend(start, ...SET_PHASE);
  const repo = await crashedCopy(start, ['plan', 'record', 'lesson', 'Prices are whole cents.'], isPending);
  expect(JSON.parse((await tend(repo, 'undo', '--dry-run', '--json')).stdout).title).toMatch(/^roll back/);
  await tend(repo, 'undo');
  expect([repo.git('rev-parse', 'HEAD'), await interrupted(repo)]).toEqual([start.git('rev-parse', 'HEAD'), []]);
});

test('an interrupted undo is called an undo', async () => {
  const start = pumpVault();
  await tend(start, ...RENAME);
  const repo = await crashedCopy(start, ['undo'], isPending);
  expect(await interrupted(repo)).toMatchObject([{ title: 'undo: rename Pump to Booster' }]);
});

test('what a passing hook reformats is in the index too, is named, and can be undone', async () => {
  const repo = planRepo();
  const before = repo.read(ROADMAP);
  repo.hook('pre-commit', `echo Tidied >> ${ROADMAP}`, `git add ${ROADMAP}`);
  expect((await tend(repo, ...SET_PHASE)).stderr).toContain(`The commit hook changed ${ROADMAP}.`);
  expect(repo.status()).toBe('');
  repo.hook('pre-commit');
  expect([(await tend(repo, 'undo')).status, repo.read(ROADMAP), repo.status()]).toEqual([0, before, '']);
});

test('a commit whose message a hook replaced counts as made, although git was then stopped', async () => {
  const repo = planRepo();
  repo.hook('commit-msg', 'echo Reworded > "$1"');
  repo.hook('post-commit', 'kill -INT $PPID');
  expect((await tend(repo, ...SET_PHASE)).status).toBe(0);
  expect([repo.git('log', '-1', '--format=%s'), repo.status()]).toEqual(['Reworded', '']);
});

test('a migration that was committed before the change failed is named', async () => {
  const repo = new TestRepo(under('.ciagent'));
  repo.hook('pre-commit', 'test ! -e .git/once || exit 1', 'touch .git/once');
  expect((await tend(repo, ...SET_PHASE)).stderr).toMatch(/The step before it, ".+", was made and stays\./);
});
