import { expect, test } from 'vitest';
import { RAW, replaced } from '../support/artifacts.ts';
import { FaultRepo, SETTINGS } from '../support/faults.ts';

function findingsWith(changes, repo = new FaultRepo()) {
  repo.write({ [SETTINGS]: `\ufeffversion: 1\r\nchanges:\r\n  ${changes}\r\n` });
  const { findings } = JSON.parse(repo.tend('ia', 'validate', '--json').stdout);
  return findings
    .filter(({ file }) => file === SETTINGS)
    .map(({ severity, rule, line }) => `${severity} ${rule} ${line}`);
}

test.each([
  ['3b: {rollback: ["router bgp {{ local_as }}", "neighbor {{ neighbor_ip }} shutdown"], confirm_within: 60}', []],
  ['3b: {rollback: ["neighbor {{ peer }} shutdown"]}', ['error unset-variable 3']],
  ['3b: {confirm_within: 30}', ['error wait-outlasts-timer 3']],
  ['3c: {rollback: [x]}', ['error unknown-branch 3']],
  ['3a: {rollback: [x]}', ['error no-change 3']],
])('the changes `%s` give %j', (changes, expected) => {
  expect(findingsWith(changes)).toEqual(expected);
});

test('a variable that only a later step sets, and a second change inside a timer, are errors', () => {
  const repo = new FaultRepo();
  repo.useGuardedChange([{ commands: ['one'] }, { commands: ['two'] }]);
  expect(findingsWith('1a: {rollback: ["{{ is_well }}"], confirm_within: 60}', repo)).toEqual([
    'error unset-variable 3',
    'error change-inside-timer 3',
  ]);
});

test('a test fails if other lines are sent than tend.yml states, and those of a rollback count', () => {
  const repo = new FaultRepo();
  const failures = () =>
    Object.values(JSON.parse(repo.tend('ia', 'test', '--json').stdout))
      .flat()
      .filter(({ status }) => status !== 'pass')
      .map(({ name }) => name);
  expect(failures()).toEqual([]);
  repo.write({
    [SETTINGS]: repo.read(SETTINGS).replace(/no_rollback: .*/, 'rollback: ["neighbor {{ neighbor_ip }} shutdown"]'),
  });
  expect(failures()).toEqual(['stays_down']);
  repo.write({
    [RAW]: replaced(repo.read(RAW), 'no neighbor {{ neighbor_ip }} shutdown', 'no neighbor {{ neighbor_ip }}'),
  });
  expect(failures()).toEqual(['repaired', 'repaired_slowly', 'stays_down']);
});

test('tend.yml travels with a revision and its publication', () => {
  const repo = new FaultRepo();
  const { folder } = repo.json('ia', 'revise', 'AD000101');
  repo.write({ [`${folder}/tend.yml`]: `# Revised.\n${repo.read(`${folder}/tend.yml`)}` });
  expect(repo.tend('ia', 'publish', 'AD000101', '--yes').status).toBe(0);
  expect(repo.read(SETTINGS)).toMatch(/^# Revised/);
});
