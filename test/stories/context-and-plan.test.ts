import { expect, test } from 'vitest';
import { changedLines, message, planRepo, ROADMAP, under } from '../support/plans.ts';
import { stopped, TestRepo } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';

const BUILD = '.opencode/skills/build-and-test/SKILL.md';
const scripts = (all) => ({ 'package.json': JSON.stringify({ scripts: all }) });

test('the context is bootstrapped, goes stale, and is refreshed with a file left out [soak]', async () => {
  const repo = new TestRepo(scripts({ test: 'jest' }));
  const screen = await openTend(repo, {
    args: ['context'],
    columns: 80,
    rows: 24,
    env: { EDITOR: stubEditor('echo "- Run \\`npm run gone\\`." >> "$1"') },
  });
  await screen.sees('There are none yet');
  await screen.act('r', 'AGENTS.md · 1 of 6');
  await screen.act('Y', '6 files written');
  repo.commit(scripts({ spec: 'vitest', e2e: 'playwright test' }));
  await screen.sees('package.json changed');

  await screen.act('r', '.opencode/AGENTS.md · 1 of 2');
  expect(screen.markedIn('.opencode/AGENTS.md')).toContain('run spec');
  await screen.act('n', '2 of 2');
  expect(repo.git('status', '--porcelain')).toBe('');
  await screen.act('y', '1 file written, 1 left out of date');
  expect([repo.read('.opencode/AGENTS.md').includes('npm test'), repo.read(BUILD).includes('playwright')]).toEqual([
    true,
    true,
  ]);
  expect(screen.pane('Why')).toContain('select it and press c');
  await screen.press('j', 'j');
  await screen.sees('It was written before a change');
  await screen.act('c', 'Confirmed');

  await screen.press('j', 'j', 'j', 'j', 'j');
  await screen.sees('Builder and Tester');
  await screen.act('e', 'Freeze it?');
  await screen.act('y', 'Froze');
  expect(screen.pane('Context')).toMatch(/build-and-test frozen ✗ `npm run gone`/);
  await screen.act('1', 'no longer true');
  await screen.act('enter', '[missing-script]');
});

test('a plan is moved along, and an escalation is settled from the inbox [soak]', async () => {
  const repo = planRepo();
  repo.commit({}, message('escalations:\n  - id: E-001\n    description: Which currency?'));
  const screen = await openTend(repo, { columns: 80, rows: 24, env: { EDITOR: stubEditor('echo Mine >> "$1"') } });
  await screen.sees('E-001 asks: Which currency?');
  await screen.act('enter', 's to resolve it');
  await screen.press('s', 'The euro');
  await screen.act('enter', 'resolution: human');
  await screen.act('escape', 'The same key brings back');
  await screen.act('s', 'The euro');
  await screen.act('enter', 'resolution: human');
  await screen.act('y', 'Resolved E-001');
  expect(screen.pane('escalation E-001')).toContain('Answer The euro');
  expect(repo.git('log', '-1', '--format=%b')).toMatch(/The euro$/);

  await screen.press('r', 'j', 'enter', 'Use cents', 'tab', 'Exact', 'enter');
  await screen.act('y', 'Recorded D-001');
  await screen.press('/', 'exact', 'enter');
  expect(screen.pane('Shop')).toMatch(/^› D-001 Use cents \S+$/);

  await screen.press('h', 'h', 'j');
  expect(screen.pane('Shop')).toBe('✓ 1 Catalog 2/2 › ● 2 Prices 0/2 ○ 3 Refunds after 2 0/1');
  await screen.press('s', 'j', 'j', 'j');
  await screen.act('enter', '+ **Status**: complete');
  await screen.act('y', 'Marked phase 2 complete');
  expect(changedLines(repo)).toHaveLength(4);
  await screen.act('u', 'Undid');
  expect(repo.read(ROADMAP)).toContain('in_progress');

  await screen.press('h', 'h');
  await screen.act('e', 'Why does PROJECT.md change?');
  await screen.act('enter', 'needs a reason');
  await screen.press('Scope', 'enter');
  await screen.act('y', 'Saved PROJECT.md');
  expect(changedLines(repo)).toEqual(['+Mine']);
});

test('in a merge, the Plan screen points to the Review screen [soak]', async () => {
  const repo = stopped({ base: { ...under('.ciagent'), a: '1' }, ours: { a: '2' }, theirs: { a: '3' } });
  const screen = await openTend(repo, { args: ['plan'] });
  await screen.sees('Phase 2: Prices');
  await screen.act('s', 'Finish that first');
  await screen.act('y', '[2 Review');
});

test('a first project is started from the empty screen [soak]', async () => {
  const repo = new TestRepo();
  const screen = await openTend(repo, { args: ['plan'] });
  await screen.sees('There are none yet');
  await screen.press('I', 'Shop', 'enter');
  await screen.act('y', 'The roadmap has no phases yet');
  expect(repo.json('plan', 'list').projects).toMatchObject([{ slug: 'shop', active: true }]);
});

test('an edit that is taken up again still warns of what others wrote since it began [soak]', async () => {
  const repo = planRepo();
  const screen = await openTend(repo, { args: ['plan'], env: { EDITOR: stubEditor('echo Mine >> "$1"') } });
  await screen.sees('Phase 2: Prices');
  await screen.act('e', 'Save ROADMAP.md?');
  await screen.act('escape', 'Not saved');
  repo.commit({ [ROADMAP]: `${repo.read(ROADMAP)}Theirs\n` }, message(''));
  await screen.act('e', 'Someone changed this file');
});
