import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { message, planRepo, REQUIREMENTS, ROADMAP } from '../support/plans.ts';
import { runTend, TestRepo } from '../support/repo.ts';
import { stubEditor } from '../support/screen.ts';

function asking() {
  const repo = planRepo();
  repo.commit({}, message('escalations:\n  - id: E-001\n    description: Which currency?'));
  return repo;
}

test('an edit does not overwrite what was written while the editor was open', () => {
  const repo = planRepo();
  const EDITOR = stubEditor(`echo Mine >> "$1"; echo Theirs >> "${repo.path(ROADMAP)}"`);
  const { status, stderr } = runTend(repo.root, ['plan', 'edit', 'roadmap'], { EDITOR });
  expect([status, repo.read(ROADMAP).endsWith('Theirs\n')]).toEqual([1, true]);
  expect(stderr).toContain('changed while you were editing');
  expect(readFileSync(/kept in (.+), which/.exec(stderr)?.[1] ?? '', 'utf8')).toContain('Mine');
});

test('an edit repeats the stage that began while the editor was open', () => {
  const repo = planRepo({ next: message('', 'phase: 3\nmilestone: v0.1\nstatus: verify') });
  const EDITOR = stubEditor(`echo Mine >> "$1"; git -C "${repo.root}" commit -q --allow-empty -F next`);
  expect(runTend(repo.root, ['plan', 'edit', 'roadmap'], { EDITOR }).status).toBe(0);
  expect(repo.json('plan', 'show').state).toMatchObject({ phase: 3, stage: 'verify' });
});

test('the log shows and searches the answer to an escalation', () => {
  const repo = asking();
  repo.tend('plan', 'record', 'escalation', 'Which bank?', '--reason', 'No answer, only background');
  repo.tend('plan', 'record', 'resolution', 'E-001', '--reason', 'The euro');
  expect(repo.tend('plan', 'log', 'euro').stdout).toMatch(/E-001 {2}Which currency\?\n {4}answer: The euro\n/);
  expect(repo.json('plan', 'log').events.map(({ details }) => details.answer)).toEqual(['The euro', undefined]);
});

test('an option that a record has no place for is refused', () => {
  const repo = asking();
  const { status, stderr } = repo.tend('plan', 'record', 'resolution', 'E-001', '--rationale', 'The euro');
  expect([status, stderr]).toEqual([2, expect.stringContaining('The answer goes in --reason')]);
  expect(repo.tend('plan', 'show').stdout).toContain('E-001 waits');
});

test('requirements are counted without a traceability table', () => {
  const text = '## v1 Requirements\n- [x] **A-01**: One\n- [ ] **A-02**: Two\n## v2 Requirements\n- **A-03**: Later\n';
  expect(planRepo({ [REQUIREMENTS]: text }).tend('plan', 'show').stdout).toContain('Requirements: 1 of 2 complete');
});

test('a missing roadmap is not shown as an empty one', () => {
  const repo = planRepo();
  repo.git('rm', ROADMAP);
  expect(repo.tend('plan', 'show').stderr).toContain(`There is no ${ROADMAP}.`);
});

test('a broken config.json is named when no project can be chosen', () => {
  const repo = planRepo({ '.ciagent/config.json': '{"active_project":"shop",}', '.ciagent/web/PROJECT.md': '# Web\n' });
  expect(repo.tend('plan', 'show').stderr).toMatch(/config\.json:1:\d+: error: not valid JSON/);
});

test('documents named in lower case, a double-spaced table and a capital in active_project read as the clean ones', () => {
  const [clean, saved] = [planRepo(), planRepo()];
  const lower = (file) => file.replace(/\w+\.md$/, (name) => name.toLowerCase());
  const config = JSON.parse(saved.read('.ciagent/config.json'));
  saved.commit({
    [ROADMAP]: null,
    [lower(ROADMAP)]: saved.read(ROADMAP),
    [REQUIREMENTS]: saved.read(REQUIREMENTS).replaceAll('|\n', '|\n\n'),
    '.ciagent/config.json': JSON.stringify({ ...config, active_project: config.projects[0].slug.toUpperCase() }),
  });
  const [expected, read] = [clean, saved].map((repo) => repo.json('plan', 'show'));
  expect(expected.requirements.traceability.length).toBeGreaterThan(0);
  expect([read.roadmap, read.requirements]).toEqual([expected.roadmap, expected.requirements]);
  expect(saved.json('plan', 'check').findings.map(({ rule }) => rule)).not.toContain('project-folder');
  saved.tend('plan', 'set', 'phase', '1', 'deferred');
  expect(saved.git('show', '--name-only', '--format=')).toBe(lower(ROADMAP));
});

test('without a terminal or an editor, an edit gives a hint and waits for nothing', () => {
  const repo = new TestRepo();
  repo.tend('plan', 'init', 'Shop');
  expect(repo.tend('plan', 'edit', 'roadmap')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('needs a terminal'),
  });
});

test('a change warns of what it leaves inconsistent, and of nothing that was so before', () => {
  const repo = planRepo();
  const run = (...args) => runTend(repo.root, ['plan', ...args]).stderr;
  expect(run('set', 'phase', '3', 'complete')).toMatch(/Afterwards, phase 3 is complete, but not /);
  repo.write({ new: repo.read(REQUIREMENTS).replace(/^- \[.\] \*\*/m, '- [ ] Prints receipts\n$&') });
  expect(run('edit', 'requirements', '--file', 'new').match(/Afterwards.{21}/g)).toEqual([
    'Afterwards, this item has no id',
  ]);
  expect(repo.json('plan', 'check').findings.map(({ rule }) => rule)).toContain('missing-id');
});
