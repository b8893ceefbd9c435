import type * as z from 'zod';
import { parseOrUndefined } from '../../base/json.ts';
import { isoTime } from '../../base/times.ts';
import { URL_VARIABLE } from '../places.ts';
import { type Answer, type Credential, ForgeError, Http, type Method, unless } from './http.ts';
import {
  type Branch,
  type Comment,
  type Issue,
  type IssueEvent,
  type Label,
  listOf,
  type Pull,
  type Reaction,
  type Repository,
  shapes,
  type User,
} from './shapes.ts';

const PAGE_SIZE = 50;
const MAX_LISTED = 200_000;

const after = (since: number | undefined): Record<string, string> => (since ? { since: isoTime(since) } : {});

function read<Shape extends z.ZodType>(shape: Shape, { text }: Answer): z.infer<Shape> {
  const json = parseOrUndefined(text);
  const { success, data } = shape.safeParse(json);
  if (success && json !== undefined) return data;
  throw new ForgeError(`that is no answer of Forgejo or Gitea. Check ${URL_VARIABLE}.`, 'not-a-forge');
}

/** One repository of a Forgejo or Gitea instance, as one account sees it. */
export class Forge {
  readonly http: Http;
  /** As in `owner/name`. */
  readonly name: string;
  private readonly path: string;

  constructor(base: string, credential: Credential, name: string) {
    this.http = new Http(base, credential);
    this.name = name;
    this.path = `/repos/${name}`;
  }

  get gitUrl(): string {
    return `${this.http.base}/${this.name}.git`;
  }

  async isForgejo(): Promise<boolean> {
    return read(shapes.version, await this.http.send('GET', '/version')).version.includes('gitea-');
  }

  async repository(): Promise<Repository> {
    const found = await unless([404], this.call(shapes.repository, 'GET', ''));
    if (found) return found;
    throw new ForgeError(
      `${this.http.base} has no repository ${this.name} that ${this.http.credential.variable} may see. Check the name, and add that account as a collaborator.`,
      'no-repository',
      404,
    );
  }

  /** If a team only reads, its members are among the writers, and a plain collaborator cannot tell who they are. */
  async hasReadingTeam(): Promise<boolean> {
    // 405: no organisation owns it.
    const asked = unless([404, 405], this.call(listOf(shapes.team), 'GET', '/teams')).then((teams) => teams ?? []);
    const levels = (await unless([403], asked))?.map((team) => team.units_map?.['repo.code'] ?? team.permission);
    return !levels?.every((level) => ['write', 'admin', 'owner'].includes(level));
  }

  /** The owner and those who can write. No other list tells a plain collaborator that. */
  writers(): Promise<User[]> {
    return this.call(listOf(shapes.user), 'GET', '/assignees');
  }

  /** Without the scope `read:user`, a collaborator is the one writer whose permission it may read. */
  async whoAmI(): Promise<User | undefined> {
    const answer = await unless([403], this.http.send('GET', '/user'));
    if (answer) return read(shapes.user, answer);
    if ((await this.repository()).permissions.admin) return undefined;
    for (const writer of await this.writers())
      if (await unless([403, 404], this.send('GET', `/collaborators/${encodeURIComponent(writer.login)}/permission`)))
        return writer;
    return undefined;
  }

  branch(name: string): Promise<Branch | undefined> {
    return unless([404], this.call(shapes.branch, 'GET', `/branches/${encodeURIComponent(name)}`));
  }

  /** Of the default branch. */
  async file(path: string): Promise<string | undefined> {
    return (await unless([404], this.send('GET', `/raw/${path}`)))?.text;
  }

  /** With pull requests among them. */
  issues(state: 'open' | 'all', since?: number): Promise<Issue[]> {
    return this.list(shapes.issue, '/issues', ({ number }) => number, { state, ...after(since) });
  }

  async issue(number: number): Promise<Issue> {
    const found = await unless([404], this.call(shapes.issue, 'GET', `/issues/${number}`));
    if (found) return found;
    await this.repository();
    throw new ForgeError(`${this.name} has no issue ${number}.`, 'no-issue', 404);
  }

  comments(issue: number): Promise<Comment[]> {
    return this.list(shapes.comment, `/issues/${issue}/comments`, ({ id }) => id);
  }

