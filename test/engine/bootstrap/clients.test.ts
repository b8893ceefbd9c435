import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkOf } from '../../support/instructions.ts';
import { TestRepo, temporaryFolder } from '../../support/repo.ts';

const messagesIn = async (files) =>
  (await checkOf(new TestRepo(files))).findings.map(
    ({ file, line, message }) => `${file}:${line} ${message.split('. ')[0]}`,
  );

test('each client loads its own files, through includes and links', async () => {
  const repo = new TestRepo({
    'AGENTS.md': 'Be kind.\n',
    'CLAUDE.md': '@AGENTS.md\n',
    'web/AGENTS.md': 'Be quick.\n',
    '.agents/skills/ship/SKILL.md': 'Ship.\n',
    '.cursor/rules/all.mdc': '---\nalwaysApply: true\n---\n',
    '.cursor/rules/web.mdc': '---\nglobs: web/**\n---\n',
    '.gemini/settings.json': '{"context": {"fileName": ["AGENTS.md"]}}',
  });
  mkdirSync(repo.path('.claude'));
  symlinkSync('../.agents/skills', repo.path('.claude/skills'));
  symlinkSync('AGENTS.md', repo.path('web/CLAUDE.md'));
  const { clients, findings } = await checkOf(repo);
  const loaded = Object.fromEntries(
    clients.map(({ name, files }) => [name, files.map(({ path, when }) => `${when} ${path}`)]),
  );
  const shared = ['always AGENTS.md', 'folder web/AGENTS.md', 'request .agents/skills/ship/SKILL.md'];
  expect(loaded).toMatchObject({
    'Claude Code': [
      'always CLAUDE.md',
      'always AGENTS.md',
      'folder web/CLAUDE.md',
      'request .claude/skills/ship/SKILL.md',
    ],
    Codex: shared,
    'Gemini CLI': shared,
    opencode: shared,
    Cursor: expect.arrayContaining(['always .cursor/rules/all.mdc', 'scope .cursor/rules/web.mdc']),
  });
  expect([clients[0].bytes, findings]).toEqual([20, []]);
  expect(repo.tend('context', 'files').stdout).toContain('Codex starts each task with 9 B.');
});

test('a file that hides another from a client is reported', async () => {
  const files = {
    'AGENTS.md': 'One.\n',
    'CLAUDE.md': 'Two.\n',
    'AGENTS.override.md': 'Three.\n',
    '.cursor/rules/a.md': '',
  };
  expect(await messagesIn(files)).toEqual([
    '.cursor/rules/a.md:1 Cursor ignores a rule whose name ends in .md',
    'AGENTS.md:1 it hides CLAUDE.md from opencode',
    'AGENTS.override.md:1 it hides AGENTS.md from Codex',
    'CLAUDE.md:1 it hides AGENTS.md from Claude Code',
  ]);
});

test.each(['One.\n', 'Read AGENTS.md.\n', '@AGENTS.md\n\nUse plan mode.\n'])(
  'CLAUDE.md with %j hides nothing',
  async (text) => {
    expect(await messagesIn({ 'AGENTS.md': 'One.\n', 'CLAUDE.md': text })).toEqual([]);
  },
);

test("text past Codex's limit is reported at the line where it is cut", async () => {
  const kilobytes = (count) => `${'x'.repeat(1023)}\n`.repeat(count);
  const files = { 'AGENTS.md': kilobytes(30), 'web/AGENTS.md': kilobytes(3) };
  expect(await messagesIn(files)).toEqual([expect.stringMatching(/^web\/AGENTS.md:3 Codex .* loses the 1,024 bytes/)]);
  expect(await messagesIn({ ...files, '.codex/config.toml': 'project_doc_max_bytes = 65536\n' })).toEqual([]);
});

test('a link out of the repository is not read', async () => {
  const repo = new TestRepo({ Makefile: 'test:\n' });
  const outside = Object.assign(repo.copy(), { root: temporaryFolder() });
  outside.write({ 'rules.md': 'Run `make secret`.\n' });
  symlinkSync(outside.path('rules.md'), repo.path('CLAUDE.md'));
  expect(await checkOf(repo)).toMatchObject({ files: [], findings: [] });
});
