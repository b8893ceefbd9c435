import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { edit, FS, NETWORK, networkRepo, RAW, TESTS } from '../support/artifacts.ts';
import { TEND, TestRepo } from '../support/repo.ts';

const DOWN = '%ADJCHANGE: neighbor 192.0.2.1 in vrf default Down Admin. shutdown';

test('a failing test gives exit 1 in each report, and in tend check [soak]', () => {
  const repo = networkRepo();
  expect([repo.tend('ia', 'test').status, repo.tend('check', '--strict').status]).toEqual([0, 0]);
  edit(repo, RAW, 'bgp_state == "Established"', 'bgp_state == "<Up>"');
  const { status, stdout } = repo.tend('ia', 'test');
  expect(status).toBe(1);
  expect(stdout).toContain(
    "FAIL  already_up\n      outcome: expected 'resolution', got 'escalation'\n      action_ids: expected ['1c'], got ['1d']",
  );
  expect(stdout).toContain('Branches covered: 12 of 13\n  not covered: step 1, branch 1c (already_up)');
  expect(stdout).toContain('Total failures: 1');
  expect(repo.tend('ia', 'test', TESTS, '--format', 'junit').stdout).toMatch(
    /tests="10" failures="1" skipped="0">.*name="already_up"><failure message="outcome: /s,
  );
  expect(repo.tend('ia', 'test', 'ad101', '--format', 'markdown').stdout).toContain(
    '**Total:** 10  **Failed:** 1  **Skipped:** 0',
  );
  expect(repo.json('ia', 'test', '--test', 'already_up')).toMatchObject({
    [TESTS]: [
      {
        status: 'fail',
        actual_outcome: 'escalation',
        actual_action_ids: ['1d'],
        expected_action_ids: ['1c'],
        error: null,
      },
    ],
  });
  expect(repo.json('check').findings).toContainEqual(expect.objectContaining({ rule: 'test-failed', file: TESTS }));
  expect(repo.json('status').items).toMatchObject([
    { system: 'artifacts', urgency: 'normal', title: '1 error in published artifacts' },
  ]);
  expect(repo.tend('ia', 'test', '--test', 'nope')).toMatchObject({
    status: 2,
    stderr: 'tend: there is no test named nope.\n',
  });
});

test('a repository without artifacts passes, and gets no file', () => {
  const repo = new TestRepo();
  expect(['list', 'validate', 'test'].map((command) => repo.tend('ia', command).status)).toEqual([0, 0, 0]);
  expect([repo.json('status').items, repo.git('status', '--short')]).toEqual([[], '']);
});

test('match gives the reader block: by id, by pattern in any case, or with the nearest candidates', () => {
  const repo = networkRepo();
  expect(parse(repo.tend('ia', 'match', '--id', 'raw101').stdout)).toMatchObject({
    match_method: 'id',
    alert_def_id: 'AD000101',
    severity: 'MAJOR',
    fs_yaml: NETWORK[FS],
    raw_yaml: NETWORK[RAW],
    artifacts: { raw_path: RAW },
  });
  expect(repo.json('ia', 'match', '--id', 'AD9', DOWN.toLowerCase())).toMatchObject({
    match_method: 'regex',
    fault_name: 'BGP_NEIGHBOR_SHUTDOWN_FRR',
    matched_events: [{ alert_def_id: 'AD000101' }],
  });
  const tie = repo.json('ia', 'match', DOWN, '%L2-OPTICS-4-RX_POWER_LOW : Te0 receives');
  expect(tie).toMatchObject({
    match_method: 'regex',
    alert_def_id: 'unknown',
    fs_yaml: '',
    candidates: [{ score: 1 }, { score: 1 }],
  });
  expect(repo.json('ia', 'match', 'optics flap')).toMatchObject({
    match_method: 'none',
    candidates: [{ alert_def_id: 'AD000102', score: 2 }, { alert_def_id: 'AD000101' }],
  });
});

