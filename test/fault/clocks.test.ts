import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recentLogs } from '../../src/fault/devices/recent-logs.ts';
import { ALERT, FaultRepo, withRouter } from '../support/faults.ts';

const stamp = (at) => new Date(at).toUTCString().replace(/\w+, (\d+) (\w+) \d+ (\S+) GMT/, '$2 $1 $3');
const clock = (at, zone) =>
  new Date(at).toUTCString().replace(/(\w+), (\d+) (\w+) (\d+) (\S+) GMT/, `*$5.120 ${zone} $1 $3 $2 $4`);
const HOUR = 3_600_000;

function logsAt(present, shown, { zone = '', ...settings } = {}) {
  const log = `${stamp(present - 600_000)}${zone}: %LINK-3-UPDOWN: old\n${stamp(present - 5000)}${zone}: %LINK-3-UPDOWN: new\n`;
  const device = { read: async (command) => (command === 'show logging' ? log : shown) };
  return recentLogs({ name: 'r1', settings: { log_command: 'show logging', ...settings }, device }, '.', 60);
}

test.each([
  ['was never set', Date.UTC(1993, 2, 1, 4), 'UTC', {}],
  ['is in the zone that its log names', Date.now() - 5 * HOUR, 'EST', { zone: ' EST' }],
])('the window counts back from a clock that %s', async (_name, present, zone, options) => {
  expect((await logsAt(present, clock(present, zone), options)).match(/old|new/g)).toEqual(['new']);
});

test.each([
  ['Junos', (at) => `Current time: ${new Date(at).toISOString().slice(0, 19).replace('T', ' ')} UTC\n`],
  ['EOS', (at) => `Mon ${stamp(at)} 1999\nTimezone: UTC\n`],
])("%s's way of telling the time is read", async (_name, shown) => {
  const present = Date.UTC(1999, 10, 8, 4);
  expect((await logsAt(present, shown(present))).match(/old|new/g)).toEqual(['new']);
});

test('local time with no zone in the log is refused until its offset is set', async () => {
  const present = Date.now() - 5 * HOUR;
  await expect(logsAt(present, clock(present, 'EST'))).rejects.toThrow('log_utc_offset');
  expect((await logsAt(present, clock(present, 'EST'), { log_utc_offset: -5 })).match(/old|new/g)).toEqual(['new']);

  const repo = new FaultRepo();
  repo.write({ 'syslog.log': `${stamp(present)} r1 %LINK-3-UPDOWN: new\n` });
  utimesSync(repo.path('syslog.log'), new Date(), new Date(present + 5 * HOUR));
  await expect(recentLogs({ name: 'r1', settings: { log_file: 'syslog.log' } }, repo.root, 60)).rejects.toThrow(
    'local time',
  );
});

test('the recheck still sees a log line that has since grown older than its window', async () => {
  const { repo, sent } = await withRouter(undefined, { log_file: 'syslog.log' });
  repo.write({ 'syslog.log': `${new Date().toISOString()} edge-1 port 7 is stuck\n` });
  const outputs = [{ name: 'port', source: 'result.groups[0]', type: 'string' }];
  repo.useWorkflow([{ exec_cli: { command: 'clear port {{ port }}' } }], {
    eval_logs: { lookback_time: 60, pattern: 'port (\\d)', outputs },
  });
  let shift = 0;
  repo.now = () => Date.now() + shift;
  const running = repo.launch(['fault', 'run', ALERT]);
  const [session] = await repo.reach('waiting');
  shift = 600_000;
  await repo.approve(session);
  expect([(await running.done).status, sent()]).toEqual([0, ['clear port 7']]);
});
