import * as z from 'zod';
import { hasOpencode } from '../../agents/run/process.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText } from '../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../base/operations/operation.ts';
import { readNamedText } from '../../base/operations/texts.ts';
import { exitCodeFor } from '../../base/signals.ts';
import { sameWord } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { Board } from '../board.ts';
import { type BotFactory, connectAsBot } from '../connection.ts';
import { IN_CONTAINER } from '../places.ts';
import { NO_PULL } from '../runs/revise.ts';
import { withoutSecrets } from '../runs/secrets.ts';
import { missingLabels } from '../setup/labels.ts';
import { answerPending, HOST_BUILD_WARNING, type RunContext, runsCommands } from '../starts/answer.ts';
import { answerEvent, issueOf, parseEvent } from '../starts/event.ts';
import { watch } from '../starts/watch.ts';
import { isHashOf } from '../thread/approval.ts';
import { issueOfPull } from '../thread/pull.ts';
import type { Phase, PostedRecord } from '../thread/records.ts';
import { findSpec } from '../thread/spec.ts';
import { readThread, requireOpenIssue, type Thread } from '../thread/thread.ts';
import { triggersOf } from '../thread/triggers.ts';
import { issueField, issueNumber, locateRepo, repoField } from './shared.ts';

const MAX_EVENT_BYTES = 25 * 1024 * 1024;
const DRY_RUN_HELP = { dryRun: 'say what would run, and run nothing' };

const allowHost = optionalSwitch.describe("let builds run a model's commands outside a container, with your rights");
const takeOver = optionalSwitch.describe('go ahead although the issue is marked as being worked on elsewhere');

interface StartInput {
  repo?: string;
  allowHost?: boolean;
}

/** `pending` is what a dry run of the watcher or of an event found. */
export type Runs = Outcome & { pending?: { issue: number; phase: string; trigger: string }[] };

const mayBuild = (input: StartInput): boolean => Boolean(input.allowHost) || host().env[IN_CONTAINER] === '1';

async function createRunner(context: Context, input: StartInput, stamp = (): string => ''): Promise<RunContext> {
  const factory = await connectAsBot(await locateRepo(context, input));
  if (!context.isDryRun && !hasOpencode())
    throw refusal('runs need opencode: `npm install --global opencode-ai`, then `opencode auth login`.');
  const aborter = new AbortController();
  const logged = new Set<string>();
  const { say, onSignal } = commandLineOf(context);
  const log = (line: string): void => say(stamp() + withoutSecrets(line));
  // The first signal lets a run say in its issue that it was cancelled.
  onSignal((signal) => (aborter.signal.aborted ? process.exit(exitCodeFor(signal)) : aborter.abort()));
  const logOnce = (line: string): void => {
    if (!logged.has(line)) log(line);
    logged.add(line);
  };
  return { factory, mayBuild: mayBuild(input), signal: aborter.signal, log, logOnce };
}

function outcomeOf(runs: PostedRecord[], summary = ''): Runs {
  return {
    result: { runs: runs.map(({ comment, ...record }) => ({ ...record, url: comment.html_url })) },
    summary,
    needsPerson: runs.some(({ outcome }) => outcome !== 'ok'),
  };
}

function pendingIn({ settings }: BotFactory, threads: Thread[]): Runs {
  const pending = threads.flatMap((thread) =>
    triggersOf(thread, settings).pending.map(({ id, kind }) => ({
      issue: thread.issue.number,
      phase: kind,
      trigger: id,
    })),
  );
  return {
    result: { pending },
    pending,
    summary: `Dry run: ${pending.length > 0 ? 'nothing was run' : 'nothing is pending'}.`,
  };
}

function parseSeconds(text: string): number {
  const value = Number(text.replace(/s$/, ''));
  if (!(value > 0 && value <= 86_400)) throw new TendError('It must be above 0, and at most 86400.');
  return value;
}

export const watchForge = defineOperation({
  command: 'factory watch',
  summary: 'Poll the forge, and answer every request as the bot',
  example: 'tend factory watch --allow-host',
  input: z.object({
    interval: field(z.number().default(10), 'the time between polls; by default, 10', {
      value: 'seconds',
      parse: parseSeconds,
    }),
    jobs: field(z.number().int().min(0).default(2), 'how many issues to work on at once; by default, 2', {
      value: 'count',
    }),
    once: optionalSwitch.describe('answer what is pending, then exit'),
    allowHost,
    repo: repoField,
  }),
  actsElsewhere: DRY_RUN_HELP,
  async run(context, input) {
    const { interval, jobs, once = false } = input;
    const start = await createRunner(context, input, () => (once ? '' : `${isoTime(host().now())} `));
    const { factory } = start;
    if (context.isDryRun)
      return pendingIn(
        factory,
        (await new Board(factory).update()).map(({ thread }) => thread),
      );
    if (!once)
      start.log(`Watching ${factory.forge.name} as ${factory.bot.login}, every ${interval} s. Ctrl-C ends it.`);
    if (!start.mayBuild) start.log(`This watcher does not run builds. ${HOST_BUILD_WARNING}`);
    for (const { name } of await missingLabels(factory))
      start.log(`There is no label ${name}. Run \`tend factory init\` to create it.`);
    const runs: PostedRecord[] = [];
    await watch(start, { intervalSeconds: interval, jobs: Math.max(1, jobs), once, onRun: (run) => runs.push(run) });
    return once ? outcomeOf(runs) : { ...outcomeOf(runs), needsPerson: false };
  },
});

