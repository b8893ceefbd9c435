import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FaultRepo } from '../support/faults.ts';
import { ANSWER, isAlive, scripted, withoutOpencode } from '../support/opencode.ts';
import { runTend, stopped, TestRepo, temporaryFolder } from '../support/repo.ts';
import { ID, summaries } from '../support/stores.ts';
import { eventually } from '../support/waiting.ts';

const SKILL = '.opencode/skills/build-and-test/SKILL.md';
const LINE = '%PLATFORM-ENVMON-2-PSU_FAILED : Power supply 0/PM1 gives 0 volts';
const DRAFT = 'ia-drafts/AD000000-psu';
const GUIDE = `${DRAFT}/RG000000-psu.md`;
const ENRICH = ['context', 'enrich', 'build-and-test', '--yes'];
const adding = (text) => ({ write: { [SKILL]: ['\n> Owner', `\n${text}\n\n> Owner`] } });

function project() {
  const repo = new FaultRepo();
  repo.commit({ 'package.json': '{"scripts": {"test": "true"}}', 'src/a.js': 'export const a = 1;\n' });
  repo.tend('context', 'bootstrap');
  repo.commit({});
  return repo;
}

function play(repo, args, ...runs) {
  const { env, calls } = scripted(...runs);
  return { ...runTend(repo.root, args, { ...env, WEBEX_BOT_TOKEN: 'secret' }), calls: calls() };
}

test('a result that fails its check gets one retry with the findings, and arrives marked, frozen and undoable [soak]', () => {
  const repo = project();
  repo.commit({ 'tend.config.yml': 'agents:\n  models: {cheap: mock/small, strong: mock/large}\n' });
  const { status, stdout, calls } = play(repo, [...ENRICH, '--json'], adding('Start at `src/gone.js`.'), {
    write: { [SKILL]: ['gone', 'a'] },
  });
  const [first, second] = calls;
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    { model: 'mock/large', attempts: 2, usage: { tokens: 2200, cost: 0.009 } },
  ]);
  expect(first.prompt).toMatch(/^Read \.opencode\/AGENTS\.md first\. .*build-and-test/);
  expect(second.prompt).toContain('there is no src/gone.js');
  expect(second.args).toEqual([
    'run',
    '--format',
    'json',
    '--agent',
    'tend-help',
    '--session=ses_1',
    '--model=mock/large',
  ]);
  expect([first.env.PWD, first.env.WEBEX_BOT_TOKEN, existsSync(first.cwd)]).toEqual([first.cwd, undefined, false]);
  expect(repo.read(SKILL)).toMatch(/<!-- Model-written by mock\/large, [\s\S]*Start at `src\/a.js`/);
  expect(repo.json('context', 'status').files).toContainEqual(
    expect.objectContaining({ path: SKILL, state: 'frozen' }),
  );
  expect(repo.tend('undo').stderr).toContain('(model-written)');
  expect(repo.git('status', '--short')).toBe('');
});

test.each([
  ['is cut short', { ...adding('Fine.'), reason: 'length' }, 'cut short', 1],
  ['stops at a question', { ...adding('Fine.'), reason: 'tool-calls' }, 'needs permission', 1],
  ['is refused by its provider', { error: 'Invalid key' }, 'Invalid key', 1],
  ['falls back to another agent', { stderr: 'Falling back to default agent', until: 'never' }, 'would not run as', 1],
  ['is a sub-agent', { mode: 'subagent' }, 'sub-agent', 0],
  ['never gets at its database', { ...adding('Fine.'), busyStarts: 5 }, 'Failed query', 0],
  ['has been given a shell', { rules: [{ permission: 'bash', pattern: 'ls *', action: 'allow' }] }, 'more bash', 0],
  ['writes outside its scope', { write: { ...adding('Fine.').write, 'src/b.js': '1' } }, 'src/b.js is outside', 2],
  ['removes its file', { write: { [SKILL]: null } }, 'was removed', 2],
  ['drops the front matter', { write: { [SKILL]: '# Text\n' } }, 'needs its front matter', 2],
  ['writes the same text again', { write: { [SKILL]: ['# ', '# '] } }, 'is as it was', 2],
  ['writes nothing', {}, 'nothing was written', 2],
])('nothing is applied if the run %s', (_what, run, reason, count) => {
  const repo = project();
  const { status, stderr, calls } = play(repo, ENRICH, run, {});
  expect([status, stderr, calls.length, repo.git('status', '--short')]).toEqual([
    1,
    expect.stringContaining(reason),
    count,
    '',
  ]);
});