test('scan reads a file or stdin [soak]', () => {
  const repo = networkRepo();
  const { faults } = repo.json('ia', 'scan', 'samples/network.log');
  expect(faults).toMatchObject([
    {
      alert_def_id: 'AD000101',
      device: 'edge-1',
      alert_vars: { neighbor_ip: '203.0.113.2', vrf_name: 'default' },
      repeats: 0,
      cleared: true,
    },
    {
      alert_def_id: 'AD000102',
      device: 'core-2',
      alert_vars: { interface: 'TenGigE0/0/0/3' },
      repeats: 1,
      cleared: false,
    },
    { alert_vars: { neighbor_ip: '2001:db8::2' } },
  ]);
  const piped = spawnSync(process.execPath, [TEND, 'ia', 'scan', '-', '--json'], {
    cwd: repo.root,
    input: NETWORK['samples/network.log'],
  });
  expect([piped.status, JSON.parse(piped.stdout).faults]).toEqual([1, faults]);
  repo.write({ 'big.log': `${'Nov  2 08:10:02 r1 noise\n'.repeat(150_000)}${DOWN}` });
  expect(repo.json('ia', 'scan', 'big.log', '--device', 'r9').faults).toMatchObject([{ line: 150_001, device: 'r9' }]);
  expect(repo.tend('ia', 'scan', 'none.log')).toMatchObject({ status: 2, stderr: 'tend: none.log: no such file.\n' });
});

test.each([
  ['severity: MAJOR', 'severity: HIGH'],
  ['logic: "E1"', 'logic: "E1 AND"'],
])('with %s made %s, scan fails and match warns', (from, to) => {
  const repo = networkRepo();
  edit(repo, FS, from, to);
  repo.write({ log: DOWN });
  const { status, stdout } = repo.tend('ia', 'scan', 'log', '--json');
  expect([status, JSON.parse(stdout)]).toEqual([1, { faults: [], problems: [expect.stringContaining(FS)] }]);
  for (const wanted of [DOWN, '--id=101']) expect(repo.tend('ia', 'match', wanted).stderr).toContain('is skipped');
});

test('scan says when the newest line is first', () => {
  const repo = networkRepo();
  repo.write({ log: NETWORK['samples/network.log'].split('\n').reverse().join('\n') });
  expect(
    ['log', 'samples/network.log'].map((log) => repo.tend('ia', 'scan', log).stderr.includes('backwards')),
  ).toEqual([true, false]);
});

test('a default branch with a slash in its name is linked whole', () => {
  const repo = networkRepo();
  repo.git('remote', 'add', 'origin', 'git@forge.example:net/faults.git');
  repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/release/2');
  repo.tend('ia', 'explore');
  expect(repo.read('docs/index.html')).toContain(`"url":"https://forge.example/net/faults/blob/release/2/${FS}"`);
});

test('index drops credentials, keeps what cannot be derived, and leaves a current index alone', () => {
  const repo = networkRepo();
  repo.git('remote', 'add', 'origin', 'https://me:secret@forge.example/net/faults.git');
  edit(repo, 'intelligence-artifacts/index.md', '| 2026-11-02 | — |', '| 2026-11-09 | [#8](https://forge.example/8) |');
  edit(repo, FS, '"1.0.0"', '"1.0.1"');
  repo.tend('ia', 'index');
  expect(repo.read('intelligence-artifacts/index.json')).toMatch(
    /^\{"version": "1.0.0", "generated": "[\d-]+T[\d:]+Z", "source": "intelligence-artifacts", "repo_url": "https:\/\/forge.example\/net\/faults", .*\}\n$/,
  );
  expect(repo.read('intelligence-artifacts/index.md')).toMatch(
    /\| 2026-11-09 \| \[#8\].*\| FS000101 \| BGP_NEIGHBOR_SHUTDOWN_FRR \| 1.0.1 \|/s,
  );
  edit(repo, 'intelligence-artifacts/index.json', /"generated": "\d+/, '"generated": "2001');
  expect(repo.json('ia', 'index')).toMatchObject({ applied: false, total: 8 });
});

test('index refuses to lose the rows of a signature that cannot be read', () => {
  const repo = networkRepo();
  edit(repo, FS, 'tags: [', 'tags: ["');
  expect(repo.tend('ia', 'index')).toMatchObject({ status: 1, stderr: expect.stringContaining(FS) });
  expect(repo.git('diff', '--name-only')).toBe(FS);
});

test('schema prints JSON Schema that forbids unknown keys', () => {
  expect(new TestRepo().json('ia', 'schema', 'fs')).toMatchObject({
    required: ['schema_version', 'metadata', 'conditions'],
    additionalProperties: false,
  });
});

test('the schema tells editors what each type needs', () => {
  const { event } = new TestRepo().json('ia', 'schema', 'fs').properties.conditions.properties.events.items.properties;
  const needs = ({ allOf }) => allOf.map((rule) => `${rule.if.properties.type.const}: ${rule.then.required}`);
  expect([...needs(event), ...needs(event.properties.evaluation)]).toEqual([
    'syslog: message_type,message_sample',
    'regex: value',
    'exact-match: value',
    'threshold: operator,threshold_value',
  ]);
});
