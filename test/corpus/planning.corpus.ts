import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedLines } from '../support/plans.ts';
import { TestRepo } from '../support/repo.ts';

function corpusRepo(name) {
  const repo = new TestRepo();
  cpSync(join(process.env.TEND_CORPUS, 'planning', name), repo.path('.planning'), { recursive: true });
  repo.commit({});
  return { repo, ...repo.json('plan', 'show', '--dir', '.planning') };
}

const lengths = (lists) => lists.map(({ length }) => length);

test('real documents have the known counts', () => {
  const {
    repo,
    project,
    roadmap: { phases },
    requirements,
  } = corpusRepo('atena-lang');
  expect(lengths([...Object.values(project.requirements), project.constraints, project.keyDecisions])).toEqual([
    5, 5, 11, 6, 6,
  ]);
  expect(phases.map(({ status }) => status)).toEqual([...Array(5).fill('complete'), 'in_progress', 'not_started']);
  expect(phases.map(({ dependsOn }) => dependsOn)).toEqual([[], [0], [1], [2], [3], [4], [5]]);
  expect(lengths(phases.map((phase) => phase.requirements))).toEqual([6, 8, 6, 7, 6, 6, 3]);
  expect(lengths(phases.map((phase) => phase.successCriteria))).toEqual([5, 5, 5, 5, 5, 5, 3]);
  const { v1, v2, outOfScope, traceability } = requirements;
  const [first, second] = [v1, v2].map((groups) => groups.flatMap(({ items }) => items));
  expect(
    lengths([first, second, outOfScope, traceability, traceability.filter(({ status }) => status === 'complete')]),
  ).toEqual([42, 7, 11, 42, 38]);
  expect(repo.json('plan', 'check').findings).toEqual([]);
});

test('a status or a model changes only its own lines in them', () => {
  const { repo, project, roadmap, requirements } = corpusRepo('atena-lang');
  for (const [name, model] of Object.entries({ project, roadmap, requirements })) {
    repo.write({ '.git/model.json': JSON.stringify(model) });
    expect(repo.json('plan', 'edit', name, '--file', '.git/model.json', '--reason', 'None').applied).toBe(false);
  }
  for (const args of [
    ['phase', '5'],
    ['requirement', 'CLI-04'],
  ]) {
    repo.tend('plan', 'set', ...args, 'complete');
    expect(changedLines(repo)).toHaveLength(4);
  }
});

test('a roadmap that is only a table has its phases', () => {
  expect(corpusRepo('devflow').roadmap.phases.map(({ number, status }) => [number, status])).toEqual(
    [1, 2, 3, 4].map((number) => [number, 'complete']),
  );
});
