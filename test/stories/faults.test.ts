import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alertFor, BATCH, FaultRepo, withRouter } from '../support/faults.ts';
import { runTend, TEND, temporaryFolder } from '../support/repo.ts';
import { frr } from '../support/router.ts';
import { openTend, start, stubEditor } from '../support/screen.ts';
import { withVendor } from '../support/vendors.ts';
import { eventually } from '../support/waiting.ts';

const SMALL = { args: ['faults'], columns: 80, rows: 24 };
const PAGE_DOWN = '\x1b[6~';

test('in the demo, a newcomer is told of the fault, approves it, and sees it resolved [soak]', async () => {
  const folder = join(temporaryFolder(), 'demo');
  const screen = start(process.execPath, [TEND, 'demo', folder], temporaryFolder(), { columns: 80, rows: 24 });
  await screen.sees('edge-1 waits for approval. Press 7');
  expect([screen.text(), screen.output]).toEqual([
    expect.stringMatching(/\[2 Review\(5\)\].*7 Faults\(1!\)/),
    expect.stringContaining('\x07'),
  ]);
  await screen.act('7', 'Send to edge-1 (simulated)');
  expect(screen.text()).toMatch(/1 Inbox.*9 Factory.*Demo: press a to approve, then 4/s);
  expect(screen.pane('Approval')).toMatch(
    /^MAJOR 203.0.113.2 on edge-1: A BGP neighbour was shut down .*1 configure terminal 2 router bgp 65001 3 no neighbor 203.0.113.2 shutdown 4 end NO ROLLBACK. Shutting the neighbour again would only keep it down. (! It is outside the change window. )?Line .* Why BGP state = Idle \(\d+ s ago\) Values .* KB \w+side the change window/,
  );
  expect(screen.pane('Sessions')).toContain('203.0.113.2 MAJOR waiting step 3');
  await screen.press('a', 'edge', 'enter');
  await screen.sees('Type edge-1 exactly');
  await screen.act('-1\r', 'press Enter again');
  await screen.act('enter', 'resolved');
  expect(screen.text()).not.toContain('press a to approve, then');
  await screen.act('t', 'Capture this session as a test?');
  await screen.act('y', 'It is a test of AD000101 now');
  await screen.press('s');
  await screen.act('enter', 'waiting');
  await screen.quit();
  await eventually(() =>
    expect(runTend(folder, ['fault', 'list', '--json']).stdout).not.toContain('"has_runner": true'),
  );
});

test('a request that arrives takes no key, and moves no selection [soak]', async () => {
  const { repo, sent } = await withRouter();
  const relay = await repo.serve();
  await relay.post(alertFor({ device_name: 'unlisted' }));
  const screen = await openTend(repo, SMALL);
  await screen.sees('escalated');
  await screen.press('enter', '/', 'y');
  await relay.post(alertFor());
  await screen.sees('waiting');
  await screen.press('es', 'enter');
  expect(screen.pane('Sessions')).toMatch(/edge-1 .* waiting .*› unlisted/);
  await screen.press('escape', 'escape', 'a');
  for (const key of ['a', 'y', 'enter']) await screen.press(...Array(10).fill(key));
  expect([(await repo.sessions())[0].state, sent()]).toEqual(['waiting', []]);

  await screen.press('escape', 'd', 'planned');
  await screen.act('enter', 'denied');
  await screen.press('1');
  expect(screen.text()).toContain('unlisted: BGP_NEIGHBOR_SHUTDOWN_FRR escalated');
  await screen.press('enter');
  await screen.act('A', 'Acknowledged');
  expect(screen.text()).toContain('[7 Faults]');
});

