import { expect, onTestFinished, test, vi } from 'vitest';
import { FaultRepo, withRouter } from '../support/faults.ts';
import { frr } from '../support/router.ts';

/** This is far less than any of these inputs. */
const CAPPED = { NODE_OPTIONS: '--max-old-space-size=96' };

const logOf = (megabytes) => {
  const line = `${new Date().toISOString()} edge-1 bgpd[640]: %ADJCHANGE: neighbor 203.0.113.2 in vrf default Up\n`;
  return line.repeat((megabytes * 1024 * 1024) / line.length);
};

test.each([
  ['output', { log_command: 'show logging' }, 17, 'over the limit of 16 MB'],
  ['log file', { log_file: 'syslog' }, 33, 'over the limit of 32 MB'],
])("a device's %s past the limit escalates, in little memory [soak]", async (_name, device, megabytes, message) => {
  const log = logOf(megabytes);
  const { repo } = await withRouter(
    frr((line) => (line === 'show logging' ? log : undefined)),
    device,
  );
  repo.useWorkflow([], { eval_logs: { lookback_time: 600, pattern: 'FAN' } });
  repo.write({ syslog: log });
  vi.stubEnv('NODE_OPTIONS', CAPPED.NODE_OPTIONS);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await repo.repair()).toMatchObject({ state: 'escalated', message: expect.stringContaining(message) });
});

test('the relay refuses a body past its limit, in little memory [soak]', async () => {
  const relay = await new FaultRepo().serve(CAPPED);
  const answer = await relay.post(' '.repeat(120 * 1024 * 1024)).catch(() => ({ code: 'hung up' }));
  expect([413, 'hung up']).toContain(answer.code);
  expect(await relay.get('/sessions')).toEqual({});
});
