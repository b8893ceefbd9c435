import { expect, test } from 'vitest';
import { ALERT, alertFor, BATCH, preload, REPAIR, withRouter } from '../support/faults.ts';

test('an answer that comes before the runner has begun to wait is carried out once', async () => {
  const { repo, sent } = await withRouter();
  const running = repo.start(['fault', 'run', ALERT], {}, preload('answer-at-once.js'));
  const [session] = await repo.reach('resolved');
  expect([(await running.done).status, sent()]).toEqual([0, BATCH]);
  expect(repo.read(session.file).match(/— APPROVED/g)).toHaveLength(1);
});

test('of two runners, one takes a session up', async () => {
  const { repo, sent } = await withRouter();
  const first = await repo.serve();
  await first.post(alertFor());
  const [session] = await repo.reach('waiting');
  await first.kill();
  await repo.approve(session);
  await Promise.all([repo.serve(), repo.serve()]);
  await repo.reach('resolved');
  expect(sent().filter((line) => line === REPAIR)).toHaveLength(1);
  expect(repo.read(session.file).match(/— RESUMED/g)).toHaveLength(1);
});
