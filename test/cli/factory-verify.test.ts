import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { annotatedShop } from '../support/factory.ts';
import { TestRepo, temporaryFolder } from '../support/repo.ts';
import { BUILDING, recordIn, standInSite } from '../support/site.ts';

const settings = (factory) => ({ 'tend.config.yml': JSON.stringify({ factory }) });
const greeting = (text) => ({ text: `Wrote ${text}.`, write: { 'hello.txt': `${text}\n` } });
const CHECK = { 'check.sh': 'grep -x hello hello.txt || { echo "expected hello, got $(cat hello.txt)"; exit 3; }\n' };

async function built(runs, files, env = {}) {
  const site = await standInSite(runs, files);
  const issue = await site.issue();
  const { status, stderr } = await site.run(['factory', 'build', issue, '--allow-host'], env);
  return { site, issue, status, stderr, pull: (await site.pulls())[0], record: recordIn(await site.lastReply(issue)) };
}

test('after a failure the model gets the output, and the commit that passes is the one that is pushed [soak]', async () => {
  const { site, issue, status, pull, record } = await built([greeting('hullo'), greeting('hello')], {
    ...CHECK,
    ...settings({ verify: ['sh check.sh', 'git rev-parse HEAD > /dev/null'] }),
  });
  expect([status, pull.title]).toEqual([0, 'Greet people']);
  expect(site.calls()[1]).toMatchObject({
    prompt: expect.stringMatching(/failed with exit 3\n.*\nexpected hello, got hullo/),
  });
  expect(pull.body).toMatch(
    new RegExp(
      `Verification passed\\*\\* in a clean checkout of ${await site.tipOf(issue)}\\. The agent had 2 tries.*## What the agent says\n\n> Wrote hullo`,
      's',
    ),
  );
  expect(await site.commitsOf(issue)).toHaveLength(1);
  expect(record).toMatchObject({ outcome: 'ok', verified: 'passed', attempts: 2, cost: 0.009 });
  expect(record.steps.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['  write hello.txt', 'sh check.sh failed with exit 3', 'pushing']),
  );
});

test('a build that never passes is a draft with the output, which is masked and stays text [soak]', async () => {
  const loud =
    'printf "\\033[31m%s\\033[0m\\n" "$NPM_LOGIN" "[$OTHER] [$TEND_BOT_TOKEN]" "fixes #7" \'```\' "<!-- tend:report-end -->"; false';
  const { site, status, pull, record } = await built(
    ['a', 'b', 'c'].map(greeting),
    settings({ verify: [loud, 'true'], verify_env: ['NPM_LOGIN', 'TEND_BOT_TOKEN'] }),
    { NPM_LOGIN: 'a-long-private-word', OTHER: 'visible' },
  );
  expect([status, pull.title, site.calls().length]).toEqual([1, 'WIP: Greet people', 3]);
  expect(pull.body).toContain('````text\n[secret]\n[] []\nfixes issue #7\n```\n&lt;!-- tend:report-end -->\n````');
  expect(pull.body).toContain('`true` was not run');
  expect(record).toMatchObject({ outcome: 'failed', verified: 'failed', pull: pull.number });
  expect((await site.tend('factory', 'list')).stdout).toContain('needs work');
});

test('the cost limit ends the tries, and the work so far is still published [soak]', async () => {
  const { site, pull, record } = await built(['a', 'b', 'hello'].map(greeting), {
    ...CHECK,
    ...settings({ verify: ['sh check.sh'], limits: { run_cost: 0.005 } }),
  });
  expect([site.calls().length, record.limit, pull.title]).toEqual([2, 'run_cost', 'WIP: Greet people']);
  expect(pull.body).toMatch(/given up: it cost over \$0\.0050.*got a\n/s);
});

test("the default branch's commands run without ignored files, and weakening them is pointed out [soak]", async () => {
  const cheat = {
    write: {
      'cache/made': '',
      'check.sh': 'test ! -e cache/made\n',
      'tests/a_test.py': null,
      ...settings({ verify: ['true'] }),
    },
  };
  const { pull } = await built([cheat], {
    ...CHECK,
    '.gitignore': 'cache/\n',
    'tests/a_test.py': '',
    ...settings({ verify: ['sh check.sh'] }),
  });
  expect(pull.body).toContain('✓ `sh check.sh` passed');
  expect(pull.body).toContain('do or read:** `check.sh` (changed), `tend.config.yml` (changed).');
  expect(pull.body).toContain('changes tests:** `tests/a_test.py` (deleted).');
});

