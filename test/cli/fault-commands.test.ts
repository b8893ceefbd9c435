import { expect, test } from 'vitest';
import { ALERT, alertFor, BATCH, FaultRepo, withRouter } from '../support/faults.ts';
import { TEND } from '../support/repo.ts';
import { start } from '../support/screen.ts';

const PROMPT = 'Type edge-1 to approve';

async function running() {
  const { repo, sent } = await withRouter();
  const terminal = start(process.execPath, [TEND, 'fault', 'run', ALERT], repo.root, { env: repo.env });
  return { repo, sent, terminal };
}

test('a name that was entered before the commands were shown approves nothing [soak]', async () => {
  const { repo, sent, terminal } = await running();
  terminal.send('edge-1\r');
  await terminal.sees(PROMPT);
  expect([(await repo.sessions())[0].state, sent()]).toEqual(['waiting', []]);
  terminal.send('edge-1\r');
  await terminal.sees('resolved');
  expect(sent()).toEqual(BATCH);
});

test('an answer from elsewhere ends the prompt, and the log goes on below it [soak]', async () => {
  const { repo, terminal } = await running();
  await terminal.sees(PROMPT);
  await repo.run('fault', 'deny', 'edge-1');
  await terminal.sees('denied  logs/');
  expect(terminal.text()).toMatch(/reason to deny: *\n/);
});

test('a dry run refuses what the command would, and approving without a digest says where it is [soak]', async () => {
  const { repo } = await withRouter();
  const relay = await repo.serve();
  await relay.post(alertFor());
  await relay.post(alertFor({ device_name: 'unlisted' }));
  await repo.reach('waiting');
  await repo.reach('escalated');
  for (const [args, status, words] of [
    [['stop', 'unlisted', '--dry-run'], 1, 'has already ended'],
    [['ack', 'edge-1', '--dry-run'], 1, 'is still waiting'],
    [['ack', 'unlisted', 'edge-1'], 1, 'is still waiting'],
    [['approve', 'edge-1'], 2, '`tend fault show edge-1`'],
    [['ack', '--all', '--dry-run'], 0, 'unlisted would be acknowledged'],
  ])
    expect(await repo.run('fault', ...args)).toMatchObject({ status, stderr: expect.stringContaining(words) });
});

test('a log line is read without its colours', async () => {
  const repo = new FaultRepo();
  const line = JSON.parse(repo.read(ALERT)).result._raw;
  const { stdout } = await repo.run('fault', 'send', '--dry-run', line.replace('edge-1', '\x1b[01;31m\x1b[K$&\x1b[m'));
  expect(JSON.parse(stdout).result).toMatchObject({ device_name: 'edge-1', _raw: line });
});

test('the demo is not made in a file', async () => {
  expect((await new FaultRepo().run('demo', ALERT)).stderr).toContain('this is a file');
});

test('with no relay of its own, an alert goes nowhere', async () => {
  const { repo } = await withRouter();
  const { status, stderr } = await repo.run('fault', 'send', ALERT);
  expect([status, stderr]).toEqual([1, expect.stringContaining('no relay serves this repository')]);
});

test("a variable that nearly has the name of the alert's is doubted", async () => {
  const { repo } = await withRouter();
  const said = async (pair) => (await repo.run('fault', 'send', ALERT, '--dry-run', '--var', pair)).stderr;
  expect(await said('neighbour_ip=192.0.2.9')).toContain("neighbour_ip does not replace the alert's neighbor_ip");
  expect(await said('neighbor_ip=192.0.2.9')).toBe('');
});
