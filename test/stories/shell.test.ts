import { expect, test } from 'vitest';
import { stopped, TEND, TestRepo, temporaryFolder } from '../support/repo.ts';
import { openTend, start } from '../support/screen.ts';
import { expectCompletion } from '../support/shells.ts';
import { entry, STORE, storeText, summaries } from '../support/stores.ts';

test('in a clean checkout the Inbox opens first, and leads to the review [soak]', async () => {
  const repo = new TestRepo({ [STORE]: storeText({ 'domain:a': entry({ patterns: ['merge-review:summary'] }) }) });
  const screen = await openTend(repo);
  await screen.sees('[1 Inbox(1)]');
  await screen.act('enter', 'not recorded in the marker');
  await screen.act('a', 'Saved');
  await screen.act('1', 'Nothing needs you');
  expect(repo.note('domain:a')).toEqual({ summary: 'Totals the cart.' });
});

test('a repository with no store says what the screens are for', async () => {
  const screen = await openTend(new TestRepo());
  await screen.sees('Merges, stale annotations');
  await screen.act('2', 'When a merge or rebase stops');
});

test('the merge driver is set up from the Inbox, through its diff [soak]', async () => {
  const repo = new TestRepo({ [STORE]: storeText({}), '.gitattributes': `${STORE} merge=tend\n` });
  const screen = await openTend(repo);
  await screen.sees('declared, not registered');
  await screen.act('enter', 'git config: merge.tend.driver');
  expect(repo.git('config', 'merge.tend.driver')).toBe('');
  await screen.act('y', 'Nothing needs you');
  expect(repo.git('config', 'merge.tend.driver')).toContain('annotations driver');
});

test('help lists the keys, and the palette runs one by name [soak]', async () => {
  const repo = stopped(summaries());
  const screen = await openTend(repo);
  await screen.act('?', 'keep theirs');
  await screen.press('escape');
  await screen.press(':keep theirs\r');
  expect(repo.read()).toContain('<<<<<<<');
  await screen.act('enter', 'Kept topic');
  await screen.act('U', 'Undo "resolve summary');
});

test('the demo opens on its first review, and says where it is afterwards', async () => {
  const screen = start(process.execPath, [TEND, 'demo', 'shop'], temporaryFolder());
  await screen.sees('theirs · coupons (merging in)');
  await screen.act('m', 'added by ours');
  await screen.quit();
  await screen.sees('Open it with: tend -C');
  expect(screen.exit.exitCode).toBe(0);
});

test('setup on the command line asks, and takes no for an answer [soak]', async () => {
  const repo = new TestRepo({ [STORE]: storeText({}) });
  for (const [answer, status] of [
    ['\r', ''],
    ['y\r', '?? .gitattributes'],
  ]) {
    const screen = start(process.execPath, [TEND, 'setup', '--only', 'driver'], repo.root);
    await screen.sees('Apply this? [y/N]');
    screen.send(answer);
    await screen.until(() => screen.exit);
    expect(repo.git('status', '--short')).toBe(status);
  }
});

test('bash completes [soak]', () => expectCompletion('bash', ['--norc'], 'source <(tend completion bash)'));
