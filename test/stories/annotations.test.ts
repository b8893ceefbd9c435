import { expect, test } from 'vitest';
import { stopped, TestRepo } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { A, annotated, LONG, SHOP, writeNote } from '../support/shop.ts';
import { STORE, summaries } from '../support/stores.ts';

const NOTE = { summary: 'Holds a constant.' };
const WIDE = { args: ['annotations'], columns: 160, rows: 48 };

test('a stale note leads from the Inbox to what changed, and one key confirms it [soak]', async () => {
  const repo = annotated(
    { 'package.json': '{"name":"shop","main":"src/b.ts"}' },
    { 'src/a.ts': { ...NOTE, risks: ['R'] }, 'src/b.ts': NOTE },
  );
  repo.commit({ 'src/a.ts': 'export const a = 2;\n' });
  const before = repo.read();
  const screen = await openTend(repo, { columns: 80, rows: 24 });
  await screen.sees('2 stale annotations');
  await screen.act('enter', '+ export const a = 2;');
  expect(screen.markedIn('changed since then')).toBe('1 2');
  await screen.act('c', 'Confirmed src/a.ts');
  await screen.sees('imports changed since then');
  await screen.sees('+ export const a = 2;');
  await screen.act('c', 'Every module has a fresh annotation');
  expect(repo.tend('annotations', 'validate').status).toBe(0);
  await screen.press('u', 'u');
  await screen.sees('[3 Annot(2)]');
  expect(repo.read()).toBe(before);
});

test('the tree shows marks and coverage, follows the code, and leads along imports [soak]', async () => {
  const repo = annotated({ 'lib/c.ts': A }, { 'src/a.ts': NOTE, 'src/b.ts': NOTE, 'domain:cart': NOTE });
  const screen = await openTend(repo, WIDE);
  await screen.sees('2 fresh');
  expect(screen.pane('Modules')).toBe('- lib/ 0/1 › · c.ts - src/ 2/2 ✓ a.ts ✓ b.ts - (not files)/ ? domain:cart');
  repo.write({ 'src/b.ts': 'import "./a";\n' });
  await screen.sees('! b.ts');
  await screen.press('n', 'tab', 'tab', 'tab');
  expect(screen.pane('1 import')).toContain('imports ✓ src/a.ts Holds a constant.');
  await screen.act('enter', 'shop/src/a · fresh');
  expect(screen.pane('src/a.ts')).toBe('1 export const a = 1;');
  await screen.press('k', 'enter');
  expect(screen.pane('Modules')).toContain('› + src/ 1! 1/2 - (not files)/');
});

test('a repository starts keeping notes, and a refused note is there to edit again [soak]', async () => {
  const repo = new TestRepo(SHOP);
  const editor = stubEditor(`if grep -q Short "$1"; then to='Holds a constant.'; from=Short; else to='## summary\\
Short'; from='## summary'; fi; sed "s/^$from$/$to/" "$1" > "$1.new" && mv "$1.new" "$1"`);
  const screen = await openTend(repo, { ...WIDE, env: { EDITOR: editor } });
  await screen.sees('Press I to start');
  await screen.act('I', 'No annotation yet');
  await screen.act('e', 'at least 12 characters');
  await screen.act('escape', '(draft)');
  await screen.act('e', 'Saved the annotation of src/a.ts');
  expect(repo.entries()).toMatchObject({ 'mod:shop/src/a': { contentHash: '037ecd1db38c230c', annotation: NOTE } });
});

test.each([
  ['another field is kept', { risks: ['From an agent'] }, false],
  ['the same field is shown first', { summary: 'From an agent, too.' }, true],
])('while a person edits the summary, an agent writes: %s', async (_outcome, written, clashes) => {
  const repo = annotated({}, { 'src/a.ts': NOTE });
  const editor = stubEditor('echo waiting; read line; sed s/constant/number/ "$1" > "$1.new" && mv "$1.new" "$1"');
  const screen = await openTend(repo, { ...WIDE, env: { EDITOR: editor } });
  await screen.sees('1 fresh');
  screen.send('e');
  await screen.sees('waiting');
  writeNote(repo, 'src/a.ts', written);
  screen.send('\r');
  await screen.sees(clashes ? 'summary: From an agent, too.' : 'Saved the annotation');
  expect(repo.note('mod:shop/src/a')).toEqual({ summary: 'Holds a number.', ...written });
});

test('orphans are previewed, then moved or removed [soak]', async () => {
  const repo = annotated(
    { 'src/old.ts': LONG },
    { 'src/b.ts': NOTE, 'src/old.ts': { summary: 'Holds twelve values.' } },
  );
  repo.git('mv', 'src/old.ts', 'src/new.ts');
  repo.commit({ 'src/b.ts': null });
  const screen = await openTend(repo, { columns: 80, rows: 24 });
  await screen.sees('2 orphaned annotations');
  await screen.act('enter', '(renamed)');
  await screen.act('X', 'Remove 1 annotation?');
  expect(screen.text()).toContain('"summary": "Holds a constant."');
  await screen.press('enter');
  expect(repo.git('status', '--short')).toBe('');
  await screen.press('X');
  await screen.act('y', 'renamed to src/new.ts');
  await screen.press('m');
  await screen.act('y', 'Every annotation has its file');
  expect(Object.keys(repo.entries())).toEqual(['mod:shop/src/new']);
});

test('notes cannot be written in a conflict, or read-only [soak]', async () => {
  const { base, ...sides } = summaries();
  const repo = stopped({ ...sides, base: { ...base, ...SHOP } });
  const screen = await openTend(repo, WIDE);
  await screen.sees('2 unannotated');
  await screen.act('e', 'Resolve the merge first');
  const readOnly = await openTend(repo, { ...WIDE, args: ['annotations', '--read-only'] });
  await readOnly.sees('2 unannotated');
  for (const key of 'cemxMXIS') {
    await readOnly.press('g');
    await readOnly.act(key, 'Read-only');
  }
  expect(repo.read(STORE)).toContain('<<<<<<<');
});
