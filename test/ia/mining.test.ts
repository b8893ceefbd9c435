import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patternFor, readSample } from '../../src/ia/curation/captures.ts';
import { commonSample } from '../../src/ia/curation/common-sample.ts';
import { sourceFromGuide } from '../../src/ia/curation/draft-source.ts';
import { verdictOf } from '../../src/ia/mining/state-words.ts';
import { edit, networkRepo, RAW } from '../support/artifacts.ts';
import { SETTINGS } from '../support/faults.ts';

const REASONS = ['hold timer expired', 'peer closed the session', 'interface went away'];
const line = (at, text) => `Nov  2 ${String(8 + (at % 10)).padStart(2, '0')}:15:40 r${at % 3} proc[${at}]: ${text}\n`;
const LOG = [
  ...Array.from({ length: 30 }, (_, at) => line(at, `%LDP-4-NBR: neighbor 192.0.2.${at} is DOWN after ${at} tries`)),
  ...Array.from({ length: 9 }, (_, at) => line(at, `%LDP-4-NBR: neighbor 192.0.2.${at} is UP after ${at} tries`)),
  ...Array.from({ length: 50 }, (_, at) => line(at, `session opened for user ${['ann', 'bo', 'cy'][at % 3]} by cron`)),
  line(1, '%ADJCHANGE: neighbor 192.0.2.1 in vrf red Down Admin. shutdown'),
].join('');

test('a raw log becomes a published fault with a clear event, a rollback and no surviving mutant [soak]', () => {
  const repo = networkRepo();
  repo.write({ 'week.log': `\uFEFF${LOG.replaceAll('\n', '\r\n')}` });
  const json = (...args) => JSON.parse(repo.tend('ia', ...args, '--json').stdout);
  const { templates } = json('mine', 'week.log');
  expect(templates.map(({ count, template, covered_by: by }) => [count, template, by])).toEqual([
    [30, '%LDP-4-NBR: neighbor <*> is DOWN after <*> tries', null],
    [50, 'proc[<*>]: session opened for user <*> by cron', null],
    [9, '%LDP-4-NBR: neighbor <*> is UP after <*> tries', null],
    [1, '%ADJCHANGE: neighbor <*> in vrf red Down Admin. shutdown', 'BGP_NEIGHBOR_SHUTDOWN_FRR'],
  ]);
  expect([templates[0].devices, templates[0].trend.reduce((sum, count) => sum + count)]).toEqual([
    ['r0', 'r1', 'r2'],
    30,
  ]);

  const { folder, captures } = json('new', '--log', 'week.log', '--template', templates[0].id, '--name', 'LDP_DOWN');
  expect(captures.filter(({ captured }) => captured).map(({ name }) => name)).toEqual(['neighbor_ip']);
  const { faults } = json('scan', 'week.log', '--drafts');
  expect(
    faults
      .filter(({ fault_name: name }) => name === 'LDP_DOWN')
      .map(({ cleared }) => cleared)
      .filter(Boolean),
  ).toHaveLength(9);

  const raw = `${folder}/RAW000000-LDP_DOWN_REPAIR.yml`;
  repo.tend('ia', 'add', 'step', 'ldp-down');
  expect(repo.tend('ia', 'publish', 'ldp-down', '--yes').stdout).toContain('a TODO is left in a command');
  const escalation = (message) => new RegExp(String.raw`- escalate:\s+type: \w+\s+message: "?${message}.*`);
  edit(
    repo,
    raw,
    escalation('The fault is confirmed'),
    '- config_cli: {commands: ["no shutdown"]}\n                - goto: {step_id: "2"}',
  );
  edit(repo, raw, escalation('TODO'), '- resolve: {}');
  edit(repo, raw, 'show TODO', 'show ldp');
  edit(repo, `${folder}/tend.yml`, /$/, 'changes: {1a: {rollback: [shutdown]}}\n');
  repo.write({ [`${folder}/tests/RAW000000-LDP_DOWN_REPAIR.tests.yml`]: null });
  repo.tend('ia', 'add', 'tests', 'ldp-down');
  repo.tend('ia', 'fill', 'ldp-down', '--yes');
  expect(repo.read(`${folder}/RG000000-ldp-down.md`)).toMatch(
    /### Step 1: Confirm fault[\s\S]*no shutdown[\s\S]*### Step 2/,
  );
  const { published } = json('publish', 'ldp-down', '--yes');
  expect(json('test', published[0].alert_def_id, '--mutate')).toEqual({ mutants: 12, survived: [] });
  expect(repo.read(`${published[0].folder}/RAW000103-LDP_DOWN_REPAIR.yml`)).not.toMatch(
    /yaml-language-server|The actions and/,
  );
});

