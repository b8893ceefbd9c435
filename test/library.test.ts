import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import * as tend from '../dist/index.js';
import { networkRepo } from './support/artifacts.ts';
import { message, planRepo, under } from './support/plans.ts';
import { TestRepo } from './support/repo.ts';

const PACKAGE = fileURLToPath(new URL('..', import.meta.url));

test('these are the exports', () => {
  expect(Object.keys(tend).sort()).toEqual([
    'CiFiles',
    'GitContext',
    'TendError',
    'bootstrapContext',
    'checkRepository',
    'contextStatus',
    'kbContext',
    'matchFault',
    'mergeAnnotations',
  ]);
});

test('a strict TypeScript program sees their types', () => {
  const repo = new TestRepo({
    'use.mts': `import { CiFiles, type PhaseStatus } from 'tend-workbench';
const status: PhaseStatus | undefined = new CiFiles('.').readRoadmapMd()?.phases[0]?.status;
await new CiFiles('.').updatePhaseStatus(1, status ?? 'finished');`,
  });
  mkdirSync(repo.path('node_modules'));
  symlinkSync(PACKAGE, repo.path('node_modules/tend-workbench'));
  const tsc = [
    join(PACKAGE, 'node_modules/typescript/bin/tsc'),
    '--strict',
    '--noEmit',
    '--skipLibCheck',
    '--module',
    'nodenext',
    'use.mts',
  ];
  const { stdout } = spawnSync(process.execPath, tsc, { cwd: repo.root, encoding: 'utf8' });
  expect(stdout.match(/^\S+ error/gm)).toEqual([expect.stringContaining('use.mts(3,')]);
});

test('CiFiles starts from nothing, and commits each write [soak]', async () => {
  const [repo, shop] = [new TestRepo(), new tend.CiFiles(planRepo().root)];
  const files = new tend.CiFiles(repo.root, 'copy');
  expect([files.isInitialized(), files.readProjectMd()]).toEqual([false, null]);
  await expect(files.writeProjectMd(shop.readProjectMd(), '')).rejects.toThrow(tend.TendError);
  await files.writeProjectMd(shop.readProjectMd(), 'It starts');
  await files.writeRoadmapMd(shop.readRoadmapMd());
  await files.writeRequirementsMd(shop.readRequirementsMd());
  await files.writeArchitectureMd(shop.readArchitectureMd());
  for (const read of ['readProjectMd', 'readRoadmapMd', 'readRequirementsMd', 'readArchitectureMd'])
    expect(files[read]()).toEqual(shop[read]());
  await files.updatePhaseStatus(3, 'deferred');
  await files.updateRequirementStatus('BILL-01', 'blocked');
  await files.addProject('other');
  expect([files.readRoadmapMd().phases[2].status, files.listProjects().map(({ slug }) => slug)]).toEqual([
    'deferred',
    ['copy', 'other'],
  ]);
  expect([repo.git('status', '--porcelain'), await tend.checkRepository(repo.root)]).toEqual(['', []]);
});

test('GitContext knows a phase for complete when its branch was squashed', () => {
  const repo = planRepo();
  for (const [phase, status] of [
    [1, 'complete'],
    [2, 'execute'],
  ]) {
    repo.git('checkout', '-b', `shop/phase/0${phase}-work`, 'main');
    repo.commit(
      { [`file${phase}`]: 'x' },
      message('lessons:\n  - Learnt', `phase: ${phase}\nmilestone: v0.1\nstatus: ${status}`),
    );
  }
  repo.git('checkout', 'main');
  repo.git('merge', '--squash', 'shop/phase/01-work');
  repo.git('commit', '--no-edit');
  const git = new tend.GitContext(repo.root);
  expect(git.getPhaseBranches().map(({ id, status }) => [id, status])).toEqual([
    ['1', 'complete'],
    ['2', 'in_progress'],
  ]);
  expect([
    git.getCurrentBranch(),
    git.getLessons(1),
    git.getLessons(2),
    git.getLatestCiCommit().ci.status,
    git.getRecentCommits(3)[2].ci,
  ]).toEqual(['main', ['Learnt'], [], 'complete', null]);
});

test('GitContext gives what the blocks record, and the branches of milestones', () => {
  const repo = planRepo();
  const records = `decisions:
  - id: D-001
    decision: Keep cents
    rationale: Exact
    confidence: 0.9
escalations:
  - id: E-001
    type: question
    description: Which currency?
    resolution: pending
requirements:
  covered: [BILL-01]
  partial: [BILL-02]
compound:
  category: build
  problem: Slow
  solution: A cache`;
  repo.commit({ file: 'x' }, message(records));
  repo.git('branch', 'shop/milestone/v0.1-first');
  const git = new tend.GitContext(repo.root);
  expect(git.getDecisions(2)).toMatchObject([{ id: 'D-001', decision: 'Keep cents', confidence: 0.9 }]);
  expect(git.getDecisions(1)).toEqual([]);
  expect(git.getEscalations()).toMatchObject([{ id: 'E-001', resolution: 'pending' }]);
  expect(git.getRequirementsCoverage()).toEqual({ covered: ['BILL-01'], partial: ['BILL-02'] });
  expect(git.getCompounds()).toMatchObject([{ problem: 'Slow', solution: 'A cache' }]);
  expect(git.getMilestoneBranches()).toMatchObject([{ name: 'shop/milestone/v0.1-first' }]);
});

test('CiFiles gives a flat project its folder, and makes another project the active one', async () => {
  const repo = new TestRepo({ '.ciagent/config.json': '{}\n', ...under('.ciagent') });
  const files = new tend.CiFiles(repo.root);
  const roadmap = files.readRoadmapMd();
  await files.migrateFlatToProject('shop');
  await files.addProject('other');
  await files.setActiveProject('other');
  expect(JSON.parse(repo.read('.ciagent/config.json')).active_project).toBe('other');
  expect(new tend.CiFiles(repo.root, 'shop').readRoadmapMd()).toEqual(roadmap);
  expect([repo.git('status', '--porcelain'), repo.git('ls-files', '.ciagent/ROADMAP.md')]).toEqual(['', '']);
});

test('the other systems answer as their commands do [soak]', async () => {
  const repo = networkRepo();
  expect(await tend.matchFault(repo.root, { id: 'AD101' })).toEqual(repo.json('ia', 'match', '--id', 'AD101'));
  expect(await tend.kbContext(repo.root, { alert: 'AD101', device: 'edge-1' })).toMatchObject({
    kb_sev_level: 'SEV-2',
  });
  expect(await tend.bootstrapContext(repo.root)).toMatchObject({ created: 4 });
  expect(await tend.contextStatus(repo.root)).toEqual(repo.json('context', 'status'));
  const store = (summary) => JSON.stringify({ version: 1, annotations: { 'mod:a/b': { annotation: { summary } } } });
  expect(await tend.mergeAnnotations({ base: store('a'), ours: store('b'), theirs: store('c') })).toMatchObject({
    reviews: 1,
  });
});
