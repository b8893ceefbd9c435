import { expect, test } from 'vitest';
import { continuationOf, continueOperation } from '../../src/base/git/continue.ts';
import { openRepo } from '../../src/base/git/repo.ts';
import { readGitState } from '../../src/base/git/state.ts';
import { TestRepo } from '../support/repo.ts';

const MESSAGE = '#412 Fix the total\n\n# Why\nIt rounded twice.';

/** `topic` has a commit with that message, which conflicts with main, and then one more. */
function diverged(message = MESSAGE, config = {}) {
  const repo = new TestRepo({ a: 'base\n' }, config);
  repo.git('checkout', '-b', 'topic');
  repo.write({ a: 'topic\n' });
  repo.git(
    'commit',
    '--all',
    '--cleanup=verbatim',
    '--author=Other agent <other@example.invalid>',
    '--date=2026-01-02T03:04:05Z',
    '--message',
    message,
  );
  repo.commit({ b: 'later\n' }, 'Add b');
  repo.git('checkout', 'main');
  repo.commit({ a: 'main\n' });
  return repo;
}

async function resolveAndContinue(folder, text = 'resolved\n') {
  folder.write({ a: text });
  folder.git('add', 'a');
  const repo = await openRepo(folder.root);
  const step = continuationOf(repo, (await readGitState(repo)).operation);
  const { status, stderr } = await continueOperation(repo, step, () =>
    Promise.reject(new Error('git asked for a message')),
  );
  expect([status, (await readGitState(repo)).operation], stderr).toEqual([0, undefined]);
}

const describe = (repo, revision) => repo.git('log', '-1', '--format=%an %at%n%B', revision);
const AS_WRITTEN = `Other agent 1767323045\n${MESSAGE}`;

test.each([
  ['a rebase', ['rebase', 'main', 'topic'], 'HEAD~'],
  ['a rebase that applies patches', ['rebase', '--apply', 'main', 'topic'], 'HEAD~'],
  ['a cherry-pick', ['cherry-pick', 'topic~'], 'HEAD'],
  ['a cherry-pick of several commits', ['cherry-pick', 'main..topic'], 'HEAD~'],
])('%s keeps lines that start with #, and the author', async (_name, args, revision) => {
  const repo = diverged();
  repo.git(...args);
  await resolveAndContinue(repo);
  expect([describe(repo, revision), repo.git('show', `${revision}:a`)]).toEqual([AS_WRITTEN, 'resolved']);
});

test("a merge keeps its own message, and drops git's list of conflicts", async () => {
  const repo = diverged();
  repo.git('merge', 'topic', '--message', '#412 Bring in the fix');
  await resolveAndContinue(repo);
  expect([repo.git('log', '-1', '--format=%B'), repo.git('rev-parse', 'HEAD^2')]).toEqual([
    '#412 Bring in the fix',
    repo.git('rev-parse', 'topic'),
  ]);
});

test('another comment character is honoured', async () => {
  const repo = diverged('; Fix the total', { 'core.commentChar': ';' });
  repo.git('rebase', 'main', 'topic');
  await resolveAndContinue(repo);
  expect(repo.git('log', '-1', '--format=%B', 'HEAD~')).toBe('; Fix the total');
});

test('a commit that the resolution empties is dropped, as git does', async () => {
  const repo = diverged();
  repo.git('rebase', 'main', 'topic');
  await resolveAndContinue(repo, 'main\n');
  expect(repo.git('log', '--format=%s', 'main..')).toBe('Add b');
});

test('a stop to edit a commit keeps its message', async () => {
  const repo = diverged();
  repo.git('-c', 'sequence.editor=sed -i.old 1s/pick/edit/', 'rebase', '--interactive', 'main~', 'topic');
  await resolveAndContinue(repo);
  expect([describe(repo, 'HEAD~'), repo.git('show', 'HEAD~:a')]).toEqual([AS_WRITTEN, 'resolved']);
});

test('a fixup that conflicts keeps the message of the commit that it joins', async () => {
  const repo = diverged();
  repo.git('checkout', 'topic');
  repo.commit({ a: 'between\n' }, 'Dropped');
  repo.commit({ a: 'fixed\n' }, 'Fixup');
  repo.git('-c', 'sequence.editor=sed -i.old -e 2,3d -e 4s/pick/fixup/', 'rebase', '--interactive', 'main~');
  await resolveAndContinue(repo);
  expect([describe(repo, 'HEAD'), repo.git('rev-list', '--count', 'main~..')]).toEqual([AS_WRITTEN, '1']);
});
