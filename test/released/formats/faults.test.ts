// The fixture has eight sessions, each on a simulated device that is named after what happened to it.
import { describe, expect, test } from 'vitest';
import { Fixture, RELEASES, stillRunning, withRunners } from './fixture.ts';

const BATCH = ['configure terminal', 'router bgp 65001', 'no neighbor 203.0.113.2 shutdown', 'end'];
// This is the workflow's own message. It holds a value that was read before the change.
const RESOLVED = { state: 'resolved', message: '203.0.113.2 is up in AS 65001.' };

const byDevice = (sessions) => Object.fromEntries(sessions.map((session) => [session.device, session]));
const sessionsIn = (repo) => byDevice(repo.json('fault', 'list').sessions);

describe.each(RELEASES)('the fault sessions of %s', (release) => {
  test('are listed in the states that they were left in', () => {
    expect(sessionsIn(new Fixture(release, 'faults'))).toMatchObject({
      finished: { ...RESOLVED, alert_def_id: 'AD000001' },
      waiting: { state: 'waiting', approval: { commands: BATCH }, repeats: 1, has_runner: false },
      approved: { state: 'interrupted' },
      denied: { state: 'denied', message: expect.stringContaining('operator') },
      stopped: { state: 'escalated', acknowledged: false, message: expect.stringContaining('operator') },
      acknowledged: { state: 'escalated', acknowledged: true },
      reading: { state: 'interrupted' },
      sending: { state: 'interrupted' },
    });
  });

  test('can be shown, followed and captured as a test once they are finished', () => {
    const repo = new Fixture(release, 'faults');
    const { id, file } = sessionsIn(repo).finished;
    expect(repo.json('fault', 'show', id)).toMatchObject(RESOLVED);
    expect(repo.tend('fault', 'tail', id)).toMatchObject({ status: 0, stdout: repo.read(file) });

    const captured = repo.json('ia', 'capture', id, '--yes');
    expect(captured).toMatchObject({ applied: true, warnings: [] });
    expect(Object.values(repo.json('ia', 'test')).flat()).toMatchObject([
      { name: captured.test, actual_outcome: 'resolution', actual_step_path: ['1', '2'], diffs: [] },
    ]);
  });

  test('are resumed by a new runner, and no change is sent twice or without approval [soak]', async () => {
    const repo = withRunners(new Fixture(release, 'faults'));
    const before = sessionsIn(repo);
    const oldLogs = Object.values(before).map(({ file }) => [file, repo.read(file)]);
    const relay = await repo.serve();

    await relay.post({ result: { alert_def_id: 'AD000001', device_name: 'waiting', neighbor_ip: '203.0.113.2' } });
    const asking = byDevice(await repo.reach('waiting', 2));
    expect(asking).toMatchObject({
      waiting: { id: before.waiting.id, approval: before.waiting.approval, repeats: 2 },
      reading: { id: before.reading.id, approval: { commands: BATCH } },
    });
    for (const session of Object.values(asking)) expect(await repo.approve(session)).toMatchObject({ status: 0 });

    await repo.reach('resolved', 4);
    await repo.reach('escalated', 3);
    const after = await repo.sessions();
    expect(after).toHaveLength(oldLogs.length);
    expect(byDevice(after)).toMatchObject({
      waiting: RESOLVED,
      approved: RESOLVED,
      reading: RESOLVED,
      denied: { state: 'denied' },
      stopped: { state: 'escalated' },
      sending: { state: 'escalated' },
    });
    for (const [file, log] of oldLogs) expect(repo.read(file).slice(0, log.length)).toBe(log);
    expect(repo.read(before.denied.file)).toContain('Not during the day.');
  });

  test('expire when their time is up', () => {
    const repo = new Fixture(release, 'faults');
    const { id, approval } = sessionsIn(repo).waiting;
    repo.env.CLOCK_SHIFT_MS = String(repo.clockShiftMs + 31 * 60_000);
    expect(repo.tend('fault', 'approve', id, '--digest', approval.digest)).toMatchObject({ status: 1 });
    expect(sessionsIn(repo).waiting.state).toBe('expired');
  });

  test('stay with a runner of that release that is still alive', () => {
    const repo = new Fixture(release, 'faults');
    const claim = `.git/tend/faults/sessions/${sessionsIn(repo).reading.id}/claim-1.json`;
    repo.write({ [claim]: JSON.stringify(stillRunning(JSON.parse(repo.read(claim)))) });
    expect(sessionsIn(repo).reading).toMatchObject({ state: 'running', has_runner: true });
  });
});
