import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from '../../src/fault/log/mask.ts';
import { parseLog } from '../../src/fault/log/parse.ts';
import { loggedSession } from '../../src/fault/log/read.ts';
import { LogFile } from '../../src/fault/viewer/log-file.ts';
import { FaultRepo } from '../support/faults.ts';
import { temporaryFolder } from '../support/repo.ts';
import { eventually } from '../support/waiting.ts';

const HEADER = '# Troubleshooting session: INC-9 / AD000002 on edge-7-b\n\n- incident_id: INC-9\n\n';
const at = (event, body = '') => `## 2026-07-01T08:16:10Z — ${event}\n${body}\n`;
const read = (text) => loggedSession(parseLog(text), '2026-07-01T08-15-03Z-INC-9-AD000002-edge-7-b');
const ASKED = at('AWAITING_APPROVAL');

test.each([
  ['running', at('STEP_COMPLETE')],
  ['waiting', ASKED + at('WEBEX_STEP_PROGRESS')],
  ['waiting', '  ## 2026-07-01T08-16-10Z - awaiting-approval (step 3)\r\n'],
  ['waiting', `${ASKED}## 2026-07-01T08:17:00Z — APPROVED`],
  ['running', `${ASKED}   ## 2026-07-01T08:17:00Z – AUTO_APPROVE_WARNING\n`],
  ['escalated', at('WEBEX_ESCALATION')],
  ['failed', at('workflow failure')],
  ['resolved', `${at('BUNDLE_GENERATION_FAILED')}## Session Summary\n- **outcome**: Resolved\n`],
  ['denied', `${ASKED}${at('DENIED')}## Session Summary\n- **outcome:** escalated\n`],
])("another agent's log is %s after %j", (state, text) => {
  expect(read(`\uFEFF${HEADER}${text}`)).toMatchObject({
    state,
    device: 'edge-7-b',
    alertId: 'AD000002',
    incidentId: 'INC-9',
  });
  expect(read(text)).toMatchObject({ state, device: 'edge-7-b' });
});

test.each([
  at('AWAITING_APPROVAL', '- commands: router bgp 1; no shutdown'),
  at('AWAITING_APPROVAL', '- commands: ["router bgp 1", "no shutdown"]'),
  at('AWAITING_APPROVAL', '- command: `router bgp 1`, `no shutdown`'),
  at('APPROVAL_NEEDED', '- proposed_commands:\n  - router bgp 1\n  - `no shutdown`') + ASKED,
  at('APPROVAL_NEEDED', '```\nrouter bgp 1\nno shutdown\n```') + ASKED,
])('its commands are found in %j', (text) => {
  expect(read(HEADER + text).commands).toEqual(['router bgp 1', 'no shutdown']);
});

test.each([
  'enable secret 5 Zq9xw',
  'username a privilege 15 password 7 Zq9xw',
  ' neighbor 192.0.2.1 password Zq9xw',
  '  password encrypted Zq9xw',
  'snmp-server community Zq9xw RO',
  'set snmp community Zq9xw authorization read-only',
  'snmp-server user a b auth md5 0xZq9xw priv 0xZq9xw localizedkey',
  'snmp-server host 192.0.2.1 traps version 2c Zq9xw',
  'snmp-server user a b v3 auth sha Zq9xw priv aes 128 Zq9xw',
  'tacacs-server host 192.0.2.1 key 7 Zq9xw',
  'crypto isakmp key Zq9xw address 192.0.2.1',
  ' key 7 Zq9xw',
  ' key-string password Zq9xw',
  ' ip ospf message-digest-key 1 md5 7 Zq9xw',
  'ntp authentication-key 1 md5 Zq9xw 7',
  ' standby 1 authentication Zq9xw',
  '{"password": "Zq9xw"}',
  'hash $6$salt$Zq9xw',
  ' isis password md5 Zq9xw',
  '  hello-password hmac-md5 encrypted Zq9xw',
  '  lsp-password text encrypted Zq9xw',
  '  pre-shared-key address 192.0.2.1 key Zq9xw',
  ' client 192.0.2.1 server-key 7 Zq9xw',
  ' path ftp://backup:Zq9xw@192.0.2.1/edge',
  '    key 1 -- text "Zq9xw"',
  'Community SecurityName: Zq9xw',
  '-----BEGIN RSA PRIVATE KEY-----\nZq9xw\n-----END RSA PRIVATE KEY-----',
])('%j is masked', (line) => {
  expect(new Masker().maskOutput(line)).not.toContain('Zq9xw');
});

