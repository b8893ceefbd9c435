import { join } from 'node:path';
import * as z from 'zod';
import { readText } from '../base/files.ts';
import type { Repo } from '../base/git/repo.ts';
import { parseOrUndefined } from '../base/json.ts';
import { shapes } from './forge/shapes.ts';
import { type IssueStatus, inStageOrder, issueStatusOf } from './issue-status.ts';
import { SAMPLE } from './places.ts';
import { factorySettings } from './settings.ts';
import { peopleOf } from './thread/thread.ts';

/** The sample holds invented threads in the forge's own format, which the demo shows while it has no forge. */
const schema = z.object({
  bot: shapes.user,
  writers: z.array(shapes.user),
  threads: z.array(
    z.object({
      issue: shapes.issue,
      comments: z.array(shapes.comment),
      diff: z.string().optional(),
      pull: shapes.pull.optional(),
      checks: z.array(shapes.status).default([]),
    }),
  ),
});

export type SampleFile = z.input<typeof schema>;

export interface Sample {
  statuses: IssueStatus[];
  /** The diffs are keyed by the pull request's number. */
  diffs: Map<number, string>;
}

export function readSample({ stateDir }: Repo): Sample | undefined {
  const { data } = schema.safeParse(parseOrUndefined(readText(join(stateDir, SAMPLE))));
  if (!data) return undefined;
  const settings = factorySettings({});
  const people = peopleOf(data.writers, data.bot, settings);
  const issues = new Map(data.threads.map(({ issue }) => [issue.number, issue]));
  const threads = data.threads.filter(({ issue }) => !issue.pull_request);
  const statusOf = ({ issue, comments, pull, checks }: (typeof threads)[number]): IssueStatus => {
    const pullThread = pull && { pull, checks, comments: [], reviews: [] };
    return issueStatusOf({ issue, comments, people, events: [], pullThread }, issues, settings);
  };
  return {
    statuses: inStageOrder(threads.map(statusOf)),
    diffs: new Map(data.threads.map(({ issue, diff = '' }) => [issue.number, diff])),
  };
}
