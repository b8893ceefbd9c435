import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit } from '../support/artifacts.ts';
import { TestRepo } from '../support/repo.ts';

function corpusRepo() {
  const repo = new TestRepo();
  cpSync(
    join(process.env.TEND_CORPUS, 'fault-intelligence/intelligence-artifacts'),
    repo.path('intelligence-artifacts'),
    { recursive: true },
  );
  return { repo, ...repo.json('ia', 'show', 'AD2') };
}

test('a real group has no error and no warning', () => {
  expect(corpusRepo().repo.tend('ia', 'validate', '--strict').status).toBe(0);
});

test('its sample gives its variables', () => {
  const { repo, signature } = corpusRepo();
  repo.write({ log: signature.conditions.events[0].event.message_sample });
  expect(repo.json('ia', 'scan', 'log').faults).toMatchObject([
    { alert_vars: { neighbor_ip: '172.20.20.18', vrf_name: 'default', neighbor_as: '3334' } },
  ]);
});

test('its six tests pass, on the known branches', () => {
  const { repo, files } = corpusRepo();
  const asked = (events) =>
    new Set(events.filter(({ type }) => type === 'approval-needed').map(({ step_id }) => step_id)).size;
  expect(
    repo
      .json('ia', 'test')
      [files.tests].map(
        ({ status, actual_outcome, actual_action_ids, events }) =>
          `${status} ${actual_outcome} ${actual_action_ids} ${asked(events)}`,
      ),
  ).toEqual([
    'pass resolution 1a,2a,3a,4a 1',
    'pass escalation 1b 0',
    'pass resolution 1a,2b 0',
    'pass escalation 1a,2a,3a,4b 1',
    'pass resolution 1a,2a,3b,4a 0',
    'pass escalation 1a,2a,3a 1',
  ]);
});

test('without a local AS it escalates, and asks for no approval', () => {
  const { repo, files } = corpusRepo();
  edit(repo, files.raw, '^router bgp (', '^no such line (');
  const [first] = repo.json('ia', 'test')[files.tests];
  expect(first).toMatchObject({
    actual_outcome: 'escalation',
    actual_step_path: ['1', '2', '3'],
    final_message: 'variable local_as has no value at step 3',
  });
  expect(first.events.map(({ type }) => type)).not.toContain('approval-needed');
});

test("its index entries are those of the format's own indexer", () => {
  const { repo } = corpusRepo();
  repo.tend('ia', 'index');
  const { artifacts, stats } = JSON.parse(repo.read('intelligence-artifacts/index.json'));
  expect(
    artifacts.map(({ id, version, severity, component, design_questions, description }) => [
      id,
      version,
      severity,
      component,
      design_questions,
      description.slice(-14),
    ]),
  ).toEqual([
    ['AD000002', '1.0.0', 'WARNING', 'CONTROLLER', 0, 'cts the nei...'],
    ['FS000002', '1.0.0', 'WARNING', 'CONTROLLER', 4, 'cts the nei...'],
    ['RAW000002', '1.0.0', '', '', 4, 'to TAC if t...'],
    ['RG000002', '', '', '', 0, 'otification...'],
  ]);
  expect(stats).toMatchObject({
    total: 4,
    groups: 1,
    by_severity: { WARNING: 2 },
    platforms: ['ASR 9000.*', 'Cisco 8000.*', 'NCS 540.*', 'NCS 5[57]00.*'],
  });
});

test('its guide makes a draft without errors, and a revision changes only what was edited', () => {
  const { repo, files } = corpusRepo();
  repo.commit({});
  const { folder } = repo.json('ia', 'new', '--guide', files.rg);
  expect([repo.tend('ia', 'validate', folder).status, repo.tend('ia', 'test', folder).status]).toEqual([0, 0]);
  repo.tend('ia', 'revise', '2');
  edit(repo, files.rg.replace('intelligence-artifacts', 'ia-drafts'), /$/, 'More.\n');
  repo.tend('ia', 'publish', '2', '--yes');
  expect(
    repo
      .git('diff', '--numstat')
      .split('\n')
      .map((line) => line.split('\t', 2).join()),
  ).toEqual(['2,2', '1,1', '1,0']);
});
