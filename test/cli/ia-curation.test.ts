import { chmodSync, cpSync, existsSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BGP, edit, FS, filesUnder, NETWORK, networkRepo, PSU_LINE, RAW, RG, TESTS } from '../support/artifacts.ts';
import { TestRepo } from '../support/repo.ts';

const PSU = 'ia-drafts/AD000000-psu';
const inDraft = (file) => file.replace('intelligence-artifacts', 'ia-drafts');
const errorsIn = (repo, path) =>
  repo.json('ia', 'validate', path).findings.filter(({ severity, rule }) => severity !== 'note' && rule !== 'draft-id');
const groupOf = (repo, name, state) =>
  repo.json('ia', 'list').groups.find((group) => group.name === name && group.state === state);

function withPsuDraft(repo = networkRepo(), name = 'psu') {
  repo.tend('ia', 'new', PSU_LINE, '--name', name, '--capture', 'slot=location');
  return repo;
}

describe('new', () => {
  test('a line becomes a valid, covered draft that git ignores, with the configured defaults', () => {
    const repo = new TestRepo();
    expect(repo.tend('ia', 'start').status).toBe(2);
    expect(repo.json('ia', 'start', '--customer', 'Example Net', '--platforms', 'NCS 540.*').next.stage).toBe(
      'research',
    );
    withPsuDraft(repo);
    expect(errorsIn(repo, PSU)).toEqual([]);
    expect(groupOf(repo, 'PSU', 'draft')).toMatchObject({
      severity: 'CRITICAL',
      component: 'PSU',
      tests: { total: 2, passed: 2 },
      coverage: { covered: 2, total: 2 },
    });
    expect(parse(repo.read(`${PSU}/FS000000-PSU.yml`)).metadata).toMatchObject({
      tags: ['example-net', 'psu', 'syslog'],
      product_ids: ['NCS 540.*'],
    });
    expect(repo.git('status', '--short')).toBe('?? ia-config.yml');
    expect(repo.json('ia', 'start').next).toMatchObject({ stage: 'optimize', command: 'tend ia optimize psu' });
    expect(repo.tend('ia', 'new', PSU_LINE, '--name', 'psu')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already exists'),
    });
  });

  test("a guide's messages and commands become the signature and a workflow that repairs and verifies", () => {
    const repo = new TestRepo({
      'guide.md': NETWORK[RG].replace('{{ local_as }}', '65001').replaceAll('{{ neighbor_ip }}', '<neighbor-ip>'),
    });
    const { folder } = repo.json('ia', 'new', '--guide', 'guide.md', '--name', 'BGP_DOWN');
    expect(errorsIn(repo, folder).map(({ rule }) => rule)).toEqual(['no-rollback']);
    const { signature, workflow, tests, coverage } = repo.json('ia', 'show', 'bgp-down');
    expect(signature.conditions.events[0].event.clear_event.correlation_variables).toEqual(['neighbor_ip', 'vrf_name']);
    expect(workflow.steps.map(({ validation }) => validation.eval_cli.pattern)).toEqual([
      'Administratively shut down',
      expect.stringMatching(/^neighbor .* shutdown$/),
      'BGP state = Established',
    ]);
    expect(workflow.steps[1].action_select[0].action_groups[0].actions[0]).toEqual({
      config_cli: { commands: ['router bgp 65001', 'no neighbor {{ neighbor_ip }} shutdown'] },
    });
    expect([tests.failed, coverage]).toEqual([0, { covered: 6, total: 6 }]);
  });

  test('it warns of a published signature that matches the sample, and so does publish', () => {
    const repo = networkRepo();
    const line = '%ADJCHANGE: neighbor 192.0.2.1 in vrf red Down Admin. shutdown';
    expect(repo.tend('ia', 'new', line, '--capture', 'neighbor_ip=peer').stderr).toContain('NEW=OLD');
    for (const args of [
      ['new', line],
      ['publish', '--dry-run'],
    ])
      expect(repo.json('ia', ...args).warnings.filter((warning) => warning.includes('matches'))).toEqual([
        expect.stringMatching(/^AD000101 matches/),
      ]);
  });

  test('text in a line stays text', () => {
    const repo = new TestRepo();
    const line = `%X-1-ODD: "quoted" it's {{ x }} (a|b) \\d [GAP] \`\`\` # no: ../../up 7`;
    const { folder } = repo.json('ia', 'new', line);
    expect([folder, errorsIn(repo, folder)]).toEqual(['ia-drafts/AD000000-x-odd', []]);
    expect(repo.json('ia', 'show', 'x-odd').signature.conditions.events[0].event.message_sample).toBe(line);
  });
});

