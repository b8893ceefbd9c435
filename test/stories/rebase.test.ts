import { expect, test } from 'vitest';
import { FINISHED, stopInRebase } from '../support/rebase.js';
import { TestRepo } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';

test('a rebase that stops three times on code, a deletion and reviews is finished on the screen at 80x24', async () => {
  const repo = new TestRepo();
  stopInRebase(repo.root, process.env, { hasStore: true });
  const screen = await openTend(repo, { columns: 80, rows: 24 });
  expect(screen.pane('ours · main (rebasing onto)')).toContain("return 'main a';");
  expect(screen.markedIn('theirs · topic (your commit)')).toBe('topic');
  await screen.press('o');
  await screen.act('t', 'cart.ts is done');
  await screen.act('t', 'My tax.');
  await screen.act('t', 'Press s to stage src/cart.ts, src/tax.ts, repovine.annots.json');
  await screen.act('s', 'Continue the rebase?');
  expect(screen.text()).toMatch(/Still to come.*\n.*Remove the old code.*\n.*Take coupons/);

  await screen.act('y', 'topic deleted this file, and main changed it.');
  await screen.act('t', 'Delete the file?');
  await screen.act('y', 'Main cart.');
  await screen.press('o', 's');

  await screen.act('y', 'rebase 3 of 3');
  await screen.press('c', 'enter', 's');
  await screen.act('y', 'The rebase is done');
  expect(repo.git('status', '--short', '--branch')).toBe('## topic');
  expect(
    repo
      .git('ls-files', 'src')
      .split('\n')
      .map((path) => [path, repo.read(path)]),
  ).toEqual(Object.entries(FINISHED).sort());
  expect(['tax', 'cart'].map((name) => repo.note(`mod:shop/src/${name}`).summary)).toEqual(['My tax.', 'Main cart.']);
});

test('a hunk is undone after quitting [soak]', async () => {
  const repo = new TestRepo();
  stopInRebase(repo.root, process.env, { hasStore: false });
  const conflicted = repo.read('src/cart.ts');
  const first = await openTend(repo);
  await first.press('o');
  await first.quit();
  expect(repo.read('src/cart.ts')).not.toBe(conflicted);
  await (await openTend(repo)).act('u', 'Undid: resolve line 2 of src/cart.ts');
  expect(repo.read('src/cart.ts')).toBe(conflicted);
});
