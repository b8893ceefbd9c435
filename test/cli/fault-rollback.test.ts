import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { ALERT, SETTINGS } from '../support/faults.ts';
import { withVendor } from '../support/vendors.ts';

const CHANGE = { commands: ['mtu 9000'], rollback: ['no mtu 9000'] };
const wrapped = (...lines) => ['configure terminal', ...lines, 'end'];

async function guarded(changes = [CHANGE], settings = {}) {
  const setting = await withVendor('frr', settings);
  setting.repo.useGuardedChange(changes);
  return setting;
}

/** Approves the rollback request that waits, with a relay to send it, and returns its session in `state`. */
async function approveRollback(repo, state = 'resolved') {
  const [request] = await repo.reach('waiting');
  await repo.serve();
  await repo.approve(request);
  return (await repo.reach(state)).find(({ id }) => id === request.id);
}

test('a change that makes things worse is rolled back, newest first, and the diffs are kept masked', async () => {
  const { repo, device, sent, first } = await guarded([
    CHANGE,
    { commands: ['neighbor a password s3cr3t-word'], rollback: ['no neighbor a password s3cr3t-word'] },
  ]);
  const { state, message, file, log, incident_id: incident, id } = await repo.repair();
  expect([state, device.config]).toEqual(['escalated', first]);
  expect(sent().filter((line) => line.startsWith('no '))).toEqual([
    'no neighbor a password s3cr3t-word',
    'no mtu 9000',
  ]);
  expect(message).toMatch(
    /^Applied and rolled back: mtu 9000; .* It is worse\. The configuration is as it was before the repair\.$/,
  );
  expect(log).toContain('+neighbor a password <masked>');
  const zip = unzipSync(
    readFileSync(repo.path(`${file.replace(/\.md$/, '-bundle')}/${incident.toLowerCase()}-troubleshooting-bundle.zip`)),
  );
  expect(Buffer.from(zip['config.diff']).toString()).toContain('+mtu 9000\nAccepted lines: mtu 9000');
  expect(
    Object.values(zip)
      .map((bytes) => Buffer.from(bytes).toString())
      .join(),
  ).not.toMatch(/hunter2|s3cr3t|hostname edge-1/);
  expect(await repo.sessions()).toHaveLength(1);
  expect((await repo.run('fault', 'rollback', id)).stderr).toContain('no change left to roll back');
});

