import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, symlinkSync, truncateSync, utimesSync, watch } from 'node:fs';
import { expect, test } from 'vitest';
import { runTend, spawnTend, stopped, TEND, TestRepo, temporaryFolder } from '../support/repo.ts';
import { clashes, entry, ID, STORE, storeText, summaries } from '../support/stores.ts';

const clean = storeText({ 'mod:a': entry({}), 'mod:b': entry({}) });
const conflict = (ours) => `<<<<<<< HEAD\n${ours}\n=======\n{}\n>>>>>>> topic\n`;

function expectOneLine({ status, stdout, stderr }, pattern) {
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^tend: .*\n$/);
  expect(stderr).toMatch(pattern);
}

test.each([
  ['broken JSON', clean.replace('}},', '}}'), /json:5:5: not valid JSON/, 'invalid-json'],
  ['a repeated id', clean.replace('mod:b', 'mod:a'), /"mod:a", on line 4 and line 5/, 'duplicate-key'],
  ['nested markers', conflict(conflict('{}')), /json:2:1: nested conflict markers/, 'broken-conflict-markers'],
  ['an unclosed marker', '<<<<<<< HEAD\n{}\n', /json:1:1: .*never closed/, 'broken-conflict-markers'],
  ['a broken side', conflict('\n{,}'), /json:3:2: not valid JSON/, 'invalid-json'],
  ['a trailing comma', '{"annotations": {},\n}', /json:2:1: .*a comma after the last item/, 'invalid-json'],
  ['other JSON', '[1]', /not an annotation store/, 'not-a-store'],
  ['deep nesting', '['.repeat(100_000), /nested over 100 levels/, 'invalid-json'],
  [
    'a deep entry',
    clean.replace('"summary"', `"x":${'['.repeat(2000)}${']'.repeat(2000)},$&`),
    /nested over 100 levels/,
    'invalid-json',
  ],
  ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le'), /not UTF-8/, 'not-utf8'],
])('%s gives one message and writes nothing', (_name, text, pattern, rule) => {
  const repo = new TestRepo({ [STORE]: text });
  expectOneLine(repo.tend('annotations', 'merge'), pattern);
  expect(repo.json('check').findings).toMatchObject([{ severity: 'error', rule, file: STORE }]);
  expect(repo.git('status', '--short')).toBe('');
});

test('a store over 200 MB is refused unread', () => {
  const repo = new TestRepo({ [STORE]: clean });
  truncateSync(repo.path(STORE), 201 * 1024 * 1024);
  expectOneLine(
    spawnTend(repo.root, ['annotations', 'merge'], { NODE_OPTIONS: '--max-old-space-size=32' }),
    /201 MB, over the limit of 200 MB/,
  );
});

test('outside a repository, the message says what to do', () => {
  expectOneLine(runTend(temporaryFolder(), []), /not a git repository.*tend demo/);
  expectOneLine(
    runTend(new TestRepo().root, ['status'], { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' }),
    /another user.*run: git config --global --add safe\.directory '\//,
  );
});

test('a store that is a link out of the work tree is not followed', () => {
  const [repo, outside] = [new TestRepo(), new TestRepo({ [STORE]: '{"annotations":{}}' })];
  symlinkSync(outside.path(STORE), repo.path(STORE));
  expectOneLine(repo.tend('annotations', 'merge'), /outside the work tree/);
  expect(outside.git('status', '--short')).toBe('');
});

test('a lock held by a live process is honoured', () => {
  const repo = stopped(summaries());
  const before = repo.read();
  repo.write({ [`${STORE}.lock`]: String(process.pid) });
  const takenAt = new Date(Date.now() - 1000 * process.uptime());
  utimesSync(repo.path(`${STORE}.lock`), takenAt, takenAt);
  expectOneLine(
    runTend(repo.root, ['annotations', 'resolve', ID, 'summary', '--ours'], {}, { timeouts: { lock: 200 } }),
    new RegExp(`held by process ${process.pid}`),
  );
  expect([repo.read(), repo.read(`${STORE}.lock`)]).toEqual([before, String(process.pid)]);
});

test.each([`${STORE}.lock`, `${STORE}.tend-tmp`, STORE])(
  'a kill when %s is touched leaves the old file or the new, and the lock recovers [soak]',
  async (trigger) => {
    const repo = stopped(clashes(Array.from({ length: 2000 }, (_, at) => `mod:${at}`)));
    const before = repo.read();
    const child = spawn(process.execPath, [TEND, 'annotations', 'merge'], { cwd: repo.root });
    const watcher = watch(repo.root, (_event, name) => name === trigger && child.kill('SIGKILL'));
    await once(child, 'exit');
    watcher.close();
    const left = repo.read();
    for (const lock of [`${STORE}.lock`, '.git/tend/undo.lock'])
      if (existsSync(repo.path(lock))) utimesSync(repo.path(lock), 0, 0);

    expect(repo.tend('annotations', 'merge').status).toBe(1);
    expect([before, repo.read()].includes(left)).toBe(true);
    expect(repo.tend('undo').status).toBe(0);
    expect(repo.read() === before).toBe(true);
    expect(repo.git('status', '--short')).toBe(`UU ${STORE}`);
  },
);
