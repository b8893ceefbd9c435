import { groupBy } from '../base/groups.ts';
import { host } from '../base/host.ts';
import { HOUR_MS } from '../base/times.ts';
import type { Factory } from './connection.ts';
import type { Comment, Issue } from './forge/shapes.ts';
import { readLockRecord } from './runs/issue-lock.ts';
import { recordIn } from './thread/records.ts';
import type { People } from './thread/thread.ts';
import { isInvolved } from './thread/triggers.ts';

const SECOND = 1000;
const RECENT_MS = 12 * HOUR_MS;

/**
 * Tracks how far a list that is filtered by `updated_at` has been read. It never compares the forge's clock with ours.
 */
class Cursor {
  since: number | undefined;
  private latest = 0;
  private firstSeenAt = 0;

  /**
   * Moves past the items. Timestamps are whole seconds, so the latest second is requested again until it has surely
   * passed on the forge.
   */
  advance(items: { updated_at: number }[], askedAt: number, floor = 0): void {
    const latest = items.reduce((most, { updated_at }) => Math.max(most, updated_at), Math.max(this.latest, floor));
    if (latest > this.latest) {
      this.latest = latest;
      this.firstSeenAt = performance.now();
    }
    this.since = askedAt - this.firstSeenAt >= SECOND ? latest + SECOND : latest;
  }
}

const numberOf = ({ issue_url }: Comment): number => Number(issue_url.split('/').at(-1));

/** Caches a repository's issues and comments. An update takes two requests while nothing changes. */
export class IssueCache {
  /** The issues include pull requests. */
  readonly issues = new Map<number, Issue>();
  private readonly comments = new Map<number, Map<number, Comment>>();
  private readonly cursors = { issues: new Cursor(), comments: new Cursor() };
  private readonly factory: Factory;
  private readonly first: 'open' | 'all';

  /**
   * `first` says which issues the first update reads. Later updates follow every issue that changes, whatever its
   * state.
   */
  constructor(factory: Factory, first: 'open' | 'all') {
    this.factory = factory;
    this.first = first;
  }

  commentsOf(issue: number): Comment[] {
    return [...(this.comments.get(issue)?.values() ?? [])];
  }

  /**
   * Returns whether an issue's timeline is worth a request. A build removes its label, and then shows nowhere else
   * until it replies.
   */
  mayHaveWork(issue: Issue, people: People): boolean {
    if (issue.state !== 'open' || issue.pull_request) return false;
    return (
      host().now() - issue.updated_at < RECENT_MS ||
      readLockRecord(this.factory, issue.number) !== undefined ||
      isInvolved({ issue, people, comments: this.commentsOf(issue.number) }, this.factory.settings)
    );
  }

  /**
   * Returns the issues that may have changed, or whose pull requests may have. Comments are listed too, because editing one does not update its issue.
   */
  async update(): Promise<Issue[]> {
    const { factory, cursors, first } = this;
    const askedAt = performance.now();
    const issues = await factory.forge.issues(cursors.issues.since ? 'all' : first, cursors.issues.since);
    // No comment is older than its issue, so those of long-closed issues need not be read.
    const floor =
      cursors.comments.since === undefined && first === 'open' && issues[0]
        ? issues.reduce((least, { created_at }) => Math.min(least, created_at), Infinity)
        : undefined;
    const comments = await factory.forge.allComments(cursors.comments.since ?? floor);
    cursors.issues.advance(issues, askedAt);
    cursors.comments.advance(comments, askedAt, floor);
    for (const issue of issues) this.issues.set(issue.number, issue);
    const grouped = groupBy(comments, numberOf);
    for (const [number, fresh] of grouped)
      this.comments.set(number, new Map([...this.commentsOf(number), ...fresh].map((each) => [each.id, each])));
    const changed = new Set([...issues.map(({ number }) => number), ...grouped.keys()]);
    const changedPulls = new Set([...changed].filter((number) => this.issues.get(number)?.pull_request));
    for (const number of changedPulls.size > 0 ? this.comments.keys() : [])
      if (this.namesPull(number, changedPulls)) changed.add(number);
    return [...changed].flatMap((number) => this.issues.get(number) ?? []);
  }

  /** Returns whether the bot has built one of these pull requests for the issue. */
  private namesPull(issue: number, pulls: Set<number>): boolean {
    return this.commentsOf(issue).some(
      ({ user, body }) => user.id === this.factory.bot?.id && pulls.has(recordIn(body)?.pull ?? 0),
    );
  }
}
