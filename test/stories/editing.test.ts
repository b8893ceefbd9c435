import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../support/artifacts.ts';
import { stopped, temporaryFolder } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { ID, oneNote, summaries } from '../support/stores.ts';

const risks = oneNote(
  { risks: ['Slow start', 'Shared', 'Leaks memory', 'Only in the base'] },
  { risks: ['Slow start on Linux', 'Shared', 'Leaks memory when idle'] },
  { risks: ['Slow start when cold', 'Shared', 'Leaks memory under load'] },
);
const WIDE = { columns: 160, rows: 48 };

test.each([
  ['first to last', ['space', 'G', 'space']],
  ['last to first', ['G', 'space', 'g', 'space']],
])('items ticked %s are saved as the result pane shows them', async (_order, keys) => {
  const repo = stopped(risks);
  const screen = await openTend(repo, WIDE);
  await screen.press('c', ...keys);
  expect(screen.text()).not.toContain('Only in the base');
  expect(screen.pane('result')).toBe('- Slow start on Linux - Shared - Leaks memory under load');
  await screen.act('enter', 'Saved');
  expect(repo.note().risks).toEqual(['Slow start on Linux', 'Shared', 'Leaks memory under load']);
});

test('a combination can be edited, and the editor gets that field as prose and nothing else [soak]', async () => {
  const repo = stopped(risks);
  const seen = join(temporaryFolder(), 'seen');
  const editor = stubEditor(`test "$1" = --wait && cp "$2" '${seen}' && sed 's/Linux/macOS/' '${seen}' > "$2"`);
  const screen = await openTend(repo, { ...WIDE, env: { VISUAL: `${editor} --wait`, EDITOR: 'false' } });
  await screen.press('c', 'space', 'G', 'space');
  await screen.act('e', 'Saved');
  expect(readFileSync(seen, 'utf8')).toBe('- Slow start on Linux\n- Shared\n- Leaks memory under load\n');
  expect(repo.note().risks).toEqual(['Slow start on macOS', 'Shared', 'Leaks memory under load']);
});

test('an invalid edit is refused, and the editor opens on the same draft again [soak]', async () => {
  const effects = (description) => ({ sideEffects: [{ kind: 'io-write', description }] });
  const repo = stopped(oneNote(effects('a log'), effects('a log file'), effects('a log line')));
  const editor = stubEditor(
    'if grep -q typo "$1"; then echo "- time: mended" > "$1"; else echo "- typo: my words" > "$1"; fi',
  );
  const screen = await openTend(repo, { ...WIDE, env: { EDITOR: editor } });
  await screen.act('e', 'Not saved: sideEffects must be');
  expect(screen.pane('result')).toContain('- typo: my words');
  expect(repo.read()).toContain('<<<<<<<');
  await screen.act('e', 'Saved');
  expect(repo.note().sideEffects).toEqual([{ kind: 'time', description: 'mended' }]);
});

test('a line is edited in place, where letters are text and a batched Enter saves nothing [soak]', async () => {
  const repo = stopped(summaries());
  const screen = await openTend(repo);
  await screen.press('e', 'clearLine');
  await screen.act('quits, not\r', 'Press Enter again');
  await screen.press('\x1b[200~ too\r\noften\x1b[201~');
  expect(repo.read()).toContain('<<<<<<<');
  await screen.act('enter', 'Saved');
  expect(repo.note()).toEqual({ summary: 'quits, not too often' });
});

test('a draft survives Esc, and quitting asks about it', async () => {
  const screen = await openTend(stopped(summaries()));
  await screen.press('e', '!');
  await screen.act('escape', 'your draft');
  await screen.act('q', 'edits that are not saved');
  await screen.press('enter');
  expect(screen.pane('result')).toBe('Retries with backoff.!');
});

test("an edit of a field that an agent rewrote meanwhile is asked again, beside the agent's text [soak]", async () => {
  const repo = stopped(summaries());
  repo.tend('annotations', 'merge');
  const screen = await openTend(repo);
  await screen.press('e', '!');
  repo.rewrite((entries) => Object.assign(entries[ID].annotation, { summary: 'From an agent.' }));
  await screen.act('enter', 'Someone wrote this meanwhile');
  expect([screen.pane('ours · your edit'), screen.pane('theirs · the store')]).toEqual([
    'Retries with backoff.!',
    'From an agent.',
  ]);
  expect(repo.note().summary).toBe('From an agent.');
  await screen.act('t', 'Nothing left to review');
  expect(repo.note()).toEqual({ summary: 'From an agent.' });
});

test('the editor gets every typed byte while the store changes, and the screen comes back whole [soak]', async () => {
  const repo = stopped(summaries());
  repo.tend('annotations', 'merge');
  const editor = stubEditor('stty raw -echo; echo ready; dd bs=1 count=200 of="$1" 2>/dev/null; stty sane');
  const screen = await openTend(repo, { env: { EDITOR: editor } });
  screen.send('E');
  await screen.sees('ready');
  const typed = 'quote text'.repeat(20);
  for (const [at, character] of [...typed].entries()) {
    screen.send(character);
    if (at % 20 === 0)
      repo.rewrite((entries) =>
        Object.assign(entries, { [`mod:${at}`]: entries['mod:0'] ?? { ...entries[ID], annotation: { summary: '' } } }),
      );
    await new Promise(setImmediate);
  }
  await screen.sees('Saved');
  expect(repo.note().summary).toBe(typed);
  expect(screen.text()).toMatch(/^.*\[2 Review.*\n╭ Nothing left to review/);
});

test.each([
  ['is missing', () => 'no-such-editor', 'could not be started'],
  ['fails', () => stubEditor('echo changed > "$1"; exit 3'), 'status 3'],
  ['changes nothing', () => 'true', 'You changed nothing'],
  ['empties the text', () => stubEditor(': > "$1"'), 'An empty value is not saved'],
])('nothing is saved if the editor %s', async (_what, editor, message) => {
  const repo = stopped(summaries());
  const before = repo.read();
  const screen = await openTend(repo, { env: { EDITOR: editor() } });
  await screen.act('E', message);
  expect(repo.read()).toBe(before);
});

test('an edit of a review that someone resolved meanwhile can still be saved [soak]', async () => {
  const repo = stopped(summaries());
  const screen = await openTend(repo);
  await screen.press('e', '!');
  repo.tend('annotations', 'resolve', ID, 'summary', '--ours');
  await screen.act('enter', 'Someone wrote this meanwhile');
  expect(screen.pane('theirs · the store')).toBe('Retries three times.');
  await screen.act('o', 'Nothing left to review');
  expect(repo.note()).toEqual({ summary: 'Retries with backoff.!' });
});

test('an edit that is asked again is kept in a file if the person quits [soak]', async () => {
  const repo = stopped(summaries());
  const screen = await openTend(repo);
  await screen.press('e', '!');
  repo.tend('annotations', 'resolve', ID, 'summary', '--ours');
  await screen.act('enter', 'Someone wrote this meanwhile');
  await screen.act('q', 'edits that are not saved');
  await screen.press('y');
  await screen.until(() => screen.exit);
  expect(Object.values(filesUnder(repo.path('.git/tend/drafts')))).toEqual(['Retries with backoff.!\n']);
});

test('Ctrl-C asks once about typed text', async () => {
  const screen = await openTend(stopped(summaries()));
  await screen.press('e', '!');
  await screen.act('\x03', 'edits that are not saved');
  await screen.press('\x03');
  expect(screen.exit.exitCode).toBe(130);
});
