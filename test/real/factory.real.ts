import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { startGitea } from '../support/gitea.ts';
import { offlineOpencode } from '../support/model.ts';
import { temporaryFolder } from '../support/repo.ts';
import { block, recordIn, Site, SPEC } from '../support/site.ts';
import { expectVectors } from '../support/spec-vectors.ts';

vi.setConfig({ testTimeout: 400_000 });
const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 300 });
const write = (filePath, content) => ['write', { filePath, content }];
const SCRIPT = {
  'Plan issue': [['read', { filePath: 'README.md' }], write('planned.txt', 'x'), `One file will do.\n\n${block(SPEC)}`],
  'Change the workflow': [write('.gitea/workflows/ci.yml', 'on: push\n')],
  'in French': [write('hello.txt', 'bonjour\n'), 'Now in French.'],
  'Implement the spec': [
    write('hello.txt', 'hello\n'),
    ['bash', { command: 'env; cat .git/config' }],
    'Wrote it. Fixes #2',
  ],
};

const gitea = await startGitea();
let count = 0;
afterAll(() => gitea.stop());

async function newSite(url = gitea.url) {
  const { env, requests } = await offlineOpencode(SCRIPT);
  const name = `demo-${++count}`;
  const site = Object.assign(new Site(url, gitea.tokens, `owner/${name}`, env), { requests });
  await site.api('POST', '/user/repos', { name, private: true, default_branch: 'main' });
  await site.api('PUT', 'collaborators/bot', { permission: 'write' });
  await site.api('PUT', 'collaborators/reader', { permission: 'read' });
  await site.push({ 'README.md': '# Demo\n' });
  await eventually(() => site.api('GET', 'branches/main'));
  expect((await site.tend('factory', 'init')).status).toBe(0);
  return site;
}

