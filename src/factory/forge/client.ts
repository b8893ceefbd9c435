import * as z from 'zod';
import { parseOrUndefined } from '../../base/json.ts';
import { isoTime } from '../../base/times.ts';
import { URL_VARIABLE } from '../places.ts';
import { type Credential, ForgeError, ForgeHttp, type ForgeResponse, ignoreStatuses, type Method } from './http.ts';
import {
  type Branch,
  type Comment,
  type Issue,
  type IssueEvent,
  type Label,
  type LineComment,
  listOf,
  type Pull,
  type Reaction,
  type Repository,
  type Review,
  type Status,
  shapes,
  type User,
} from './shapes.ts';

const PAGE_SIZE = 50;
const MAX_LISTED = 200_000;

const sinceQuery = (since: number | undefined): Record<string, string> => (since ? { since: isoTime(since) } : {});

function parseResponse<Shape extends z.ZodType>(shape: Shape, { text }: ForgeResponse): z.infer<Shape> {
  const json = parseOrUndefined(text);
  const { success, data } = shape.safeParse(json);
  if (success && json !== undefined) return data;
  throw new ForgeError(`the response did not come from Forgejo or Gitea. Check ${URL_VARIABLE}.`, 'not-a-forge');
}

/** One repository of a Forgejo or Gitea instance, as one account sees it. */
export class Forge {
  readonly http: ForgeHttp;
  /** The repository's name has the form `owner/name`. */
  readonly name: string;
  private readonly path: string;

  constructor(base: string, credential: Credential, name: string) {
    this.http = new ForgeHttp(base, credential);
    this.name = name;
    this.path = `/repos/${name}`;
  }

  get gitUrl(): string {
    return `${this.http.base}/${this.name}.git`;
  }

  async isForgejo(): Promise<boolean> {
    return parseResponse(shapes.version, await this.http.send('GET', '/version')).version.includes('gitea-');
  }

  async repository(): Promise<Repository> {
    const found = await ignoreStatuses([404], this.call(shapes.repository, 'GET', ''));
    if (found) return found;
    throw new ForgeError(
      `${this.http.base} has no repository ${this.name} that ${this.http.credential.variable} may see. Check the name, and add that account as a collaborator.`,
      'no-repository',
      404,
    );
  }

  /**
   * Returns whether a team may have read-only access. Its members are then listed among the writers, and a plain
   * collaborator cannot tell who they are.
   */
  async hasReadOnlyTeam(): Promise<boolean> {
    // The forge answers 405 if no organisation owns the repository.
    const asked = ignoreStatuses([404, 405], this.call(listOf(shapes.team), 'GET', '/teams')).then(
      (teams) => teams ?? [],
    );
    const levels = (await ignoreStatuses([403], asked))?.map(
      (team) => team.units_map?.['repo.code'] ?? team.permission,
    );
    return !levels?.every((level) => ['write', 'admin', 'owner'].includes(level));
  }

  /**
   * Returns the owner and the accounts that can write. The list of assignees is the only one that tells a plain
   * collaborator this.
   */
  writers(): Promise<User[]> {
    return this.call(listOf(shapes.user), 'GET', '/assignees');
  }

  /**
   * Returns the token's account. Without the scope `read:user` it is found as the one writer whose permission the token
   * may read, which does not work for an administrator.
   */
  async whoAmI(): Promise<User | undefined> {
    const response = await ignoreStatuses([403], this.http.send('GET', '/user'));
    if (response) return parseResponse(shapes.user, response);
    if ((await this.repository()).permissions.admin) return undefined;
    for (const writer of await this.writers())
      if (
        await ignoreStatuses(
          [403, 404],
          this.send('GET', `/collaborators/${encodeURIComponent(writer.login)}/permission`),
        )
      )
        return writer;
    return undefined;
  }

  branch(name: string): Promise<Branch | undefined> {
    return ignoreStatuses([404], this.call(shapes.branch, 'GET', `/branches/${encodeURIComponent(name)}`));
  }

  /** Returns the text of a file on the default branch, or `undefined` if there is no such file. */
  async file(path: string): Promise<string | undefined> {
    return (await ignoreStatuses([404], this.send('GET', `/raw/${path}`)))?.text;
  }

  /** Lists the issues, including pull requests. */
  issues(state: 'open' | 'all', since?: number): Promise<Issue[]> {
    return this.list(shapes.issue, '/issues', ({ number }) => number, { state, ...sinceQuery(since) });
  }

  async issue(number: number): Promise<Issue> {
    const found = await ignoreStatuses([404], this.call(shapes.issue, 'GET', `/issues/${number}`));
    if (found) return found;
    await this.repository();
    throw new ForgeError(`${this.name} has no issue ${number}.`, 'no-issue', 404);
  }

  createIssue(issue: { title: string; body: string }): Promise<Issue> {
    return this.call(shapes.issue, 'POST', '/issues', issue);
  }

  comments(issue: number): Promise<Comment[]> {
    return this.list(shapes.comment, `/issues/${issue}/comments`, ({ id }) => id);
  }

  /** Lists the comments of every issue. `since` also finds older comments that were edited after that time. */
  allComments(since?: number): Promise<Comment[]> {
    return this.list(shapes.comment, '/issues/comments', ({ id }) => id, sinceQuery(since));
  }

  timeline(issue: number): Promise<IssueEvent[]> {
    return this.list(shapes.event, `/issues/${issue}/timeline`, ({ id }) => id, {}, false);
  }

