import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { contextFor, contextYaml } from '../../src/kb/context/context.ts';
import { shortDuration } from '../../src/kb/context/policy.ts';
import { isWithin, parseWindow } from '../../src/kb/context/windows.ts';
import { findingsIn, page, vaultWith } from '../support/vault.ts';

const levels = (time) =>
  `| Severity | NOC Response Time | Bridge Call |\n|---|---|---|\n| **Sev 2** | **${time}** | [[Desk\\|The desk]]: now |`;
const windows = (...rows) => `| Scope | Window |\n|---|---|\n${rows.map((row) => `| ${row} |`).join('\n')}`;
const FILES = {
  'wiki/index.md': '',
  'wiki/hot.md': '| SEV | Response | Notes |\n|---|---|---|\n| SEV-2 | 30 min + a call | from the cache |',
  'wiki/business-rules/Any Name.md': page(
    'business-rule',
    `${levels('15 minutes')}\n\n${windows('Global | Sat 22:00 — Sun 04:00 UTC', 'APAC | Wed 14:00-18:00 UTC')}`,
  ),
  'wiki/incidents/Other Cause.md': page(
    'incident',
    'r1 logged `%BGP-5-ADJCHANGE: Down - Hold Timer Expired`, unlike AD0000021.',
  ),
};

async function context(files = {}, request = {}) {
  const signature = { severity: 'WARNING', patterns: [/^%BGP-5-ADJCHANGE: Down - Admin/], words: ['bgp'] };
  const settings = { severity: { alerts: { ad000002: 'sev2' }, signatures: { WARNING: 'SEV-4' } } };
  const usual = {
    alert: 'AD000002',
    device: 'r1',
    at: new Date('2026-05-27T15:00Z'),
    mode: 'standard',
    signature,
    settings,
  };
  return contextFor(await vaultWith({ ...FILES, ...files }), { ...usual, ...request });
}

test('the block has the values, each with its page, and a like incident is only related', async () => {
  const found = await context();
  expect(found.block).toEqual({
    kb_sev_level: 'SEV-2',
    kb_response_sla: '15m',
    kb_change_window_active: false,
    kb_change_requires_approval: 'unknown',
    kb_escalation_path: 'The desk: now',
    kb_known_issue_match: 'none',
    kb_incident_match: 'none',
    pages_read: ['wiki/hot.md', 'wiki/business-rules/Any Name.md', 'wiki/incidents/Other Cause.md'],
    wiki_query_mode: 'standard',
  });
  expect(found.sources.kb_response_sla).toEqual({ file: 'wiki/business-rules/Any Name.md', line: 10 });
  expect(found.related.map((related) => related.page)).toEqual(['Other Cause']);
  expect(parse(contextYaml(found))).toEqual(found.block);
});

test('a match needs the alert id or a line that a pattern hits', async () => {
  const { block } = await context({
    'wiki/incidents/Same Cause.md': page('incident', 'It said `%BGP-5-ADJCHANGE: Down - Admin`.'),
    'wiki/known-issues/Named.md': page('known-issue', 'This raises ad000002.'),
    'wiki/known-issues/Elsewhere.md': page('known-issue', 'AD000002 on r1? No.', 'not_affected: [r1]\n'),
  });
  expect(block).toMatchObject({ kb_incident_match: 'Same Cause', kb_known_issue_match: 'Named' });
});

test('what the vault does not settle is unknown, with the reason [soak]', async () => {
  expect((await context({}, { settings: undefined })).block).toMatchObject({
    kb_sev_level: 'unknown',
    kb_response_sla: 'unknown',
  });
  expect((await context({}, { alert: 'AD000009' })).block).toMatchObject({
    kb_sev_level: 'SEV-4',
    kb_response_sla: 'unknown',
  });
  const rival = await context({
    'wiki/business-rules/Rival.md': page(
      'business-rule',
      `${levels('1 hour')}\n\n${windows('Global | Wed 14:00-18:00 UTC')}`,
    ),
  });
  expect(rival.block).toMatchObject({ kb_response_sla: 'unknown', kb_change_window_active: 'unknown' });
  expect(rival.sources.kb_response_sla.reason).toBe('Any Name says 15m, and Rival says 1h');
  const runaway = { severity: 'WARNING', patterns: [/^(\w+\s?)*!$/], words: [] };
  const slow = await context({ 'wiki/incidents/Long.md': 'a'.repeat(60) }, { signature: runaway });
  expect(slow.block.kb_incident_match).toBe('unknown');
});

test('a quick query reads the cache alone, and lint says that it disagrees', async () => {
  expect((await context({}, { mode: 'quick' })).block).toMatchObject({
    kb_response_sla: '30m',
    kb_escalation_path: 'from the cache',
    kb_change_window_active: 'unknown',
    pages_read: ['wiki/hot.md'],
  });
  expect(await findingsIn(FILES)).toContain('policy-conflict wiki/hot.md:3:1');
});

