import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { networkRepo, PSU_LINE } from '../support/artifacts.ts';
import { message, planRepo } from '../support/plans.ts';

const BROWSERS = 'Drop the old browsers?';
const ORDERS = 'Delete the old orders?';
const escalation = (description, resolution = 'pending') =>
  message(
    `escalations:\n  - id: E-001\n    type: question\n    description: ${description}\n    resolution: ${resolution}`,
  );
const decision = (text) =>
  message(`decisions:\n  - id: D-001\n    decision: ${text}\n    rationale: It is simpler\n    confidence: 0.9`);
const events = (repo, ...args) => repo.json('plan', 'log', ...args).events;
const pending = (repo) =>
  events(repo, '--kind', 'escalation')
    .filter(({ details }) => details.resolution === 'pending')
    .map(({ text }) => text)
    .sort();

/** Each list of messages is committed on a branch of its own, and then all are merged. */
function merged(...branches) {
  const repo = planRepo();
  for (const [at, messages] of branches.entries()) {
    repo.git('checkout', '-b', `branch-${at}`, 'main');
    for (const each of messages) repo.commit({}, each);
  }
  repo.git('checkout', 'main');
  for (const at of branches.keys()) repo.git('merge', '--no-ff', '--no-edit', `branch-${at}`);
  return repo;
}

test('a new escalation or decision takes no id that another branch has [soak]', () => {
  const repo = planRepo();
  const ids = ['first', 'second'].flatMap((branch) => {
    repo.git('checkout', '-b', branch, 'main');
    return ['escalation', 'decision'].map((kind) => repo.json('plan', 'record', kind, `On ${branch}`).id);
  });
  expect(ids).toEqual(['E-001', 'D-001', 'E-002', 'D-002']);
});

test.each([
  ['merged', () => merged([escalation(BROWSERS)], [escalation(ORDERS)])],
  ['rebased', () => merged([escalation(BROWSERS), escalation(ORDERS)])],
])('two escalations with one id both stay when %s, and each is settled alone', (_how, build) => {
  const repo = build();
  expect(pending(repo)).toEqual([ORDERS, BROWSERS]);
  const { id } = events(repo, 'browsers')[0];
  expect(repo.tend('plan', 'record', 'resolution', 'E-001')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(id),
  });
  repo.tend('plan', 'record', 'resolution', id, '--reason', 'Yes.');
  expect(repo.git('log', '-1', '--format=%B')).toContain(
    `- id: E-001\n    type: question\n    description: ${BROWSERS}`,
  );
  expect([pending(repo), events(repo, id)]).toMatchObject([
    [ORDERS],
    [{ text: BROWSERS, details: { answer: 'Yes.' } }],
  ]);
  repo.tend('plan', 'record', 'resolution', 'E-001');
  expect(pending(repo)).toEqual([]);
});

test.each([
  ['in other words', 'The old browsers go.'],
  ['with no words', ''],
])("an answer %s settles its own branch's question, in either order of merging", (_how, answer) => {
  const branches = [[escalation(BROWSERS), escalation(answer, 'human')], [escalation(ORDERS)]];
  expect([pending(merged(...branches)), pending(merged(...branches.toReversed()))]).toEqual([[ORDERS], [ORDERS]]);
});

test("a question that was settled as it was raised does not settle another branch's", () => {
  const branches = [[escalation(BROWSERS, 'auto')], [escalation(ORDERS)]];
  expect([pending(merged(...branches)), pending(merged(...branches.toReversed()))]).toEqual([[ORDERS], [ORDERS]]);
});

test('two decisions with one id both stay, and each is found by its ref', () => {
  const repo = merged([decision('Use cents')], [decision('Use UTC')]);
  const decisions = events(repo, '--kind', 'decision');
  expect(decisions.map(({ id }) => id)).toEqual(['D-001', 'D-001']);
  for (const { ref, text } of decisions) expect(events(repo, ref)).toMatchObject([{ text }]);
});

function publish(repo, name) {
  repo.tend('ia', 'new', PSU_LINE.replace('PSU_FAILED', name), '--name', name);
  return repo.json('ia', 'publish', name, '--yes', '--branch').published[0];
}

test('a group takes no number that was published on another branch [soak]', () => {
  const repo = networkRepo();
  const first = publish(repo, 'FIRST');
  repo.git('checkout', 'main');
  expect(Number(publish(repo, 'SECOND').alert_def_id.slice(2))).toBe(Number(first.alert_def_id.slice(2)) + 1);
});

test('where two clones took one number, the advice gives one group the next [soak]', () => {
  const repo = networkRepo();
  const clone = repo.copy();
  const [ours, theirs] = [publish(repo, 'FIRST'), publish(clone, 'SECOND')];
  renameSync(clone.path(theirs.folder), repo.path(theirs.folder));
  expect(repo.tend('ia', 'validate', 'intelligence-artifacts').stdout).toMatch(
    /move one group to ia-drafts.*duplicate-id/,
  );
  const draft = theirs.folder.replace('intelligence-artifacts', 'ia-drafts');
  renameSync(repo.path(theirs.folder), repo.path(draft));
  const [renumbered] = repo.json('ia', 'publish', draft, '--yes').published;
  expect(Number(renumbered.alert_def_id.slice(2))).toBe(Number(ours.alert_def_id.slice(2)) + 1);
  expect(repo.tend('ia', 'validate', 'intelligence-artifacts').status).toBe(0);
});