test('a start that finds another opencode setting up their database is made again [soak]', () => {
  const repo = project();
  const { status, calls } = play(repo, ENRICH, { ...adding('Fine.'), busyStarts: 4 });
  expect([status, calls.length, repo.read(SKILL)]).toEqual([0, 1, expect.stringContaining('Fine.')]);
});

test('nothing runs without opencode, or with nobody to approve', () => {
  const repo = project();
  expect(runTend(repo.root, ENRICH, withoutOpencode()).stderr).toContain('npm install --global opencode-ai');
  expect(play(repo, ENRICH.slice(0, -1), {})).toMatchObject({
    status: 1,
    calls: [],
    stderr: expect.stringContaining('--dry-run'),
  });
});

test('a timeout and a signal each end opencode, and remove the copy [soak]', async () => {
  const repo = project();
  const { env, calls } = scripted({ until: 'never' }, { until: 'never' });
  const running = repo.start(ENRICH, env);
  await eventually(() => expect(calls()).toHaveLength(1));
  expect((await running.kill('SIGTERM')).status).toBe(143);
  repo.write({ 'tend.config.yml': 'agents: {timeout_minutes: 0.05}\n' });
  expect((await repo.start(ENRICH, env).done).stderr).toContain('took longer than');
  await eventually(() => expect(calls().filter(({ pid, cwd }) => isAlive(pid) || existsSync(cwd))).toEqual([]));
});

test('an edit that a person makes during the run is not overwritten [soak]', async () => {
  const repo = project();
  const until = join(temporaryFolder(), 'go');
  const { env, calls } = scripted({ ...adding('Fine.'), until });
  const running = repo.start(ENRICH, env);
  await eventually(() => expect(calls()).toHaveLength(1));
  repo.write({ [SKILL]: 'Mine.\n' });
  writeFileSync(until, '');
  expect([(await running.done).status, repo.read(SKILL)]).toEqual([1, 'Mine.\n']);
});

test("missing context is bootstrapped in the copy alone, and the copy's links lead nowhere [soak]", () => {
  const repo = new TestRepo({
    'package.json': '{"name": "p"}',
    'a.js': 'export const a = 1;\n',
    'b.js': 'export const b = 1;\n',
  });
  const outside = temporaryFolder();
  symlinkSync(outside, repo.path('out'));
  repo.commit({});
  const args = ['annotations', 'queue', '--with-model', '--yes'];
  const notes = { 'mod:p/a': { summary: 'Holds the constant a.' }, 'mod:p/b': { summary: 'Holds the constant b.' } };
  expect(play(repo, args, { write: { 'out/x.md': 'x' } }, {}).stderr).toContain('out/x.md is outside');
  const { calls, stderr } = play(
    repo,
    args,
    { write: { [ANSWER]: JSON.stringify({ ...notes, 'mod:p/b': { sumary: 'x' } }) } },
    { write: { [ANSWER]: JSON.stringify(notes) } },
  );
  expect(stderr).toContain('draft 2 annotations (model-written)');
  expect([calls[0].hasContext, calls[1].prompt, readdirSync(outside)]).toEqual([
    true,
    expect.stringMatching(/mod:p\/b: .*sumary/),
    [],
  ]);
  expect([repo.git('status', '--short'), repo.note('mod:p/b'), repo.json('annotations', 'queue').queue.items]).toEqual([
    '?? repovine.annots.json',
    notes['mod:p/b'],
    [],
  ]);
});

test("a model's merged text settles a review [soak]", () => {
  const repo = stopped(summaries());
  const args = ['annotations', 'resolve', ID, 'summary', '--with-model', '--yes'];
  const { calls } = play(
    repo,
    args,
    { write: { [ANSWER]: '{"value": 3}' } },
    { write: { [ANSWER]: '{"value": "Both."}' } },
  );
  expect([calls.length, repo.note().summary, repo.reviews()]).toEqual([2, 'Both.', []]);
});

