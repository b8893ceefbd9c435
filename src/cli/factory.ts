import { columns } from '../base/columns.ts';
import { orProblem, refusal, TendError } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { repoAround } from '../base/git/repo.ts';
import { groupBy } from '../base/groups.ts';
import { plural } from '../base/text.ts';
import { connectToRead, NO_FORGE, type Place, withKnownBot } from '../engine/factory/connection.ts';
import { planInit } from '../engine/factory/setup/init.ts';
import { stageName } from '../engine/factory/standing.ts';
import { Survey } from '../engine/factory/survey.ts';
import { costText, recordsOf, type Totals, totalsOf } from '../engine/factory/thread/records.ts';
import { findSpec, sourceOf } from '../engine/factory/thread/spec.ts';
import { readPeople, readThread, requireIssue } from '../engine/factory/thread/thread.ts';
import { readFactory } from '../inbox/factory.ts';
import { runPlan } from './changes.ts';
import { type Options, pathFrom, repoFrom, requireWritable } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

/** A workflow's job has no checkout. */
export async function placeFrom(options: Options): Promise<Place> {
  if (!statOf(pathFrom(options))) throw new TendError('no such folder.', { place: { file: pathFrom(options) } });
  return { repo: await repoAround(pathFrom(options)), named: options.repo };
}

/** Also as `#12`, or as the issue's address. */
export function issueNumber(typed: string): number {
  const number = Number(/^(?:#|https?:\/\/\S+\/issues\/)?(\d{1,15})(?:#[\w-]+)?$/.exec(typed.trim())?.[1]);
  if (number > 0) return number;
  throw new TendError(`"${typed}" is not an issue's number.`);
}

export async function spec(options: Options, typed: string): Promise<ExitCode> {
  const number = issueNumber(typed);
  const thread = await readThread(await connectToRead(await placeFrom(options)), number);
  requireIssue(thread);
  const { spec: found, problem, warnings } = findSpec(thread);
  for (const warning of warnings) say(warning);
  if (!found) throw refusal(problem);
  const { content, sha256, text } = found;
  if (options.json) printJson({ spec: content, sha256, source: sourceOf(found), url: text.html_url, warnings });
  else {
    print(content.split('\n'));
    say(`SHA-256 ${sha256}, from ${text.html_url}`);
  }
  return 0;
}

export async function printIssues(options: Options, only?: number): Promise<ExitCode> {
  const { standings: all, problem, isSample } = await readFactory(await placeFrom(options));
  if (problem && !isSample) throw problem;
  const standings = all.filter(({ thread }) => only === undefined || thread.issue.number === only);
  if (only !== undefined && standings.length === 0)
    throw refusal(`#${only} is no open issue, and no agent has worked on it.`);
  const issues = standings.map(({ thread: { issue }, stage, summary, reading, pull, totals }) => ({
    number: issue.number,
    title: issue.title,
    stage,
    summary,
    url: issue.html_url,
    sha256: reading.spec?.sha256 ?? null,
    pull: pull ?? null,
    cost: totals.cost,
  }));
  if (options.json) printJson({ issues, sample: isSample });
  else
    print(
      columns(
        standings.map((each) => [
          `#${each.thread.issue.number}`,
          stageName(each),
          each.thread.issue.title,
          only === undefined ? '' : each.summary,
        ]),
      ),
    );
  if (isSample || issues.length === 0)
    say(isSample ? 'These are samples: no forge is set.' : 'There is no open issue.');
  return 0;
}

export const list = (options: Options): Promise<ExitCode> => printIssues(options);

export async function cost(options: Options, typed?: string): Promise<ExitCode> {
  const only = typed === undefined ? undefined : issueNumber(typed);
  const factory = withKnownBot(await connectToRead(await placeFrom(options)));
  const [survey, people] = [new Survey(factory, 'all'), await readPeople(factory)];
  const threads =
    only === undefined
      ? (await survey.update()).map((issue) => ({ issue, people, comments: survey.commentsOf(issue.number) }))
      : [await readThread(factory, only, people)];
  const records = threads.flatMap((thread) => recordsOf(thread).map((record) => ({ ...record, issue: thread.issue })));
  const issues = [...groupBy(records, ({ issue }) => issue)].map(([{ number, title }, own]) => ({
    number,
    title,
    ...totalsOf(own),
  }));
  const total = totalsOf(records);
  const cells = (totals: Totals): string[] => [
    plural(totals.runs, 'run'),
    plural(totals.tokens, 'token'),
    costText(totals),
  ];
  if (options.json) printJson({ issues, total });
  else
    print(
      columns([...issues.map((each) => [`#${each.number}`, ...cells(each), each.title]), ['all', ...cells(total), '']]),
    );
  if (total.unpriced > 0) say(`${plural(total.unpriced, 'run')} used a model whose price opencode does not know.`);
  return 0;
}

export async function init(options: Options): Promise<ExitCode> {
  requireWritable(options);
  const repo = await repoFrom(options);
  const found = await orProblem(connectToRead({ repo, named: options.repo }));
  if (found instanceof TendError && !(found.rule === NO_FORGE && options.forge)) throw found;
  const factory = found instanceof TendError ? undefined : found;
  const plan = await planInit(repo.root, factory, { ...options, kind: options.forge, named: options.repo });
  for (const label of plan.result.labels) {
    if (!options.dryRun) await factory?.forge.createLabel(label);
    say(`${options.dryRun ? 'Would create' : 'Created'} the label ${label.name}.`);
  }
  return runPlan(repo, plan, options);
}
