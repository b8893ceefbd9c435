import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runTend, temporaryFolder } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { demoRepo, READS, WRITES } from '../support/workload.ts';

/** The demo on a small disk of its own. */
function onSmallDisk() {
  const [repo, disk] = [demoRepo(), temporaryFolder()];
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tend', disk]);
  onTestFinished(() => void spawnSync('umount', ['--lazy', disk]));
  cpSync(repo.root, join(disk, 'demo'), { recursive: true });
  repo.root = join(disk, 'demo');
  rmSync(repo.path('.git/tend'), { recursive: true });
  repo.git('status');
  return { repo, disk };
}

const stateOf = (repo) => [
  repo.git('--no-optional-locks', 'status', '--porcelain', '--ignored', '--untracked-files=all'),
  repo.git('rev-parse', 'HEAD'),
];

function fill(disk, blocksLeft) {
  rmSync(join(disk, 'filler'), { force: true });
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(join(disk, 'filler'), Buffer.alloc((bavail - blocksLeft) * bsize));
}

test.each([
  ['read-only', /read-only/i, (disk) => execFileSync('mount', ['-o', 'remount,ro', disk])],
  ['full', /no space/i, (disk) => fill(disk, 0)],
])('on a %s disk everything can be read, and a write says why it failed', async (_name, cause, spoil) => {
  const { repo, disk } = onSmallDisk();
  const before = stateOf(repo);
  spoil(disk);
  for (const args of READS) expect.soft(runTend(repo.root, args).status, args.join(' ')).toBeLessThan(2);
  for (const args of WRITES) {
    const { status, stderr } = runTend(repo.root, args);
    expect
      .soft([status, stderr.trim().split('\n').at(-1)], args.join(' '))
      .toEqual([args[0] === 'context' ? 1 : 2, expect.stringMatching(cause)]);
  }
  expect(stateOf(repo)).toEqual(before);
  const screen = await openTend(repo);
  await screen.sees('stale annotation');
  await screen.act('S', 'Set up');
  await screen.press('y');
  await screen.until(() => cause.test(screen.text()), 'the cause');
});

test('a disk that fills up in the middle of a write leaves the files as they were', { timeout: 300_000 }, () => {
  const { repo, disk } = onSmallDisk();
  for (const args of WRITES) {
    const before = stateOf(repo);
    for (let blocks = 1; ; blocks = Math.ceil(blocks * 1.5)) {
      fill(disk, blocks);
      const { status, stderr } = runTend(repo.root, args);
      if (status === 0) break;
      expect(stderr, `${args} with ${blocks} blocks`).not.toContain('unexpected error');
      expect(stateOf(repo), `${args} with ${blocks} blocks: ${stderr}`).toEqual(before);
    }
    expect(stateOf(repo)).not.toEqual(before);
  }
});
