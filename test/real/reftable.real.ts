import { delimiter, dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stopped } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';

test('a cherry-pick is seen in a repository that keeps its refs in a reftable', async () => {
  vi.stubEnv('PATH', dirname(process.env.TEND_TEST_GIT) + delimiter + process.env.PATH);
  vi.stubEnv('GIT_DEFAULT_REF_FORMAT', 'reftable');
  onTestFinished(() => vi.unstubAllEnvs());
  const sides = { base: { 'a.txt': 'base\n' }, ours: { 'a.txt': 'ours\n' }, theirs: { 'a.txt': 'theirs\n' } };
  const repo = stopped(sides, { how: 'cherry-pick' });
  expect(repo.git('rev-parse', '--show-ref-format')).toContain('reftable');
  const screen = await openTend(repo);
  await screen.sees('cherry-pick');
});
