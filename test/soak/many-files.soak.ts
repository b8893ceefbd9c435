import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scripted } from '../support/opencode.ts';
import { spawnTend } from '../support/repo.ts';
import { demoRepo } from '../support/workload.ts';

const CAPPED = { NODE_OPTIONS: '--max-old-space-size=96' };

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