/** A server of the test's own, which sees each request and gives its answer. */
async function listen(handle) {
  const server = createServer(async (request, response) => handle(request, await text(request), response)).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test('label, plan, an edit by the owner, build, rebuild, merge: the issue is closed, and no other', async () => {
  const site = await newSite();
  const [issue, other] = [await site.issue(), await site.issue()];
  const watcher = site.start(['factory', 'watch', '--allow-host', '--interval', '0.5']);
  const nthReply = async (nth) => {
    await eventually(async () => expect(await site.replies(issue), watcher.stderr).toHaveLength(nth));
    const reply = await site.lastReply(issue);
    expect(recordIn(reply).outcome, reply.body).toBe('ok');
    return reply;
  };
  await site.label(issue, 'agent');
  const planned = await nthReply(1);
  expect(planned.body.endsWith(block(SPEC))).toBe(true);
  expect(recordIn(planned)).toMatchObject({ tokens: { input: 3000, output: 300 }, cost: 0.0135 });
  const tools = site.requests[0].tools.map((tool) => tool.function.name);
  expect(tools.filter((name) => !name.startsWith('tend-')).sort()).toEqual(['glob', 'grep', 'read', 'skill']);
  expect(tools.filter((name) => /read_annotations|write_annotation/.test(name))).toEqual([
    'tend-repository_read_annotations',
  ]);

  await site.api('PATCH', `issues/comments/${planned.id}`, {
    body: planned.body.replace('a greeting', 'a warm greeting'),
  });
  await site.label(issue, 'build');
  await nthReply(2);
  const [pull] = await site.pulls();
  expect(pull.title).toBe('Add a warm greeting');
  expect((await site.api('GET', `pulls/${pull.number}.diff`)).match(/^diff.*/gm)).toEqual([
    'diff --git a/hello.txt b/hello.txt',
  ]);
  expect(JSON.stringify(site.requests)).toContain('repositoryformatversion');
  expect((await site.json('factory', 'list')).issues.map(({ stage }) => stage)).toEqual(['review', 'new']);

  await site.say(issue, '@agent build in French');
  await nthReply(3);
  expect(await site.pulls()).toHaveLength(1);
  await eventually(async () => expect(await site.api('GET', `pulls/${pull.number}.diff`)).toContain('+bonjour'));
  await site.label(issue, 'build');
  await nthReply(4);
  await eventually(() => site.api('POST', `pulls/${pull.number}/merge`, { Do: 'merge' }));
  await eventually(async () => expect((await site.api('GET', `issues/${issue}`)).state).toBe('closed'));
  expect((await site.api('GET', `issues/${other}`)).state).toBe('open');
  expect((await site.json('factory', 'cost')).total).toMatchObject({ runs: 4, cost: 0.0495 });
  const everything = JSON.stringify([site.requests, watcher.stderr, await site.replies(issue), await site.pulls()]);
  for (const token of Object.values(gitea.tokens)) expect(everything).not.toContain(token);
});

test("refused: a reader's trigger, the bot's own, a change to a workflow, and a rebuild over a person's commit", async () => {
  const site = await newSite();
  const [idle, workflow, shared] = [await site.issue(), await site.issue('Change the workflow'), await site.issue()];
  await site.say(idle, '@agent build\n<!-- tend: -->', 'bot');
  await site.label(idle, 'build', 'bot');
  await site.say(idle, '@agent build', 'reader');
  expect((await site.watchOnce()).stderr).toContain('reader is not trusted');
  expect([site.requests, (await site.replies(idle)).length]).toEqual([[], 1]);

  for (const issue of [workflow, shared]) await site.label(issue, 'build');
  // These two are opencode's first starts in this home, and they come at once.
  expect((await site.watchOnce()).stderr).not.toContain('opencode cannot load');
  expect((await site.lastReply(workflow)).body).toContain('.gitea/workflows/ci.yml, which is protected');
  expect(await site.tipOf(workflow)).toBe('');
  const mine = await site.commitOn(shared, 'Polish by hand');
  await site.label(shared, 'build');
  await site.watchOnce();
  expect((await site.lastReply(shared)).body).toMatch(/has 1 commit that no build made.*Polish by hand/s);
  expect(await site.tipOf(shared)).toBe(mine);
});

test('the 17 ways of writing a spec block', async () => {
  await expectVectors(await newSite());
});

test("of 250 comments the 249th is built, from Gitea's own event, and a second machine leaves the run alone", async () => {
  const site = await newSite();
  const [folder, issue] = [temporaryFolder(), await site.issue()];
  for (let nth = 1; nth <= 250; nth++) await site.say(issue, nth < 250 ? block(`# Spec: Version ${nth}`) : 'Good');
  const events = [];
  const url = await listen((_request, body, response) => response.end(String(events.push(body))));
  await site.api('POST', 'hooks', {
    type: 'gitea',
    active: true,
    events: ['issue_label'],
    config: { url, content_type: 'json' },
  });
  await site.label(issue, 'build');
  await eventually(() => expect(events).not.toEqual([]));
  writeFileSync(join(folder, 'event.json'), events[0]);
  const deliver = () =>
    site.start(
      ['factory', 'event', 'event.json'],
      { XDG_STATE_HOME: temporaryFolder(), TEND_IN_CONTAINER: '1' },
      folder,
    ).ended;
  const both = await Promise.all([deliver(), deliver()]);
  expect(
    both.map(({ stderr }) => stderr.includes('Another run is at work')).sort(),
    JSON.stringify(both.map(({ stderr }) => stderr)),
  ).toEqual([false, true]);
  await deliver();
  expect(await site.pulls()).toMatchObject([{ title: 'Version 249' }]);
  expect(await site.replies(issue)).toHaveLength(1);
});

test('an idle poll makes two requests, with one issue and with 120', async () => {
  const site = await newSite();
  const paths = [];
  const proxy = await listen(async ({ url, headers }, _body, response) => {
    paths.push(url.replace(/.*demo-\d+\/|\?.*/g, ''));
    const answer = await fetch(gitea.url + url, { headers: { Authorization: headers.authorization } });
    response
      .writeHead(answer.status, { 'X-Total-Count': answer.headers.get('X-Total-Count') ?? '' })
      .end(await answer.text());
  });
  for (const added of [1, 119]) {
    for (let nth = 0; nth < added; nth++) await site.say(await site.issue(), 'Answered', 'bot');
    paths.length = 0;
    const { child, ended } = site.start(['factory', 'watch', '--interval', '0.2'], { TEND_FORGE_URL: proxy });
    await eventually(() => expect(paths.slice(-10)).toEqual(Array(5).fill(['issues', 'issues/comments']).flat()));
    child.kill();
    await ended;
  }
});

test('doctor finds a missing scope, and a bot that can push or merge', async () => {
  const site = await newSite();
  const findings = async (env = {}) =>
    JSON.parse((await site.start(['doctor', '--json'], env).ended).stdout).findings.filter(
      ({ file }) => file === 'tend.config.yml',
    );
  const rules = async () => (await findings()).map(({ rule }) => rule);
  expect(await rules()).toEqual(['bot-can-push', 'bot-can-merge']);
  await site.api('POST', 'branch_protections', { rule_name: 'main', enable_push: false });
  expect(await rules()).toEqual(['bot-can-merge']);
  await site.api('PATCH', 'branch_protections/main', {
    enable_merge_whitelist: true,
    merge_whitelist_usernames: ['owner'],
  });
  expect(await rules()).toEqual([]);
  for (const [scopes, missing] of [
    ['read:repository,write:issue', 'write:repository'],
    ['write:repository,read:issue', 'write:issue'],
  ])
    expect(await findings({ TEND_BOT_TOKEN: gitea.token('bot', scopes) })).toMatchObject([
      { message: expect.stringContaining(`lacks the scope ${missing}`) },
    ]);
  expect(await findings({ TEND_BOT_TOKEN: 'wrong' })).toMatchObject([{ rule: 'wrong-token' }]);
});

test('the steps of the set-up work in their order, and leave nothing for doctor to find', async () => {
  const site = await newSite();
  await site.push({});
  await site.api('POST', 'branch_protections', {
    rule_name: 'main',
    enable_push: true,
    enable_push_whitelist: true,
    push_whitelist_usernames: ['owner'],
    enable_merge_whitelist: true,
    merge_whitelist_usernames: ['owner'],
  });
  expect(await site.api('GET', 'contents/.gitea/workflows/agent.yml')).toMatchObject({ type: 'file' });
  const { findings } = JSON.parse((await site.tend('doctor', '--json')).stdout);
  expect(findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
  const issue = await site.issue();
  await site.label(issue, 'agent');
  await site.watchOnce();
  expect(recordIn(await site.lastReply(issue)).outcome).toBe('ok');
});

test('in an organisation, writers are trusted until a team only reads: then only those who are listed are', async () => {
  const site = await newSite();
  await site.api('POST', '/orgs', { username: 'acme' });
  await site.api('POST', '/orgs/acme/repos', { name: 'demo', private: true, auto_init: true });
  site.name = 'acme/demo';
  await site.api('PUT', 'collaborators/bot', { permission: 'write' });
  const addTeam = (name, permission) =>
    site.api('POST', '/orgs/acme/teams', {
      name,
      permission,
      includes_all_repositories: true,
      units: ['repo.code', 'repo.issues', 'repo.pulls'],
    });
  const pending = async () =>
    (await site.json('factory', 'watch', '--dry-run', '--repo', 'acme/demo')).pending.map(({ issue }) => issue);
  await addTeam('writers', 'write');
  const own = await site.issue();
  await site.say(own, '@agent plan');
  expect(await pending()).toEqual([own]);

  await site.api('PUT', `/teams/${(await addTeam('readers', 'read')).id}/members/reader`);
  await site.say(await site.issue('Fix it', {}, 'reader'), '@agent build', 'reader');
  expect(await pending()).toEqual([]);
  expect((await site.tend('doctor', '--repo', 'acme/demo')).stdout).toContain('[nobody-trusted]');
  site.repo.write({ 'tend.config.yml': 'factory: {trusted: [owner]}\n' });
  expect(await pending()).toEqual([own]);
});
