import { chmodSync, existsSync, renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edit } from '../support/artifacts.ts';
import { changedLines, message, planRepo, REQUIREMENTS, ROADMAP, SHOP, under } from '../support/plans.ts';
import { runTend, stopped, TestRepo } from '../support/repo.ts';

const plan = (repo, ...args) => repo.tend('plan', ...args);
const stateOf = (repo, ...args) => repo.json('plan', 'show', ...args).state;
const lastMessage = (repo) => repo.git('log', '-1', '--format=%B');
const rules = (repo) => repo.json('plan', 'check').findings.map(({ rule }) => rule);

test('a status change is committed at once with its block, alone, and is undone by a commit [soak]', () => {
  const repo = planRepo({ [ROADMAP]: `\uFEFF${SHOP['ROADMAP.md'].replaceAll('\n', '\r\n')}` });
  repo.write({ staged: 'x' });
  repo.git('add', 'staged');
  const before = repo.read(ROADMAP);
  plan(repo, 'set', 'phase', '2', 'Done');
  expect(repo.read(ROADMAP)).toBe(before.replace('[ ] **Phase 2', '[x] **Phase 2').replace('in_progress', 'complete'));
  expect(lastMessage(repo)).toBe(
    'docs(P02): mark phase 2 complete\n\n---ci---\nproject: shop\nphase: 2\nmilestone: v0.1\nstatus: complete\n---/ci---',
  );
  expect(repo.git('status', '--porcelain')).toBe('A  staged');
  const head = repo.git('rev-parse', 'HEAD');
  expect([
    plan(repo, 'set', 'phase', '2', 'complete').status,
    plan(repo, 'set', 'phase', '9', 'complete').status,
    repo.git('rev-parse', 'HEAD'),
  ]).toEqual([0, 2, head]);
  repo.tend('undo');
  expect([repo.read(ROADMAP), stateOf(repo).stage, rules(repo)]).toEqual([before, 'plan', []]);
  plan(repo, 'set', 'requirement', 'PRICE-02', 'complete');
  expect([changedLines(repo).length, stateOf(repo).coverage.covered]).toEqual([4, ['PRICE-02']]);
});

test('in a merge, under a hook that refuses, or through a link, no file changes [soak]', () => {
  const merging = stopped({ base: { ...under('.ciagent'), a: '1' }, ours: { a: '2' }, theirs: { a: '3' } });
  const status = merging.git('status', '--porcelain');
  expect(plan(merging, 'set', 'phase', '2', 'complete')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Review screen'),
  });
  expect(merging.git('status', '--porcelain')).toBe(status);

  const repo = planRepo();
  repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' });
  chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
  expect([plan(repo, 'set', 'phase', '2', 'complete').status, repo.git('status', '--porcelain')]).toEqual([2, '']);
  renameSync(repo.path(ROADMAP), repo.path('real.md'));
  symlinkSync('../../real.md', repo.path(ROADMAP));
  expect([plan(repo, 'set', 'phase', '2', 'complete').stderr, repo.read('real.md')]).toEqual([
    expect.stringContaining('symbolic link'),
    SHOP['ROADMAP.md'],
  ]);
});

