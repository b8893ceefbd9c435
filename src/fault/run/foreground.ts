import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readRemote } from '../../base/git/remote.ts';
import type { Repo } from '../../base/git/repo.ts';
import { host } from '../../base/host.ts';
import { type Json, own } from '../../base/json.ts';
import { type CommandLine, type Context, commandLineOf } from '../../base/operations/context.ts';
import { exitCodeFor } from '../../base/signals.ts';
import { plural } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { Reader } from '../../ia/files/reader.ts';
import { alertFrom } from '../alerts/alert.ts';
import { readFaultSettings } from '../settings.ts';
import { type Session, type State, sessionFacts, stateOf } from '../state/session.ts';
import { SessionStore } from '../state/store.ts';
import { Webex } from '../webex/api.ts';
import { ClickHandler } from '../webex/clicks.ts';
import { progressPrinter } from './progress.ts';
import { requireRealLogFolder } from './recorder.ts';
import { Runner } from './runner.ts';
import { DryRunStop } from './steps.ts';

// Starts a runner in this process, either as the relay or for a single alert.

const POLL_MS = 100;

/** Returns a temporary folder for a dry run's session. It is deleted when the process exits. */
function scratchRepo(): Repo {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tend-dry-run-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return { root: folder, gitDir: folder, stateDir: folder };
}

async function runnerFor(context: Context): Promise<Runner> {
  const repo = await context.repo();
  readFaultSettings(repo.root);
  requireRealLogFolder(repo.root);
  const { isDryRun } = context;
  const sources = { reader: new Reader(repo.root), remote: await readRemote(repo) };
  return new Runner(new SessionStore(isDryRun ? scratchRepo() : repo), sources, {
    webex: isDryRun ? undefined : Webex.fromEnvironment(),
    isDryRun,
  });
}

/** Exits the process as soon as no change is being sent to a device. */
async function exitWhenSafe(context: Context, runner: Runner, exitCode: number): Promise<void> {
  await runner.waitForSends();
  const left = context.isDryRun ? 0 : runner.running.size;
  if (left > 0)
    commandLineOf(context).say(
      `${plural(left, 'session is', 'sessions are')} unfinished. Run \`tend fault serve\` to resume.`,
    );
  process.exit(exitCode);
}

function startWebexListener(runner: Runner, report: (message: string) => void): ClickHandler | undefined {
  const { webex } = runner;
  const clicks = webex && new ClickHandler(webex, runner.sessionIndex);
  if (webex && clicks && host().env.WEBEX_WEBSOCKET !== 'off')
    void import('../webex/socket.ts').then(({ listenForClicks }) => listenForClicks(webex, clicks, report));
  return clicks;
}

export async function serve(
  context: Context,
  address: string,
  port: number,
): Promise<{ url: string; hasWebex: boolean }> {
  const { say } = commandLineOf(context);
  const runner = await runnerFor(context);
  // The relay outlives its command, so the handlers go on the process itself. A second signal ends it at once.
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => exitWhenSafe(context, runner, exitCodeFor(signal)));
  // The demo's relay must exit when the demo does.
  process.once('disconnect', () => exitWhenSafe(context, runner, 0));
  const isQuiet = /^(warn|error|critical)/i.test(host().env.LOG_LEVEL ?? '');
  const report = (message: string): void => {
    if (!isQuiet || !/: (started|resumed|resolved|[\d,]+ repeats?)$/.test(message))
      say(`${isoTime(host().now())} ${message}`);
  };
  // A closed terminal must not end the sessions.
  process.stderr.on('error', () => {});
  const { startRelay } = await import('../relay/server.ts');
  const url = await startRelay(runner, address, port, report, () => startWebexListener(runner, report));
  // The demo starts its relay as a child process, and waits for this message.
  process.send?.(url);
  return { url, hasWebex: runner.webex !== undefined };
}

interface RunResult {
  state: State | undefined;
  facts: object | undefined;
  file: string | undefined;
  message: string;
  /** If a dry run stopped at a change, these are the change's commands. */
  commands: string[] | undefined;
}

/** Runs a session to its end, or a dry run to its first change, and prints each step. */
async function follow(
  commandLine: CommandLine,
  runner: Runner,
  id: string,
  mayAsk: boolean,
): Promise<{ session: Session | undefined; commands?: string[] }> {
  const printProgress = progressPrinter(commandLine, runner.sessionIndex, id, mayAsk);
  const timer = setInterval(printProgress, host().timeouts?.sessionPoll ?? POLL_MS);
  try {
    // Another runner may hold the session. This one takes over only if that runner dies.
    while (!runner.sessionIndex.session(id)?.history?.entryTypes.has('closed') && !(await runner.run(id)))
      await sleep(POLL_MS);
    return { session: printProgress() };
  } catch (error) {
    if (!(error instanceof DryRunStop)) throw error;
    const session = printProgress();
    for (const remark of error.remarks) commandLine.say(remark);
    return { session, commands: error.commands };
  } finally {
    clearInterval(timer);
  }
}

/** Runs one alert's repair to its end, and prints each step. It prompts for approval only if `mayAsk` is true. */
export async function runInForeground(
  context: Context,
  readAlert: () => Promise<{ body: Json; warnings: string[] }>,
  mayAsk: boolean,
): Promise<RunResult> {
  const commandLine = commandLineOf(context);
  const { say } = commandLine;
  const runner = await runnerFor(context);
  // The handler removes itself, so that a second signal ends the process at once.
  const stopListening = commandLine.onSignal((signal) => {
    stopListening();
    void exitWhenSafe(context, runner, exitCodeFor(signal));
  });
  const { body, warnings } = await readAlert();
  for (const warning of warnings) say(warning);
  const isNamed = (own(own(body, 'result'), 'incident_id') ?? own(body, 'incident_id')) !== undefined;
  const { id, repeats } = await runner.admit(alertFrom(body, host().now()), isNamed ? 'relay' : 'local-fallback');
  if (!context.isDryRun) say(repeats > 0 ? `This alert joins ${id}.` : `Session ${id}`);
  startWebexListener(runner, say);
  for (let current = id; ; ) {
    const { session, commands } = await follow(commandLine, runner, current, mayAsk && commandLine.canAsk);
    const next = session?.history?.continuation;
    if (next?.isRollback && !commandLine.canAsk)
      say(`A rollback waits for approval as ${next.session}. \`tend fault serve\` sends it once it is approved.`);
    else if (next) {
      say(`Session ${next.session}`);
      current = next.session;
      if (!next.isRollback) continue;
      await follow(commandLine, runner, current, mayAsk);
    }
    return {
      state: session && stateOf(session, host().now()),
      facts: session && sessionFacts(session, host().now()),
      file: session?.file,
      message: session?.history?.end?.message ?? '',
      commands,
    };
  }
}
