import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runTend, TestRepo } from '../support/repo.ts';
import { changedLines, folderWith, networkRepo, page, vaultRepo } from '../support/vault.ts';

const TODAY = new Date().toISOString().slice(0, 10);
const rulesOf = (repo) =>
  repo
    .json('kb', 'lint')
    .findings.filter(({ rule }) => rule !== 'empty-folder')
    .map(({ rule, file }) => `${rule} ${file.replace('kb/wiki/', '')}`);

test('a new vault lints clean, and init adds nothing twice [soak]', () => {
  const repo = vaultRepo();
  expect(rulesOf(repo)).toEqual([]);
  expect(repo.tend('check', '--strict').status).toBe(0);
  expect(repo.json('kb', 'init').applied).toBe(false);
});

test('each check of the layout finds its fault', () => {
  const repo = vaultRepo({
    'entities/r1.md': page('entity', 'A router. See [[bgp]], [[Wanted]].\n\n> [!contradiction] With BGP'),
    'concepts/BGP.md': page(
      'concept',
      `R1 speaks it, as \`r1\` and r1-old do. [[Wanted]]\n\n## Later${'\n'.repeat(300)}<!-- x -->`,
    ).replace('status: mature\n', ''),
    'runbooks/bgp.md': page('runbook', 'Twin.'),
  });
  repo.write({ 'kb/wiki/overview.md': null });
  expect([...new Set(rulesOf(repo))].filter((finding) => !/^(unlisted-page|wrong-count)/.test(finding))).toEqual([
    'front-matter-gap concepts/BGP.md',
    'long-page concepts/BGP.md',
    'unlinked-mention concepts/BGP.md',
    'dead-link concepts/BGP.md',
    'missing-page concepts/BGP.md',
    'empty-section concepts/BGP.md',
    'orphan entities/r1.md',
    'ambiguous-link entities/r1.md',
    'link-case entities/r1.md',
    'dead-link entities/r1.md',
    'stale-claim entities/r1.md',
    'dead-link index.md',
    'stale-index index.md',
    'missing-file overview.md',
    'orphan runbooks/bgp.md',
    'duplicate-name runbooks/bgp.md',
  ]);
  expect(repo.tend('check').stdout).toContain('kb/wiki/runbooks/bgp.md:1:1: error:');
});

test('--fix asks first, changes only the lines that it has to, and can be undone [soak]', () => {
  const repo = vaultRepo({ 'entities/Desk.md': page('entity', 'The desk.', 'aliases: [NOC]\n') });
  repo.tend('kb', 'lint', '--fix', '--yes');
  const text =
    '\uFEFF---\r\n# Mine\r\ntype: \'concept\'  # why\r\ncreated: 2026-01-02\r\nupdated: "2026-01-03"\r\ntags: [a,   b]\r\n---\r\n| Who | Also |\r\n|---|---|\r\n| The NOC | x |\r\n';
  repo.commit({ 'kb/wiki/concepts/Rota.md': text });
  expect(repo.tend('kb', 'lint', '--fix')).toMatchObject({ status: 1, stderr: expect.stringContaining('Add --yes') });
  expect(repo.git('status', '--short')).toBe('');

  expect(repo.tend('kb', 'lint', '--fix', '--yes').status).toBe(0);
  expect(repo.read('kb/wiki/concepts/Rota.md')).toBe(
    text
      .replace('"2026-01-03"', `"${TODAY}"`)
      .replace('b]\r\n', 'b]\r\nstatus: seed\r\n')
      .replace('NOC', '[[Desk\\|NOC]]'),
  );
  expect(changedLines(repo)['concepts/_index-concepts.md']).toEqual([
    '-page_count: 0',
    '+page_count: 1',
    '+',
    '+- [[Rota]]',
  ]);
  expect(rulesOf(repo)).toEqual([]);
  repo.tend('undo');
  expect(repo.git('status', '--short')).toBe('');
});

