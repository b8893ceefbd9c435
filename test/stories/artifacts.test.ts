import { expect, test } from 'vitest';
import { edit, FS, NETWORK, networkRepo, PSU_LINE } from '../support/artifacts.ts';
import { TestRepo } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';

const paste = (text) => `\x1b[200~${text}\x1b[201~`;

async function open(repo, editor = 'true', args = [], size = { columns: 120, rows: 36 }) {
  const screen = await openTend(repo, { args: ['artifacts', ...args], env: { VISUAL: stubEditor(editor) }, ...size });
  await screen.until(() => !screen.text().includes('Loading'));
  return screen;
}

test('a curator takes a sample line to a published, committed group, at 80x24 [soak]', async () => {
  const repo = new TestRepo();
  const screen = await open(repo, `sed -i 's/is_confirmed == "TODO"/is_confirmed == False/' "$1"`, [], {
    columns: 80,
    rows: 24,
  });
  expect(screen.text()).toContain('Press n to draft');
  await screen.press('n', paste(PSU_LINE), 'enter');
  expect(screen.pane('New fault')).toContain('Name ENVMON_PSU_FAILED 0/PM1 location 0');
  await screen.press('clearLine', '9', 'enter');
  expect(screen.pane('New fault')).toContain('cannot name a fault');
  await screen.press('clearLine', 'psu', 'tab', 'tab', 'clearLine');
  await screen.act('enter', 'Create the draft');
  await screen.act('enter', 'The same key brings back');
  await screen.act('n', '1 of 3');
  await screen.act('enter', '2 of 3');
  expect(screen.pane('New fault')).toContain('Name psu');
  await screen.act('enter', 'Create the draft');
  await screen.act('y', 'Drafted');
  expect(screen.pane('Workflow')).toContain('1a is_confirmed == True │ → escalate');

  await screen.press('j');
  await screen.act('a', 'Add a branch?');
  await screen.act('y', '1 of 2 tests failed');
  expect(screen.pane('step_1_not_found')).toContain('expected 1b → escalation taken 1c → escalation');
  await screen.act('u', 'Not undone');
  await screen.press('escape');
  edit(repo, 'ia-drafts/AD000000-psu/RAW000000-PSU_REPAIR.yml', 'is_confirmed == False', 'location == "0/PM9"');
  await screen.sees('2/2   2/3');
  await screen.act('t', 'Write a test for each uncovered branch');
  await screen.act('y', 'Add 1 test?');
  await screen.act('y', '3/3   3/3');

  await screen.act('p', 'Publish PSU as AD000001, version 1.0.0?');
  await screen.press('j', 'j');
  await screen.act('enter', 'Published AD000001 1.0.0, and committed it');
  expect([repo.git('status', '--short'), repo.tend('check').status]).toEqual(['', 0]);
  repo.write({ log: PSU_LINE.replace('0 volts', '3 volts') });
  expect(repo.json('ia', 'scan', 'log').faults[0]).toEqual(
    expect.objectContaining({ alert_def_id: 'AD000001', alert_vars: { location: '0/PM1' } }),
  );
});

test('the inbox leads to a failing test, which shows what decided it [soak]', async () => {
  const screen = await openTend(networkRepo({ withDraft: true }), { columns: 120 });
  await screen.sees('1 draft to finish');
  await screen.act('enter', 'Decided at');
  expect(screen.pane('still_slow')).toContain(
    'expected 1b → escalation taken 1c → resolution Decided at step 1 read_speed > show environment fan 0/FT0 6200 rpm 0/FT1 2100 rpm',
  );
  expect(screen.pane('still_slow')).toContain('✗ 1b rpm < 2000, with rpm = 2100 ✓ 1c default');
  await screen.act('p', 'Not published: 1 error');
});

test('e on a published group revises it, and the bench and the diff compare the two [soak]', async () => {
  const repo = networkRepo();
  // The group's example lines would refuse the pattern that this story tries out.
  edit(repo, FS.replace(/FS0.*/, 'tend.yml'), /^signature:\n( .*\n)+/m, '');
  const screen = await open(
    repo,
    String.raw`sed -i 's/(\[0-9A-Fa-f.:\]+)/([0-9.]+)/; s/ Admin\\. shutdown/ (?:Admin|BGP)/' "$1"`,
  );
  await screen.act('e', 'Revise AD000101?');
  await screen.act('y', 'No errors, 10 tests passed');
  expect(repo.read(FS)).toBe(NETWORK[FS]);
  await screen.press('d');
  expect(screen.pane('Changes')).toMatch(/- +value: .*\+ +value: .*Admin\|BGP/);
  await screen.press('b', 'samples/network.log');
  await screen.act('enter', '1 gained, 1 lost');
  expect(screen.pane('Bench')).toMatch(/Lost 18: .*2001:db8::2.*Gained 5: .*neighbor_ip=198.51.100.7/);
  await screen.press('b', paste('%ADJCHANGE: neighbor x %L2-OPTICS-4-RX_POWER_LOW : Te0 receives'));
  expect(screen.pane('Signature bench')).not.toContain('network.log');
  await screen.act('enter', 'It does not match');
  expect(screen.pane('Bench')).toMatch(/Claimed by AD000102 .* neighbor ‹stops›x /);
  await screen.act('p', 'as AD000101, version 1.0.1?');
  await screen.press('j');
  await screen.act('enter', 'Published AD000101 1.0.1');
  expect(screen.pane('Artifacts')).not.toContain('revision');
  await screen.act('r', 'This is the draft');
  expect(screen.pane('Artifacts')).toContain('revision');
  await screen.act('r', 'This is a draft already');
});

test('a runaway pattern on the bench is stopped and named, and the keys go on working [soak]', async () => {
  const repo = networkRepo();
  edit(repo, FS, /value: '.*'/, () => "value: '(z+)+$'");
  const screen = await open(repo);
  await screen.press('b', paste(`line ${'z'.repeat(60)}!`));
  await screen.act('enter', 'It does not match');
  expect(screen.pane('Bench')).toMatch(/the pattern of E1 .* timed out on this line/);
  await screen.act('1', '[1 Inbox');
});

test("a broken file is a finding at its line, the others still show, and a guide's text stays text [soak]", async () => {
  const repo = networkRepo();
  edit(repo, FS, 'MAJOR', 'HIGH');
  edit(
    repo,
    Object.keys(NETWORK).find((file) => file.includes('RG000102')),
    'A dirty',
    '\x1b]0;title\x07',
  );
  const screen = await open(repo, 'true', ['--read-only'], { columns: 160, rows: 100 });
  expect(screen.pane('Finding')).toMatch(/severity must be one of .* › 8 severity: HIGH/);
  await screen.act('e', 'Read-only');
  await screen.press('j', 'tab', 'g', 'j', 'j', 'j', 'j', 'j', 'j');
  expect(screen.pane('Guide')).toContain('\\x1b]0;title\\x07');
  expect(screen.pane('Guide')).toContain('below -30 dBm │ no light │ escalate');
});

test("o asks about a guide's gaps in the editor, and offers the answers as a diff [soak]", async () => {
  const repo = networkRepo({ withDraft: true });
  const screen = await open(repo, `sed -i 's/<your answer here>/Loud fans/' "$1"`);
  await screen.press('G');
  await screen.act('o', 'Put the answers in the guide?');
  await screen.act('y', 'is final');
  expect(repo.read('ia-drafts/AD000000-fan-slow/RG000000-fan-slow.md')).toContain('## Symptoms\n\nLoud fans\n');
});
