import { expect, test } from 'vitest';
import { openRepo } from '../../src/base/git/repo.ts';
import { digestOf, recordFirstDecision } from '../../src/fault/state/answers.ts';
import { SessionStore } from '../../src/fault/state/store.ts';
import { ALERT, withRouter } from '../support/faults.ts';
import { TestRepo } from '../support/repo.ts';

test('the runner sends nothing for a stored approval of other commands [soak]', async () => {
  const { repo, sent } = await withRouter();
  const running = repo.launch(['fault', 'run', ALERT, '--json']);
  const [{ id }] = await repo.reach('waiting');
  const decision = { verdict: 'approve', by: 'operator', via: 'cli', at: Date.now(), digest: '0'.repeat(16) };
  recordFirstDecision(new SessionStore(await openRepo(repo.root)), id, { number: 1 }, decision);
  expect(JSON.parse((await running.done).stdout)).toMatchObject({
    state: 'escalated',
    message: expect.stringContaining('for other commands'),
  });
  expect(sent()).toEqual([]);
});

test('a digest covers the way to the device, so an approval does not pass to another address', () => {
  const device = { via: 'ssh', host: '192.0.2.1', port: 22 };
  const devices = [device, { ...device, via: 'radkit' }, { ...device, host: '192.0.2.2' }, { ...device, port: 23 }];
  const digests = devices.map((each) =>
    digestOf({ alert: { device_hostname: 'edge-1' }, device: each }, 'id', ['end']),
  );
  expect(new Set(digests).size).toBe(devices.length);
});

test('the second of two decisions that are stored at once is told of the first', async () => {
  const store = new SessionStore(await openRepo(new TestRepo().root));
  const decide = (verdict) =>
    recordFirstDecision(store, 'INC-1', { number: 1 }, { verdict, by: 'operator', via: 'cli', at: 0 });
  expect([decide('deny').verdict, decide('approve').verdict]).toEqual(['deny', 'deny']);
});
