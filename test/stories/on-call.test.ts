import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alertFor, withRouter } from '../support/faults.ts';
import { TEND, temporaryFolder } from '../support/repo.ts';
import { openTend, start } from '../support/screen.ts';
import { down, stamped } from '../support/syslog.ts';

const at = (columns, rows, ...args) => ({ columns, rows, args: ['faults', ...args] });

test('rows tell faults apart, a log opens at what is unread, and a note reaches the handover [soak]', async () => {
  const { repo } = await withRouter();
  const relay = await repo.serve();
  await relay.post(alertFor());
  const [first] = await repo.reach('waiting');
  await relay.post(alertFor());
  await repo.approve(first);
  await repo.reach('resolved');
  await relay.post(alertFor({ neighbor_ip: '203.0.113.3' }));
  await repo.run('fault', 'hold', 'edge-1', '--for', '1h', '--reason', 'cabling');
  const screen = await openTend(repo, at(80, 24));
  await screen.sees('203.0.113.3');
  await screen.press('j');
  expect(screen.pane('Sessions')).toMatch(/• edge-1 BGP\S+ 203.0.113.2 MAJOR resolved step 4.* now \+1/);
  await screen.act('enter', 'alert received');
  expect(screen.pane('Sessions')).toMatch(/› edge-1 BGP\S+ 203.0.113.2/);
  await screen.press('escape', 'n', 'ticket *4711* <b>');
  await screen.act('enter', 'Notes');
  const { stdout } = await repo.run('fault', 'handover');
  expect(stdout).toMatch(
    /## Open\n\n.*203.0.113.3[^#]*## On hold\n\n.*cabling\n\n## Changed\n\n.*203.0.113.2\n.*`no neighbor 203.0.113.2 shutdown`.*\n.*Approved by \S+ \(command line\)/,
  );
  expect(stdout).toContain(String.raw`ticket \*4711\* \<b>`);
});

test('at 60x20 a wrapped command cannot be taken for a shorter one, and Enter opens a page [soak]', async () => {
  const { repo } = await withRouter();
  repo.useWorkflow([{ config_cli: { commands: [`no neighbor ${'2001:db8:'.repeat(4)}1234 shutdown`] } }]);
  await (await repo.serve()).post(alertFor());
  const screen = await openTend(repo, at(60, 20));
  await screen.sees('a approves');
  expect(screen.pane('Approval')).toMatch(/^MAJOR .*2 no neighbor \S+…↵ …\S* ?shutdown 3 end NO ROLLBACK/);
  await screen.press('tab', 'enter', 'j');
  await screen.act('enter', '[6 KB');
  expect(screen.text()).toContain('Neighbour Left Shut Down');
});

test('a line that a signature matches starts its repair, and another drafts a signature [soak]', async () => {
  const { repo } = await withRouter();
  await repo.serve();
  repo.write({ 'r.log': `${stamped(down())}\n${stamped('psu[3]: %ENV-2-PSU_FAIL: supply 2 has failed')}\n` });
  const screen = await openTend(repo, at(120, 30, 'r.log'));
  await screen.sees('◆');
  await screen.press('D');
  await screen.act('enter', '2 of 2');
  await screen.act('y', 'Drafted');
  await screen.act('k', 's start the repair');
  await screen.press('s');
  await screen.act('enter', 'a approves');
  expect(screen.pane('Approval')).toMatch(/Line .*Admin. shutdown.*Values local_as 65001, from step 1/);
});

test('outside a repository, the viewer opens on its own [soak]', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'x.log'), 'one\nERROR two\nthree\n');
  const screen = start(process.execPath, [TEND, 'faults', 'x.log'], folder, { columns: 80, rows: 24 });
  await screen.sees('line 3 of 3');
  await screen.act('L', '1 line · warning and worse');
  await screen.act('?', 'go to the next error');
  await screen.press('escape');
  await screen.quit();
});
