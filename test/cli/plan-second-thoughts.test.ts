import { expect, test } from 'vitest';
import { message, planRepo, REQUIREMENTS } from '../support/plans.ts';

const decided = (text) => message(`decisions:\n  - id: D-001\n    decision: ${text}`);

test('a superseded decision is marked, and cannot be ended twice [soak]', () => {
  const repo = planRepo();
  repo.commit({}, decided('Keep floats'));
  repo.tend('plan', 'record', 'decision', 'Keep cents', '--supersedes', 'd-1');
  expect(repo.json('plan', 'show').state.decisions[1]).toMatchObject({ id: 'D-001', supersededBy: 'D-002' });
  expect(repo.tend('plan', 'log').stdout).toMatch(/supersedes: D-001\n.*Keep floats\n +status: superseded by D-002/);
  expect(repo.tend('plan', 'record', 'rejection', 'D-001').stderr).toContain('D-001 is already superseded by D-002');
});

test('a rejection answers the question that its decision raised', () => {
  const repo = planRepo();
  repo.tend('plan', 'record', 'decision', 'Keep floats', '--confidence', '0.3');
  repo.tend('plan', 'record', 'rejection', 'D-001', '--reason', 'They round badly');
  expect(repo.json('plan', 'show').state).toMatchObject({
    decisions: [{ decision: 'Reject D-001: Keep floats', rationale: 'They round badly' }, { rejectedBy: 'D-002' }],
    escalations: [{ id: 'E-001', resolution: 'human' }],
  });
});

test('a rejection does not reach another decision that gets the same id later [soak]', () => {
  const repo = planRepo();
  repo.commit({}, decided('Keep floats'));
  repo.tend('plan', 'record', 'rejection', 'D-001');
  repo.commit({}, decided('Ship on Fridays'));
  const { decisions } = repo.json('plan', 'show').state;
  expect(decisions.map(({ rejectedBy }) => rejectedBy)).toEqual([undefined, undefined, 'D-002']);
  expect(repo.tend('plan', 'record', 'rejection', 'D-001').stderr).toContain('Name one of them');
});

test('a blocked requirement is in the inbox with its latest reason, until it is unblocked [soak]', () => {
  const repo = planRepo();
  const set = (...args) => repo.tend('plan', 'set', 'requirement', 'CAT-01', ...args);
  set('blocked', '--reason', 'No photos yet');
  expect(repo.tend('status').stdout).toContain('CAT-01 is blocked: No photos yet');
  set('blocked', '--reason', 'The photos are too small');
  expect(repo.tend('plan', 'show').stdout).toContain('CAT-01 is blocked: The photos are too small');
  set('pending');
  expect(repo.tend('status').stdout).not.toContain('blocked');
  repo.tend('undo');
  expect(repo.tend('plan', 'show').stdout).toContain('CAT-01 is blocked: The photos are too small');
});

test.each([
  ['Blocked (no supplier)', 'no supplier', 'Complete (no supplier)'],
  ['Blocked (legal) until March', '(legal) until March', 'Complete (legal) until March'],
  ['Blocked: no keys (ticket 12)', 'no keys (ticket 12)', 'Complete (was blocked: no keys (ticket 12))'],
  ['Blocked by CAT-02', 'by CAT-02', 'Complete (was blocked by CAT-02)'],
])('a row that says "%s" gives its reason, and keeps it afterwards [soak]', (cell, reason, after) => {
  const repo = planRepo();
  const text = repo.read(REQUIREMENTS).replace(/(CAT-01 \|.*?\|).*\|/, `$1 ${cell} |`);
  repo.commit({ [REQUIREMENTS]: text }, message(''));
  expect(repo.tend('plan', 'show').stdout).toContain(`CAT-01 is blocked: ${reason}\n`);
  repo.tend('plan', 'set', 'requirement', 'CAT-01', 'complete');
  expect(repo.read(REQUIREMENTS)).toContain(`| ${after} |`);
});
