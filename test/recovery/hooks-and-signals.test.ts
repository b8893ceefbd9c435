import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { filesUnder } from '../support/artifacts.ts';
import { planRepo, ROADMAP } from '../support/plans.ts';
import { spawnTend, stopped, TEND } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { ID, STORE, summaries } from '../support/stores.ts';
import { eventually } from '../support/waiting.ts';
import { pumpVault, RENAME, readyDraft } from './scenarios.ts';

const SET_PHASE = ['plan', 'set', 'phase', '2', 'complete'];
const WAIT = ['touch .git/in-hook', 'while [ -e .git/in-hook ]; do sleep 0.05; done'];
const stateOf = (repo) => [filesUnder(repo.root), repo.status(), repo.git('rev-parse', 'HEAD'), repo.git('branch')];
const subjectOf = (repo) => repo.git('log', '-1', '--format=%s');
const reachesHook = (repo) => eventually(() => expect(existsSync(repo.path('.git/in-hook'))).toBe(true));

/** Starts the command in a process group of its own, as a shell does, and returns once it waits in the hook. */
async function inHook(repo, args, hook = 'pre-commit') {
  repo.hook(hook, ...WAIT);
  const child = spawn(process.execPath, [TEND, ...args], { cwd: repo.root, detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(([[, signal], stderr]) => ({
    signal,
    stderr,
  }));
  await reachesHook(repo);
  repo.hook(hook);
  return { pid: child.pid, ended };
}

test('a hook that reformats our files and fails leaves none of the change, and is named for what it did [soak]', () => {
  const repo = readyDraft();
  repo.commit({ 'notes.txt': 'Ours.\n' });
  const [files, ...rest] = stateOf(repo);
  repo.hook(
    'pre-commit',
    'for file in intelligence-artifacts/*psu/FS*.yml notes.txt; do echo "# Tidied" >> "$file"; done',
    'exit 1',
  );
  const { status, stderr } = repo.tend('ia', 'publish', '--yes', '--branch');
  expect(status).toBe(2);
  expect(stderr).toMatch(/hook changed \S+FS000102-PSU\.yml.*changes to notes\.txt were left/);
  expect(readFileSync(/is kept in (.*?\.json)/.exec(stderr)[1], 'utf8')).toContain('# Tidied');
  expect(repo.read('notes.txt')).toBe('Ours.\n# Tidied\n');
  repo.write({ 'notes.txt': 'Ours.\n' });
  expect(stateOf(repo)).toEqual([files, ...rest]);
  repo.hook('pre-commit');
  expect(repo.json('ia', 'publish', '--yes', '--branch').published).toMatchObject([{ alert_def_id: 'AD000102' }]);
});

test('Ctrl-C in a pre-commit hook leaves none of the change [soak]', async () => {
  const repo = readyDraft();
  const before = stateOf(repo);
  const { pid, ended } = await inHook(repo, ['ia', 'publish', '--yes', '--branch']);
  process.kill(-pid, 'SIGINT');
  expect(await ended).toEqual({ signal: 'SIGINT', stderr: expect.stringContaining('was not made') });
  expect([stateOf(repo), repo.json('recover')]).toEqual([before, { interrupted: [] }]);
});

test('Ctrl-C in a post-commit hook leaves all of the change, which can be undone', async () => {
  const repo = planRepo();
  const { pid, ended } = await inHook(repo, SET_PHASE, 'post-commit');
  process.kill(-pid, 'SIGINT');
  expect((await ended).stderr).toContain('was completed first');
  expect([subjectOf(repo), repo.status()]).toEqual(['docs(P02): mark phase 2 complete', '']);
  expect(repo.json('undo', '--list').undoable).toHaveLength(1);
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s between two files lets the change finish', (signal) => {
  const repo = pumpVault();
  const preload = `import fs from 'node:fs'; import m from 'node:module'; const { renameSync } = fs;
    fs.renameSync = (from, to) => { renameSync(from, to); if (to.endsWith('.md')) process.kill(process.pid, '${signal}'); };
    m.syncBuiltinESMExports();`;
  const { status } = spawnTend(repo.root, RENAME, {
    NODE_OPTIONS: `--import="data:text/javascript,${encodeURIComponent(preload)}"`,
  });
  expect([status, repo.json('recover'), repo.git('grep', '-lF', '[[Pump]]')]).toEqual([null, { interrupted: [] }, '']);
  expect(existsSync(repo.path('kb/wiki/concepts/Pump.md'))).toBe(false);
});

test('Ctrl-C on a screen ends the hook, and leaves none of the change [soak]', async () => {
  const repo = planRepo();
  const before = stateOf(repo);
  repo.hook('pre-commit', ...WAIT);
  const screen = await openTend(repo, { args: ['plan'] });
  await screen.sees('Phase 2: Prices');
  await screen.press('s', 'j', 'j', 'j', 'enter');
  screen.send('y');
  await reachesHook(repo);
  screen.send('\x03');
  await screen.until(() => screen.exit, 'the exit');
  expect([screen.exit.exitCode, stateOf(repo), repo.json('recover')]).toEqual([130, before, { interrupted: [] }]);
});

test('after git was killed too, and left its locks, the command succeeds when it is run again [soak]', async () => {
  const repo = planRepo();
  const { pid, ended } = await inHook(repo, SET_PHASE);
  process.kill(-pid, 'SIGKILL');
  await ended;
  expect(existsSync(repo.path('.git/index.lock'))).toBe(true);
  expect(repo.tend(...SET_PHASE)).toMatchObject({ status: 0 });
  expect([subjectOf(repo), repo.status()]).toEqual(['docs(P02): mark phase 2 complete', '']);
});

test('a commit that git completes after tend was killed is no interruption', async () => {
  const repo = planRepo();
  const { pid } = await inHook(repo, SET_PHASE);
  expect(repo.json('status').items).toEqual([]);
  process.kill(pid, 'SIGKILL');
  repo.write({ '.git/in-hook': null });
  expect(repo.json('recover')).toEqual({ interrupted: [] });
  expect([subjectOf(repo), repo.status()]).toEqual(['docs(P02): mark phase 2 complete', '']);
  repo.tend('undo');
  expect(repo.read(ROADMAP)).toContain('in_progress');
});

test('an old lock whose process id now belongs to a younger process is dead, and doctor says so', () => {
  const repo = stopped(summaries());
  const threeDaysAgo = new Date(Date.now() - 3 * 86_400_000);
  for (const lock of [`${STORE}.lock`, '.git/tend/undo.lock']) {
    repo.write({ [lock]: String(process.pid) });
    utimesSync(repo.path(lock), threeDaysAgo, threeDaysAgo);
  }
  const stale = repo.json('doctor').findings.filter(({ rule }) => rule === 'stale-lock');
  expect(stale.map(({ file }) => file)).toEqual([`${STORE}.lock`, '.git/tend/undo.lock']);
  expect(repo.tend('annotations', 'resolve', ID, 'summary', '--ours').status).toBe(0);
  expect(existsSync(repo.path(`${STORE}.lock`))).toBe(false);
});

test('doctor names the process that has held a lock for a long time', async () => {
  const repo = planRepo();
  const { pid, ended } = await inHook(repo, SET_PHASE);
  utimesSync(repo.path('.git/tend/undo.lock'), 0, 0);
  expect(repo.json('doctor').findings).toContainEqual(
    expect.objectContaining({ rule: 'locked', message: expect.stringContaining(`Process ${pid} `) }),
  );
  repo.write({ '.git/in-hook': null });
  await ended;
});
