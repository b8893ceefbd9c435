import { expect, test } from 'vitest';
import { edit, FS } from '../support/artifacts.ts';
import { alertFor, withRouter } from '../support/faults.ts';
import { openTend } from '../support/screen.ts';

const DRAFT = FS.replace(/^[^/]+(.*)\/FS0.*/, 'ia-drafts$1');

test('a curator mines a log, tries a step on a past session, and is told what a revision would do differently [soak]', async () => {
  const { repo } = await withRouter();
  await (await repo.serve()).post(alertFor());
  await repo.approve((await repo.reach('waiting'))[0]);
  await repo.reach('resolved');
  const screen = await openTend(repo, { args: ['artifacts'], columns: 120, rows: 36 });
  await screen.sees('13/13');
  await screen.press('m', 'samples/network.log');
  await screen.act('enter', 'No signature covers them');
  await screen.press('n');
  await screen.act('enter', '2 of 2');
  await screen.act('y', 'Drafted');

  await screen.press('escape', 'g');
  expect(screen.pane('Artifacts')).toMatch(/AD000101 .* 13\/13 - ✓/);
  await screen.act('r', 'This is the draft');
  await screen.press('/', 'confirm_shutdown', 'enter', 'j');
  await screen.act('b', 'Paste it in the editor');
  await screen.press('j', 'j');
  await screen.act('enter', 'It takes branch 1b');
  await screen.act('y', 'Added step_1_shut_down_real_output');
  await screen.press('tab', 'G');
  expect(screen.text()).toMatch(/● .*4a bgp_state == "Established" → resolve/);

  edit(
    repo,
    `${DRAFT}/RAW000101-BGP_NEIGHBOR_SHUTDOWN_FRR_REPAIR.yml`,
    'no neighbor {{ neighbor_ip }} shutdown',
    'no neighbor {{ neighbor_ip }}',
  );
  edit(repo, `${DRAFT}/tend.yml`, /^tests:[\s\S]*/m, '');
  await screen.act('M', 'mutants survived');
  expect(screen.pane('Finding')).toContain('no test notices if');
  await screen.act('p', '1 would now go differently');
  expect(screen.pane('Publish')).toContain('it would send "router bgp 65001; no neighbor 203.0.113.2", and not');
});
