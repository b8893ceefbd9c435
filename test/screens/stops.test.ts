import { expect, test } from 'vitest';
import { filesUnder } from '../support/artifacts.ts';
import { bytesOf, FILE, spaced, threeHunks } from '../support/conflicts.ts';
import { stopped, TestRepo } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { oneNote, summaries } from '../support/stores.ts';
import { renderTend } from '../support/workbench.tsx';

/** `main` and `topic` conflict in code and in the store, and the first commit of `topic` is the one that does. */
function diverged() {
  const [code, store] = [threeHunks(), summaries()];
  const repo = new TestRepo({ ...code.base, ...store.base });
  repo.git('checkout', '-b', 'topic');
  repo.commit({ ...code.theirs, ...store.theirs }, 'Change the prices');
  repo.commit({ later: '' }, 'Add a later file');
  repo.git('checkout', 'main');
  repo.commit({ ...code.ours, ...store.ours });
  return repo;
}

const discarded = (repo) => Object.entries(filesUnder(repo.path('.git/tend/discarded')));

test.each(['merge', 'rebase', 'cherry-pick', 'squash', 'stash'])(
  'aborting a %s asks, and first copies the answers and the open hunks [soak]',
  async (how) => {
    const repo = stopped(threeHunks(), { how });
    const tend = await renderTend(repo);
    await tend.press('t', 'A', 'enter');
    const halfDone = bytesOf(repo);
    expect(halfDone).toContain('<<<<<<<');
    await tend.press('A', 'y');
    expect(repo.status()).toBe('');
    expect(discarded(repo)).toContainEqual([expect.stringContaining(`files/${FILE}`), halfDone]);
    expect(tend.text()).toContain('Aborted. See .git/tend/discarded/');
  },
);

test('a rebase shows its remaining commits, and skipping one goes on with the next [soak]', async () => {
  const repo = diverged();
  repo.git('rebase', 'main', 'topic');
  const tend = await renderTend(repo, { columns: 140 });
  expect(tend.pane('Still to come')).toMatch(/^\w{7} Add a later file$/);
  await tend.press('K');
  expect(tend.text()).toContain('"Change the prices" is left out');
  await tend.press('y');
  expect(repo.git('log', '--format=%s', 'main..topic')).toBe('Add a later file');
  expect(discarded(repo)).toHaveLength(3);
});

test('a rebase names the branch that it was started onto, and not another at the same commit [soak]', async () => {
  const repo = diverged();
  repo.git('branch', 'agent/idle');
  repo.git('rebase', 'main', 'topic');
  expect((await renderTend(repo)).text()).toContain('ours · main (rebasing onto)');
  repo.git('rebase', '--abort');
  const id = repo.git('rev-parse', 'main');
  repo.git('rebase', id, 'topic');
  expect((await renderTend(repo)).text()).toContain(`ours · ${id.slice(0, 7)} (rebasing onto)`);
});

test('an octopus merge names the branch that conflicts', async () => {
  const repo = diverged();
  repo.git('checkout', '-b', 'harmless', 'main~1');
  repo.commit({ harmless: '' });
  repo.git('checkout', 'main');
  repo.git('merge', 'harmless', 'topic');
  expect((await renderTend(repo)).text()).toMatch(
    /ours · main and 1 more \(merged so far\).*theirs · topic \(merging in\)/,
  );
});

test('a patch that did not apply is called that, and is not offered to be continued', async () => {
  const repo = diverged();
  repo.write({ '.git/patch': `${repo.git('format-patch', '-1', '--stdout', 'topic~1')}\n` });
  repo.git('am', '.git/patch');
  expect(repo.json('status').items[0]).toMatchObject({ title: 'The patch did not apply', urgency: 'high' });
  const tend = await renderTend(repo);
  expect(tend.text()).toContain('The patch did not apply');
  expect(tend.text()).not.toMatch(/Merged for you|continue/);
});

