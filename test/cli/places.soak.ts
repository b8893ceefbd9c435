import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { runTend, temporaryFolder } from '../support/repo.ts';
import { demoRepo, IDENTITY, READS, WRITES } from '../support/workload.ts';

/** Each gives the folder to start in. Every path here has a space and an accent. */
const PLACES = {
  'a subfolder': (repo) => repo.path('src/cart'),
  'a linked work tree': (repo, folder) => {
    repo.git('worktree', 'add', '-b', 'other', folder);
    return folder;
  },
  'a shallow clone': (repo, folder) => {
    repo.git('clone', '--depth=1', pathToFileURL(repo.root).href, folder);
    return folder;
  },
  'a link to the folder': (repo, folder) => {
    symlinkSync(repo.root, folder);
    return folder;
  },
};

test.each(Object.entries(PLACES))('in %s, each system reads, writes and undoes', (_name, make) => {
  const cwd = make(demoRepo(), join(temporaryFolder(), 'é là'));
  const tend = (args) => runTend(cwd, args, { ...IDENTITY, PWD: cwd });
  const git = (...args) => spawnSync('git', args, { cwd, encoding: 'utf8' }).stdout;
  const before = git('rev-parse', 'HEAD').trim();
  for (const args of READS) {
    const { status, stdout, stderr } = tend([...args, '--json']);
    expect(status, `${args} ${stderr}`).toBeLessThan(2);
    expect(JSON.parse(stdout)).not.toEqual({});
  }
  expect(git('status', '--porcelain')).toBe('');
  for (const args of WRITES) expect(tend(args), args.join(' ')).toMatchObject({ status: 0 });
  expect(git('status', '--porcelain')).toMatch(/ M repovine\.annots\.json.*\?\? \.forgejo\//s);
  for (const args of WRITES) expect(tend(['undo']), `undo, for ${args}`).toMatchObject({ status: 0 });
  expect(git('status', '--porcelain') + git('diff', before)).toBe('');
});
