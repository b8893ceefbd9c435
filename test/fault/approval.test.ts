import { expect, test } from 'vitest';
import { openRepo } from '../../src/base/git/repo.ts';
import { recordFirstDecision } from '../../src/fault/state/answers.ts';
import { SessionStore } from '../../src/fault/state/store.ts';
import { ALERT, withRouter } from '../support/faults.ts';

test('the runner sends nothing for a stored approval of other commands', async () => {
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
