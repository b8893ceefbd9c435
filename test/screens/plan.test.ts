import { expect, test } from 'vitest';
import { planRepo, ROADMAP } from '../support/plans.ts';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

test('with no project, it says which key starts one', async () => {
  const tend = await renderTend(new TestRepo(), { screen: 'plan' });
  expect(tend.pane('Plan')).toContain('Press I to start a project');
});

test('it opens on the phase in progress, and a click switches the view', async () => {
  const tend = await renderTend(planRepo(), { screen: 'plan' });
  expect(tend.pane('Phase 2: Prices')).toMatch(/^● in progress/);
  await tend.mouse('click', 'Timeline');
  expect(tend.pane('Shop')).toBe('Nothing is recorded in the log yet. Press r to record a decision.');
});

test("the filter looks in a phase's details", async () => {
  const repo = planRepo();
  repo.commit({ [ROADMAP]: `${repo.read(ROADMAP)}\n### Phase 4: Gifts\n**Goal**: Wrapping paper is offered\n` });
  const tend = await renderTend(repo, { screen: 'plan' });
  await tend.press('/', 'wrapping', 'enter');
  expect(tend.pane('Shop')).toBe('› ○ 4 Gifts');
});

test('a status is chosen from a menu, and committed after its diff [soak]', async () => {
  const repo = planRepo();
  const tend = await renderTend(repo, { screen: 'plan' });
  await tend.press('s', 'jjj', 'enter');
  expect(tend.pane('Mark it complete?')).toContain('+ **Status**: complete');
  await tend.press('y');
  expect(repo.git('log', '-1', '--format=%s')).toMatch(/phase 2/i);
});

test('a phase is added from a form, and is then selected [soak]', async () => {
  const tend = await renderTend(planRepo(), { screen: 'plan' });
  await tend.press('a', 'Gifts', 'tab', 'Wrapping', 'tab', '2', 'enter');
  expect(tend.pane('Add this phase?')).toContain('Phase 4: Gifts');
  await tend.press('y');
  await expect.poll(() => tend.pane('Shop')).toContain('› ○ 4 Gifts');
});

test('a decision is rejected from the timeline, which then marks it [soak]', async () => {
  const repo = planRepo();
  repo.tend('plan', 'record', 'decision', 'Keep floats');
  const tend = await renderTend(repo, { screen: 'plan' });
  await tend.press('l', 'l', 's', 'j', 'enter', 'Rounding', 'enter', 'y');
  await expect.poll(() => tend.pane('Shop')).toContain('D-001 (rejected) Keep');
});
