import { PSU_LINE } from '../../../support/artifacts.ts';
import { ALERT, withRouter } from '../../../support/faults.ts';
import { withVendor } from '../../../support/vendors.ts';
import { startEmptyService } from '../demo.ts';

/** Starts a repair, and returns once it waits for approval. */
async function waitingRepair(repo) {
  const running = repo.start(['fault', 'run', ALERT, '--json']);
  const [session] = await repo.reach('waiting');
  return { session, done: running.done };
}

async function repairs(record, repo) {
  const run = record.in(repo);
  await run('fault run', 'a dry run', ALERT, '--dry-run');
  await run('fault run', 'no such file', 'nowhere.json');

  const denied = await waitingRepair(repo);
  await run('fault list', 'a request waits');
  await run('fault show', 'a request waits', denied.session.id);
  await run('fault approve', 'no digest', denied.session.id);
  await run('fault approve', 'another digest', denied.session.id, '--digest', '0123456789abcdef');
  await run('fault deny', 'another digest', denied.session.id, '--digest', '0123456789abcdef');
  await run('fault deny', 'a request waits', denied.session.id, '--reason', 'planned work');
  record.result('fault run', 'denied', await denied.done);
  await run('fault approve', 'too late', denied.session.id, '--digest', denied.session.approval.digest);
  await run('fault deny', 'too late', denied.session.id);

  const stopped = await waitingRepair(repo);
  await run('fault stop', 'a request waits', stopped.session.id);
  record.result('fault run', 'stopped', await stopped.done);

  const { session, done } = await waitingRepair(repo);
  await run('fault approve', 'a request waits', session.id, '--digest', session.approval.digest);
  record.result('fault run', 'resolved', await done);

  await run('fault run', 'escalated', ALERT, '--device', 'unlisted');
  await run('fault ack', 'all', '--all');
  await run('fault list', 'all are over');
  const { status, stdout } = await repo.run('fault', 'tail', session.id, '--no-follow', '--json');
  record.result('fault tail', 'a session', { status, stdout: stdout.split('\n')[0] });
}

async function relay(record, repo, router) {
  const run = record.in(repo);
  await run('fault send', 'no relay', ALERT);
  await run('fault send', 'a dry run', ALERT, '--dry-run');
  const server = await repo.serve({ WEBHOOK_SECRET: 'open-sesame' });
  record.output('fault serve', JSON.parse(server.output.stdout));
  await run('fault serve', 'the port is in use', '--port', new URL(server.url).port);
  await run('fault send', 'the relay refuses', ALERT);
  const withSecret = record.in(repo, { WEBHOOK_SECRET: 'open-sesame' });
  await withSecret('fault send', 'no signature fits', PSU_LINE);
  await withSecret('fault send', 'accepted', ALERT);
  record.exit('fault serve', 'interrupted', (await server.kill('SIGINT')).status);
  await run('fault send', 'the relay is down', ALERT, '--api', server.url);

  const login = ['--host', '127.0.0.1', '--port', `${router.port}`, '--user', 'netops', '--platform', 'frr'];
  await run('fault device add', 'its host key', 'edge-2', ...login, '--host-key', router.fingerprint);
  await run('fault hold', 'a device', 'edge-2', '--for', '2h', '--reason', 'A new card');
  await run('fault device list', 'two devices');
  await run('fault release', 'a held device', 'edge-2');
  await run('fault device remove', 'a device', 'edge-2');
}

async function rollback(record) {
  const { repo, device } = await withVendor('frr');
  const run = record.in(repo);
  repo.useGuardedChange([{ commands: ['mtu 9000'], rollback: ['no mtu 9000'] }]);
  device.replies['show health'] = 'healthy\n';
  const { id } = await repo.repair();
  await run('fault note', 'a session', id, 'Ticket 4711');
  await run('fault rollback', 'a change', 'edge-1');
  await run('fault hold', 'a device', 'edge-1', '--for', '2h', '--reason', 'A new card');
  await run('fault list', 'a rollback waits');
  await run('fault handover', 'a shift');
}

export async function fault(record) {
  const OPENCODE_URL = await startEmptyService();
  const observe = async (scenario) => {
    const { repo, router } = await withRouter();
    Object.assign(repo.env, { OPENCODE_URL });
    await scenario(record, repo, router);
  };
  await Promise.all([observe(repairs), observe(relay), rollback(record)]);
}