test('a stub is made for what two pages want, and not for a page that only the indexes remember', () => {
  const repo = vaultRepo({
    'concepts/A.md': page('concept', '[[Wanted]] [[../../../Out]]'),
    'concepts/B.md': page('concept', '[[wanted]] [[../../../Out]]'),
    'concepts/Old.md': page('concept', 'Old.'),
  });
  repo.tend('kb', 'lint', '--fix', '--yes');
  repo.commit({ 'kb/wiki/concepts/Old.md': null });
  repo.tend('kb', 'lint', '--fix', '--yes');
  expect(repo.git('ls-files', '--cached', '--others', '*Wanted*', '*Old*', '*Out*')).toBe('kb/wiki/concepts/Wanted.md');
});

test('the report has its sections, and is not linted itself', () => {
  const repo = networkRepo();
  const before = repo.json('kb', 'lint').findings;
  const { report, findings } = repo.json('kb', 'lint', '--report');
  expect(findings).toEqual(before);
  expect(report).toBe(`kb/wiki/meta/lint-report-${TODAY}.md`);
  expect(repo.read(report).match(/(?<=^## ).*/gm)).toEqual([
    'Summary',
    'Orphan Pages',
    'Dead Links',
    'Missing Pages',
    'Frontmatter Gaps',
    'Stale Claims',
    'Cross-Reference Gaps',
    'Empty Content Folders',
    'Other Findings',
  ]);
  expect(repo.read(report)).toContain(`- Issues found: ${before.length}\n`);
  expect(repo.read(report)).toContain('- [[edge-4]], line 18: there is no "NOC".');
  expect(JSON.parse(repo.read('kb/wiki/meta/overview.canvas')).nodes).toHaveLength(10);
  expect(existsSync(repo.path('kb/wiki/meta/dashboard.md'))).toBe(true);
});

test('--vault works outside git, and a folder that is only called kb is left alone', () => {
  const root = folderWith({ 'A.md': '[[B]] [[Gone]]', 'B.md': '' });
  expect(runTend(root, ['kb', 'lint', '--vault', '.'])).toMatchObject({
    status: 1,
    stdout: 'A.md:1:7: error: there is no "Gone". [dead-link]\n',
  });
  expect(runTend(root, ['kb', 'rename', 'B', 'C', '--vault', root]).status).toBe(0);
  expect(runTend(root, ['kb', 'backlinks', 'C', '--vault', root]).stdout).toBe('A.md:1:1: [[C]] [[Gone]]\n');
  expect(runTend(root, ['kb', 'lint', '--vault', 'none']).stderr).toContain('there is no vault');
  const repo = new TestRepo({ 'kb/A.md': '[[Gone]]' });
  expect([repo.json('check').findings, repo.json('status').items]).toEqual([[], []]);
});

test("context joins the vault to the repository's signatures and settings [soak]", () => {
  const repo = networkRepo();
  const ask = (...args) => repo.tend('kb', 'context', '--alert', 'ad101', '--device', 'edge-1', ...args);
  expect(JSON.parse(ask('--at', '2026-11-04 01:30+02:00', '--json').stdout)).toMatchObject({
    kb_sev_level: 'SEV-2',
    kb_response_sla: '20m',
    kb_change_window_active: true,
    kb_change_requires_approval: true,
    kb_known_issue_match: 'Neighbour Left Shut Down After Maintenance',
    kb_incident_match: 'INC-20261011 — Neighbour Shut Down edge-1',
  });
  for (const time of ['04/11/2026 01:30', '2026-02-30T01:00Z', '2026-11-04']) expect(ask('--at', time).status).toBe(2);
  repo.write({ 'tend.config.yml': 'kb:\n  severty: {}\n' });
  expect(ask().stderr).toBe('tend: tend.config.yml:2:3: unknown key "severty".\n');
  expect(repo.tend('check').stdout).toContain('[invalid-settings]');
});
