import { expect, test } from 'vitest';
import { FaultRepo } from '../support/faults.ts';
import { runTend } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { demoRepo } from '../support/workload.ts';

const SMALL = { columns: 80, rows: 24 };
const MEND = `sed -i 's/vrf_name != "default"/vrf_name != "default" and vrf_name != "blue"/' "$1"`;

function withEscalation() {
  const repo = demoRepo();
  repo.tend('fault', 'run', 'alerts/bgp-shutdown.json', '--var', 'vrf_name=blue');
  return repo;
}

test('an escalated fault becomes a test, a mended workflow, a new version and an incident page', async () => {
  const repo = withEscalation();
  const screen = await openTend(repo, { ...SMALL, args: ['faults'], env: { EDITOR: stubEditor(MEND) } });
  await screen.act('t', 'Capture this session');
  await screen.act('y', 'To fix the workflow, press 5, then e');
  await screen.act('K', 'File this incident');
  await screen.act('y', 'Filed.');
  await screen.act('K', 'is filed already');
  await screen.press('escape', '6');
  expect(screen.text()).toMatch(/› .*INC-/);
  await screen.press('5');
  expect(screen.text()).toMatch(/› +1 confirm_shutdown/);
  await screen.act('e', 'Revise AD000101?');
  await screen.act('y', '1 of 11 tests failed');
  await screen.sees('runs "show running-config"');
  await screen.act('A', 'was copied');
  await screen.act('y', 'now expects resolution');
  await screen.act('p', 'version 1.0.1?');
  await screen.press('j');
  await screen.act('enter', 'Published AD000101 1.0.1');

  expect(repo.tend('ia', 'test').status).toBe(0);
  const { pages_read: pages } = repo.json('kb', 'context', '--alert', 'AD000101', '--device', 'edge-1');
  expect(pages.join()).toContain('BGP NEIGHBOR SHUTDOWN FRR edge-1');
  expect(repo.tend('kb', 'lint').stdout).not.toContain('BGP NEIGHBOR SHUTDOWN');
});

test('with another session waiting on the device, capture and incident take the one that escalated', async () => {
  const repo = new FaultRepo();
  repo.tend('kb', 'init');
  repo.start(['fault', 'run', 'alerts/bgp-shutdown.json']);
  const [waiting] = await repo.reach('waiting');
  await repo.run('fault', 'run', 'alerts/bgp-shutdown.json', '--var', 'vrf_name=blue');
  await repo.reach('escalated');
  expect((await repo.run('ia', 'capture', 'edge-1', '--yes')).stdout).toContain('vrf_name: blue');
  expect((await repo.run('kb', 'incident', 'edge-1')).status).toBe(0);
  const { stdout } = await repo.run('fault', 'show', 'edge-1');
  expect(stdout).toContain(waiting.approval.digest);
  expect(stdout).toMatch(/Line +.*neighbor 203.0.113.2.* in vrf default/);
});

test('an output that no test has is left as a TODO, and the expectation as it was', () => {
  const repo = withEscalation();
  const { test: name } = repo.json('ia', 'capture', 'edge-1', '--yes');
  const { folder } = repo.json('ia', 'revise', 'AD000101');
  const file = `${folder}/RAW000101-BGP_NEIGHBOR_SHUTDOWN_FRR_REPAIR.yml`;
  repo.write({
    [file]: repo
      .read(file)
      .replace('vrf_name != "default"', 'vrf_name == "red"')
      .replace('"show running-config"', '"show bgp vrf all"'),
  });
  const { status, stdout } = runTend(repo.root, ['ia', 'accept', folder, name, '--yes']);
  expect([status, stdout.match(/^[-+] .*/gm).map((line) => line.replace(/ +/, ' '))]).toEqual([
    1,
    ['+ - step_id: "2"', '+ command: show bgp vrf all', '+ output: TODO'],
  ]);
});

test('a form that is cancelled at its diff comes back filled in, and y picks nothing among several choices', async () => {
  const screen = await openTend(demoRepo(), { ...SMALL, args: ['plan'] });
  await screen.act('I', 'Start a project');
  await screen.press('Warehouse');
  await screen.act('enter', 'Start it?');
  await screen.press('?');
  await screen.act('enter', 'The same key brings back');
  await screen.act('I', 'Warehouse');
  await screen.press('escape', 'r', 'y');
  expect(screen.text()).toContain('Record in the log');
});

test('at 80 columns each screen has its name in the tab row, and the inbox shows all its lines', async () => {
  const repo = demoRepo();
  const { items } = repo.json('status');
  const screen = await openTend(repo, SMALL);
  for (const { title } of items) await screen.sees(title.slice(0, 50));
  for (const key of '123456789') {
    await screen.press(key);
    expect(
      screen
        .text()
        .split('\n')[0]
        .match(/[A-Z]\w+/g)
        .join(' '),
    ).toBe('Inbox Review Annot Context IA KB Faults Plan Factory');
  }
});