test.each([
  'service password-encryption',
  ' key chain edge',
  ' key 1',
  ' send-community both',
  'Failed password for netops',
  ' set community 65001:1',
])('%j is not', (line) => {
  expect(new Masker().maskOutput(line)).toBe(line);
});

test.each([
  ['unresolved', 'escalated'],
  ['escalated (not resolved)', 'escalated'],
  ['failed to resolve', 'failed'],
  ['resolved, with no escalation', 'resolved'],
])('the outcome %j is %s', (outcome, state) => {
  expect(read(`${HEADER}\n## Session Summary\n- outcome: ${outcome}\n`).state).toBe(state);
});

test('walking a file forwards and backwards gives the same lines, and all of its text', () => {
  const path = join(temporaryFolder(), 'log');
  const piece = fc.oneof(
    fc.constantFrom('\n', '\r\n', 'a', '漢', '😀'),
    fc.tuple(fc.constantFrom('x', 'é', '漢', '😀'), fc.nat(6000)).map(([text, count]) => text.repeat(count)),
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    writeFileSync(path, pieces.join(''));
    const log = new LogFile(path);
    log.refresh();
    const [forwards, backwards] = [[], []];
    for (let start = 0; start < log.end; start = log.lineAt(start).next) forwards.push(start);
    for (let start = log.end; start > 0; backwards.unshift(start)) start = log.startOf(start - 1);
    expect(backwards).toEqual(forwards);
    expect(forwards.map((start) => log.lineAt(start).text).join('')).toBe(pieces.join('').replace(/\r?\n/g, ''));
    log.close();
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('tail forgets half a character when the file is cut, and neither hides text nor sets the clipboard', async () => {
  const repo = new FaultRepo();
  const path = repo.path('plain.log');
  writeFileSync(path, Buffer.from(`${'long '.repeat(20)}漢`).subarray(0, -1));
  const { output } = repo.start(['fault', 'tail', 'plain.log']);
  await eventually(() => expect(output.stdout).toContain('long'));
  writeFileSync(path, 'é \x1b[8mhidden \x1b]52;c;eA==\x07 _a_ __b__\n');
  await eventually(() => expect(output.stdout).toContain('__b__\n'));
  expect(output.stdout.replace(/^(long )+\n?/, '')).toBe('é \\x1b[8mhidden \\x1b]52;c;eA==\\x07 _a_ __b__\n');
});

test('tail shows text split at every byte, escapes controls, and starts over when the file does [soak]', async () => {
  const repo = new FaultRepo();
  const path = repo.path('plain.log');
  writeFileSync(path, 'first\n');
  const { output } = repo.start(['fault', 'tail', 'plain.log']);
  let expected = '';
  const shows = (text) => {
    expected += text;
    return eventually(() => expect(output.stdout).toBe(expected));
  };
  await shows('first\n');
  const bytes = Buffer.from('漢😀\r\n');
  for (let cut = 1; cut < bytes.length; cut++) {
    appendFileSync(path, Buffer.concat([Buffer.from('>'), bytes.subarray(0, cut)]));
    await eventually(() => expect(output.stdout.length).toBeGreaterThan(expected.length));
    appendFileSync(path, bytes.subarray(cut));
    await shows('>漢😀\n');
  }
  appendFileSync(path, '\x1b[2J\x1b]0;t\x07\u009b\b\r[GREEN] *a*\n');
  await shows('\\x1b[2J\\x1b]0;t\\x07\\x9b\\x08\\r[GREEN] *a*\n');
  writeFileSync(path, 'cut\n');
  await shows('cut\n');
  writeFileSync(path, 'new\n', { flag: 'r+' });
  await shows('new\n');
  renameSync(path, `${path}.1`);
  writeFileSync(path, 'rotated\n');
  await shows('rotated\n');
});