  comment(issue: number, body: string): Promise<Comment> {
    return this.call(shapes.comment, 'POST', `/issues/${issue}/comments`, { body });
  }

  /** Replaces the text of a comment, or the issue's own text if `comment` is `undefined`. */
  async editText(issue: number, comment: number | undefined, body: string): Promise<void> {
    await this.send('PATCH', comment === undefined ? `/issues/${issue}` : `/issues/comments/${comment}`, { body });
  }

  labels(): Promise<Label[]> {
    return this.list(shapes.label, '/labels', ({ id }) => id);
  }

  async createLabel(label: { name: string; color: string; description: string }): Promise<void> {
    await this.send('POST', '/labels', label);
  }

  /** Adds a label to an issue. The forge silently ignores a name that it does not know. */
  async addLabel(issue: number, name: string): Promise<void> {
    await this.send('POST', `/issues/${issue}/labels`, { labels: [name] });
  }

  async removeLabel(issue: number, { id }: Label): Promise<void> {
    await this.send('DELETE', `/issues/${issue}/labels/${id}`);
  }

  reactions(issue: number): Promise<Reaction[]> {
    return this.call(listOf(shapes.reaction), 'GET', `/issues/${issue}/reactions`);
  }

  /**
   * Adds a reaction, and returns whether it is new. If several callers with one account try at once, only one gets
   * true.
   */
  async react(issue: number, content: string): Promise<boolean> {
    return (await this.send('POST', `/issues/${issue}/reactions`, { content })).status === 201;
  }

  async unreact(issue: number, content: string): Promise<void> {
    await this.send('DELETE', `/issues/${issue}/reactions`, { content });
  }

  /** Lists the open pull requests. Looking one up by its branch could return an old, merged one. */
  openPulls(): Promise<Pull[]> {
    return this.list(shapes.pull, '/pulls', ({ number }) => number, { state: 'open' });
  }

  createPull(pull: { head: string; base: string; title: string; body: string }): Promise<Pull> {
    return this.call(shapes.pull, 'POST', '/pulls', pull);
  }

  updatePull(number: number, pull: { title: string; body: string }): Promise<Pull> {
    return this.call(shapes.pull, 'PATCH', `/pulls/${number}`, pull);
  }

  pull(number: number): Promise<Pull | undefined> {
    return ignoreStatuses([404], this.call(shapes.pull, 'GET', `/pulls/${number}`));
  }

  async reviews(pull: number): Promise<Review[]> {
    return (
      (await ignoreStatuses(
        [404],
        this.list(shapes.review, `/pulls/${pull}/reviews`, ({ id }) => id),
      )) ?? []
    );
  }

  lineComments(pull: number, review: number): Promise<LineComment[]> {
    return this.call(listOf(shapes.lineComment), 'GET', `/pulls/${pull}/reviews/${review}/comments`);
  }

  requestChanges(pull: number, review: { body: string; commit_id: string; comments: object[] }): Promise<Review> {
    return this.call(shapes.review, 'POST', `/pulls/${pull}/reviews`, { ...review, event: 'REQUEST_CHANGES' });
  }

  /** Returns the latest result of each check on a commit. */
  async statuses(commit: string): Promise<Status[]> {
    const combined = z.object({ statuses: listOf(shapes.status) });
    const asked = this.call(combined, 'GET', `/commits/${commit}/status?limit=${PAGE_SIZE}`);
    return (await ignoreStatuses([403, 404], asked))?.statuses ?? [];
  }

  async pullDiff(number: number): Promise<string> {
    return (await this.send('GET', `/pulls/${number}.diff`)).text;
  }

  /**
   * Throws if the token lacks the write scope. It tries to edit number 0, which cannot exist, and the forge checks the
   * scope first.
   */
  async requireWriteScope(of: 'issues' | 'pulls'): Promise<void> {
    await ignoreStatuses([404, 422], this.send('PATCH', `/${of}/0`, {}));
  }

  private send(method: Method, path: string, body?: object): Promise<ForgeResponse> {
    return this.http.send(method, this.path + path, body);
  }

  private async call<Shape extends z.ZodType>(
    shape: Shape,
    method: Method,
    path: string,
    body?: object,
  ): Promise<z.infer<Shape>> {
    return parseResponse(shape, await this.send(method, path, body));
  }

  /**
   * Reads every page of a list. Some lists ignore `page`, and a page may be shorter than requested, so the end is the
   * first page with nothing new.
   */
  private async list<Shape extends z.ZodType>(
    shape: Shape,
    path: string,
    keyOf: (item: z.infer<Shape>) => number,
    query: Record<string, string> = {},
    hasReliableTotal = true,
  ): Promise<z.infer<Shape>[]> {
    const items = new Map<number, z.infer<Shape>>();
    for (let page = 1; items.size <= MAX_LISTED; page++) {
      const search = new URLSearchParams({ ...query, page: String(page), limit: String(PAGE_SIZE) });
      const response = await this.send('GET', `${path}?${search}`);
      const known = items.size;
      for (const item of parseResponse(listOf(shape), response)) items.set(keyOf(item), item);
      const total = Number((hasReliableTotal && response.headers.get('X-Total-Count')) || Infinity);
      if (items.size === known || items.size >= total) return [...items.values()].sort((a, b) => keyOf(a) - keyOf(b));
    }
    throw new ForgeError(`${this.name}${path} has over ${MAX_LISTED} entries, which is the limit.`, 'too-large');
  }
}
