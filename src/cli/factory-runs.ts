import { refusal, TendError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { exitCodeFor } from '../base/signals.ts';
import { sameWord } from '../base/text.ts';
import { isoTime } from '../base/times.ts';
import { hasOpencode } from '../engine/agents/run/process.ts';
import { Board } from '../engine/factory/board.ts';
import { type BotFactory, connectAsBot } from '../engine/factory/connection.ts';
import { IN_CONTAINER } from '../engine/factory/places.ts';
import { withoutSecrets } from '../engine/factory/runs/secrets.ts';
import { missingLabels } from '../engine/factory/setup/labels.ts';
import { answerEvent, issueOf, parseEvent } from '../engine/factory/starts/event.ts';
import { ON_HOST, type Start, settle } from '../engine/factory/starts/settle.ts';
import { watch as keepWatch } from '../engine/factory/starts/watch.ts';
import { isHashOf } from '../engine/factory/thread/approval.ts';
import type { Phase, Recorded } from '../engine/factory/thread/records.ts';
import { findSpec } from '../engine/factory/thread/spec.ts';
import { readThread, requireOpenIssue, type Thread } from '../engine/factory/thread/thread.ts';
import { triggersOf } from '../engine/factory/thread/triggers.ts';
import { issueNumber, placeFrom } from './factory.ts';
import { type Options, pathFrom, requireWritable } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

const MAX_EVENT_BYTES = 25 * 1024 * 1024;

const mayBuild = ({ allowHost }: Options): boolean => Boolean(allowHost) || process.env[IN_CONTAINER] === '1';

async function startFrom(options: Options, stamp = (): string => ''): Promise<Start> {
  requireWritable(options);
  const factory = await connectAsBot(await placeFrom(options));
  if (!options.dryRun && !hasOpencode())
    throw refusal('runs need opencode: `npm install --global opencode-ai`, then `opencode auth login`.');
  const [stopper, said] = [new AbortController(), new Set<string>()];
  const log = (line: string): void => say(stamp() + withoutSecrets(line));
  // The first signal lets a run say in its issue that it was cancelled.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(name, () => (stopper.signal.aborted ? process.exit(exitCodeFor(name)) : stopper.abort()));
  const logOnce = (line: string): void => {
    if (!said.has(line)) log(line);
    said.add(line);
  };
  return { factory, mayBuild: mayBuild(options), signal: stopper.signal, log, logOnce };
}

function report(options: Options, runs: Recorded[]): ExitCode {
  if (options.json) printJson({ runs: runs.map(({ comment, ...record }) => ({ ...record, url: comment.html_url })) });
  return runs.every(({ outcome }) => outcome === 'ok') ? 0 : 1;
}

function reportPending(options: Options, { settings }: BotFactory, threads: Thread[]): ExitCode {
  const pending = threads.flatMap((thread) =>
    triggersOf(thread, settings).pending.map(({ id, kind }) => ({
      issue: thread.issue.number,
      phase: kind,
      trigger: id,
    })),
  );
  if (options.json) printJson({ pending });
  else print(pending.map(({ issue, phase, trigger }) => `#${issue}  ${phase}  ${trigger}`));
  say(`Dry run: ${pending.length > 0 ? 'nothing was run' : 'nothing is pending'}.`);
  return 0;
}

export async function watch(options: Options): Promise<ExitCode> {
  const { interval = 10, jobs = 2, once = false } = options;
  const start = await startFrom(options, () => (once ? '' : `${isoTime(Date.now())} `));
  const { factory } = start;
  if (options.dryRun)
    return reportPending(
      options,
      factory,
      (await new Board(factory).update()).map(({ thread }) => thread),
    );
  if (!once) start.log(`Watching ${factory.forge.name} as ${factory.bot.login}, every ${interval} s. Ctrl-C ends it.`);
  if (!start.mayBuild) start.log(`Builds are left to others. ${ON_HOST}`);
  for (const { name } of await missingLabels(factory))
    start.log(`There is no label ${name}: \`tend factory init\` makes it.`);
  const runs: Recorded[] = [];
  await keepWatch(start, { intervalSeconds: interval, jobs: Math.max(1, jobs), once, onRun: (run) => runs.push(run) });
  const exitCode = report(options, runs);
  return once ? exitCode : 0;
}

export async function event(options: Options, file: string): Promise<ExitCode> {
  const text = readText(pathFrom(options, file), file, MAX_EVENT_BYTES);
  if (text === undefined) throw new TendError('no such file.', { place: { file } });
  const given = parseEvent(text, file);
  const repo = given.repository.full_name;
  if (options.repo && !sameWord(options.repo, repo))
    throw new TendError(`the event is of ${repo}, and not of ${options.repo}.`, { place: { file } });
  const start = await startFrom({ ...options, repo });
  const number = await issueOf(start, given);
  if (typeof number === 'string') {
    say(`Nothing to do: ${number}.`);
    return report(options, []);
  }
  if (options.dryRun) return reportPending(options, start.factory, [await readThread(start.factory, number)]);
  const runs = await answerEvent(start, number);
  if (runs.length === 0) say(`Nothing was run on #${number}.`);
  return report(options, runs);
}

async function byHand(kind: Phase, options: Options, typed: string): Promise<ExitCode> {
  const number = issueNumber(typed);
  if (kind === 'build' && !options.dryRun && !mayBuild(options)) throw refusal(ON_HOST);
  const start = await startFrom(options);
  const thread = await readThread(start.factory, number);
  requireOpenIssue(thread);
  const [{ spec, problem }, wanted] = [findSpec(thread), options.spec?.toLowerCase()];
  // A typing error should not become a comment.
  if (wanted && spec && !isHashOf(spec, wanted)) throw refusal(`the spec is ${spec.sha256}, and not that one.`);
  if (options.dryRun) {
    if (kind === 'build' && !spec) throw refusal(problem);
    if (options.json) printJson({ pending: [{ issue: number, phase: kind, trigger: 'manual' }] });
    say(`Dry run: would ${kind} #${number}${kind === 'build' ? ` from the spec ${spec?.sha256}` : ''}.`);
    return 0;
  }
  const { force, takeOver = false } = options;
  const { runs, isBusy } = await settle(start, number, {
    kind,
    force,
    spec: wanted,
    takesOver: takeOver,
  });
  if (isBusy && runs.length === 0)
    throw refusal(`another run is at work on #${number}. If it was on another machine and has died, add --take-over.`);
  return runs.length > 0 ? report(options, runs) : 1;
}

export const plan = (options: Options, typed: string): Promise<ExitCode> => byHand('plan', options, typed);
export const build = (options: Options, typed: string): Promise<ExitCode> => byHand('build', options, typed);
