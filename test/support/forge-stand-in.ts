import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { temporaryFolder } from './repo.ts';

const USERS = ['owner', 'bot', 'reader', 'helper'].map((login, at) => ({ id: at + 1, login }));
const WRITERS = USERS.filter(({ login }) => login !== 'reader');
export const TOKENS = Object.fromEntries(USERS.map(({ login }) => [login, `token-of-${login}-0123456789`]));

/**
 * The part of Gitea's API that tend uses, with real git over HTTP, for one repository. Unlike Gitea it pages every list,
 * 20 at a time. `test/real` has the real one.
 */
export class ForgeStandIn {
  url = '';
  bare = join(temporaryFolder(), 'demo.git');
  requests = [];
  issues = [];
  /** Comments are events too. */
  events = [];
  labels = [];
  reviews = [];
  /** These are the checks on every commit. */
  statuses = [];
  reactions = new Map();
  branch = { protected: true, user_can_push: false, user_can_merge: false };
  /** Seconds by which its clock is ahead. */
  ahead = 0;
  /** May answer in its place. */
  before = (_request) => undefined;
  after = (_request) => undefined;

  async start() {
    spawnSync('git', ['init', '--bare', '--initial-branch=main', this.bare]);
    this.git('config', 'http.receivepack', 'true');
    const server = createServer(async (incoming, response) => {
      const url = new URL(incoming.url, this.url);
      const user = USERS.find(({ login }) => incoming.headers.authorization === `token ${TOKENS[login]}`);
      const body = await buffer(incoming).catch(() => Buffer.alloc(0));
      const request = { method: incoming.method, path: url.pathname, url, user, body, headers: incoming.headers };
      this.requests.push(request);
      const [status, answer = '', headers = {}] = (await this.before(request)) ?? this.answer(request);
      await this.after(request);
      response.writeHead(status, headers);
      response.end(typeof answer === 'string' || Buffer.isBuffer(answer) ? answer : JSON.stringify(answer));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    this.stop = () => server.close().closeAllConnections();
    onTestFinished(this.stop);
    this.url = `http://127.0.0.1:${server.address().port}`;
    return this;
  }

  git(...args) {
    return spawnSync('git', args, { cwd: this.bare, encoding: 'utf8' });
  }

  now() {
    return new Date(Date.now() + 1000 * this.ahead).toISOString().replace(/\.\d+/, '');
  }

  serveGit({ method, path, url, body, headers }) {
    const env = {
      ...process.env,
      ...{ GIT_PROJECT_ROOT: this.bare, GIT_HTTP_EXPORT_ALL: '1', GIT_PROTOCOL: headers['git-protocol'] },
      ...{ REQUEST_METHOD: method, PATH_INFO: path.replace('/owner/demo.git', ''), QUERY_STRING: url.search.slice(1) },
      ...{ CONTENT_TYPE: headers['content-type'], HTTP_CONTENT_ENCODING: headers['content-encoding'] },
    };
    const { stdout } = spawnSync('git', ['http-backend'], { input: body, env, maxBuffer: 1e9 });
    const end = stdout.indexOf('\r\n\r\n');
    return [
      200,
      stdout.subarray(end + 4),
      { 'Content-Type': /Content-Type: (.*)/.exec(stdout.subarray(0, end))?.[1] ?? '' },
    ];
  }

  log(issue, user, type, rest) {
    const [id, time] = [this.events.length + 1, this.now()];
    const places = { issue_url: issue.html_url, html_url: `${issue.html_url}#issuecomment-${id}` };
    this.events.push({ id, number: issue.number, type, user, created_at: time, updated_at: time, ...places, ...rest });
    issue.updated_at = time;
    return this.events.at(-1);
  }

  open(user, fields) {
    const [number, time] = [this.issues.length + 1, this.now()];
    const html_url = `${this.url}/owner/demo/${fields.head ? 'pulls' : 'issues'}/${number}`;
    this.issues.push({
      number,
      user,
      html_url,
      state: 'open',
      created_at: time,
      updated_at: time,
      ...fields,
      labels: [],
    });
    this.addLabels(this.issues.at(-1), user, fields.labels ?? []);
    return this.issues.at(-1);
  }

  pull(issue) {
    const id = (...args) => this.git(...args).stdout.trim();
    const draft = issue.title.startsWith('WIP:');
    return {
      ...issue,
      draft,
      mergeable: !draft && this.git('merge-tree', '--write-tree', 'main', issue.head.ref).status === 0,
      merge_base: id('merge-base', 'main', issue.head.ref),
      head: { ...issue.head, sha: id('rev-parse', issue.head.ref) },
      base: { ref: 'main', repo_id: 7, sha: id('rev-parse', 'main') },
    };
  }

  review(issue, user, { event, body, comments = [] }) {
    const id = this.reviews.length + 1;
    const lines = comments.map(({ new_position, ...rest }) =>
      this.log(issue, user, 'code', { ...rest, position: new_position, diff_hunk: '@@ -0,0 +1 @@\n+the hunk' }),
    );
    const { html_url, created_at } = this.log(issue, user, 'review', { review_id: id, body });
    const facts = { html_url, submitted_at: created_at, comments_count: lines.length };
    this.reviews.push({ id, number: issue.number, user, state: event, body, lines, ...facts });
    return this.reviews.at(-1);
  }

  addLabels(issue, user, wanted) {
    for (const label of this.labels.filter(({ id, name }) => wanted.includes(id) || wanted.includes(name)))
      if (!issue.labels.includes(label)) issue.labels.push(this.log(issue, user, 'label', { label, body: '1' }).label);
  }

  answer(request) {
    const { method, path, url, user } = request;
    if (!user) return [401, { message: 'invalid token' }];
    if (path.startsWith('/owner/demo.git/')) return this.serveGit(request);
    const given = request.body.length > 0 ? JSON.parse(request.body) : {};
    const route = path
      .replace('/api/v1', '')
      .replace('/repos/owner/demo', 'R')
      .replace(/commits\/\w+/, 'commits');
    const [first, second] = route.match(/\d+/g)?.map(Number) ?? [];
    const issue = this.issues[first - 1];
    const [page, since, state] = ['page', 'since', 'state'].map((key) => url.searchParams.get(key));
    const list = (all) => {
      const items = all.filter(
        (item) => (!since || item.updated_at >= since) && (state !== 'open' || item.state === state),
      );
      return [200, page ? items.slice(20 * (page - 1), 20 * page) : items, { 'X-Total-Count': items.length }];
    };
    const comments = this.events.filter(({ type }) => type === 'comment');
    const own = ({ number }) => number === first;
    const change = () => {
      if (given.state && given.state !== issue.state)
        this.log(issue, user, given.state === 'open' ? 'reopen' : 'close');
      return [201, Object.assign(issue, given, { updated_at: this.now() })];
    };
    const routes = {
      'GET /version': () => [200, { version: '1.25.5' }],
      'GET /user': () => (user.login === 'bot' ? [403, { message: 'required scope(s): [read:user]' }] : [200, user]),
      'GET R': () => [
        200,
        { id: 7, default_branch: 'main', permissions: { admin: user.id === 1, push: WRITERS.includes(user) } },
      ],
      'GET R/assignees': () => [200, WRITERS],
      [`GET R/collaborators/${user.login}/permission`]: () => [200, {}],
      'GET R/branches/main': () => [200, this.branch],
      'GET R/raw/tend.config.yml': () => {
        const { status, stdout } = this.git('show', 'main:tend.config.yml');
        return [status === 0 ? 200 : 404, stdout];
      },
      'GET R/labels': () => list(this.labels),
      'POST R/labels': () => [201, this.labels[this.labels.push({ id: this.labels.length + 1, ...given }) - 1]],
      'GET R/issues': () => list(this.issues.toReversed()),
      'POST R/issues': () => [201, this.open(user, given)],
      'GET R/issues/N': () => [200, issue],
      'PATCH R/issues/N': change,
      'GET R/issues/comments': () => list(comments),
      'PATCH R/issues/comments/N': () => [
        200,
        Object.assign(this.events[first - 1], given, { updated_at: this.now() }),
      ],
      'GET R/issues/N/comments': () => list(comments.filter(own)),
      'POST R/issues/N/comments': () => [201, this.log(issue, user, 'comment', given)],
      'GET R/issues/N/timeline': () => list(this.events.filter(own)),
      'POST R/issues/N/labels': () => [200, this.addLabels(issue, user, given.labels)],
      'DELETE R/issues/N/labels/N': () => {
        issue.labels = issue.labels.filter(({ id }) => id !== second);
        this.log(issue, user, 'label', { label: this.labels[second - 1], body: '' });
        return [204];
      },
      'GET R/issues/N/reactions': () => [200, this.reactions.has(first) ? [this.reactions.get(first)] : 'null'],
      'POST R/issues/N/reactions': () =>
        this.reactions.has(first)
          ? [200]
          : this.reactions.set(first, { ...given, user, created_at: this.now() }) && [201],
      'DELETE R/issues/N/reactions': () => [200, String(this.reactions.delete(first))],
      'GET R/pulls': () => list(this.issues.filter(({ head }) => head)),
      'POST R/pulls': () => [
        201,
        this.open(user, { ...given, head: { ref: given.head, repo_id: 7 }, pull_request: {} }),
      ],
      'PATCH R/pulls/N': change,
      'GET R/pulls/N': () => issue.head && [200, this.pull(issue)],
      'GET R/pulls/N/reviews': () => list(this.reviews.filter(own)),
      'POST R/pulls/N/reviews': () => [200, this.review(issue, user, given)],
      'GET R/pulls/N/reviews/N/comments': () => [200, this.reviews[second - 1].lines],
      'GET R/commits/status': () => [200, { statuses: this.statuses }],
      'GET R/pulls/N.diff': () => [200, this.git('diff', `main...${issue.head.ref}`).stdout],
    };
    const isMissing = /^R\/(issues|pulls)\/\d/.test(route) && !issue;
    return (!isMissing && routes[`${method} ${route.replace(/\d+/g, 'N')}`]?.()) || [404, { message: 'not found' }];
  }
}