test('flat documents are read where they are, and moved by the first write in a commit of its own [soak]', () => {
  const config = '{\n\t"autonomy": {"level": "full"},\n\t"projects": []\n}\n';
  const repo = new TestRepo({
    ...under('.ciagent', { ...SHOP, 'ROADMAP.md': SHOP['ROADMAP.md'].replaceAll('\n', '\r\n') }),
    '.ciagent/config.json': config,
  });
  expect([repo.json('plan', 'show').project.name, repo.git('status', '--porcelain')]).toEqual(['Shop', '']);
  expect(plan(repo, 'set', 'phase', '3', 'deferred').stderr).toContain('Moved the planning files to .ciagent/shop/');
  expect(repo.git('show', '--format=', '--name-status', 'HEAD~').match(/^\w+/gm).sort()).toEqual([
    'M',
    'R100',
    'R100',
    'R100',
    'R100',
  ]);
  expect(changedLines(repo)).toEqual(['-**Status**: not_started\r', '+**Status**: deferred']);
  expect(repo.read('.ciagent/config.json')).toMatch(
    /^\{\n\t"autonomy": \{"level": "full"\},\n\t"projects": \[\n\t\t\{\n\t\t\t"slug": "shop"[\s\S]*"active_project": "shop"/,
  );
  expect([plan(repo, 'migrate').stderr, repo.git('status', '--porcelain')]).toEqual([
    'There is nothing to migrate.\n',
    '',
  ]);
});

test('an interrupted migration is finished, and overwrites nothing', () => {
  const repo = planRepo(under('.ciagent', { 'PROJECT.md': 'other' }));
  renameSync(repo.path(ROADMAP), repo.path('.ciagent/ROADMAP.md'));
  expect(repo.json('plan', 'show').roadmap.phases).toHaveLength(3);
  expect(plan(repo, 'migrate').status).toBe(0);
  expect([repo.read(ROADMAP), repo.read('.ciagent/PROJECT.md'), rules(repo)]).toEqual([
    SHOP['ROADMAP.md'],
    'other',
    ['flat-document'],
  ]);
});

test("another tool's folder is read, and copied on request", () => {
  const repo = new TestRepo(under('.planning', { 'ROADMAP.md': SHOP['ROADMAP.md'] }));
  expect(repo.json('plan', 'show', '--dir', '.planning')).toMatchObject({
    project: null,
    requirements: null,
    architecture: null,
    state: { stage: null },
  });
  expect([repo.json('status').items, repo.json('check').findings]).toEqual([[], []]);
  plan(repo, 'migrate', '--slug', 'shop');
  expect([repo.read(ROADMAP), existsSync(repo.path('.planning/ROADMAP.md'))]).toEqual([SHOP['ROADMAP.md'], true]);
});

test('several projects each have their own state, and a bad entry or registry harms nothing [soak]', () => {
  const repo = planRepo();
  plan(repo, 'init', 'Café', 'App', '--core-value', 'Coffee');
  plan(repo, 'record', 'lesson', 'Grind', 'fine');
  expect(repo.json('plan', 'show')).toMatchObject({
    slug: 'caf-app',
    project: { name: 'Café App', coreValue: 'Coffee' },
    state: { phase: 0, lessons: [{ lesson: 'Grind fine' }] },
  });
  plan(repo, 'use', 'shop');
  expect([stateOf(repo).phase, stateOf(repo).lessons, rules(repo)]).toEqual([2, [], []]);
  edit(repo, '.ciagent/config.json', '"caf-app"', '"../.."');
  expect(rules(repo)).toEqual(['invalid-slug', 'project-folder']);
  repo.write({ '.ciagent/config.json': '{,' });
  expect(plan(repo, 'show', '--project', 'shop')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('config.json:1:2'),
  });
  expect([plan(repo, 'init', 'Third').status, repo.read('.ciagent/config.json')]).toEqual([2, '{,']);
});

test('PROJECT.md needs a reason, which goes into the commit [soak]', () => {
  const repo = planRepo();
  const { project } = repo.json('plan', 'show');
  repo.write({ '.git/model.json': JSON.stringify({ ...project, coreValue: 'Speed' }) });
  const write = (...more) => plan(repo, 'edit', 'project', '--file', '.git/model.json', ...more).status;
  expect([write(), write('--reason', ' '), write('--reason', 'a\n---ci---'), write('--reason', '# Scope')]).toEqual([
    2, 2, 2, 0,
  ]);
  expect([changedLines(repo).length, lastMessage(repo).endsWith('---/ci---\n\n# Scope')]).toEqual([2, true]);
  runTend(repo.root, ['plan', 'edit', 'roadmap'], { EDITOR: 'sed -i s/Refunds/Returns/' });
  expect(changedLines(repo)).toHaveLength(4);
});

test('the state comes from the whole log [soak]', () => {
  const repo = planRepo();
  const decision = (id, text) => `decisions:\n  - id: ${id}\n    decision: ${text}`;
  const asking = 'escalations:\n  - id: E-001\n    description: Which?';
  for (const lines of [
    decision('D-001', 'one'),
    decision('D-001', 'two'),
    decision('D-009', 'nine'),
    decision('D-001', 'one'),
    asking,
    'requirements:\n  partial: [A-1, B-1]',
    'requirements:\n  covered: [A-1]',
  ])
    repo.commit({}, message(lines));
  for (let count = 0; count < 60; count++) repo.git('commit', '--allow-empty', '--message', 'plain');
  repo.commit({}, message(asking.replace('Which', 'When'), 'phase: 1\nmilestone: v0.2\nstatus: execute'));
  repo.commit({}, 'broken\n\n---ci---\nphase: 7');
  expect(stateOf(repo)).toMatchObject({
    phase: 1,
    milestone: 'v0.2',
    stage: 'execute',
    coverage: { covered: ['A-1'], partial: ['B-1'] },
    decisions: [{ decision: 'nine' }, { decision: 'two' }, { decision: 'one' }],
  });

  expect(plan(repo, 'record', 'resolution', 'E-001').stderr).toContain('--milestone');
  plan(repo, 'record', 'resolution', 'e1', '--milestone', 'v0.1');
  expect(repo.json('plan', 'record', 'decision', 'Guess: yes', '--confidence', '0,4').id).toBe('D-010');
  expect(stateOf(repo)).toMatchObject({
    milestone: 'v0.2',
    escalations: [
      { id: 'E-002', resolution: 'pending' },
      { description: 'Which?', resolution: 'human' },
      { description: 'When?', resolution: 'pending' },
    ],
  });
  expect(repo.json('status').items).toMatchObject([{ system: 'plan', title: '2 escalations wait for an answer' }]);
  expect(repo.json('plan', 'log', 'guess', '--kind', 'decision').events).toMatchObject([
    { text: 'Guess: yes', details: { confidence: '0.40' } },
  ]);
  expect(rules(repo)).toEqual(['broken-block']);
});

test.each([
  ['duplicate-id', ROADMAP, '### Phase 3', '### Phase 2'],
  ['duplicate-id', REQUIREMENTS, '**PRICE-03**', '**CAT-01**'],
  ['missing-phase', ROADMAP, 'on**: Phase 2', 'on**: Phase 7'],
  ['dependency-cycle', ROADMAP, 'on**: Phase 1', 'on**: Phase 3'],
  ['undefined-requirement', ROADMAP, 'BILL-01', 'BILL-01, NEW-01'],
  ['unplanned-requirement', REQUIREMENTS, '### Catalog\n', '### Catalog\n- [ ] **NEW-01**: x'],
  ...['IV', 'A', '3AB', '3-D'].map((number) => ['unread-phase', ROADMAP, '### Phase 3', `### Phase ${number}`]),
  ['phase-mismatch', REQUIREMENTS, 'Phase 3', 'Phase 1'],
  ['unfinished-work', ROADMAP, 'CAT-01, CAT-02', 'CAT-01, CAT-02, BILL-01'],
  ['status-conflict', ROADMAP, '[ ] **Phase 3', '[x] **Phase 3'],
  ['unknown-status', ROADMAP, 'not_started', 'UAT'],
  ['state-in-files', ROADMAP, '## Overview', '## Lessons Learned'],
])('check finds %s', (rule, file, from, to) => {
  const repo = planRepo();
  edit(repo, file, from, to);
  expect(rules(repo)).toContain(rule);
});

test('check finds what goes against the discipline [soak]', () => {
  const repo = planRepo({
    '.ciagent/audit/decisions.json': '[]',
    '.ciagent/shop/NOTES.md': '',
    '.ciagent/staged/x': '',
  });
  const executing = 'phase: 2\nmilestone: v0.1\nstatus: execute';
  repo.commit({}, message('requirements:\n  covered: [BILL-01]', executing.replace('execute', 'research')));
  repo.commit({}, message('', executing));
  plan(repo, 'set', 'requirement', 'PRICE-01', 'blocked');
  plan(repo, 'set', 'phase', '3', 'deferred');
  expect(rules(repo).sort()).toEqual(['covered-but-pending', 'research-not-filed', 'state-in-files', 'unknown-file']);
  repo.commit({ [ROADMAP]: repo.read(ROADMAP).replace('paperwork', 'rest') }, message('', executing));
  repo.commit({ '.ciagent/shop/NOTES.md': null });
  expect(rules(repo)).toEqual(expect.arrayContaining(['changed-mid-task', 'missing-block']));
});