test('start changes only what it is told in settings that are there', () => {
  const config = '# Ours\nworkspace:\n  customer: "Old"  # billed\nforbidden_fields: [x]\n';
  const repo = new TestRepo({ 'ia-config.yml': config });
  repo.tend('ia', 'start', '--customer', 'New');
  expect(repo.read('ia-config.yml')).toBe(config.replace('Old', 'New'));
});

test('research makes its notes once, and says what is covered', () => {
  const repo = networkRepo();
  const line = '%L2-OPTICS-4-RX_POWER_LOW : Te0 receives 123456789';
  const made = repo.json('ia', 'research', 'Low light', 'CSCab12345', '698765432', '--line', line);
  expect(made).toMatchObject({
    folder: 'research/low-light-cscab12345-698765432',
    mnemonics: ['L2-OPTICS-4-RX_POWER_LOW'],
    cases: ['698765432'],
    defects: ['CSCab12345'],
    samples: [{ covered_by: ['AD000102'] }],
  });
  repo.write({ [`${made.folder}/research-summary.md`]: 'mine' });
  expect(repo.json('ia', 'research', 'low light cscab12345 698765432').applied).toBe(false);
});

test('optimize asks about each gap, and puts each answer in its place [soak]', () => {
  const repo = networkRepo({ withDraft: true });
  const guide = 'ia-drafts/AD000000-fan-slow/RG000000-fan-slow.md';
  const { mode, file, questions } = repo.json('ia', 'optimize', 'fan-slow');
  expect([mode, questions.map(({ code }) => code)]).toEqual(['questionnaire', ['S1', 'T1']]);
  expect(repo.tend('ia', 'optimize', file).stderr).toContain('no question is answered');
  edit(repo, file, '<your answer here>', () => 'The fans are loud, $& hot.');
  expect(repo.tend('ia', 'optimize', 'fan-slow').stderr).toContain('holds answers');
  expect(repo.json('ia', 'optimize', file)).toMatchObject({ mode: 'first-draft', file: guide, gaps: 1 });
  expect(repo.read(guide)).toMatch(
    /Draft — 1 gaps remaining.*## Symptoms\n\nThe fans are loud, .*## Clarifying Questions\n\n\*\*T1/s,
  );
  edit(repo, guide, '<your answer here>', 'five minutes\n\n**E1.** Whom to call?\n> **Answer:** The depot.');
  expect(repo.json('ia', 'optimize', guide)).toMatchObject({ mode: 'refinement', gaps: 0 });
  expect(repo.read(guide)).toMatch(/Status:\*\* Final.*stays slow for five minutes\..*The depot\.\n\n## Post-Repair/s);
  expect(repo.read(guide)).not.toContain('Clarifying');
  expect(repo.tend('ia', 'optimize', RG).stderr).toContain('is published');
});

test('skeletons only add lines, and generated tests cover every branch of the demo [soak]', () => {
  const repo = networkRepo();
  for (const id of ['101', '102']) repo.tend('ia', 'revise', id);
  repo.write(
    Object.fromEntries(
      Object.keys(NETWORK)
        .filter((file) => /^intel.*tests/.test(file))
        .map((file) => [inDraft(file), null]),
    ),
  );
  for (const id of ['101', '102']) expect(repo.json('ia', 'add', 'tests', id).warnings).toEqual([]);
  expect(repo.json('ia', 'list').groups.filter(({ state }) => state === 'revision')).toMatchObject([
    { tests: { failed: 0 }, coverage: { covered: 13 } },
    { tests: { failed: 0 }, coverage: { covered: 5 } },
  ]);
  expect(repo.read(inDraft(TESTS))).toContain('decision: DENIED');

  const added = [['step'], ['branch', '--step', '2']].map(([what, ...more]) =>
    repo.json('ia', 'add', what, '101', ...more),
  );
  expect(added.map((result) => result.added)).toEqual([['6'], ['2d']]);
  expect(
    added.flatMap(({ changes }) =>
      changes[0].diff
        .split('\n')
        .slice(2)
        .filter((line) => line.startsWith('-')),
    ),
  ).toEqual([]);
  expect(groupOf(repo, 'BGP_NEIGHBOR_SHUTDOWN_FRR', 'revision')).toMatchObject({
    errors: 0,
    coverage: { covered: 13, total: 16 },
  });
  expect(repo.json('ia', 'add', 'tests', '101')).toMatchObject({
    added: ['step_2_todo', 'step_6_found', 'step_6_not_found'],
    warnings: { length: 3 },
  });
});

describe('publish', () => {
  test('numbers every id but no counter, indexes, and is undone whole [soak]', () => {
    const repo = withPsuDraft();
    const image = Buffer.from([0x89, 0, 0xff, ...Buffer.from('FS000000')]);
    repo.write({
      [`${PSU}/docs/FS000000.png`]: image,
      [`${PSU}/docs/note.md`]: 'RAW000000, 1000000046 and AD0000001\r\n',
    });
    const before = filesUnder(repo.root);
    expect(repo.tend('ia', 'publish')).toMatchObject({ status: 1, stdout: expect.stringContaining('+  id: FS000103') });
    expect(repo.tend('ia', 'publish', '--dry-run').status).toBe(0);
    expect(filesUnder(repo.root)).toEqual(before);

    expect(repo.json('ia', 'publish', '--yes').published).toMatchObject([
      { alert_def_id: 'AD000103', action: 'Added', version: '1.0.0' },
    ]);
    const published = filesUnder(repo.path('intelligence-artifacts/AD000103-psu'));
    expect(published).toMatchObject({
      'docs/note.md': 'RAW000103, 1000000046 and AD0000001\r\n',
      'docs/FS000103.png': image.toString('latin1'),
    });
    expect([existsSync(repo.path(PSU)), existsSync(repo.path('ia-drafts/AD000103-psu/FS000103-PSU.yml'))]).toEqual([
      false,
      true,
    ]);
    expect(
      repo.json('check').findings.filter(({ severity, rule }) => severity !== 'note' && rule !== 'gap-in-guide'),
    ).toEqual([]);
    expect(repo.json('ia', 'match', PSU_LINE).alert_def_id).toBe('AD000103');
    expect([repo.git('diff', '--cached', '--name-only'), repo.tend('ia', 'publish', '--yes').stderr]).toEqual([
      '',
      expect.stringContaining('no draft'),
    ]);
    repo.tend('undo');
    expect(filesUnder(repo.root)).toEqual(before);
  });

  test('one draft with a failing test stops them all', () => {
    const repo = withPsuDraft(networkRepo({ withDraft: true }));
    const before = filesUnder(repo.root);
    expect(repo.tend('ia', 'publish', '--yes')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^ia-drafts\/AD000000-fan-slow\/tests\/RAW000000.*still_slow/),
    });
    expect(filesUnder(repo.root)).toEqual(before);
  });

  test('tests that cannot find their workflow stop it', () => {
    const repo = networkRepo();
    repo.tend('ia', 'revise', '101');
    repo.write({ [inDraft(RAW)]: null, [inDraft(RAW).replace('_FRR_REPAIR', '')]: NETWORK[RAW] });
    expect(repo.tend('ia', 'publish', '--yes')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('[test-failed]'),
    });
  });

  test('a revision keeps its number, comments and line endings, and its version rises [soak]', () => {
    const repo = networkRepo();
    repo.commit({ [FS]: NETWORK[FS].replaceAll('\n', '\r\n') });
    repo.tend('ia', 'revise', 'ad101');
    expect(repo.json('ia', 'publish', '--dry-run').warnings).toContain('AD000101 is unchanged, so its version stays.');
    edit(repo, inDraft(FS), 'MAJOR', 'CRITICAL');
    expect(repo.json('ia', 'revise', '101').applied).toBe(false);
    expect(repo.json('ia', 'publish', '101', '--yes', '--bump', 'minor').published).toMatchObject([
      { folder: BGP, action: 'Updated', version: '1.1.0' },
    ]);
    const changed = repo
      .git('diff', '--unified=0', BGP)
      .split('\n')
      .filter((line) => line.startsWith('+ '))
      .map((line) => line.slice(1).trim());
    expect(changed).toEqual([
      'version: "1.1.0"',
      'severity: CRITICAL',
      expect.stringMatching(/^modified_date: "20/),
      'version: "1.1.0"',
    ]);
    expect(repo.read('intelligence-artifacts/index.md')).toContain('| Updated | Fault Signature | FS000101');
    expect(repo.json('ia', 'list').groups.map(({ state }) => state)).toEqual(['published', 'published']);
  });

  test("a revision's tests run its own workflow, and it cannot undo someone else's change unasked", () => {
    const repo = networkRepo();
    edit(repo, TESTS, 'raw_path: ..', `raw_path: ${BGP}`);
    repo.tend('ia', 'revise', '101');
    edit(repo, inDraft(RAW), 'shutdown_line != None', 'shutdown_line == None');
    expect(repo.tend('ia', 'test', 'ia-drafts').status).toBe(1);
    repo.write({ [inDraft(RAW)]: `# Mine\n${NETWORK[RAW]}` });
    edit(repo, RG, 'one hour', 'two hours');
    expect(repo.tend('ia', 'publish', '--yes')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('has changed since'),
    });
    expect(repo.tend('ia', 'publish', '--yes', '--force').status).toBe(0);
  });

  test('a draft whose publication never landed is listed, and can be published again [soak]', () => {
    const repo = withPsuDraft();
    repo.tend('ia', 'revise', '101');
    edit(repo, inDraft(FS), 'MAJOR', 'CRITICAL');
    repo.tend('ia', 'publish', '--yes', '--branch');
    repo.git('checkout', 'main');
    expect(repo.json('ia', 'list').groups.map(({ state }) => state)).toEqual([
      'published',
      'revision',
      'published',
      'draft',
    ]);
    expect(repo.json('ia', 'publish', '--yes').published).toMatchObject([
      { alert_def_id: 'AD000101', version: '1.0.1' },
      { alert_def_id: 'AD000103', action: 'Added' },
    ]);
  });

  test('a draft whose number another fault has taken gets a new one, and neither replaces the other [soak]', () => {
    const repo = withPsuDraft();
    repo.tend('ia', 'publish', '--yes', '--branch');
    repo.git('checkout', 'main');
    const theirs = withPsuDraft(networkRepo(), 'theirs');
    theirs.tend('ia', 'publish', '--yes');
    const folder = 'intelligence-artifacts/AD000103-theirs';
    cpSync(theirs.path(folder), repo.path(folder), { recursive: true });
    const mine = filesUnder(repo.path('ia-drafts/AD000103-psu'));

    expect(groupOf(repo, 'PSU', 'draft')).toBeDefined();
    repo.write({ log: PSU_LINE });
    expect(repo.json('ia', 'scan', 'log', '--drafts').faults).toHaveLength(2);
    expect(repo.json('ia', 'revise', '103').folder).toBe(inDraft(folder));
    expect(filesUnder(repo.path('ia-drafts/AD000103-psu'))).toEqual(mine);
    expect(repo.json('ia', 'publish', '--yes', '--force').published).toMatchObject([
      { folder: 'intelligence-artifacts/AD000104-psu', action: 'Added' },
      { folder },
    ]);
    expect(filesUnder(repo.path(folder))).toEqual(filesUnder(theirs.path(folder)));
    expect(JSON.stringify(filesUnder(repo.path('intelligence-artifacts/AD000104-psu')))).not.toContain('000103');
  });

  test('a revision may rename its folder and its signature', () => {
    const repo = networkRepo();
    repo.tend('ia', 'revise', '101');
    edit(repo, inDraft(FS), 'name: BGP_NEIGHBOR_SHUTDOWN_FRR', 'name: PEER_SHUT');
    renameSync(repo.path(inDraft(BGP)), repo.path('ia-drafts/AD000101-peer-shut'));
    expect(repo.json('ia', 'publish', '--yes').published).toMatchObject([
      { alert_def_id: 'AD000101', action: 'Updated' },
    ]);
    expect(existsSync(repo.path(FS))).toBe(false);
  });

  test('further TODOs are counted', () => {
    const repo = withPsuDraft();
    edit(repo, `${PSU}/FS000000-PSU.yml`, /$/, '# TODO a\n# TODO b\n# TODO c\n');
    expect(repo.json('ia', 'publish', '--dry-run').warnings).toContainEqual(
      expect.stringMatching(/FS000000-PSU.yml:\d+: a TODO is left. There are 2 more like it.$/),
    );
  });

  test('real and placeholder ids in one draft are refused', () => {
    const repo = withPsuDraft();
    edit(repo, `${PSU}/FS000000-PSU.yml`, 'id: FS000000', 'id: FS000103');
    expect(repo.tend('ia', 'publish', '--yes')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('[id-mismatch]'),
    });
  });

  test('a workflow without tests gets some, or a warning, or stops it', () => {
    const repo = withPsuDraft();
    repo.write({ [`${PSU}/tests/RAW000000-PSU_REPAIR.tests.yml`]: null });
    const writesTests = (action) =>
      repo
        .json('ia', 'publish', '--dry-run', '--missing-tests', action)
        .changes.some(({ target }) => target.includes('tests.yml'));
    expect([
      writesTests('write'),
      writesTests('warn'),
      repo.tend('ia', 'publish', '--yes', '--missing-tests', 'abort').status,
    ]).toEqual([true, false, 1]);
  });

  test('a branch gets a commit of only its files, and a hook that refuses leaves all as it was [soak]', () => {
    const repo = withPsuDraft();
    repo.write({ 'other.txt': 'staged', '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' });
    chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
    repo.git('add', 'other.txt');
    const state = () => [filesUnder(repo.root), repo.index(), repo.git('branch')];
    const before = state();
    expect(repo.tend('ia', 'publish', '--yes', '--branch').status).toBe(2);
    expect(state()).toEqual(before);
    repo.write({ '.git/hooks/pre-commit': null });
    repo.tend('ia', 'publish', '--yes', '--branch');
    expect([
      repo.git('branch', '--show-current'),
      repo.git('log', '-1', '--format=%s'),
      repo.git('status', '--short'),
    ]).toEqual(['feat/psu', 'feat: publish AD000103-psu', 'A  other.txt']);
    repo.tend('undo');
    expect([repo.git('log', '-1', '--format=%s'), repo.git('diff', 'main', 'HEAD')]).toEqual([
      'revert: publish AD000103',
      '',
    ]);
  });

  test("someone's own docs/index.html is never replaced", () => {
    const repo = withPsuDraft();
    repo.write({ 'docs/index.html': 'mine' });
    expect([
      repo.tend('ia', 'publish', '--yes').status,
      repo.tend('ia', 'explore').status,
      repo.read('docs/index.html'),
    ]).toEqual([0, 1, 'mine']);
  });
});
