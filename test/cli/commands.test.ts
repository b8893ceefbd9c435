import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runTend, stopped, TestRepo, temporaryFolder } from '../support/repo.ts';
import { entry, ID, STORE, storeText, summaries } from '../support/stores.ts';
import { copyDemo } from '../support/workload.ts';

const COMMANDS = [
  '',
  'inbox',
  'review',
  'status',
  'check',
  'doctor',
  'setup',
  'undo',
  'annotations merge',
  'annotations reviews',
  'annotations validate',
  'annotations',
  'annotations queue',
  'annotations orphans',
  'annotations refresh',
  'annotations coverage',
  'annotations search screen',
  `annotations show ${ID}`,
];
const wordsOf = (command) => command.split(' ').filter(Boolean);

test('without a terminal every command gives plain text, whatever the store holds [soak]', () => {
  const repo = stopped(summaries('Clears \x1b[2J\x9b2J the screen.', 'Sets \x1b]0;title\x07 \u202e.'));
  for (const args of [...COMMANDS.map(wordsOf), ['annotations', 'reviews', '--json']]) {
    const { status, stdout, stderr } = runTend(repo.root, args, { TERM: 'dumb' });
    expect(status, `${args}`).toBeLessThan(2);
    expect((stdout + stderr).replaceAll('\n', ''), `${args}`).toMatch(/^[^\p{Cc}\p{Cf}]+$/u);
  }
});

test.each([
  ['annotations', `confirm src/billing/invoice.ts, write src/money.ts, resolve ${ID} summary --ours`],
  ['context', 'status, check, bootstrap, refresh, confirm conventions, freeze architecture, link'],
  ['ia', 'list, show AD000101, validate, test, match, scan, schema fs, index, explore, capture none'],
  ['ia', 'start, research fans, new, add step fan-slow, optimize fan-slow, revise AD000101, publish'],
  ['kb', 'search bgp, query bgp, context --alert AD000101 --device edge-1, list, show BGP, backlinks BGP, lint'],
  ['kb', 'init, ingest, save Note, new concept Fans, set Fans status mature, rename Fans Trays'],
  ['fault', 'run --alert AD000101 --device x, list, show x, approve x, deny x, stop x, ack --all, send --dry-run'],
  ['plan', 'show, list, log, check, set phase 2 complete, record lesson Rest, migrate, init, use shop'],
  ['agents', 'install, audit'],
  ['factory', 'list, show 1, spec 1, cost, plan 1, build 1, watch'],
])('between pipes, tend %s gives plain text and no stack for %s', (system, commands) => {
  const folder = copyDemo();
  execFileSync('git', ['merge', '--abort'], { cwd: folder });
  for (const command of commands.split(', ')) {
    const { stdout, stderr } = runTend(folder, [system, ...wordsOf(command)], { TERM: 'xterm-256color' });
    expect((stdout + stderr).replaceAll('\n', ''), command).toMatch(/^[^\p{Cc}\p{Cf}]+$/u);
    expect(stderr, command).not.toMatch(/^\s+at |unknown (command|option)|required (option|argument)/m);
  }
});

test('every command has help with an example', () => {
  const folder = temporaryFolder();
  for (const command of [
    ...COMMANDS,
    'demo',
    'mcp',
    'annotations write',
    'annotations confirm',
    'annotations resolve',
    'annotations driver',
  ]) {
    expect(runTend(folder, [...wordsOf(command), '--help']), command).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Example:\n  tend '),
    });
  }
});

test.each([['bogus'], ['status', '--bogus'], ['annotations', 'bogus'], ['annotations', 'resolve', 'mod:a']])(
  'wrong usage: tend %s %s',
  (...args) => {
    expect(new TestRepo().tend(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(/^tend: .*\n$/) });
  },
);

test('status follows a merge from its stop to its commit [soak]', () => {
  const repo = stopped(summaries());
  repo.write({ 'package.json': '{"name":"shop"}', 'src/total.ts': '' });
  const titles = () => repo.json('status').items.map(({ title }) => title);
  expect(repo.json('status')).toEqual({
    items: [{ system: 'annotations', title: `1 field to review in ${STORE}`, urgency: 'high', command: 'tend review' }],
  });
  expect(repo.tend().status).toBe(1);
  repo.tend('annotations', 'resolve', ID, 'summary', '--ours');
  expect(titles()).toEqual([`${STORE} is resolved: stage it`]);
  expect([repo.tend('check').status, repo.tend('check', '--strict').status]).toEqual([0, 1]);
  repo.git('add', STORE);
  expect(titles()).toEqual(['Nothing is unmerged: commit the merge']);
  repo.commit({});
  expect(repo.tend('status')).toMatchObject({ status: 0, stdout: 'Nothing needs you.\n' });
});

test('a repository without a store has nothing to report, and gains no file', () => {
  const repo = new TestRepo();
  expect([repo.json('status'), repo.json('check'), repo.json('doctor')]).toEqual([
    { items: [] },
    { findings: [] },
    { findings: [] },
  ]);
  expect(readdirSync(repo.path('.git'))).not.toContain('tend');
  expect(repo.json('annotations', 'merge').merge.status).toBe('no-conflict');
  expect(readdirSync(repo.root)).toEqual(['.git']);
});

test('validate names the line of every review and invalid entry', () => {
  const marked = entry({ patterns: ['merge-review:summary', 'merge-review:dataFlow'] });
  const repo = new TestRepo({
    [STORE]: storeText({ 'domain:a': marked, 'mod:b': entry({ sideEffects: [] }), 'pkg:shop': entry({}) }),
  });
  const { validation, findings } = repo.json('annotations', 'validate');
  expect(validation).toMatchObject({ status: 'needs-review', counts: { annotations: 3, mergeReview: 1 } });
  expect(findings.map(({ rule, line }) => `${line} ${rule}`)).toEqual([
    '4 merge-review',
    '4 merge-review',
    '5 invalid-entry',
    '6 invalid-entry',
  ]);
  expect(repo.tend('check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${STORE}:5:1: error: mod:b: sideEffects must be`),
  });
});

test('the demo is a real merge with each kind of review, whatever git settings the user has [soak]', () => {
  const folder = temporaryFolder();
  const settings = new TestRepo({
    config: '[commit]\ngpgSign = true\n[merge]\nff = only\n[init]\ndefaultBranch = trunk\n',
  });
  const { status, stdout } = runTend(folder, ['demo', 'shop'], {
    GIT_CONFIG_GLOBAL: settings.path('config'),
    GIT_DIR: settings.path('.git'),
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining('4 fields to review') });
  const { reviews } = JSON.parse(runTend(folder, ['-C', 'shop', 'annotations', 'reviews', '--json']).stdout);
  expect(reviews.map(({ field, proposal }) => `${field}${proposal ? ' with a proposal' : ''}`)).toEqual([
    'summary with a proposal',
    'risks',
    '*',
    'summary',
  ]);
  expect(runTend(folder, ['demo', 'shop'])).toMatchObject({ status: 2, stderr: expect.stringContaining('has files') });
});

test.each([
  [
    ['plan', 'edit', 'r'],
    ['roadmap', 'requirements'],
  ],
  [['plan', 'set', 'phase', '1', 'de'], ['deferred']],
  [['help', 'doc'], ['doctor']],
])('%j completes to %j', (words, expected) => {
  expect(runTend(temporaryFolder(), ['complete', '--', ...words]).stdout.match(/^\w+/gm)).toEqual(expected);
});