test('a request counts down, and no key that is held approves it [soak]', async () => {
  const { repo, sent } = await withRouter(frr(), {}, { approval_minutes: 5 });
  await (await repo.serve()).post(alertFor());
  const screen = await openTend(repo, SMALL);
  await screen.sees('a approves');
  const left = () => /Approval · (.+?) left/.exec(screen.text())[1];
  const first = left();
  await screen.until(() => left() !== first);
  expect(left()).toMatch(/^4\D/);

  const printable = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at));
  await screen.act('a', 'Type edge-1 to approve');
  for (const key of printable) await screen.press(key, key.repeat(30), 'enter', 'clearLine');
  await screen.press(...Array(30).fill('enter'));
  expect(screen.text()).toContain('Type edge-1 exactly');
  expect([(await repo.sessions())[0].state, sent()]).toEqual(['waiting', []]);
});

test("a device's output is shown as it came, with nothing taken for markup or obeyed [soak]", async () => {
  const marks = '[GREEN] [/b] *a* **b** _c_ __d__';
  const { repo } = await withRouter(
    frr((line) => (line === 'show clock' ? `${marks}\n\x1b]0;owned\x07\n` : undefined)),
  );
  repo.useWorkflow([]);
  const { id } = await repo.repair();
  const screen = await openTend(repo, { args: ['faults'], columns: 140 });
  await screen.sees('of output');
  await screen.press('enter', '/', 'green');
  await screen.act('enter', marks);
  const { output } = repo.start(['fault', 'tail', id]);
  await eventually(() => expect(output.stdout).toContain(marks));
  for (const text of [screen.output, output.stdout]) expect(text).not.toContain('\x1b]0;owned');
});

test('from another session, the name that follows `a` runs no commands [soak]', async () => {
  const { repo, sent } = await withRouter();
  const relay = await repo.serve();
  await relay.post(alertFor({ device_name: 'unlisted' }));
  const screen = await openTend(repo, SMALL);
  await screen.sees('escalated');
  await relay.post(alertFor());
  await screen.sees('1 request waits');
  await screen.press('a', ...'edge-1');
  await screen.sees('Type edge-1 to approve: edge-1');
  expect([screen.pane('Approval'), sent()]).toEqual([expect.stringContaining('NO ROLLBACK'), []]);
});

test('a long batch cannot be approved until all of it has been on screen [soak]', async () => {
  const { repo, sent } = await withRouter();
  const commands = [...Array(58).fill(' '), 'description a\u202Eb\u200Bc\u00A0d', `description${' '.repeat(90)}last`];
  repo.useWorkflow([{ config_cli: { commands } }]);
  await (await repo.serve()).post(alertFor());
  const screen = await openTend(repo, SMALL);
  await screen.sees('Not all is read');
  await screen.press('a', 'edge-1', 'enter', 'escape', 'tab', 'G');
  expect(screen.pane('Approval')).toContain('Not all is read');
  expect((await repo.sessions())[0].state).toBe('waiting');
  await screen.press('g', 'a');
  while (screen.pane('Approval').includes('Not all is read')) await screen.press(PAGE_DOWN);
  expect(screen.pane('Approval')).toMatch(
    /description a\\u\{202e\}b\\u\{200b\}c\\xa0d 61 description …↵ … last 62 end/,
  );
  await screen.press('edge-1');
  await screen.act('enter', 'resolved');
  expect(sent()).toEqual([BATCH[0], ...commands, 'end']);
});

test('if another answers first, the rest of the name runs no commands [soak]', async () => {
  const { repo } = await withRouter();
  const relay = await repo.serve();
  await relay.post(alertFor());
  const screen = await openTend(repo, SMALL);
  await screen.sees('a approves');
  await relay.kill();
  await screen.sees('No runner is alive');
  await screen.press('a', 'e');
  await repo.run('fault', 'deny', 'edge-1');
  await screen.sees('no longer open');
  await screen.press('d', 'g', 'e', '-', '1');
  await screen.act('enter', 'already denied by');
});