test('the request shows its rollback and when it is sent, and a change that works stays', async () => {
  const { repo, device, sent } = await guarded();
  device.replies['show health'] = 'healthy\n';
  const running = repo.launch(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  expect(session.approval.rollback).toEqual(wrapped('no mtu 9000'));
  expect((await repo.run('fault', 'show', session.id)).stdout).toMatch(
    /Rollback, sent if the repair .*\n +configure terminal\n +no mtu 9000/,
  );
  await repo.approve(session);
  expect([(await running.done).status, sent()]).toEqual([0, wrapped('mtu 9000')]);
});

test('an approval does not cover a rollback that was altered after it was shown [soak]', async () => {
  const { repo, sent } = await guarded();
  const running = repo.start(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  await running.kill();
  const journal = `.git/tend/faults/sessions/${session.id}/journal.jsonl`;
  repo.write({ [journal]: repo.read(journal).replaceAll('no mtu 9000', 'no router bgp') });
  await repo.approve(session);
  await repo.serve();
  expect([(await repo.reach('escalated'))[0].message, sent()]).toEqual([
    expect.stringContaining('for other commands'),
    [],
  ]);
});

test.each([
  ['altered the configuration is rolled back', ['mtu 9000', 'bad'], true],
  ['altered nothing sends no rollback', ['bad', 'mtu 9000'], false],
])('a refusal that %s, and a captured test repeats it', async (_name, commands, isSent) => {
  const { repo, device, sent, first } = await guarded([{ ...CHANGE, commands }]);
  device.replies.bad = '% Unknown command: bad\n';
  const { state, id } = await repo.repair();
  expect([state, sent().includes('no mtu 9000'), device.config]).toEqual(['failed', isSent, first]);
  const { test: name, warnings } = repo.json('ia', 'capture', id, '--yes');
  const [result] = Object.values(repo.json('ia', 'test', 'AD000101', '--test', name)).flat();
  expect([warnings, result.status, result.events.some(({ type }) => type === 'rollback-executed')]).toEqual([
    [],
    'pass',
    isSent,
  ]);
});

test('a change that leaves the configuration as it was has an empty diff, and is not rolled back', async () => {
  const { repo, sent } = await guarded([{ commands: ['shutdown', 'no shutdown'], rollback: ['shutdown'] }]);
  const { id } = await repo.repair();
  expect(sent()).toEqual(wrapped('shutdown', 'no shutdown'));
  expect(repo.json('fault', 'show', id).config_diffs).toMatchObject([
    { hunks: [], accepted: ['shutdown', 'no shutdown'] },
  ]);
});

test.each([
  ['a stop', (repo) => repo.run('fault', 'stop', 'edge-1'), 'Stopped by'],
  ['a hold', (repo) => repo.run('fault', 'hold', 'edge-1', '--for', '1h', '--reason', 'cabling'), 'on hold'],
  ["someone else's edit", (_repo, device) => device.config.push('banner mine'), 'someone else has edited'],
  ['a failed read', () => '% Ambiguous command\n', 'Ambiguous command'],
])('after %s nothing is sent, and a rollback request is raised', async (_name, interfere, cause) => {
  const { repo, device, sent } = await guarded();
  device.replies['show health'] = async () => {
    const result = await interfere(repo, device);
    return typeof result === 'string' ? result : '';
  };
  const { state, message, id } = await repo.repair();
  expect([state, sent()]).toEqual(['escalated', wrapped('mtu 9000')]);
  expect(message).toMatch(new RegExp(`^Applied: mtu 9000\\..*${cause}.*A rollback request follows\\.$`));
  expect(await repo.reach('waiting')).toMatchObject([
    { rollback_of: id, approval: { commands: wrapped('no mtu 9000') } },
  ]);
});

test('after an unknown outcome, the rollback is sent once a person approves it [soak]', async () => {
  const { repo, device, sent, first } = await guarded();
  device.replies.end = () => (sent().length === 3 ? { hangUp: true } : undefined);
  expect((await repo.repair()).message).toContain('may or may not have run');
  expect(sent()).not.toContain('no mtu 9000');
  expect((await repo.run('fault', 'show', 'edge-1')).stdout).toContain('has an unknown outcome');
  expect((await approveRollback(repo)).message).toBe('Rolled back. The configuration is as it was before the repair.');
  expect(device.config).toEqual(first);
  repo.tend('fault', 'ack', '--all');
  expect(repo.tend('fault', 'show', 'edge-1').stdout).toContain('Rolled back. The configuration is as it was');
});

test('a later rollback is a new request, which is made again if the configuration was edited meanwhile [soak]', async () => {
  const { repo, device, sent } = await guarded();
  device.replies['show health'] = 'healthy\n';
  await repo.repair();
  device.config.push('banner mine');
  const { session_id: id } = repo.json('fault', 'rollback', 'edge-1');
  expect(repo.json('fault', 'rollback', 'edge-1').session_id).toBe(id);
  const [stale] = await repo.reach('waiting');
  await repo.serve();
  await repo.approve(stale);
  const [again] = await repo.reach('waiting');
  expect((await repo.run('fault', 'show', id)).stdout).toMatch(/\+banner mine[\s\S]*Warning: Someone else has edited/);
  expect(repo.tend('fault', 'show', id).stdout).toMatch(/The repair of (?!Rollback of).* is to be rolled back/);
  expect(sent()).toEqual(wrapped('mtu 9000'));
  await repo.approve(again);
  await repo.reach('escalated');
  expect(device.config.slice(2)).toEqual(['banner mine']);
  expect(repo.tend('fault', 'rollback', 'edge-1').stderr).toContain('no change left');
});

test('a resolved repair is saved with the line that its request showed, and a failure to save escalates [soak]', async () => {
  const { repo, device, sent } = await guarded([CHANGE], { save_config: true });
  device.replies['show health'] = 'healthy\n';
  const { state, log } = await repo.repair();
  expect([state, sent().at(-1)]).toEqual(['resolved', 'write memory']);
  expect(log).toContain('- save: write memory');
  device.replies['write memory'] = "Can't open configuration file\n";
  expect(await repo.repair()).toMatchObject({ state: 'escalated', message: expect.stringContaining('was not saved') });
});

test.each([
  ['an unset variable', { ...CHANGE, rollback: ['mtu {{ old_mtu }}'] }, 'nothing sets old_mtu'],
  ['a misspelt key', { commands: ['mtu 9000'], rolback: ['no mtu 9000'] }, 'rolback'],
  [
    'a variable that the alert lacks',
    { ...CHANGE, rollback: ['mtu {{ alert_vars.mtu }}'] },
    'in the rollback, variable',
  ],
])('a rollback with %s escalates before anything is sent', async (_name, change, cause) => {
  const { repo, sent } = await guarded([change]);
  expect(await repo.repair()).toMatchObject({ state: 'escalated', message: expect.stringContaining(cause) });
  expect(sent()).toEqual([]);
});

test('a change with a rollback is not sent if the configuration cannot be read, and one without is', async () => {
  const { repo, device, sent } = await guarded();
  device.replies['show running-config'] = 'Command authorization failed\n';
  expect([(await repo.repair()).message, sent()]).toEqual([
    expect.stringContaining('could not be taken back safely'),
    [],
  ]);
  repo.write({ [SETTINGS]: null });
  await repo.repair();
  expect(sent()).toEqual(wrapped('mtu 9000'));
});

test("someone else's edit between two changes is neither rolled back over nor saved [soak]", async () => {
  for (const health of ['healthy\n', '']) {
    const { repo, device, sent } = await guarded([CHANGE, { ...CHANGE, commands: ['speed 10'] }], {
      save_config: true,
    });
    device.replies['show health'] = health;
    const running = repo.launch(['fault', 'run', ALERT]);
    await repo.approve((await repo.reach('waiting'))[0]);
    const [second] = await repo.reach('waiting');
    device.config.push('banner mine');
    await repo.approve(second);
    expect((await running.done).stderr).toContain('edited');
    expect(sent()).toEqual([...wrapped('mtu 9000'), ...wrapped('speed 10')]);
  }
});

test('a rollback that has no effect can be asked for again [soak]', async () => {
  const { repo, device } = await guarded([{ ...CHANGE, rollback: ['no mtu 1500'] }]);
  device.replies['show health'] = 'healthy\n';
  await repo.repair();
  repo.tend('fault', 'rollback', 'edge-1');
  expect((await approveRollback(repo, 'escalated')).message).toContain('still as the change left it');
  expect(repo.tend('fault', 'rollback', 'edge-1').status).toBe(0);
});