  /** Of every issue. `since` finds edits too. */
  allComments(since?: number): Promise<Comment[]> {
    return this.list(shapes.comment, '/issues/comments', ({ id }) => id, after(since));
  }

  timeline(issue: number): Promise<IssueEvent[]> {
    return this.list(shapes.event, `/issues/${issue}/timeline`, ({ id }) => id, {}, false);
  }

  comment(issue: number, body: string): Promise<Comment> {
    return this.call(shapes.comment, 'POST', `/issues/${issue}/comments`, { body });
  }

  /** With no comment, the issue's own text. */
  async rewrite(issue: number, comment: number | undefined, body: string): Promise<void> {
    await this.send('PATCH', comment === undefined ? `/issues/${issue}` : `/issues/comments/${comment}`, { body });
  }

  labels(): Promise<Label[]> {
    return this.list(shapes.label, '/labels', ({ id }) => id);
  }

  async createLabel(label: { name: string; color: string; description: string }): Promise<void> {
    await this.send('POST', '/labels', label);
  }

  /** The forge passes over a name that it does not know. */
  async addLabel(issue: number, name: string): Promise<void> {
    await this.send('POST', `/issues/${issue}/labels`, { labels: [name] });
  }

  async removeLabel(issue: number, { id }: Label): Promise<void> {
    await this.send('DELETE', `/issues/${issue}/labels/${id}`);
  }

  reactions(issue: number): Promise<Reaction[]> {
    return this.call(listOf(shapes.reaction), 'GET', `/issues/${issue}/reactions`);
  }

  /** Whether this call added it. Of any number of callers with one account, one does. */
  async react(issue: number, content: string): Promise<boolean> {
    return (await this.send('POST', `/issues/${issue}/reactions`, { content })).status === 201;
  }

  async unreact(issue: number, content: string): Promise<void> {
    await this.send('DELETE', `/issues/${issue}/reactions`, { content });
  }

  /** Asking by branch can give an old, merged one. */
  openPulls(): Promise<Pull[]> {
    return this.list(shapes.pull, '/pulls', ({ number }) => number, { state: 'open' });
  }

  createPull(pull: { head: string; base: string; title: string; body: string }): Promise<Pull> {
    return this.call(shapes.pull, 'POST', '/pulls', pull);
  }

  updatePull(number: number, pull: { title: string; body: string }): Promise<Pull> {
    return this.call(shapes.pull, 'PATCH', `/pulls/${number}`, pull);
  }

  async pullDiff(number: number): Promise<string> {
    return (await this.send('GET', `/pulls/${number}.diff`)).text;
  }

  /** A write to something that cannot exist, which the forge refuses for a missing scope before it looks. */
  async tryScope(of: 'issues' | 'pulls'): Promise<void> {
    await unless([404, 422], this.send('PATCH', `/${of}/0`, {}));
  }

  private send(method: Method, path: string, body?: object): Promise<Answer> {
    return this.http.send(method, this.path + path, body);
  }

  private async call<Shape extends z.ZodType>(
    shape: Shape,
    method: Method,
    path: string,
    body?: object,
  ): Promise<z.infer<Shape>> {
    return read(shape, await this.send(method, path, body));
  }

  /** Some lists ignore `page`, and a page may be shorter than asked, so the end is a page with nothing new. */
  private async list<Shape extends z.ZodType>(
    shape: Shape,
    path: string,
    keyOf: (item: z.infer<Shape>) => number,
    query: Record<string, string> = {},
    hasTrueTotal = true,
  ): Promise<z.infer<Shape>[]> {
    const items = new Map<number, z.infer<Shape>>();
    for (let page = 1; items.size <= MAX_LISTED; page++) {
      const search = new URLSearchParams({ ...query, page: String(page), limit: String(PAGE_SIZE) });
      const answer = await this.send('GET', `${path}?${search}`);
      const known = items.size;
      for (const item of read(listOf(shape), answer)) items.set(keyOf(item), item);
      const total = Number((hasTrueTotal && answer.headers.get('X-Total-Count')) || Infinity);
      if (items.size === known || items.size >= total) return [...items.values()].sort((a, b) => keyOf(a) - keyOf(b));
    }
    throw new ForgeError(`${this.name}${path} has over ${MAX_LISTED} entries, which is the limit.`, 'too-large');
  }
}