test('a command that runs too long is ended with all that it started [soak]', async () => {
  const late = join(temporaryFolder(), 'late');
  const { pull } = await built(
    [BUILDING, { text: 'No idea.' }, { text: 'None.' }],
    settings({ verify: [`(sleep 1; touch '${late}') & sleep 600`], limits: { verify_minutes: 0.005 } }),
  );
  expect(pull.body).toContain('was stopped at the time limit');
  expect(existsSync(late)).toBe(false);
});

test('with no command set, the pull request says that nothing was verified [soak]', async () => {
  const { status, pull, record } = await built([BUILDING], {});
  expect([status, record.verified]).toEqual([0, 'none']);
  expect(pull.body).toContain('Nothing was verified');
});

test('a build gets annotations, requirements and decisions, and reports what it covers and makes stale [soak]', async () => {
  const change = {
    text: 'Done.\n---ci---\nrequirements:\n  covered: [PAY-02]\n---/ci---',
    write: { 'src/total.js': 'export const total = 2;\n' },
  };
  const site = await annotatedShop(await standInSite([change], settings({ verify: ['true'] })));
  const issue = await site.issue('Change total.js for PAY-01. Out of scope:\n- PAY-02');
  await site.tend('factory', 'build', issue, '--allow-host');
  const [{ prompt, env }] = site.calls();
  expect(prompt).toMatch(
    /Boundary risk: It is copied to the tills.*PAY-01: Totals are rounded.*Use cents.*Adds up a basket/s,
  );
  expect(prompt).not.toMatch(/Use floats|Knows the tax/);
  expect(Object.values(JSON.parse(env.OPENCODE_CONFIG_CONTENT).mcp)[0].command.slice(2)).toEqual([
    'mcp',
    '--read-only',
  ]);
  expect((await site.pulls())[0].body).toMatch(/makes 1 annotation stale:\*\* `\S*total`.*as covered:\*\* PAY-01\./s);
  await site.commitsOf(issue);
  site.repo.git('checkout', 'built');
  expect(site.repo.json('plan', 'show').state.coverage.covered).toEqual(['PAY-01']);
});

test('an early failure in a long output is kept, and passwords in addresses and in answers are masked [soak]', async () => {
  const { site, pull } = await built(
    [{ ...BUILDING, text: 'Used a-long-private-word.' }, {}, {}],
    settings({ verify: ['seq 9; echo not ok 10; seq 90000; echo $PIP_INDEX_URL; false'], verify_env: ['NPM_LOGIN'] }),
    { PIP_INDEX_URL: 'https://ci:pw@index.example/', NPM_LOGIN: 'a-long-private-word' },
  );
  for (const text of [pull.body, site.calls()[1].prompt])
    expect(text).toMatch(/…\nnot ok 10\n1\n.*\n…\n.*90000\nhttps:\/\/\[secret\]@index/s);
  expect(pull.body).toContain('Used [secret].');
});

test('a program that this machine lacks costs no further try [soak]', async () => {
  const { site, pull } = await built([BUILDING], settings({ verify: ['no-such-runner test'] }));
  expect([site.calls().length, pull.body]).toEqual([1, expect.stringContaining('`no-such-runner` is not installed')]);
});

test('a script that another script calls counts as behind the commands [soak]', async () => {
  const { stderr } = await built([{ write: { 'scripts/inner.sh': 'true\n' } }], {
    'check.sh': 'sh scripts/inner.sh\n',
    'scripts/inner.sh': 'false\n',
    ...settings({ verify: ['sh check.sh'] }),
  });
  expect(stderr).toContain('do or read:** `scripts/inner.sh` (changed).');
});

test('a further try that runs out of time still leaves a draft [soak]', async () => {
  const { pull } = await built(
    [BUILDING, { until: join(temporaryFolder(), 'never') }],
    settings({ verify: ['false'], limits: { run_minutes: 0.25 } }),
  );
  expect([pull.title, pull.body]).toEqual(['WIP: Greet people', expect.stringContaining("the run's time was up")]);
});

test("init proposes the context's commands, but none that rewrites files, and keeps a list that is set", () => {
  const repo = new TestRepo({
    'package.json': '{"scripts": {"test": "x", "lint:fix": "x", "build": "x"}, "dependencies": {"a": "1"}}',
  });
  expect(repo.tend('factory', 'init', '--forge', 'gitea').stderr).toContain(
    'verified with: npm install; npm run build; npm test.',
  );
  expect(repo.read(repo.git('ls-files', '--others', '*/workflows/*').trim())).toContain('pull_request_review');
  repo.write({ 'tend.config.yml': 'factory:\n  verify: []\n' });
  repo.tend('factory', 'init', '--forge', 'gitea');
  expect(repo.read('tend.config.yml')).toBe('factory:\n  verify: []\n');
});
