import { expect, test } from 'vitest';
import { readProject } from '../../src/agents/audit/project.ts';
import { actionFor } from '../../src/agents/rules.ts';
import { CONTEXT_FILES } from '../../src/engine/bootstrap/context-files.ts';
import { TestRepo } from '../support/repo.ts';

const agent = (permission) => `---\ndescription: Works.\nmode: subagent\npermission: ${permission}\n---\n`;
const findingsOf = (repo) =>
  repo.json('agents', 'audit').findings.map(({ severity, message }) => `${severity}: ${message}`);

test('each role of the team may edit only the context files that it owns, and those with a shell are named', async () => {
  const repo = new TestRepo();
  repo.tend('agents', 'install', '--team', '--yes');
  const { agents } = await readProject(repo.root);
  const editable = ({ rules }) =>
    CONTEXT_FILES.flatMap(({ name, path }) => (actionFor(rules, 'edit', path) === 'deny' ? [] : name));
  expect(Object.fromEntries(agents.map((each) => [each.name, editable(each)]))).toMatchObject({
    orchestrator: ['pointer', 'entry'],
    explorer: ['repo-context'],
    maintainer: ['conventions'],
    architect: ['architecture'],
    builder: ['build-and-test'],
    tester: ['build-and-test'],
    reviewer: [],
  });
  expect(findingsOf(repo).map((finding) => finding.split(', ')[0])).toEqual(
    ['builder', 'maintainer', 'tester'].map((name) => `note: ${name} has a shell`),
  );
});

test("the audit reports a role that can edit another's file, itself or through another agent", () => {
  const repo = new TestRepo({
    '.opencode/agents/orchestrator.md': agent('{"*": deny}'),
    '.opencode/agents/explorer.md': agent(
      '{"*": deny, edit: {".opencode/skills/*text/*": allow, "*/conventions/*": allow}}',
    ),
    '.opencode/agents/reviewer.md': agent('{"*": deny, task: {explorer: allow}}').replace('subagent', 'primary'),
  });
  expect(findingsOf(repo).filter((finding) => finding.includes(' owns '))).toEqual([
    expect.stringMatching(
      /^warning: explorer owns only \S+, but it can edit \.opencode\/skills\/conventions\/SKILL\.md\.$/,
    ),
    expect.stringMatching(/^warning: reviewer owns no file of the context, but it can call explorer/),
  ]);
});
