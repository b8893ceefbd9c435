import { expect, test } from 'vitest';
import { CiFiles, GitContext } from '../../../src/index.ts';
import { message, planRepo } from '../../support/plans.ts';
import { TestRepo } from '../../support/repo.ts';

test('phase 2.10 is not phase 2.1 in the log', () => {
  const repo = planRepo();
  repo.git('branch', 'shop/phase/02.1-early');
  repo.git('checkout', 'shop/phase/02.1-early');
  repo.commit({}, message('lessons:\n  - Early', 'phase: 2.1\nmilestone: v0.1\nstatus: execute'));
  repo.commit({}, message('lessons:\n  - Late', 'phase: 2.10\nmilestone: v0.1\nstatus: complete'));
  const git = new GitContext(repo.root);
  expect([git.getLessons(2.1), git.getLessons('2.10')]).toEqual([['Early'], ['Late']]);
  expect(git.getPhaseBranches()).toMatchObject([{ id: '2.1', status: 'in_progress' }]);
  expect(repo.tend('plan', 'show').stdout).toContain('v0.1, phase 2.10, complete');
  expect(repo.tend('plan', 'log', '--phase', '2.10').stdout).not.toContain('Early');
});

test("a branch that names no project is the first one's alone", async () => {
  const repo = planRepo();
  await new CiFiles(repo.root).addProject('other');
  repo.git('branch', 'phase/01-old');
  expect(['shop', 'other'].map((slug) => new GitContext(repo.root, slug).getBranches().length)).toEqual([1, 0]);
});

test('the first write registers the slug that CiFiles was given', async () => {
  const files = new CiFiles(new TestRepo().root, 'my_app');
  await files.writeRoadmapMd({ overview: 'Soon.', phases: [] });
  expect(files.readRoadmapMd()?.overview).toBe('Soon.');
});

test('completing an earlier phase leaves the work where it stands', () => {
  const repo = planRepo();
  repo.tend('plan', 'set', 'phase', '3', 'in_progress');
  repo.tend('plan', 'set', 'phase', '2', 'complete');
  expect(repo.json('plan', 'show').state).toMatchObject({
    phase: 3,
    stage: 'execute',
    completedPhases: [{ phase: 2 }],
  });
  expect(repo.json('plan', 'check').findings.map(({ rule }) => rule)).not.toContain('changed-mid-task');
});