test('each side names whoever wrote its text, and not the author of the latest commit [soak]', async () => {
  const repo = diverged();
  const commitAs = (author, files) => {
    repo.write(files);
    repo.git(
      'commit',
      '--all',
      '--message=Change',
      `--author=${author} <agent@example.invalid>`,
      '--date=2026-02-03T12:00:00',
    );
  };
  commitAs('Wording agent', { ...summaries('Retries twice.').ours, [FILE]: spaced('new a', 'our b', 'our c') });
  commitAs('Later agent', {
    ...oneNote({}, { summary: 'Retries twice.', risks: ['Slow'] }).ours,
    [FILE]: spaced('new a', 'our b', 'late c'),
  });
  repo.git('merge', 'topic');
  const screen = await openTend(repo);
  const authors = [];
  for (const _item of [1, 2, 3, 4]) {
    authors.push(/ · (\w+) agent ╯╰/.exec(screen.text())?.[1]);
    await screen.press('j');
  }
  expect(authors).toEqual(['Wording', 'Test', 'Later', 'Wording']);
  expect(screen.text()).toContain('2026-02-03 12:00 · Wording agent');
});

test('at rest, the screen shows which worktrees will conflict, and opens a pair without writing [soak]', async () => {
  const repo = diverged();
  repo.git('worktree', 'add', '.git/elsewhere', 'topic');
  const tend = await renderTend(repo, { screen: 'review' });
  await tend.sees('1 of 1 pair');
  expect(tend.pane('Forecast')).toBe('› main and topic 1 file, 1 review');
  await tend.press('enter');
  expect(tend.pane('theirs · topic')).toContain("'their a'");
  await tend.press('t', 'G');
  expect(tend.pane('ours · main')).toBe('Retries three times.');
  await tend.press('t', 'O', 'escape');
  expect([tend.pane('Forecast'), repo.status()]).toEqual(['› main and topic 1 file, 1 review', '']);
});

test('a merge is aborted although a file that it added was edited, and edits from before it stay', async () => {
  const versions = threeHunks();
  const repo = stopped({
    ...versions,
    base: { ...versions.base, mine: 'old\n' },
    theirs: { ...versions.theirs, added: 'theirs\n' },
  });
  repo.write({ added: 'edited\n', mine: 'unrelated\n' });
  const tend = await renderTend(repo);
  await tend.press('A', 'y');
  expect(repo.status()).toBe('M mine');
  expect(discarded(repo)).toContainEqual([expect.stringContaining('files/added'), 'edited\n']);
});

test('a picked commit that the answers leave empty is offered to be skipped [soak]', async () => {
  const repo = stopped(threeHunks(), { how: 'cherry-pick' });
  const tend = await renderTend(repo);
  await tend.press('o', 'o', 'o', 's');
  expect(tend.text()).toContain('Skip this commit?');
  await tend.press('y');
  expect(repo.json('status').items).toEqual([]);
});

test('a stash that deleted the file is named', async () => {
  const repo = stopped({ base: { x: 'old\n', y: '' }, ours: { x: 'new\n' }, theirs: { x: null } }, { how: 'stash' });
  expect((await renderTend(repo)).text()).toContain('theirs · stash@{0} (your stash)');
});

test('long branch names that start alike are cut at their start', async () => {
  const repo = diverged();
  for (const name of ['main', 'topic']) repo.git('branch', '--move', name, `agent/overnight-2026-12-30-${name}`);
  repo.git('merge', 'agent/overnight-2026-12-30-topic');
  expect((await renderTend(repo, { columns: 80 })).text()).toMatch(
    /….*-main \(your branch\).*….*-topic \(merging in\)/,
  );
});

test('at a later stop of a rebase, our side says that it holds replayed commits, and names all its authors [soak]', async () => {
  const repo = new TestRepo({ x: 'old\n' });
  const commitBy = (name, x) => {
    repo.write({ x });
    repo.git('commit', '--all', '--message', x, '--author', `${name} <${name}@example.test>`);
  };
  repo.git('checkout', '-b', 'topic');
  for (const text of ['first\n', 'second\n']) commitBy('agent-1', text);
  repo.git('checkout', 'main');
  commitBy('agent-2', 'main\n');
  repo.git('rebase', 'main', 'topic');
  const tend = await renderTend(repo, { columns: 140, prepares: true });
  await tend.press('c', 'enter', 's', 'y');
  expect(tend.text()).toContain('ours · main (plus your commits)');
  await tend.until(() => expect(tend.text()).toMatch(/agent-1, agent-2|agent-2, agent-1/));
});