export const answerForgeEvent = defineOperation({
  command: 'factory event',
  summary: "Answer a forge's event, from a workflow",
  example: 'tend factory event "$GITHUB_EVENT_PATH"',
  input: z.object({ file: z.string(), allowHost, repo: repoField }),
  positional: ['file'],
  actsElsewhere: DRY_RUN_HELP,
  async run(context, input) {
    const { file } = input;
    const event = parseEvent(await readNamedText(context, file, MAX_EVENT_BYTES), file);
    const repo = event.repository.full_name;
    if (input.repo && !sameWord(input.repo, repo))
      throw new TendError(`the event is for ${repo}, not for ${input.repo}.`, { place: { file } });
    const start = await createRunner(context, { ...input, repo });
    const number = await issueOf(start, event);
    if (typeof number === 'string') return outcomeOf([], `Nothing to do: ${number}.`);
    if (context.isDryRun) return pendingIn(start.factory, [await readThread(start.factory, number)]);
    const runs = await answerEvent(start, number);
    return outcomeOf(runs, runs.length === 0 ? `Nothing was run on #${number}.` : '');
  },
});

async function runManually(
  context: Context,
  kind: Phase,
  input: StartInput & { issue: string; spec?: string; force?: boolean; takeOver?: boolean },
): Promise<Runs> {
  const typed = issueNumber(input.issue);
  if (runsCommands(kind) && !context.isDryRun && !mayBuild(input)) throw refusal(HOST_BUILD_WARNING);
  const start = await createRunner(context, input);
  const pull = kind === 'fix' ? await start.factory.forge.pull(typed) : undefined;
  const number = (pull && issueOfPull(pull)) ?? typed;
  const thread = await readThread(start.factory, number);
  requireOpenIssue(thread);
  if (kind === 'fix' && !thread.pullThread) throw refusal(`#${number} cannot be revised: ${NO_PULL}`);
  const { spec, problem } = findSpec(thread);
  const wanted = input.spec?.toLowerCase();
  // A typing error should not become a comment.
  if (wanted && spec && !isHashOf(spec, wanted))
    throw refusal(`the current spec is ${spec.sha256}, which does not match --spec.`);
  if (context.isDryRun) {
    if (kind === 'build' && !spec) throw refusal(problem);
    const summary = `Dry run: would ${kind === 'fix' ? 'revise' : kind} #${number}${kind === 'build' ? ` from the spec ${spec?.sha256}` : ''}.`;
    return { result: { pending: [{ issue: number, phase: kind, trigger: 'manual' }] }, summary };
  }
  const { runs, isBusy } = await answerPending(start, number, {
    kind,
    force: input.force,
    spec: wanted,
    takesOver: Boolean(input.takeOver),
  });
  if (isBusy && runs.length === 0)
    throw refusal(`another run is at work on #${number}. If it was on another machine and has died, add --take-over.`);
  return runs.length > 0 ? outcomeOf(runs) : { ...outcomeOf(runs), needsPerson: true };
}

export const planIssue = defineOperation({
  command: 'factory plan',
  summary: 'Have the read-only agent reply with a spec',
  example: 'tend factory plan 12',
  input: z.object({ issue: issueField, takeOver, repo: repoField }),
  positional: ['issue'],
  actsElsewhere: DRY_RUN_HELP,
  run: (context, input) => runManually(context, 'plan', input),
});

export const buildIssue = defineOperation({
  command: 'factory build',
  summary: 'Implement the current spec, verify it, and open a pull request',
  example: 'tend factory build 12 --allow-host',
  input: z.object({
    issue: issueField,
    spec: field(optionalText, 'build only if the current spec has this hash', { value: 'sha256' }),
    force: optionalSwitch.describe("build even if that drops a person's commits from the branch"),
    allowHost,
    takeOver,
    repo: repoField,
  }),
  positional: ['issue'],
  actsElsewhere: DRY_RUN_HELP,
  run: (context, input) => runManually(context, 'build', input),
});

export const reviseIssue = defineOperation({
  command: 'factory revise',
  summary: "Answer a pull request's reviews, failed checks and conflicts with new commits",
  example: 'tend factory revise 12 --allow-host',
  input: z.object({
    issue: z.string().describe('the number or address of the issue, or of its pull request'),
    allowHost,
    takeOver,
    repo: repoField,
  }),
  positional: ['issue'],
  actsElsewhere: DRY_RUN_HELP,
  run: (context, input) => runManually(context, 'fix', input),
});
