import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { networkRepo, PSU_LINE } from '../support/artifacts.ts';
import { TestRepo } from '../support/repo.ts';

const RULES = '# Rules\n\nNever touch the billing tables.\n';
const SETTINGS = '.opencode/opencode.json';
const rulesOf = (repo, ...args) => repo.json(...args).findings.map(({ rule }) => rule);
const has = (repo, path) => existsSync(repo.path(path));

test.each([
  ['CLAUDE.md', 'CLAUDE.md', '.'],
  ['CONTEXT.md', 'CONTEXT.md', '.'],
  ['api/CLAUDE.md', 'CLAUDE.md', '.'],
  ['CLAUDE.md', 'CLAUDE.md', 'api'],
])("a new AGENTS.md does not hide %s: opencode's settings list %s, for a root of %s", (path, name, root) => {
  const repo = new TestRepo({ [path]: RULES, 'api/package.json': '{}' });
  repo.tend('context', 'bootstrap', '--root', root);
  expect([JSON.parse(repo.read(`${root}/${SETTINGS}`)).instructions, repo.read(path)]).toEqual([[name], RULES]);
  expect(repo.read(`${root}/AGENTS.md`)).toContain(name);
  expect([
    repo.tend('context', 'status', '--root', root).status,
    rulesOf(repo, 'context', 'check', '--root', root),
  ]).toEqual([0, []]);
  expect(repo.json('context', 'bootstrap', '--root', root).changes).toEqual([]);
});

test.each([
  ['only includes AGENTS.md', { 'CLAUDE.md': '@AGENTS.md\n' }],
  ['is listed already', { 'CLAUDE.md': RULES, 'opencode.jsonc': '// Ours.\n{"instructions": ["CLAUDE.md"]}' }],
  ['is beside a hand-written AGENTS.md', { 'CLAUDE.md': RULES, 'AGENTS.md': '# Ours\n' }],
])('no settings are written for a CLAUDE.md that %s', (_case, files) => {
  const repo = new TestRepo(files);
  expect([repo.tend('context', 'bootstrap').status, has(repo, SETTINGS)]).toEqual([0, false]);
});

test('a CLAUDE.md that an earlier bootstrap hid is reported, and the next one adds it to the list', () => {
  const repo = new TestRepo({ [SETTINGS]: '{\n  // Ours.\n  "instructions": ["style.md"]\n}\n' });
  repo.tend('context', 'bootstrap');
  repo.write({ 'CLAUDE.md': RULES });
  expect(rulesOf(repo, 'context', 'check')).toContain('hidden-instructions');
  repo.tend('context', 'bootstrap');
  expect(repo.read(SETTINGS).replace(/\s/g, '')).toBe('{//Ours."instructions":["style.md","CLAUDE.md"]}');
  expect(rulesOf(repo, 'context', 'check')).toEqual([]);
});

test("no skill or agent is written over the name of one in opencode's other folders", () => {
  const theirs = [
    '.claude/skills/conventions/SKILL.md',
    '.agents/skills/fault-remediation/SKILL.md',
    '.opencode/agent/kb-reader.md',
  ];
  const repo = new TestRepo(Object.fromEntries(theirs.map((path) => [path, RULES])));
  const said = repo.tend('context', 'bootstrap').stderr + repo.tend('agents', 'install', '--yes').stderr;
  for (const path of theirs) expect(said).toContain(path);
  const ours = [
    'skills/conventions/SKILL.md',
    'skills/fault-remediation/SKILL.md',
    'agents/kb-reader.md',
    'agents/ia-reader.md',
  ];
  expect(ours.filter((path) => has(repo, `.opencode/${path}`))).toEqual(['agents/ia-reader.md']);
});

test("publishing writes no explorer page over a site's front page", () => {
  const repo = networkRepo();
  repo.write({ 'docs/index.md': '# Our site\n' });
  repo.tend('ia', 'new', PSU_LINE);
  expect(repo.tend('ia', 'publish', '--yes')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('docs/index.md'),
  });
  expect(has(repo, 'docs/index.html')).toBe(false);
});

test.each([
  ['gitea', [], '.gitea'],
  ['gitea', ['.github'], '.github'],
  ['gitea', ['.forgejo'], '.gitea'],
  ['forgejo', ['.github'], '.github'],
  ['forgejo', ['.gitea', '.github'], '.gitea'],
])('on %s, with workflows in %j, the factory puts its own in %s', (forge, present, wanted) => {
  const repo = new TestRepo(Object.fromEntries(present.map((folder) => [`${folder}/workflows/ci.yml`, 'on: push\n'])));
  repo.tend('factory', 'init', '--forge', forge, '--reusable');
  expect(repo.status().match(/\S+workflows\S+/g)).toEqual([
    `${wanted}/workflows/agent-run.yml`,
    `${wanted}/workflows/agent.yml`,
  ]);
  expect(repo.read(`${wanted}/workflows/agent.yml`)).toContain(`uses: ./${wanted}/workflows/agent-run.yml`);
});

test('doctor reports workflows that the forge never reads', () => {
  const repo = new TestRepo({ '.github/workflows/ci.yml': 'on: push\n' });
  expect(rulesOf(repo, 'doctor')).not.toContain('hidden-workflows');
  repo.write({ '.gitea/workflows/agent.yml': 'on: issues\n' });
  expect(repo.json('doctor').findings.filter(({ rule }) => rule === 'hidden-workflows')).toMatchObject([
    { file: '.github/workflows' },
  ]);
});