test('the pattern of several lines matches each of them', () => {
  const word = fc.constantFrom(
    'Gi0/1',
    '192.0.2.7',
    'ann',
    '17',
    '(x)',
    'id=7,',
    'id=bo,',
    'a.b',
    '[q]:',
    ' x',
    'Jun 7',
    'Jul  1',
    ...REASONS,
  );
  const lines = fc.array(
    fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => `%A-3-B: peer ${words.join(' ')} lost`),
    { minLength: 2, maxLength: 6 },
  );
  const property = fc.property(lines, (all) => {
    const { message, captures } = commonSample(all);
    expect(all.filter((each) => !new RegExp(`^${patternFor(message, captures)}$`).test(each))).toEqual([]);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test.each([
  ['Ebra: %LINEPROTO-5-UPDOWN: Line protocol on Interface et7, changed state to down', ['et7']],
  ["mgd[4021]: UI_LOGIN_EVENT: User 'netops' login, class 'j' [4021]", ['netops']],
  ['%X-4-Y: 17 errors on ae105 in slot 3, pid 991', ['ae105', '3']],
])('the subject of %s is captured, and the noise is not', (text, subjects) => {
  expect(readSample(text).captures.flatMap(({ value, isSubject }) => (isSubject ? value : []))).toEqual(subjects);
});

test.each(['Replace the fan', 'Put in a spare'])(
  'a guide that ends with "%s", which a draft cannot follow, blocks its publication',
  (title) => {
    const step = (number, decision) =>
      `### Step ${number}: Check ${number}\n**Commands:**\n\`\`\`\nshow fan ${number}\n\`\`\`\n**Decision Point:** ${decision}\n`;
    const steps = [
      step(1, 'If it fails, go to Step 3.'),
      step(2, 'If it fails, go to Step 3.'),
      `### Step 3: ${title}\nDo it on site.\n`,
    ];
    const guide = `# Fan\n\n\`\`\`\n%ENV-2-FAN: fan 1 failed\n\`\`\`\n\n## Diagnosis & Repair Steps\n\n${steps.join('\n')}`;
    expect(sourceFromGuide(guide, 'g.md').steps).toHaveLength(3);
    const repo = networkRepo();
    repo.write({ 'g.md': guide });
    repo.tend('ia', 'new', '--guide', 'g.md', '--name', 'FAN_OUT');
    const { findings } = JSON.parse(repo.tend('ia', 'publish', 'fan-out', '--yes', '--json').stdout);
    expect(findings.map(({ rule }) => rule)).toEqual(['undecided-step', 'undecided-step']);
  },
);

test('messages that differ in a mnemonic or a state stay apart, and a clear line is tied to its subject', () => {
  const repo = networkRepo();
  const texts = (at) => [
    `%ASA-6-302013: Deny conn ${at}`,
    `%ASA-1-106021: Deny conn ${at}`,
    `%FAN-2-FAIL: tray ${at} failed to come up`,
    `%SES-3-CHG: session to 10.0.0.${at} of table blue${at} went from Up to Down`,
    `%SES-3-CHG: session with peer 10.0.0.${at + 1} of table blue${at + 1} went from Down to Up`,
  ];
  repo.write({ 'x.log': [2, 1].flatMap((at) => texts(at).map((text) => line(0, text))).join('') });
  const { templates } = repo.json('ia', 'mine', 'x.log');
  expect(templates.map(({ level, count }) => `${level} ${count}`)).toEqual([
    'error 2',
    'error 2',
    'error 2',
    'info 2',
    'info 2',
  ]);
  const { id } = templates.find(({ template }) => template.endsWith('to Down'));
  expect(repo.tend('ia', 'new', '--log', 'x.log', '--template', id).stderr).toMatch(/has cleared: .*Down to Up/);
  const { faults } = repo.json('ia', 'scan', 'x.log', '--drafts');
  expect(faults.map(({ alert_vars: values, cleared }) => [values, cleared])).toEqual([
    [{ ip: '10.0.0.2', table: 'blue2' }, true],
    [{ ip: '10.0.0.1', table: 'blue1' }, false],
  ]);
});

test('filling a guide keeps what a person has written in its first step', () => {
  const repo = networkRepo();
  const { folder } = repo.json('ia', 'new', '%PSU-2-OUT: supply 1 failed');
  const guide = `${folder}/RG000000-psu-out.md`;
  edit(repo, guide, 'Confirm the fault', 'Ring the NOC\n\nMine. [GAP: which phone?]');
  const before = repo.read(guide).split('\n');
  repo.tend('ia', 'fill', 'psu-out', '--yes');
  expect(before.filter((text) => !repo.read(guide).includes(text) && !text.includes('When to Escalate'))).toEqual([]);
  expect(repo.read(guide)).toMatch(/### Step 2: .*\n\n<!--.*-->\n\n\*\*Commands:\*\*\n```\nshow logging/);
});

test('a frequent warning comes before a single error, and its draft captures the host and takes no cut-off line for another', () => {
  const repo = networkRepo();
  const failure = 'warning: authentication failure; tty=ssh ruser= rhost=';
  const lines = [
    ...Array.from({ length: 20 }, (_, at) => line(at, `${failure}gw-${'abcdefghij'[at % 10]}.example.net refused`)),
    line(1, failure.slice(0, -10)),
    line(2, 'error: the disk is full'),
  ];
  repo.write({ 'week.log': lines.join('') });
  const json = (...args) => JSON.parse(repo.tend('ia', ...args, '--json').stdout);
  const { templates } = json('mine', 'week.log');
  expect(templates.map(({ count }) => count)).toEqual([20, 1, 1]);
  const { folder, captures } = json('new', '--log', 'week.log', '--template', templates[0].id, '--name', 'REFUSED');
  expect(captures.filter(({ captured }) => captured).map(({ name }) => name)).toEqual(['rhost']);
  expect(repo.read(`${folder}/tend.yml`)).not.toContain('must_not_match');
});

test('each line is assigned to its template, which has its first and last time and a sample', () => {
  const repo = networkRepo();
  const [early, late] = ['08', '09'].map((hour) => `2026-11-02T${hour}:00:00Z r1 %FAN-2-SLOW: fan ${hour} is slow`);
  repo.write({ 'week.log': `${late}\n\nno stamp here\n${early}` });
  const {
    templates: [fan, other],
    assigned,
  } = repo.json('ia', 'mine', 'week.log', '--assign');
  expect(assigned).toEqual([fan.id, null, other.id, fan.id]);
  expect([fan, other]).toMatchObject([
    { first: '2026-11-02T08:00:00Z', last: '2026-11-02T09:00:00Z', sample: late },
    { first: null, last: null },
  ]);
});

test('a mutant that survives is reported with its place and its change, and fails the command', () => {
  const repo = networkRepo();
  repo.write({ [SETTINGS]: null });
  const { status, stdout } = repo.tend('ia', 'test', 'AD000101', '--mutate', '--json');
  expect([status, JSON.parse(stdout).survived]).toEqual([
    1,
    expect.arrayContaining([
      {
        file: expect.stringContaining('RAW000101'),
        line: expect.any(Number),
        change: expect.stringContaining('no neighbor'),
      },
    ]),
  ]);
});

test('a command that leaves the workflow is noted in the guide, and filling updates its step unless that was edited', () => {
  const repo = networkRepo();
  const { folder } = repo.json('ia', 'new', '%PSU-2-OUT: supply 1 failed');
  const [raw, guide] = ['RAW000000-PSU_OUT_REPAIR.yml', 'RG000000-psu-out.md'].map((name) => `${folder}/${name}`);
  edit(
    repo,
    raw,
    /- escalate:\s+type: \w+\s+message: "?The fault is confirmed.*/,
    '- config_cli: {commands: [shutdown, no shutdown]}\n                - goto: {step_id: "2"}',
  );
  repo.tend('ia', 'fill', 'psu-out', '--yes');
  const before = repo.read(guide);
  edit(repo, raw, ', no shutdown]', ', speed 100]');
  expect(repo.tend('ia', 'validate', folder).stdout).toContain('the workflow does not have "no shutdown"');
  repo.tend('ia', 'fill', 'psu-out', '--yes');
  const withoutComments = (text) => text.replace(/<!--.*-->/g, '');
  expect(withoutComments(repo.read(guide))).toBe(withoutComments(before.replace('no shutdown', 'speed 100')));

  edit(repo, guide, 'speed 100', '! Ring the NOC first.\n  speed 100');
  const edited = repo.read(guide);
  expect(repo.tend('ia', 'fill', 'psu-out', '--yes').stderr).not.toContain('was edited');
  edit(repo, raw, 'speed 100', 'speed 10');
  expect(repo.tend('ia', 'fill', 'psu-out', '--yes').stderr).toContain('"Step 1: Confirm fault" was edited');
  expect(repo.read(guide)).toBe(edited);
});

test.each([
  ['connection at Fri Jun 17 07:07:00 2005', 'connection at Sat Jul  2 01:00:00 2006'],
  ['flood started at 2020-11-09 01:02:39 UTC', 'flood started at 2021-03-10 11:12:13 UTC'],
  ['flood started at 2020-11-09T01:02:39Z', 'flood started at 2021-03-10T11:12:13.5Z'],
])('the date in "%s" varies, and is no subject', (first, later) => {
  const { message, captures } = readSample(`Dec 30 10:00:00 r1 ${first}`);
  expect(later).toMatch(new RegExp(`^${patternFor(message, captures)}$`));
  expect(captures.filter(({ isSubject }) => isSubject)).toEqual([]);
});

test.each([
  ['Alarm set: Pwr supply color=RED, reason=PEM 1 Fan Failed', 'bad'],
  ['Alarm cleared: Pwr supply color=RED, reason=PEM 1 Fan Failed', 'good'],
  ['ioctl DM_TABLE_CLEAR failed: device down', 'bad'],
  ['RPD_ISIS_ADJDOWN: IS-IS adjacency to r1 on ae0', 'bad'],
  ['RPD_ISIS_ADJUP: IS-IS new adjacency to r1 on ae0', 'good'],
])('"%s" is %s news', (message, verdict) => {
  expect(verdictOf(message)).toBe(verdict);
});

test('a step with the first version of the comment is known to be unedited, and goes when the workflow has no such step', () => {
  const repo = networkRepo();
  const { folder } = repo.json('ia', 'new', '%PSU-2-OUT: supply 1 failed');
  const guide = `${folder}/RG000000-psu-out.md`;
  edit(
    repo,
    guide,
    '## Escalation',
    '### Step 2: Gone\n\n<!-- tend v1: step 9, eb26cb8e -->\n\nOld\ntext.\n\n## Escalation',
  );
  repo.tend('ia', 'fill', 'psu-out', '--yes');
  expect(repo.read(guide)).not.toMatch(/Gone|Old/);
});

test('a filled guide follows renumbered steps, gets a deleted one back in its place, and keeps an edited heading', () => {
  const repo = networkRepo();
  repo.tend('ia', 'revise', 'AD000101');
  const raw = RAW.replace('intelligence-artifacts', 'ia-drafts');
  const guide = repo.git('ls-files', '*RG000101*').replace('intelligence-artifacts', 'ia-drafts');
  const fill = () => repo.tend('ia', 'fill', 'AD000101', '--yes');
  const headings = () => repo.read(guide).match(/^### Step.*/gm);
  repo.write({ [guide]: '# Guide\n' });
  fill();
  const all = headings();
  expect(all).toHaveLength(5);
  expect(fill().stderr).toContain('nothing to add');

  repo.write({ [raw]: repo.read(raw).replaceAll('step_id: "5"', 'step_id: "6"') });
  edit(repo, guide, /### Step 4.*?(?=### Step 5)/s, '');
  fill();
  expect(headings()).toEqual(all);

  edit(repo, guide, all[3], `${all[3]} (ring the NOC first)`);
  repo.write({ [raw]: repo.read(raw).replaceAll('duration: 30', 'duration: 60') });
  expect(fill().stderr).toContain('(ring the NOC first)" was edited');
  expect(headings()).toEqual(all.with(3, `${all[3]} (ring the NOC first)`));
});
