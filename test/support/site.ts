import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { ForgeStandIn, TOKENS } from './forge-stand-in.ts';
import { scripted } from './opencode.ts';
import { startTend, TEND, TestRepo } from './repo.ts';

export const [START, END] = ['start', 'end'].map((side) => `<!-- opencode:spec:${side} -->`);
export const block = (content) => `${START}\n${content}\n${END}`;
export const recordIn = ({ body }) => JSON.parse(/^<!-- tend:run (.*) -->$/m.exec(body)?.[1] ?? 'null');

/** A repository on a forge, real or not, and a clone of it in which the built program runs. */
export class Site {
  repo = new TestRepo();

  constructor(url, tokens, name, env) {
    Object.assign(this, { url, tokens, name });
    this.env = { TEND_FORGE_URL: url, TEND_FORGE_TOKEN: tokens.owner, TEND_BOT_TOKEN: tokens.bot, ...env };
    this.repo.git('remote', 'add', 'origin', `${url}/${name}.git`);
  }

  /** A path with no slash in front is under the repository. */
  async api(method, path, body = undefined, as = 'owner') {
    const response = await fetch(`${this.url}/api/v1${path.startsWith('/') ? '' : `/repos/${this.name}/`}${path}`, {
      method,
      headers: { Authorization: `token ${this.tokens[as]}`, 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text.startsWith('diff') ? text : JSON.parse(text || 'null');
  }

  async issue(body = 'Fix it', rest = {}, as = 'owner') {
    return (await this.api('POST', 'issues', { title: 'Greet people', body, ...rest }, as)).number;
  }

  say(issue, body, as = 'owner') {
    return this.api('POST', `issues/${issue}/comments`, { body }, as);
  }

  /** `lines` maps `path:line` to a comment. */
  review(pull, body, lines = {}, as = 'owner', event = 'REQUEST_CHANGES') {
    const comments = Object.entries(lines).map(([place, text]) => {
      const [path, line] = place.split(':');
      return { path, new_position: Number(line), body: text };
    });
    return this.api('POST', `pulls/${pull}/reviews`, { event, body, comments }, as);
  }

  /** Returns the subjects of the commits that an issue's branch adds, oldest first. */
  async commitsOf(issue) {
    await this.git('fetch', 'origin', `+agent/issue-${issue}:built`, '+main:refs/remotes/origin/main');
    return this.repo.git('log', '--reverse', '--first-parent', '--format=%s', 'origin/main..built').split('\n');
  }

  label(issue, name, as = 'owner') {
    return this.api('POST', `issues/${issue}/labels`, { labels: [name] }, as);
  }

  async labelsOn(issue) {
    return (await this.api('GET', `issues/${issue}`)).labels.map(({ name }) => name);
  }

  async replies(issue) {
    return (await this.api('GET', `issues/${issue}/comments`)).filter(({ user }) => user.login === 'bot');
  }

  async lastReply(issue) {
    return (await this.replies(issue)).at(-1);
  }

  pulls() {
    return this.api('GET', 'pulls?state=all');
  }

  /** Not in step, since the forge may be served by this process. */
  spawn(program, args, env = {}, cwd = this.repo.root) {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...this.env, ...env } });
    const run = { child, stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'])
      child[stream].on('data', (chunk) => Object.assign(run, { [stream]: run[stream] + chunk }));
    onTestFinished(() => void child.kill('SIGKILL'));
    return Object.assign(run, { ended: once(child, 'close').then(([status]) => ({ ...run, status })) });
  }

  /** Starts a command as a process, which can be killed. */
  start(args, env = {}, cwd = undefined) {
    return this.spawn(process.execPath, [TEND, ...args.map(String)], env, cwd);
  }

  run(args, env = {}, cwd = this.repo.root) {
    return startTend(cwd, args, { ...this.env, ...env }).done;
  }

  tend(...args) {
    return this.run(args);
  }

  async json(...args) {
    return JSON.parse((await this.tend(...args, '--json')).stdout);
  }

  watchOnce() {
    return this.tend('factory', 'watch', '--once', '--allow-host');
  }

  /** As the owner. */
  async git(...args) {
    const header = `http.extraHeader=Authorization: token ${this.tokens.owner}`;
    const { status, stdout, stderr } = await this.spawn('git', ['-c', header, ...args]).ended;
    if (status !== 0) throw new Error(stderr);
    return stdout.trim();
  }

  async push(files) {
    this.repo.commit(files);
    await this.git('push', 'origin', 'main');
  }

  async tipOf(issue) {
    return (await this.git('ls-remote', 'origin', `agent/issue-${issue}`)).split('\t')[0];
  }

  /** A person's own commit on an agent's branch. */
  async commitOn(issue, subject, ...flags) {
    await this.git('fetch', 'origin', `agent/issue-${issue}`);
    this.repo.git('checkout', '--detach', 'FETCH_HEAD');
    this.repo.write({ 'mine.txt': subject });
    this.repo.git('add', 'mine.txt');
    this.repo.git('commit', ...(flags.length > 0 ? flags : ['--message', subject]));
    await this.git('push', '--force', 'origin', `HEAD:refs/heads/agent/issue-${issue}`);
    this.repo.git('checkout', 'main');
    return this.tipOf(issue);
  }
}

export const SPEC = '# Spec: Add a greeting\n\nWrite hello.txt.';
export const PLANNING = { text: `One file will do.\n\n${block(SPEC)}` };
export const BUILDING = { text: 'Wrote it.', write: { 'hello.txt': 'hello\n' } };

/** On stand-ins for the forge and for opencode. With no runs given, each agent always does its usual work. */
export async function standInSite(runs = [], files = {}) {
  const forge = await new ForgeStandIn().start();
  const agent =
    runs.length > 0 ? scripted(...runs) : scripted({ byAgent: { 'tend-plan': PLANNING, 'tend-build': BUILDING } });
  const site = Object.assign(new Site(forge.url, TOKENS, 'owner/demo', agent.env), { forge, calls: agent.calls });
  await site.push({ 'README.md': '# Demo\n', ...files });
  for (const name of ['agent', 'build']) await site.api('POST', 'labels', { name });
  return site;
}
