import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesUnder } from '../support/artifacts.ts';
import { planRepo, ROADMAP } from '../support/plans.ts';
import { runTend, stopped, TEND } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { annotated } from '../support/shop.ts';
import { summaries } from '../support/stores.ts';
import { eventually } from '../support/waiting.ts';

const LATIN_1 = String.raw`printf 'An hour on the caf\351.\n' >> "$1"`;
const APPEND = 'echo "An hour of writing." >> "$1"';

function staleNote() {
  const repo = annotated({}, { 'src/a.ts': { summary: 'Holds the first constant.' } });
  repo.commit({ 'src/a.ts': 'export const a = 2;\n' });
  return repo;
}

function draftsIn(repo) {
  const folder = repo.path('.git/tend/drafts');
  return existsSync(folder) ? filesUnder(folder) : {};
}
const textsIn = (repo) => Object.values(draftsIn(repo));

test.each([
  ['is not UTF-8', LATIN_1, () => {}],
  ['was saved by an editor that then failed', `${APPEND}; exit 1`, () => {}],
  ['is refused by a commit hook', APPEND, (repo) => repo.hook('pre-commit', 'exit 1')],
])('an edit that %s is kept, and the command says where', (_cause, script, prepare) => {
  const repo = planRepo();
  prepare(repo);
  const { status, stderr } = runTend(repo.root, ['plan', 'edit', 'roadmap'], { EDITOR: stubEditor(script) });
  const [[path, text], ...others] = Object.entries(draftsIn(repo));
  expect([status > 0, text, others, repo.status()]).toEqual([true, expect.stringContaining('An hour o'), [], '']);
  expect(stderr).toContain(path);
});

test('an edit that is saved, or that changes nothing, leaves no draft', () => {
  const repo = planRepo();
  for (const script of ['exit 1', 'true', APPEND])
    runTend(repo.root, ['plan', 'edit', 'roadmap'], { EDITOR: stubEditor(script) });
  expect([textsIn(repo), repo.read(ROADMAP)]).toEqual([[], expect.stringContaining('An hour of writing.')]);
});

test.each([
  ['review', () => stopped(summaries('Two\nlines.', 'Two\nrows.')), 'Two'],
  ['annotations', staleNote, 'a.ts'],
  ['plan', planRepo, 'Phase 2: Prices'],
])('on the %s screen, an edit in Latin-1 is kept, and named again on the way out', async (name, build, loaded) => {
  const repo = build();
  const screen = await openTend(repo, { args: [name], columns: 160, env: { EDITOR: stubEditor(LATIN_1) } });
  await screen.sees(loaded);
  if (name === 'annotations') await screen.press('G');
  await screen.act('e', 'not UTF-8 text');
  await screen.press('escape');
  await screen.quit();
  expect(textsIn(repo)).toEqual([expect.stringContaining('caf\xe9')]);
  expect(screen.output).toContain(Object.keys(draftsIn(repo))[0]);
});

test('a draft outlives a kill, and only the latest version of it stays [soak]', async () => {
  const repo = planRepo();
  const screen = await openTend(repo, { args: ['plan'], env: { EDITOR: stubEditor(APPEND) } });
  await screen.sees('Phase 2: Prices');
  for (const _round of [1, 2]) {
    await screen.act('e', 'Save ROADMAP.md?');
    await screen.act('escape', 'Not saved');
  }
  await screen.close();
  expect(textsIn(repo)).toEqual([expect.stringContaining('An hour of writing.\nAn hour of writing.')]);
});

test.each([
  ['the result pane', 'review', () => stopped(summaries()), 'Retries', ['e']],
  ['a form', 'plan', planRepo, 'Phase 2: Prices', ['r', 'j', 'enter']],
])(
  'what is being typed in %s is written to a file when the terminal closes',
  async (_place, name, build, loaded, keys) => {
    const repo = build();
    const screen = await openTend(repo, { args: [name] });
    await screen.sees(loaded);
    await screen.press(...keys, 'Half a thought');
    screen.child.destroy();
    await eventually(() => expect(textsIn(repo)).toEqual([expect.stringContaining('Half a thought')]));
  },
);

test("a form's answers come back after its commit failed, and nothing is left once they are saved [soak]", async () => {
  const repo = planRepo();
  repo.hook('pre-commit', 'exit 1');
  const screen = await openTend(repo, { args: ['plan'] });
  await screen.sees('Phase 2: Prices');
  await screen.press('r', 'j', 'enter', 'Use cents', 'enter');
  await screen.act('y', 'brings back what you typed');
  repo.hook('pre-commit');
  await screen.press('escape', 'r', 'j', 'enter', 'enter');
  await screen.act('y', 'Recorded D-001');
  await screen.quit();
  expect([repo.git('log', '-1', '--format=%s'), textsIn(repo)]).toEqual(['docs(P02): decide: Use cents', []]);
});

test("a form's answers that a hook refused are in a file after quitting, and doctor names it [soak]", async () => {
  const repo = planRepo();
  repo.hook('pre-commit', 'exit 1');
  const screen = await openTend(repo, { args: ['plan'] });
  await screen.sees('Phase 2: Prices');
  await screen.press('r', 'j', 'enter', 'Use cents', 'enter');
  await screen.act('y', 'brings back what you typed');
  await screen.press('escape');
  await screen.quit();
  expect(textsIn(repo)).toEqual(['Use cents\n']);
  expect(repo.json('doctor').findings.map(({ rule }) => rule)).toContain('unsaved-draft');
});

test('a text on standard input that is not UTF-8 is kept', () => {
  const repo = planRepo();
  const input = Buffer.from('An hour on the caf\xe9.\n', 'latin1');
  const { status } = spawnSync(process.execPath, [TEND, 'plan', 'edit', 'roadmap', '--file', '-'], {
    cwd: repo.root,
    input,
  });
  expect([status, textsIn(repo)]).toEqual([2, ['An hour on the caf\xe9.\n']]);
});

test('an answer that is saved leaves no draft [soak]', async () => {
  const repo = stopped(summaries('Two\nlines.', 'Two\nrows.'));
  const screen = await openTend(repo, { env: { EDITOR: stubEditor(APPEND) } });
  await screen.act('e', 'Saved');
  await screen.quit();
  expect(textsIn(repo)).toEqual([]);
});
