import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runTend, stopped, TestRepo, temporaryFolder } from '../support/repo.ts';
import { entry, ID, STORE, storeText, summaries } from '../support/stores.ts';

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

test('without a terminal every command gives plain text, whatever the store holds', () => {
  const repo = stopped(summaries('Clears \x1b[2J\x9b2J the screen.', 'Sets \x1b]0;title\x07 \u202e.'));
  for (const args of [...COMMANDS.map(wordsOf), ['annotations', 'reviews', '--json']]) {
    const { status, stdout, stderr } = runTend(repo.root, args, { TERM: 'dumb' });
    expect(status, `${args}`).toBeLessThan(2);
    expect((stdout + stderr).replaceAll('\n', ''), `${args}`).toMatch(/^[^\p{Cc}\p{Cf}]+$/u);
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

test('status follows a merge from its stop to its commit', () => {
  const repo = stopped(summaries());
  repo.write({ 'package.json': '{"name":"shop"}', 'src/total.ts': '' });
  const titles = () => repo.json('status').items.map(({ title }) => title);
  expect(repo.json('status')).toEqual({
    items: [{ system: 'annotations', title: `1 field to review in ${STORE}`, urgency: 'high', command: 'tend review' }],
  });
  expect(repo.tend().status).toBe(1);
  repo.tend('annotations', 'resolve', ID, 'summary', '--ours');
  expect(titles()).toEqual([`${STORE} is settled: stage it`]);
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

test('the demo is a real merge with each kind of review, whatever git settings the user has', () => {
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
