import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { FaultRepo } from '../support/faults.ts';
import { startRouter } from '../support/router.ts';

const CORPUS = join(process.env.TEND_CORPUS, 'fault-intelligence');
const BUNDLE =
  'intelligence-artifacts/AD000002-bgp-neighbor-admin-shutdown-xr/tests/RAW000002-BGP_NEIGHBOR_ADMIN_SHUTDOWN_REPAIR.tests.yml';

test("the real IOS XR group runs live from Splunk's own alert, with its 60 s wait", { timeout: 150_000 }, async () => {
  const repo = new FaultRepo();
  for (const folder of ['intelligence-artifacts', 'kb']) {
    rmSync(repo.path(folder), { recursive: true });
    cpSync(join(CORPUS, folder), repo.path(folder), { recursive: true });
  }
  // The stand-in says what the group's own first test says a router does.
  const [{ responses, alert_payload: payload }] = parse(readFileSync(join(CORPUS, BUNDLE), 'utf8')).tests;
  const { result } = JSON.parse(readFileSync(join(CORPUS, 'alerts/splunk-AD000002.json'), 'utf8'));
  const adapted = (text) => text.replaceAll(payload.alert_vars.neighbor_ip, result.neighbor_ip);
  let isCommitted = false;
  const answer = (line) => {
    isCommitted ||= line === 'commit';
    const response = responses.find(
      ({ step_id: step, command }) => adapted(command) === line && (step === '4') === isCommitted,
    );
    return line.startsWith('show') ? adapted(response?.output.replace(/\n?$/, '\n') ?? '% Invalid input\n') : '';
  };
  const router = await startRouter(answer, { name: 'RP/0/RP0/CPU0:xr-43' });
  repo.useRouter(router, {}, undefined, 'xr-43');

  const { state, id, log } = await repo.repair(join(CORPUS, 'alerts/splunk-AD000002.json'));
  expect(state).toBe('resolved');
  expect(router.lines.filter((line) => !/^(show|terminal) /.test(line))).toEqual([
    'configure terminal',
    expect.stringMatching(/^router bgp \d+$/),
    ' neighbor 172.20.20.18',
    '  no shutdown',
    'commit',
    'end',
  ]);
  expect(log).toMatch(/- change_window_active: (true|false)\n/);
  expect(repo.json('ia', 'capture', id, '--yes').warnings).toEqual([]);
  expect(repo.tend('ia', 'test').status).toBe(0);
});
