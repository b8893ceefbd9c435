import { expect, test } from 'vitest';
import { commitPaths } from '../../src/base/git/commit.ts';
import { listUncommitted } from '../../src/base/git/index-file.ts';
import { openRepo } from '../../src/base/git/repo.ts';
import { withHost } from '../../src/base/host.ts';
import { testHost } from '../support/host.js';
import { planRepo } from '../support/plans.ts';
import { spawnTend, TestRepo } from '../support/repo.ts';

const commit = async (folder, request) =>
  commitPaths(await openRepo(folder.root), { message: 'Change', paths: [], ...request }, 0);

test('odd file names and a long, odd message are committed as they are', async () => {
  const folder = new TestRepo();
  const paths = ['--template=x', '-c', 'ends in a space ', '*'];
  folder.write(Object.fromEntries([...paths, 'other'].map((path) => [path, 'text'])));
  const repo = await openRepo(folder.root);
  expect((await listUncommitted(repo)).sort()).toEqual([...paths, 'other'].sort());
  const message = `#1 --upload-pack "é" $HOME\n\n${'A long line.\n'.repeat(20_000)}End`;
  await commit(folder, { message, paths, branch: 'topic' });
  expect([folder.git('log', '-1', '--format=%B', 'topic'), await listUncommitted(repo)]).toEqual([message, ['other']]);
});

test("git and its hooks get the host's environment", async () => {
  const folder = new TestRepo();
  folder.hook(
    'pre-commit',
    'echo "$EDITOR $(git config a.b) $(git config alias.c) $(git config core.abbrev)" > .git/seen',
  );
  const env = {
    ...process.env,
    EDITOR: 'ed',
    GIT_AUTHOR_NAME: 'Host',
    GIT_CONFIG_PARAMETERS: "'a.b=one'",
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'alias.c',
    GIT_CONFIG_VALUE_0: 'two',
  };
  await withHost(testHost({ cwd: folder.root, env }).host, () => commit(folder, {}));
  expect([folder.git('log', '-1', '--format=%an'), folder.read('.git/seen')]).toEqual(['Host', 'ed one two \n']);
});

test('a refusal is a failure with its cause, even if it is silent', async () => {
  const folder = new TestRepo();
  await expect(commit(folder, { message: '' })).rejects.toThrow('empty commit message');
  await expect(commit(folder, { branch: 'main' })).rejects.toThrow('already exists');
  folder.hook('pre-commit', 'exit 1');
  await expect(commit(folder, {})).rejects.toThrow('a hook refused without a message');
  folder.hook('post-checkout', 'echo No new branches', 'exit 3');
  await expect(commit(folder, { branch: 'topic' })).rejects.toThrow('git switch failed: No new branches');
});

test('DEBUG=* prints no part of the environment', () => {
  const env = { DEBUG: '*', TEND_BOT_TOKEN: 'made-up-token' };
  const { status, stderr } = spawnTend(planRepo().root, ['plan', 'set', 'phase', '2', 'complete'], env);
  expect([status, stderr.includes('made-up-token')]).toEqual([0, false]);
});
