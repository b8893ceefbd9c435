import { expect, test } from 'vitest';
import { networkRepo } from '../support/artifacts.ts';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const OPTIONS = { screen: 'artifacts', columns: 120, rows: 36 };

test('with no artifacts, it says which key drafts them', async () => {
  const tend = await renderTend(new TestRepo(), OPTIONS);
  expect(tend.pane('Artifacts')).toContain('Press n to draft');
});

test('a click on a group keeps the section of the outline, and one on the header selects nothing [soak]', async () => {
  const tend = await renderTend(networkRepo(), OPTIONS);
  await tend.mouse('click', 'Workflow');
  await tend.mouse('click', 'AD000102');
  await tend.mouse('click', 'Branches');
  expect(tend.pane('Artifacts')).toContain('› AD000102');
  expect(tend.text()).toMatch(/╭ Workflow ─[\s\S]*› Workflow/);
});

test("the filters look in a group's guide, and in what each step does [soak]", async () => {
  const tend = await renderTend(networkRepo(), OPTIONS);
  await tend.press('/', 'dirty', 'enter');
  expect(tend.pane('Artifacts').match(/AD\d+/g)).toEqual(['AD000102']);
  await tend.press('escape', 'g', 'tab', '/', 'remove_shutdown router bgp', 'enter');
  expect(tend.pane('BGP_NEIGHBOR')).toContain('3 remove_shutdown');
  expect(tend.pane('BGP_NEIGHBOR')).not.toContain('1 confirm_shutdown');
});

test('the bench says that a line does not match [soak]', async () => {
  const tend = await renderTend(networkRepo(), OPTIONS);
  await tend.press('b', 'nothing of the kind', 'enter');
  await tend.sees('It does not match');
  expect(tend.pane('Bench')).toContain('not even the start of its pattern');
});
