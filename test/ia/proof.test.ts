import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { BGP, edit, FS, networkRepo, RAW } from '../support/artifacts.ts';

const SETTINGS = `${BGP}/tend.yml`;
const findings = (repo) => JSON.parse(repo.tend('ia', 'validate', 'AD000101', '--json').stdout).findings;

test('no mutant survives in the published groups, and some do once the commands are not stated [soak]', () => {
  const repo = networkRepo();
  expect(repo.tend('ia', 'test', '--mutate')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/0 of \d\d mutants/),
  });
  edit(repo, SETTINGS, /^tests:[\s\S]*/m, '');
  const { status, stdout } = repo.tend('ia', 'test', 'AD000101', '--mutate');
  const line =
    repo
      .read(RAW)
      .split('\n')
      .findIndex((text) => text.includes('router bgp')) + 1;
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(new RegExp(`:${line}:.*notices if "router bgp {{ local_as }}" is dropped`)),
  ]);
});

test.each([
  [RAW, '- goto: {step_id: "4"}', '- resolve: {}', 'unchecked-change', 'on the path 1 → 2 → 3, branch 3b'],
  [
    RAW,
    'condition: is_configured == True',
    'condition: is_configured == "yes"',
    'fixed-comparison',
    'never holds, on the path 1 → 2',
  ],
  [RAW, 'router bgp {{ local_as }}', 'router bgp {{ later }}', 'unknown-variable', 'later'],
  [
    RAW,
    '["show bgp neighbors {{ neighbor_ip }}"]',
    '["show bgp {{ shutdown_reason }}"]',
    'unset-variable',
    'on the path to step 1.',
  ],
  [
    RAW,
    /^ {4}- step_id: "5"[\s\S]*/m,
    (step) => step.replace(/- (resolve|escalate):\n( {20}.*\n)+/g, '- goto: {step_id: "5"}\n'),
    'endless-loop',
    '5 → 5',
  ],
  [RAW, '"show running-config"', '"show startup-config"', 'command-not-in-guide', 'show startup-config'],
  [SETTINGS, /^changes:\n( .*\n)+/m, '', 'no-rollback', 'branch 3b, on the path 1 → 2 → 3'],
  [SETTINGS, 'vrf_name: blue', 'vrf_name: red', 'example-failed', 'captures "blue" as vrf_name'],
  [FS, /value: '.*'/, () => String.raw`value: '(\d+)(\S*)'`, 'loose-pattern', 'almost any line'],
  [FS, / Up'/, "'", 'clears-itself', 'raises the fault'],
])('a change to %s is found (%#) [soak]', (file, from, to, rule, words) => {
  const repo = networkRepo();
  expect(findings(repo)).toEqual([]);
  edit(repo, file, from, to);
  expect(findings(repo)).toContainEqual(expect.objectContaining({ rule, message: expect.stringContaining(words) }));
});

test('a group with no tend.yml has only notes for what that file would say', () => {
  const repo = networkRepo();
  repo.git('rm', '-q', SETTINGS);
  expect(
    findings(repo)
      .map(({ severity, rule }) => `${severity} ${rule}`)
      .sort(),
  ).toEqual(['note no-rollback', 'note unpinned-change']);
});

test("a step is tried on a device's output, which is kept as a test", () => {
  const repo = networkRepo();
  repo.write({ 'out.txt': 'remote AS 1, local AS 64999, external\r\n  BGP state = Active\r\n' });
  repo.tend('ia', 'revise', 'AD000101');
  const { stdout } = repo.tend('ia', 'try', 'AD000101', '1', 'out.txt', '--keep', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ action_id: '1d', captures: { local_as: '64999', bgp_state: 'Active' } });
  expect(repo.tend('ia', 'test', 'ia-drafts/AD000101-bgp-neighbor-shutdown-frr').stdout).toContain(
    'PASS  step_1_other_cause_real_output',
  );
});

test("a device's error is not tried as output, and --var replaces a borrowed value", () => {
  const repo = networkRepo();
  repo.tend('ia', 'revise', 'AD000101');
  const tried = (step, output, ...flags) => {
    repo.write({ 'out.txt': output });
    return repo.tend('ia', 'try', 'AD000101', step, 'out.txt', ...flags);
  };
  const error = '% No such neighbor in this view/vrf\n';
  expect(tried('4', error).stderr).toContain('A live session would escalate');
  expect(tried('4', error, '--keep').stderr).toContain('not kept as a test');
  expect(tried('2', ' neighbor 192.0.2.9 shutdown\n').stderr).toContain('It was given neighbor_ip = ');
  expect(tried('2', ' neighbor 192.0.2.9 shutdown\n', '--var', 'neighbor_ip=192.0.2.9').stderr).toContain(
    'The pattern matches',
  );
});

test.each([
  [[], ['resolves-unmatched']],
  [['errors == None'], []],
])('a step that resolves unless a count is too high, with the branches %j before it, gives %j', (guards, rules) => {
  const repo = networkRepo();
  const branches = [...guards, 'errors > 0', 'default'].map((condition, at) => ({
    action_id: `1${'abc'[at]}`,
    name: 'branch',
    conditions: [{ condition }],
    action_groups: [
      {
        actions: [
          condition === 'default' ? { resolve: {} } : { escalate: { type: 'open_support_case', message: 'Bad.' } },
        ],
      },
    ],
  }));
  const outputs = [{ name: 'errors', source: 'result.groups[0]', type: 'integer' }];
  const validation = { eval_cli: { commands: ['show counters'], pattern: '(\\d+) input errors', outputs } };
  const { workflow } = parse(repo.read(RAW));
  repo.write({
    [RAW]: stringify({
      workflow: { ...workflow, steps: [{ step_id: '1', name: 'verify', validation, action_select: branches }] },
    }),
  });
  expect(
    findings(repo)
      .map(({ rule }) => rule)
      .filter((rule) => /^(resolves|schema)/.test(rule)),
  ).toEqual(rules);
});
