import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { usageText } from '../agents/run/events.ts';
import { host } from '../base/host.ts';
import { isRunning } from '../base/processes.ts';
import type { BotFactory } from './connection.ts';
import { ignoreStatuses } from './forge/http.ts';
import type { Issue } from './forge/shapes.ts';
import { IssueCache } from './issue-cache.ts';
import { type Activity, type IssueStatus, inStageOrder, issueStatusOf } from './issue-status.ts';
import { readLockRecord, runningSince } from './runs/issue-lock.ts';
import { readPullState } from './thread/pull.ts';
import { type People, readPeople, readThread, type Thread } from './thread/thread.ts';
import { isInvolved } from './thread/triggers.ts';

const CONCURRENCY = 6;
/** A check's result or a new conflict updates no timestamp, so each open pull request is asked about this often. */
const PULL_STATE_MS = 10_000;

/** Keeps the status of every issue up to date, for display. */
export class Board {
  readonly factory: BotFactory;
  private survey: IssueCache;
  private readonly known = new Map<number, IssueStatus>();
  private pullsReadAt = 0;
  private readonly stale = new Map<number, Issue>();

  constructor(factory: BotFactory, covers: 'open' | 'all' = 'all') {
    this.factory = factory;
    this.survey = new IssueCache(factory, covers);
  }

  /** Makes the next update read everything again, so that it also notices deletions. */
  forget(): void {
    this.survey = new IssueCache(this.factory, 'all');
    for (const [number, { thread }] of this.known) this.stale.set(number, thread.issue);
  }

  /** Returns the status of every issue. A status stays the same object while nothing about it changes. */
  async update(): Promise<IssueStatus[]> {
    const { survey, known, stale, factory } = this;
    for (const issue of await survey.update()) if (!issue.pull_request) stale.set(issue.number, issue);
    const limit = pLimit(CONCURRENCY);
    if (host().now() - this.pullsReadAt >= PULL_STATE_MS) {
      this.pullsReadAt = host().now();
      await Promise.all([...known.values()].map(({ thread }) => limit(() => this.notePullChange(thread))));
    }
    const people = stale.size > 0 && (await readPeople(factory));
    if (people) await Promise.all([...stale.values()].map((issue) => limit(() => this.read(issue, people))));
    await Promise.all(
      [...known.values()]
        .filter(({ stage }) => stage !== 'closed')
        .map((each) => limit(() => this.updateActivity(each))),
    );
    return inStageOrder([...known.values()]);
  }

  private async notePullChange({ issue, pullThread }: Thread): Promise<void> {
    if (!pullThread || this.stale.has(issue.number)) return;
    const { pull, checks } = pullThread;
    if (!isDeepStrictEqual(await readPullState(this.factory.forge, pull.number), { pull, checks }))
      this.stale.set(issue.number, issue);
  }

  private async read(issue: Issue, people: People): Promise<void> {
    const { factory, survey } = this;
    const listed = { issue, people, comments: survey.commentsOf(issue.number), events: [] };
    const isOpen = issue.state === 'open';
    const isOurs = isInvolved(listed, factory.settings);
    const thread = survey.mayHaveWork(issue, people)
      ? await ignoreStatuses([404], readThread(factory, issue.number, people))
      : listed;
    if (thread && (isOpen || isOurs))
      this.known.set(issue.number, issueStatusOf(thread, survey.issues, factory.settings));
    else this.known.delete(issue.number);
    this.stale.delete(issue.number);
  }

  private async updateActivity({ thread, stage, activity: before }: IssueStatus): Promise<void> {
    const activity = await this.activityOn(thread.issue.number, stage === 'planning' || stage === 'building');
    if (JSON.stringify(activity) !== JSON.stringify(before))
      this.known.set(thread.issue.number, issueStatusOf(thread, this.survey.issues, this.factory.settings, activity));
  }

  private async activityOn(number: number, isRequested: boolean): Promise<Activity | undefined> {
    const claim = readLockRecord(this.factory, number);
    if (claim && isRunning(claim.holder)) {
      const { step, activity, usage } = claim.progress ?? {};
      const detail = [usage?.tokens && usageText(usage), activity].filter(Boolean).join(' · ');
      return { phase: claim.trigger?.kind, since: claim.startedAt, step, detail, steps: claim.steps };
    }
    const since =
      isRequested && !claim ? await ignoreStatuses([403, 404], runningSince(this.factory, number)) : undefined;
    return since === undefined ? undefined : { phase: undefined, since };
  }
}
