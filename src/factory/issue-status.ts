import { host } from '../base/host.ts';
import type { Issue } from './forge/shapes.ts';
import { withinLimits } from './runs/limits.ts';
import type { FactorySettings } from './settings.ts';
import { pullProblems } from './thread/feedback.ts';
import {
  latestPullOf,
  type PostedRecord,
  recordsOf,
  type Step,
  type Totals,
  totalsOf,
  withoutRecord,
} from './thread/records.ts';
import { findSpec, type SpecSearch } from './thread/spec.ts';
import type { Thread } from './thread/thread.ts';
import { isInvolved, nextTrigger, triggersOf } from './thread/triggers.ts';

/** The stages are in the screen's order, which starts with those that wait for a person. */
const STAGES = ['review', 'spec', 'stopped', 'building', 'planning', 'new', 'closed'] as const;
export type Stage = (typeof STAGES)[number];

const STAGE_NAMES: Record<Stage, string> = {
  review: 'to review',
  spec: 'to approve',
  stopped: 'stopped',
  building: 'building',
  planning: 'planning',
  new: 'not started',
  closed: 'closed',
};

export function stageName({ stage, activity, problems }: IssueStatus): string {
  if (stage === 'review' && problems.length > 0) return 'needs work';
  if (stage !== 'planning' && stage !== 'building') return STAGE_NAMES[stage];
  if (!activity) return 'queued';
  return activity.phase === 'fix' ? 'revising' : STAGE_NAMES[stage];
}

export const waitsForPerson = ({ stage }: IssueStatus): boolean => STAGES.indexOf(stage) <= STAGES.indexOf('stopped');

/** An activity is a run in progress. Only the machine that runs it knows its step. */
export interface Activity {
  phase: string | undefined;
  since: number;
  step?: string;
  detail?: string;
  steps?: Step[];
}

/** This is the status of one issue. */
export interface IssueStatus {
  thread: Thread;
  stage: Stage;
  /** The summary explains the stage in one sentence. */
  summary: string;
  specSearch: SpecSearch;
  records: PostedRecord[];
  totals: Totals;
  /** This is the pull request of the latest build. */
  pull: number | undefined;
  /** These phrases say what keeps that pull request from being ready. */
  problems: string[];
  activity: Activity | undefined;
}

type Facts = Omit<IssueStatus, 'stage' | 'summary'>;

/** Joins the problems into a phrase that completes the sentence "The pull request …". */
export const describeProblems = (problems: string[]): string => new Intl.ListFormat('en').format(problems);

function stageOf(
  { thread, specSearch, records, activity, problems }: Facts,
  pull: Issue | undefined,
  settings: FactorySettings,
): [Stage, string] {
  if (thread.issue.state !== 'open')
    return ['closed', pull?.pull_request?.merged ? `Pull request #${pull.number} was merged.` : 'The issue is closed.'];
  const asked = withinLimits(triggersOf(thread, settings).pending, thread, settings, host().now());
  const phase = activity?.phase ?? nextTrigger(asked.filter(({ kind }) => kind !== 'help'))?.kind;
  if (phase || activity)
    return [
      phase === 'build' || phase === 'fix' ? 'building' : 'planning',
      activity ? 'The agent is at work.' : 'It waits for a watcher or a workflow to take it.',
    ];
  if (!isInvolved(thread, settings)) return ['new', 'No agent has been asked yet.'];
  const latest = records.at(-1);
  if (specSearch.isBroken) return ['stopped', specSearch.problem];
  // A revision that changed nothing has answered, and a draft's failure is among its problems until a person fixes it.
  const hasAnswered = thread.pullThread && latest?.verified !== undefined;
  if (latest && latest.outcome !== 'ok' && !hasAnswered)
    return ['stopped', withoutRecord(latest.comment.body).split('\n')[0] ?? ''];
  const isBuilt =
    records.findLast((record) => record.pull && record.phase === 'build')?.spec === specSearch.spec?.sha256;
  if (pull?.state === 'open' && isBuilt)
    return [
      'review',
      `Pull request #${pull.number} ${problems.length > 0 ? describeProblems(problems) : 'waits for review'}.`,
    ];
  if (pull && isBuilt)
    return [
      'stopped',
      `Pull request #${pull.number} was ${pull.pull_request?.merged ? 'merged, and the issue is open' : 'closed'}.`,
    ];
  if (specSearch.spec?.block) return ['spec', 'The spec waits for approval.'];
  return latest
    ? ['spec', 'The agent has replied, with no spec yet.']
    : ['new', 'Nobody who is trusted has asked for a run.'];
}

/** Works out an issue's status. `issues` must include the pull requests. */
export function issueStatusOf(
  thread: Thread,
  issues: ReadonlyMap<number, Issue>,
  settings: FactorySettings,
  activity?: Activity,
): IssueStatus {
  const records = recordsOf(thread);
  const pull = latestPullOf(thread);
  const facts: Facts = {
    thread,
    records,
    pull,
    activity,
    problems: pullProblems(thread),
    specSearch: findSpec(thread),
    totals: totalsOf(records),
  };
  const [stage, summary] = stageOf(facts, issues.get(pull ?? 0), settings);
  return { ...facts, stage, summary };
}

export const inStageOrder = (standings: IssueStatus[]): IssueStatus[] =>
  standings.toSorted(
    (a, b) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage) || b.thread.issue.number - a.thread.issue.number,
  );
