import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const project = () => new TestRepo({ 'package.json': JSON.stringify({ scripts: { test: 'jest' } }) });

function bootstrapped() {
  const repo = project();
  repo.tend('context', 'bootstrap');
  return repo;
}

test('with no context it offers one, as one diff side by side, and Esc writes nothing [soak]', async () => {
  const repo = project();
  const tend = await renderTend(repo, { screen: 'context' });
  expect(tend.pane('Context')).toContain('There are none yet. Press I');
  await tend.press('I');
  expect(tend.pane('AGENTS.md · 1 of 6')).toMatch(
    /build-and-test\/SKILL.md › AGENTS.md no file yet +│ from the repository/,
  );
  await tend.press('y', 'escape');
  expect([tend.pane('Context'), repo.status()]).toEqual([expect.stringContaining('There are none yet'), '']);
});

test('the status takes its own rows, and what agents read first fills the rest', async () => {
  const tend = await renderTend(bootstrapped(), { screen: 'context', columns: 160, rows: 48 });
  expect(tend.paneRows('Why')).toEqual([expect.stringMatching(/^Fresh: /)]);
  expect(tend.pane('What agents read first')).toContain('npm');
});

test('the filter looks in the text of each file', async () => {
  const tend = await renderTend(bootstrapped(), { screen: 'context' });
  await tend.press('/', 'Builder and Tester. The main', 'enter');
  expect(tend.pane('Context')).toContain('build-and-test');
  expect(tend.pane('Context')).not.toContain('Status');
});

function withClaims() {
  const repo = new TestRepo({
    'tools/release.sh': 'echo release\n',
    'CLAUDE.md': '@AGENTS.md\n',
    'AGENTS.md': 'Release with `tools/release.sh`.\n\nRead `docs/gone.md`.\n',
  });
  repo.git('mv', 'tools', 'scripts');
  repo.commit({});
  return repo;
}

test('without a bootstrap, a claim is corrected with F or accepted with a [soak]', async () => {
  const repo = withClaims();
  const tend = await renderTend(repo, { screen: 'context', columns: 160, rows: 48 });
  await tend.press('j', 'j');
  expect(tend.pane('AGENTS.md')).toContain('Git moved it to scripts/release.sh');
  await tend.press('F', 'y');
  await tend.press('g', 'j', 'j', 'a');
  expect(repo.read('AGENTS.md')).toBe(
    'Release with `scripts/release.sh`.\n\nRead `docs/gone.md`. <!-- tend-ignore -->\n',
  );
  expect(tend.pane('Context')).not.toContain('there is no');
});

test('each client is shown with the files that it loads, and their size', async () => {
  const tend = await renderTend(withClaims(), { screen: 'context', columns: 160, rows: 48 });
  expect(tend.pane('Context')).toContain('Claude Code 66 B Codex 55 B');
  await tend.press('/', 'Claude Code starts', 'enter');
  expect(tend.pane('Claude Code')).toContain('Always: 11 B CLAUDE.md 55 B AGENTS.md');
});

test.each(['CLAUDE.local.md', 'AGENTS.override.md', '.claude/CLAUDE.md', '.claude/rules/tests.md'])(
  '%s is checked and followed, although git ignores it and there is no other [soak]',
  async (file) => {
    const repo = new TestRepo({ '.gitignore': '*.md\n.claude/\n', 'tools/release.sh': '' });
    repo.write({ [file]: 'Run `tools/gone.sh`.\n' });
    const tend = await renderTend(repo, { screen: 'context', columns: 160, rows: 48 });
    await tend.sees('tools/gone.sh');
    for (const name of ['lost', 'missing']) {
      repo.write({ [file]: `Run \`tools/${name}.sh\`.\n` });
      await tend.sees(`tools/${name}.sh`);
    }
  },
);

test('an instruction file that is a link to nowhere is reported, unless git ignores its target', async () => {
  const repo = project();
  repo.write({ '.gitignore': 'generated.md\n' });
  symlinkSync('generated.md', repo.path('GEMINI.md'));
  symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
  expect(repo.json('context', 'check', '--claims').findings).toMatchObject([
    { rule: 'broken-symlink', file: 'CLAUDE.md' },
  ]);
  const tend = await renderTend(repo, { screen: 'context', columns: 160, rows: 48 });
  await tend.press('j');
  expect(tend.text()).toContain('symbolic link to AGENTS.md');
});

test('after a claim is accepted with a line of its own, the next claim is selected [soak]', async () => {
  const repo = new TestRepo({ Makefile: 'a:\n', 'AGENTS.md': '```sh\nmake one \\\n  -k\nmake two\n```\n' });
  const tend = await renderTend(repo, { screen: 'context' });
  await tend.press('j', 'j', 'a', 'a');
  expect(repo.read('AGENTS.md').match(/tend-ignore/g)).toHaveLength(2);
});
