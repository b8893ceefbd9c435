import * as z from 'zod';
import { refusal } from '../../base/errors.ts';
import { groupBy } from '../../base/groups.ts';
import { host } from '../../base/host.ts';
import type { Context } from '../../base/operations/context.ts';
import { defineOperation, type Outcome } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import { connectToRead, type RepoLocation, withKnownBot } from '../connection.ts';
import { readFactory } from '../inbox.ts';
import { IssueCache } from '../issue-cache.ts';
import type { IssueStatus } from '../issue-status.ts';
import { URL_VARIABLE } from '../places.ts';
import { readSample } from '../sample.ts';
import { recordsOf, totalsOf } from '../thread/records.ts';
import { findSpec, sourceOf } from '../thread/spec.ts';
import { readPeople, readThread, requireIssue, type Thread } from '../thread/thread.ts';
import { issueField, issueNumber, locateRepo, repoField } from './shared.ts';

const SAMPLES_WARNING = 'These are samples: no forge is set.';

type Comments = Pick<Thread, 'issue' | 'people' | 'comments'>;

/** Returns the demo's sample threads while it has no forge. */
function sampleThreads(place: RepoLocation, only: number | undefined): Thread[] | undefined {
  const sample = place.repo && !host().env[URL_VARIABLE] ? readSample(place.repo) : undefined;
  const threads = sample?.statuses
    .map(({ thread }) => thread)
    .filter(({ issue }) => only === undefined || issue.number === only);
  if (threads?.length === 0) throw refusal(`#${only} is not one of the sample issues.`);
  return threads;
}

async function forgeThreads(place: RepoLocation, only: number | undefined): Promise<Comments[]> {
  const factory = withKnownBot(await connectToRead(place));
  const survey = new IssueCache(factory, 'all');
  const people = await readPeople(factory);
  return only === undefined
    ? (await survey.update()).map((issue) => ({ issue, people, comments: survey.commentsOf(issue.number) }))
    : [await readThread(factory, only, people)];
}

async function reportIssues(
  context: Context,
  input: { repo?: string },
  only?: number,
): Promise<Outcome & { standings: IssueStatus[] }> {
  const { statuses: all, problem, isSample } = await readFactory(await locateRepo(context, input));
  if (problem && !isSample) throw problem;
  const standings = all.filter(
    ({ thread, pull }) => only === undefined || thread.issue.number === only || pull === only,
  );
  if (only !== undefined && standings.length === 0)
    throw refusal(`#${only} is not an open issue, and no agent has worked on it.`);
  const issues = standings.map(({ thread: { issue }, stage, summary, specSearch, pull, problems, totals }) => ({
    number: issue.number,
    title: issue.title,
    stage,
    summary,
    url: issue.html_url,
    sha256: specSearch.spec?.sha256 ?? null,
    pull: pull ?? null,
    problems,
    cost: totals.cost,
  }));
  const warnings = isSample ? [SAMPLES_WARNING] : [];
  if (!isSample && issues.length === 0) warnings.push('There is no open issue.');
  return { result: { issues, sample: isSample }, summary: plural(issues.length, 'issue'), warnings, standings };
}

export const listIssues = defineOperation({
  command: 'factory list',
  summary: 'List the issues by stage',
  example: 'tend factory list --json',
  input: z.object({ repo: repoField }),
  run: (context, input) => reportIssues(context, input),
});

export const showIssue = defineOperation({
  command: 'factory show',
  summary: 'Open an issue on the screen, or print its stage',
  example: 'tend factory show 12',
  input: z.object({ issue: issueField, repo: repoField }),
  positional: ['issue'],
  run: (context, input) => reportIssues(context, input, issueNumber(input.issue)),
});

export const showSpec = defineOperation({
  command: 'factory spec',
  summary: 'Print the spec that a build would use',
  example: 'tend factory spec 12',
  input: z.object({ issue: issueField, repo: repoField }),
  positional: ['issue'],
  async run(context, input) {
    const number = issueNumber(input.issue);
    const place = await locateRepo(context, input);
    const [sample] = sampleThreads(place, number) ?? [];
    const thread = sample ?? (await readThread(await connectToRead(place), number));
    requireIssue(thread);
    const { spec, problem, warnings } = findSpec(thread);
    if (!spec) throw refusal([...warnings, problem].join(' '));
    const { content, sha256, text } = spec;
    return {
      result: { spec: content, sha256, source: sourceOf(spec), url: text.html_url, warnings },
      summary: `SHA-256 ${sha256}${sample ? '' : `, from ${text.html_url}`}`,
      warnings: sample ? [SAMPLES_WARNING, ...warnings] : warnings,
    };
  },
});

export const addUpCosts = defineOperation({
  command: 'factory cost',
  summary: 'Add up the cost of runs, for each issue and in total',
  example: 'tend factory cost --json',
  input: z.object({ issue: issueField.optional(), repo: repoField }),
  positional: ['issue'],
  async run(context, input) {
    const only = input.issue === undefined ? undefined : issueNumber(input.issue);
    const place = await locateRepo(context, input);
    const samples = sampleThreads(place, only);
    const threads = samples ?? (await forgeThreads(place, only));
    const records = threads.flatMap((thread) =>
      recordsOf(thread).map((record) => ({ ...record, issue: thread.issue })),
    );
    const issues = [...groupBy(records, ({ issue }) => issue)].map(([{ number, title }, own]) => ({
      number,
      title,
      ...totalsOf(own),
    }));
    const total = totalsOf(records);
    const warnings =
      total.unpriced > 0 ? [`${plural(total.unpriced, 'run')} used a model whose price opencode does not know.`] : [];
    if (samples) warnings.push(SAMPLES_WARNING);
    return { result: { issues, total }, summary: plural(total.runs, 'run'), warnings };
  },
});