test("another agent's log is followed, folded and searched, and cannot be answered [soak]", async () => {
  const repo = new FaultRepo();
  const file = 'logs/troubleshooting/2026-07-01T08-15-03Z-INC-1-AD000002-edge-7.md';
  repo.write({
    [file]:
      '# Troubleshooting session: INC-1 / AD000002 on edge-7\n\n## 2026-07-01T08:15:41Z — STEP_COMPLETE\n- step_id: 1\n- step_name: confirm\n```\nState is *Idle*\n```\n',
  });
  const screen = await openTend(repo, { args: ['faults'] });
  await screen.sees('▸ 1 line of output');
  await screen.press('enter', '/', 'idle');
  await screen.act('enter', 'State is *Idle*');
  appendFileSync(repo.path(file), '\n## 2026-07-01T08:16:10Z — AWAITING_APPROVAL\n- commands: no shutdown\n');
  await screen.sees('a approves');
  await screen.act('x', 'not run from this clone');
});

test('the editor gets every typed byte while the log grows, and the screen comes back with the new lines', async () => {
  const repo = new FaultRepo();
  const file = 'logs/troubleshooting/2026-07-01T08-15-03Z-INC-1-AD000002-edge-7.md';
  const note = (text) => `\n## 2026-07-01T08:15:41Z — NOTE\n${text}\n`;
  repo.write({ [file]: `# Troubleshooting session: INC-1 / AD000002 on edge-7\n${note('at the start')}` });
  const heard = join(temporaryFolder(), 'heard');
  const editor = stubEditor(`stty raw -echo; echo ready; dd bs=1 count=200 of='${heard}' 2>/dev/null; stty sane`);
  const screen = await openTend(repo, { args: ['faults'], env: { EDITOR: editor } });
  await screen.sees('at the start');
  screen.send('e');
  await screen.sees('ready');
  const typed = 'quote text'.repeat(20);
  for (const [at, character] of [...typed].entries()) {
    appendFileSync(repo.path(file), note(`entry ${at}`));
    screen.send(character);
    await new Promise(setImmediate);
  }
  await screen.sees('entry 199');
  expect(readFileSync(heard, 'utf8')).toBe(typed);
  expect(screen.text()).toMatch(/^.*\[7 Faults.*\n╭[\s\S]*\? help$/);
});

async function following(text) {
  const repo = new FaultRepo();
  const path = repo.path('plain.log');
  writeFileSync(path, text);
  const screen = await openTend(repo, { ...SMALL, args: ['faults', 'plain.log'] });
  await screen.sees('following');
  await screen.press('#');
  const shown = () =>
    screen
      .text()
      .split('\n')
      .slice(2, -3)
      .map((row) => row.slice(4, -1).trimEnd())
      .join('\n')
      .trim();
  return { screen, path, shown, shows: (wanted) => screen.until(() => shown() === wanted, wanted) };
}

test('the view equals the file, however it is changed [soak]', async () => {
  const { screen, path, shows } = await following('one\ntw');
  await shows('one\ntw');
  appendFileSync(path, Buffer.from('o 漢').subarray(0, -1));
  await shows('one\ntwo');
  appendFileSync(path, Buffer.from('漢').subarray(-1));
  await screen.sees('two 漢');
  for (const [change, text] of [
    [(next) => writeFileSync(path, next), 'cut'],
    [(next) => writeFileSync(path, next, { flag: 'r+' }), 'new'],
    [(next) => writeFileSync(path, next, { flag: 'r+' }), 'longer'],
    [(next) => [renameSync(path, `${path}.1`), writeFileSync(path, next)], 'rotated'],
    [(next) => [writeFileSync(`${path}.2`, next), renameSync(`${path}.2`, path)], 'replaced'],
  ]) {
    change(`${text}\n`);
    await shows({ rotated: 'longer\nrotated', replaced: 'longer\nrotated\nreplaced' }[text] ?? text);
  }
  appendFileSync(path, '\x1b[2J\x1b]52;c;x\x07\r\b[GREEN]\n');
  await shows('longer\nrotated\nreplaced\n\\x1b[2J\\x1b]52;c;x\\x07\\r\\x08[GREEN]');
});

test('half a character is forgotten when the file is cut [soak]', async () => {
  const { path, shows } = await following(Buffer.from('a longer line 漢').subarray(0, -1));
  await shows('a longer line');
  writeFileSync(path, 'écrit\n');
  await shows('écrit');
});

test("a log's control bytes are spelled out, and change nothing around its pane [soak]", async () => {
  const { screen, path, shows } = await following('first\n');
  await shows('first');
  const around = () => {
    const rows = screen.text().split('\n');
    return [rows[0], rows.slice(1, -2).map((row) => [row[0], row.length, row.at(-1)]), rows.at(-1)];
  };
  const before = around();
  const obeyed = [];
  for (const code of [0, 2, 52]) screen.terminal.parser.registerOscHandler(code, (data) => obeyed.push(data) > 0);
  appendFileSync(path, '\x1b[H\x1b[2J\x1b]0;title\x07\x1b]52;c;eA==\x07\n\x1b[8mhidden\x9b2J\b\b\r*a* _b_\n');
  await shows(
    'first\n\\x1b[H\\x1b[2J\\x1b]0;title\\x07\\x1b]52;c;eA==\\x07\n\\x1b[8mhidden\\x9b2J\\x08\\x08\\r*a* _b_',
  );
  expect([around(), obeyed]).toEqual([before, []]);
});

test('a search ignores the case of any letter, and a file that is removed is not said to be followed [soak]', async () => {
  const { screen, path } = await following(`Échec (a.b)\n${'other\n'.repeat(100)}`);
  await screen.press('/', 'éCHEC (a.');
  await screen.act('enter', 'Échec (a.b)');
  rmSync(path);
  await screen.sees('no such file now');
  writeFileSync(path, 'back\n');
  await screen.sees('paused, rotated, 1 new line');
});

test('a view that was scrolled back stays put, and counts what arrives [soak]', async () => {
  const lines = (from, count) =>
    Array.from(
      { length: count },
      (_, at) => `line ${from + at} ${'.'.repeat(50)} tail ${from + at} ${'.'.repeat(50)}\n`,
    ).join('');
  const { screen, path, shown } = await following(lines(0, 100));
  await screen.press('k', 'k', 'l');
  const before = shown();
  appendFileSync(path, lines(100, 50_000));
  await screen.sees('paused, 50,000 new lines');
  expect([shown(), before.includes('line')]).toEqual([before, false]);
  await screen.press('/', 'TAIL 31337 ');
  await screen.act('enter', 'tail 31337');
  await screen.act('G', 'tail 50099');
});

test('the end of a 5 MB line is reached, wrapped or not [soak]', async () => {
  const { screen } = await following(`start${'é'.repeat(2_500_010)}END\n`);
  await screen.act('w', 'éEND');
  await screen.act('g', 'starté');
  await screen.press('w', '/', 'END');
  await screen.act('enter', 'éEND');
});

test('an engineer holds a device, releases it, approves with a reason, sees the diff and asks for the rollback [soak]', async () => {
  const { repo, device, first } = await withVendor('frr', {}, { reason_outside_window: true });
  repo.write({ 'kb/wiki/business-rules/Freezes.md': '# Freezes\n\n- Every year, Jan 1 to Dec 31\n' });
  repo.useGuardedChange([{ commands: ['mtu 9000'], rollback: ['no mtu 9000'] }]);
  device.replies['show health'] = 'healthy\n';
  await (await repo.serve()).post(alertFor());
  const screen = await openTend(repo, { args: ['faults'], columns: 100, rows: 30 });
  await screen.sees('Change freeze');
  await screen.press('p', 'cabling', 'tab', 'tab');
  await screen.act('enter', 'is on hold by');
  await screen.press('a', 'edge-1');
  await screen.act('enter', 'Not done');
  await screen.press('escape');
  await screen.act('P', 'End a hold?');
  await screen.act('y', 'Released edge-1');
  for (const ending of ['It is well', 'Rolled back']) {
    await screen.press('a', 'edge-1');
    await screen.act('enter', 'It needs a reason');
    await screen.press('outage');
    await screen.act('enter', ending);
    await screen.act('c', 'Accepted lines');
    expect(screen.pane('Configuration')).toMatch(/Before.*After.*[-+] mtu 9000/);
    if (ending === 'It is well') await screen.act('b', 'The rollback waits');
  }
  expect(device.config).toEqual(first);
});