test.each([
  'Saturday 22:00 UTC — Sunday 04:00 UTC',
  'Sat 22:00 — Sun 04:00 UTC',
  'sat. 22:00-04:00 (GMT)',
  'Every Saturday, 10:00 PM UTC to Sunday 4:00 AM UTC',
])('the window %s includes its start and not its end, across the end of the week', (text) => {
  const times = ['05-26T06:24:25', '05-30T21:59:59', '05-30T22:00', '05-31T03:59', '05-31T04:00'];
  expect(times.map((time) => isWithin(parseWindow(text), new Date(`2026-${time}Z`)))).toEqual([
    false,
    false,
    true,
    true,
    false,
  ]);
});

test.each([
  'Sat 22:00 — Sun 04:00',
  'Sat 22:00 — Sun 04:00 CET',
  'Sat 22:00 — Sun 04:00 UTC+2',
  'first Saturday 22:00 — 04:00 UTC',
  'Sat 25:00 — Sun 04:00 UTC',
  'Sat 10:00 — 11:00 pm UTC',
])('the window %s is never guessed at', async (text) => {
  const files = { 'wiki/business-rules/Any Name.md': page('business-rule', windows(`Global | ${text}`)) };
  expect((await context(files)).block.kb_change_window_active).toBe('unknown');
  expect(await findingsIn({ ...FILES, ...files })).toContain('unreadable-window wiki/business-rules/Any Name.md:10:1');
});

test.each([
  ['5 minutes + immediate bridge call', '5m'],
  ['24 hours', '24h'],
  ['Within 1 hr 30 mins', '90m'],
  ['3 business days', '3 business days'],
  ['2 hours by day', '2 hours by day'],
  ['1h30m', '90m'],
  ['15 min 30 min', '15 min 30 min'],
  ['15 min (day), 2 hours (night)', '15 min (day), 2 hours (night)'],
])('a response time of %s is %s', (text, short) => {
  expect(shortDuration(text)).toBe(short);
});

test.each([
  '| Scope | Window (UTC+2) |\n|-|-|\n| Global | Wed 14:00-18:00 |',
  '| Scope | Freeze Window |\n|-|-|\n| Global | Wed 14:00-18:00 UTC |',
  `## Change Freeze\n\n${windows('Global | Wed 14:00-18:00 UTC')}`,
  windows('All APAC sites | Wed 14:00-18:00 UTC'),
  windows('Global, except EMEA | Wed 14:00-18:00 UTC'),
  windows('Global | ~~Wed 14:00-18:00 UTC~~'),
])('what only looks like the global window opens none (%#)', async (table) => {
  const { block } = await context({ 'wiki/business-rules/Any Name.md': table });
  expect(block.kb_change_window_active).toBe('unknown');
});

test('a time that is struck through no longer counts', async () => {
  const { block } = await context({ 'wiki/business-rules/Any Name.md': levels('~~1 hour~~ 15 minutes') });
  expect(block.kb_response_sla).toBe('15m');
});

test('another device being spared hides no match, and a page that cannot be read may be one', async () => {
  const { block } = await context({
    'wiki/known-issues/Named.md': page('known-issue', 'AD000002', 'not_affected: [r1-old]\n'),
    'wiki/incidents/Latin.md': Buffer.from('AD000002 caf\xe9', 'latin1'),
  });
  expect(block).toMatchObject({ kb_known_issue_match: 'Named', kb_incident_match: 'unknown' });
});

test.each([
  ['wiki/business-rules/Any Name.md', Buffer.of(0xe9)],
  ['wiki/business-rules/Any Name.md', 'text\0'],
  ['wiki/business-rules/Any Name.md', page('business-rule', levels('5 minutes'), 'owner: [\n')],
  ['wiki/concepts/Rule.md', page('business-rule', levels('5 minutes'), 'owner: [\n')],
])('no policy is known while the rule %s cannot be read', async (path, content) => {
  const { block, sources } = await context({ [path]: content });
  for (const key of ['response_sla', 'escalation_path', 'change_window_active', 'change_requires_approval']) {
    expect(block[`kb_${key}`]).toBe('unknown');
    expect(sources[`kb_${key}`].reason).toContain(path);
  }
});

test('an unreadable page that is no rule leaves the policy', async () => {
  const files = { 'wiki/concepts/A.md': '\0', 'wiki/business-rules/_index-business-rules.md': '\0' };
  expect((await context(files)).block.kb_response_sla).toBe('15m');
});

test("a header's other zone is named", () => {
  expect(parseWindow('Wed 14:00-18:00', 'Window (UTC+2)')).toContain('"Window (UTC+2)", which is not UTC');
});
