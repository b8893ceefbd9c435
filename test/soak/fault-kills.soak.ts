import { expect, test } from 'vitest';
import { ALERT, alertFor, BATCH, preload, withRouter } from '../support/faults.ts';
import { eventually } from '../support/waiting.ts';

test.each(['torn', 'after'])('a kill at any write to the journal (%s) never sends a change twice', async (when) => {
  const endings = [];
  for (let count = 1; ; count++) {
    const { repo, sent } = await withRouter();
    const running = repo.start(['fault', 'run', ALERT], { KILL_AT: `${count} ${when}` }, preload('kill-at.js'));
    let result = null;
    void running.done.then((done) => {
      result = done;
    });
    const request = await eventually(
      () => result ?? /approve (?<id>\S+) --digest (?<digest>\w+)/.exec(running.output.stderr).groups,
    );
    if (request.digest) await repo.approve({ id: request.id, approval: request });
    if ((await running.done).signal !== 'SIGKILL') break;

    const [killed] = await repo.sessions();
    if (!killed) continue;
    expect(['interrupted', 'waiting', 'resolved']).toContain(killed.state);
    const relay = await repo.serve();
    const session = await eventually(async () => {
      const [now] = await repo.sessions();
      if (now.state === 'waiting') await repo.approve(now);
      expect([
        /resolved|escalated/.test(now.state),
        now.has_runner,
        repo.read(now.file).includes('BUNDLE_GENERATED'),
      ]).toEqual([true, false, true]);
      return now;
    });
    await relay.kill();
    const log = repo.read(session.file);
    expect([log.match(/^## Session Summary/gm).length, log.match(/^# /gm).length]).toEqual([1, 1]);
    expect(sent()).toEqual(session.state === 'resolved' || sent().length > 0 ? BATCH : []);
    if (session.state === 'escalated') expect(session.message).toContain('It is not sent again');
    endings.push(session.state);
  }
  expect(endings.length).toBeGreaterThan(12);
  expect(endings.filter((state) => state === 'escalated')).toHaveLength(2);
});

test('approve racing deny, 100 times, gives one decision each time', async () => {
  const { repo, sent } = await withRouter();
  repo.useWorkflow([{ exec_cli: { command: 'clear slot {{ slot }}' } }], {
    eval_var: { var_name: 'slot', operator: 'ge', value: 0 },
  });
  const relay = await repo.serve();
  for (let slot = 0; slot < 100; slot++) await relay.post(alertFor({ slot }));
  const approved = [];
  for (const { id, approval } of await repo.reach('waiting', 100)) {
    const answers = ['approve', 'deny'].map(
      (verdict) =>
        repo.start(
          ['fault', verdict, id, '--digest', approval.digest],
          { MEETING: repo.path(`.git/${approval.id}`) },
          preload('meet.js'),
        ).done,
    );
    const [yes, no] = await Promise.all(answers);
    expect([yes.status, no.status].sort()).toEqual([0, 1]);
    expect((yes.status === 0 ? no : yes).stderr).toMatch(
      yes.status === 0 ? /already approved by / : /already denied by /,
    );
    if (yes.status === 0) approved.push(...approval.commands);
  }
  await Promise.all([repo.reach('resolved', approved.length), repo.reach('denied', 100 - approved.length)]);
  expect(sent().sort()).toEqual(approved.sort());
});