test('research fills in the folder that it makes', () => {
  const repo = new FaultRepo();
  const file = 'research/fan-noise/research-summary.md';
  const text = ['Findings Overview', 'Artifact Recommendations', 'Coverage Gap Summary', 'Next Steps'].map(
    (name) => `## ${name}\n\nText.\n`,
  );
  const { calls } = play(
    repo,
    ['ia', 'research', 'fan', 'noise', '--with-model', '--yes'],
    { write: { [file]: text[0] } },
    { write: { [file]: text.join('\n') } },
  );
  expect(calls[1].prompt).toContain('needs text under Artifact Recommendations');
  expect([readdirSync(repo.path('research/fan-noise')).length, repo.read(file)]).toEqual([
    3,
    expect.stringContaining('Model-written'),
  ]);
});

test('a guide is drafted and optimized, and a derived workflow has to pass its tests [soak]', () => {
  const repo = new FaultRepo();
  const run = (args, ...runs) => play(repo, ['ia', ...args, '--yes'], ...runs);
  const drafted = run(['new', LINE, '--name', 'PSU', '--with-model'], {
    write: { [GUIDE]: ['## Overview\n', '## Overview\n\nA supply is dead.\n'] },
  });
  expect([drafted.status, repo.read(GUIDE)]).toEqual([
    0,
    expect.stringMatching(/^# .*\n<!-- Model-written[\s\S]*A supply is dead/),
  ]);

  const questions = `${DRAFT}/docs/RG000000-psu-questionnaire.md`;
  const optimized = run(
    ['optimize', 'psu', '--with-model'],
    { write: { [questions]: ['Analysis', 'Analysis'] } },
    { write: { [questions]: ['<your answer here>', 'Every chassis'] } },
  );
  expect(optimized.calls[1].prompt).toContain('no question is answered');
  expect([repo.read(GUIDE).includes('Every chassis'), repo.read(GUIDE).match(/Model-written/g).length]).toEqual([
    true,
    1,
  ]);

  const workflow = `${DRAFT}/RAW000000-PSU_REPAIR.yml`;
  const broken = { write: { [workflow]: 'workflow: {}\n' } };
  expect(run(['derive', 'psu'], broken, broken).stderr).toMatch(/RAW000000-PSU_REPAIR.yml:\d+[\s\S]*refused twice/);
  expect(run(['derive', 'AD000101']).stderr).toContain('is published');

  repo.tend('ia', 'revise', 'AD000101');
  const { folder, files } = repo.json('ia', 'show', 'AD000101', '--drafts');
  const revised = `${folder}/${Object.values(files)
    .flat()
    .find((file) => /RAW[^/]*(?<!tests)\.yml$/.test(file))
    .split('/')
    .at(-1)}`;
  const derived = run(
    ['derive', 'AD000101'],
    { write: { [revised]: ['resolve:', 'escalate:'] } },
    { write: { [revised]: `${repo.read(revised)}# Follows the guide.\n` } },
  );
  expect([derived.status, derived.calls[1].prompt]).toEqual([0, expect.stringContaining('.tests.yml')]);
  expect(repo.read(revised)).toMatch(/^# Model-written/);
});

test('a source is ingested and summarized in one diff, and its new page is indexed [soak]', () => {
  const repo = new FaultRepo();
  repo.tend('kb', 'init');
  const [{ page }] = repo.json('kb', 'ingest', '--dry-run').ingested;
  const name = page.split('/').at(-1).slice(0, -3);
  const concept = (link) =>
    `---\ntype: concept\nstatus: seed\ncreated: 2026-01-01\nupdated: 2026-01-01\ntags: [fans]\n---\n# Airflow\n\nSee [[${link}]].\n`;
  const file = 'kb/wiki/concepts/Airflow.md';
  const { calls, status } = play(
    repo,
    ['kb', 'ingest', '--with-model', '--yes'],
    { write: { [page]: ['\n## ', '\nOn [[Airflow]].\n\n## '], [file]: concept('Nowhere') } },
    { write: { [file]: concept(name) } },
  );
  expect([status, calls[1].prompt]).toEqual([0, expect.stringContaining('dead-link')]);
  expect(repo.read(file)).toMatch(/^---[\s\S]*# Airflow\n<!-- Model-written/);
  expect(repo.tend('kb', 'backlinks', 'Airflow').stdout).toContain('index');
  expect(repo.json('kb', 'lint').findings.filter((finding) => finding.file === file)).toEqual([]);
});

test('an answer has to cite pages that exist, and is filed only on request [soak]', () => {
  const repo = new FaultRepo();
  repo.tend('kb', 'init');
  repo.commit({});
  const saying = (text) => ({ write: { [ANSWER]: text } });
  const args = ['kb', 'query', 'what is edge-1?', '--with-model'];
  const cited = saying('A router. (Source: [[edge-1]])');
  expect(play(repo, args, saying('A router.'), saying('A router. (Source: [[Nowhere]])'))).toMatchObject({
    status: 1,
    stdout: '',
  });
  expect([play(repo, args, cited).stdout, repo.git('status', '--short')]).toEqual([
    'A router. (Source: [[edge-1]])\n',
    '',
  ]);
  play(repo, [...args, '--save', '--yes'], cited);
  expect(repo.tend('kb', 'show', 'What is edge-1').stdout).toMatch(/Model-written[\s\S]*A router/);
});

test("a skill that git ignores reaches the model, so that a person's text is not replaced unseen", () => {
  const repo = new TestRepo({ 'package.json': '{"scripts": {"test": "true"}}', '.gitignore': '.opencode/\n' });
  repo.write({ [SKILL]: '---\nname: build-and-test\ndescription: Ours\n--- \n# Model-written code\n\n## Mine\n' });
  expect(play(repo, ENRICH, { write: { [SKILL]: ['\n## ', '\nFine.\n\n## '] } }).status).toBe(0);
  expect(repo.read(SKILL)).toMatch(/^---\n[\s\S]*\n# Model-written code\n<!-- Model-written by .*\n\nFine.\n\n## Mine/);
});

test('a vault that git ignores is summarized, and its log and its sources stay as they were [soak]', () => {
  const repo = new FaultRepo();
  repo.tend('kb', 'init');
  const [{ page }] = repo.json('kb', 'ingest', '--yes').ingested;
  repo.git('rm', '-r', '--cached', '--ignore-unmatch', 'kb');
  repo.commit({ '.gitignore': 'kb/\n' });
  const args = ['kb', 'ingest', '--force', '--with-model', '--yes'];
  const summary = { [page]: ['\n## ', '\nOn fans.\n\n## '] };
  const logged = play(repo, args, { write: { ...summary, 'kb/wiki/log.md': ['# ', '# Lost '] } }, {});
  expect([logged.status, logged.stderr]).toEqual([1, expect.stringContaining('log.md is kept by tend')]);
  const cut = play(repo, args, { write: { [page]: ['```markdown\n', '```markdown\nInvented.\n'] } }, {});
  expect([cut.status, cut.stderr]).toEqual([1, expect.stringContaining('under Source Text')]);
  const mended = play(
    repo,
    args,
    { write: { ...summary, 'kb/wiki/log.md': ['# ', '# Lost '] } },
    { write: { 'kb/wiki/log.md': ['# Lost ', '# '] } },
  );
  expect([mended.status, repo.read('kb/wiki/log.md')]).toEqual([0, expect.not.stringContaining('Model-written')]);
  expect(repo.read(page)).toContain('On fans.');
});

test("a summary cannot drop a person's lines, and a derived workflow's changes to tests are named [soak]", () => {
  const repo = new FaultRepo();
  repo.tend('kb', 'init');
  const [{ page }] = repo.json('kb', 'ingest', '--dry-run').ingested;
  const { file } = repo.json('kb', 'show', 'edge-1');
  const cut = { write: { [page]: ['\n## ', '\nOn fans.\n\n## '], [file]: repo.read(file).replace(/\n.+\n$/, '\n') } };
  expect(play(repo, ['kb', 'ingest', '--with-model', '--yes'], cut, {}).stderr).toContain('has lost the line');

  const { folder } = repo.json('ia', 'revise', 'AD000101');
  const tests = `${folder}/tests/${readdirSync(repo.path(`${folder}/tests`))[0]}`;
  const [, name] = /- name: (.+)/.exec(repo.read(tests));
  const { stderr } = play(repo, ['ia', 'derive', 'AD000101', '--dry-run'], {
    write: { [tests]: [`name: ${name}`, 'name: other'] },
  });
  expect(stderr).toContain(`It changed or removed the tests ${name}.`);
});

test('a skill that is enriched in a stale layer predates nothing', () => {
  const repo = project();
  repo.commit({ 'package.json': '{"scripts": {"test": "true", "lint": "true"}}' });
  expect(play(repo, ENRICH, adding('Fine.')).status).toBe(0);
  expect(repo.json('context', 'status').files).toContainEqual(
    expect.objectContaining({ path: SKILL, state: 'frozen', predates: [] }),
  );
});
