import { expect, test } from 'vitest';
import { ALERT } from '../support/faults.ts';
import { withVendor } from '../support/vendors.ts';
import { eventually } from '../support/waiting.ts';

const CHANGE = { commands: ['mtu 9000'], rollback: ['no mtu 9000'], confirm_within: 100 };
const DIALOGUES = {
  iosxe: ['configure terminal revert timer 2', 'mtu 9000', 'end', 'configure confirm'],
  iosxr: ['configure terminal', 'mtu 9000', 'commit confirmed 100', 'commit', 'end'],
  eos: ['configure session NAME', 'mtu 9000', 'commit timer 00:01:40', 'configure session NAME commit'],
  junos: [
    'configure exclusive',
    'mtu 9000',
    'commit confirmed 2',
    'exit configuration-mode',
    'configure exclusive',
    'commit',
    'exit configuration-mode',
  ],
};

async function timed(platform, change = CHANGE) {
  const setting = await withVendor(platform);
  setting.repo.useGuardedChange([change]);
  return setting;
}

/** Runs the repair, and moves the clock on once the session waits for the device's timer. */
async function repairUntilExpiry({ repo, device }, meanwhile = () => {}) {
  const repairing = repo.repair();
  await eventually(async () =>
    expect(repo.read((await repo.sessions())[0].file)).toContain('to undo the timed commit'),
  );
  await meanwhile();
  device.skip(400);
  return repairing;
}

test.each(Object.entries(DIALOGUES))(
  'on %s a timed commit is confirmed once the workflow resolves',
  async (platform, dialogue) => {
    const { repo, device, sent } = await timed(platform);
    device.replies['show health'] = () => (device.timer ? 'healthy\n' : 'confirmed too early\n');
    expect((await repo.repair()).state).toBe('resolved');
    expect(sent().map((line) => line.replace(/tend-\S+/, 'NAME'))).toEqual(dialogue);
    expect([device.timer, device.config.at(-1)]).toEqual([undefined, 'mtu 9000']);
  },
);

test.each(Object.keys(DIALOGUES))(
  'on %s an expired timer undoes the change, with no rollback lines [soak]',
  async (platform) => {
    const setting = await timed(platform);
    const { state, message } = await repairUntilExpiry(setting);
    expect([state, setting.device.config]).toEqual(['escalated', setting.first]);
    expect(message).toMatch(
      /^Applied, and undone by the device's timer: mtu 9000\..*is as it was before the repair\.$/,
    );
    expect(setting.sent()).not.toContain('no mtu 9000');
    expect(await setting.repo.sessions()).toHaveLength(1);
  },
);

test('a change that cuts off access undoes itself [soak]', async () => {
  const setting = await timed('eos');
  const { device } = setting;
  for (const line of ['show health', 'show running-config'])
    device.replies[line] = () => device.timer && { hangUp: true };
  expect((await repairUntilExpiry(setting)).message).toContain("undone by the device's timer");
});

test("a timer that someone else's commit has confirmed is reported, and its rollback is asked for [soak]", async () => {
  const setting = await timed('junos');
  const { message } = await repairUntilExpiry(setting, () => {
    setting.device.timer = undefined;
  });
  expect(message).toContain('STILL IN EFFECT');
  expect(setting.sent()).not.toContain('no mtu 9000');
  expect((await setting.repo.sessions())[0].approval.commands).toContain('no mtu 9000');
});

test('a workflow that resolves after its timer has run out is not resolved [soak]', async () => {
  const { repo, device, sent } = await timed('iosxe');
  device.replies['show health'] = () => {
    device.skip(121);
    return 'healthy\n';
  };
  expect(await repo.repair()).toMatchObject({
    state: 'escalated',
    message: expect.stringContaining('its timer had run out'),
  });
  expect(sent()).not.toContain('configure confirm');
});

test('no other change reaches the device while a timer is pending, even if its runner has died [soak]', async () => {
  const { repo, sent } = await timed('junos');
  const running = repo.start(['fault', 'run', ALERT]);
  await repo.approve((await repo.reach('waiting'))[0]);
  await eventually(() => expect(running.output.stderr).toContain('to undo the timed commit'));
  await running.kill();
  repo.useWorkflow([{ config_cli: { commands: ['other'] } }]);
  const other = repo.start(['fault', 'run', ALERT]);
  await repo.approve((await repo.reach('waiting'))[0]);
  await eventually(() => expect(other.output.stderr).toContain('approved'));
  await repo.run('fault', 'stop', (await repo.sessions()).find(({ has_runner: isAlive }) => isAlive).id);
  await other.done;
  expect([sent().includes('other'), other.output.stderr]).toEqual([false, expect.not.stringContaining('read again')]);
});

test("a workflow's own commit confirmed is a real timed commit", async () => {
  const { repo, device, sent } = await timed('iosxr', { commands: ['mtu 9000', 'commit confirmed 60'] });
  device.replies['show health'] = () => (device.timer ? 'healthy\n' : 'confirmed too early\n');
  expect((await repo.repair()).state).toBe('resolved');
  expect(sent()).toEqual(['configure terminal', 'mtu 9000', 'commit confirmed 60', 'commit', 'end']);
});

test.each(['frr', 'nxos'])(
  'on %s the request says that there is no timed commit, and the rollback is sent',
  async (platform) => {
    const { repo, device, first } = await timed(platform);
    const running = repo.launch(['fault', 'run', ALERT]);
    const [session] = await repo.reach('waiting');
    expect((await repo.run('fault', 'show', session.id)).stdout).toContain('NO TIMED COMMIT');
    await repo.approve(session);
    expect((await running.done).stderr).toContain('Applied and rolled back');
    expect(device.config).toEqual(first);
  },
);

test('IOS XE with no archive refuses the timer, and nothing is changed', async () => {
  const { repo, device, sent } = await timed('iosxe');
  device.replies['configure terminal revert timer 2'] =
    '%Turn config archive on before using Rollback Confirmed Change\n';
  expect([(await repo.repair()).state, sent().length]).toEqual(['failed', 1]);
});

test.each([
  ['iosxr', { ...CHANGE, commands: ['mtu 9000', 'commit'] }],
  ['iosxr', { commands: ['mtu 9000', 'commit label x confirmed 60'] }],
  ['junos', { commands: ['mtu 9000', 'commit confirmed 5 comment fix'] }],
])('on %s, %j would lose its timer, and is refused', async (platform, change) => {
  const { repo, sent } = await timed(platform, change);
  expect([(await repo.repair()).message, sent()]).toEqual([expect.stringMatching(/without (its|this) timer/), []]);
});

test('a runner that dies once the timer has undone the change does not leave it resolved [soak]', async () => {
  const { repo, device } = await timed('iosxe');
  device.replies['show health'] = () => {
    device.skip(121);
    return 'healthy\n';
  };
  const { id } = await repo.repair();
  const journal = `.git/tend/faults/sessions/${id}/journal.jsonl`;
  repo.write({ [journal]: repo.read(journal).replace(/\{"type":"ended"[\s\S]*/, '') });
  await repo.serve();
  expect((await repo.reach('escalated'))[0].message).toContain('not confirmed in time');
});
