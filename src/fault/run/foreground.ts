import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readRemote } from '../../base/git/remote.ts';
import type { Repo } from '../../base/git/repo.ts';
import { host } from '../../base/host.ts';
import { type Json, own } from '../../base/json.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import { exitCodeFor } from '../../base/signals.ts';
import { plural } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { Reader } from '../../ia/files/reader.ts';
import { alertFrom } from '../alerts/alert.ts';
import { readFaultSettings } from '../settings.ts';
import { type State, sessionFacts, stateOf } from '../state/session.ts';
import { Store } from '../state/store.ts';
import { Webex } from '../webex/api.ts';
import { Clicks } from '../webex/clicks.ts';
import { narrator } from './narrator.ts';
import { requirePlainLogs } from './recorder.ts';
import { Runner } from './runner.ts';
import { WouldAsk } from './steps.ts';

// A runner that has this process to itself, as the relay or for one alert.

const POLL_MS = 100;

/** A dry run keeps its session in a folder that is gone afterwards. */
function scratchRepo(): Repo {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tend-dry-run-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return { root: folder, gitDir: folder, stateDir: folder };
}

async function runnerFor(context: Context): Promise<Runner> {
  const repo = await context.repo();
  readFaultSettings(repo.root);
  requirePlainLogs(repo.root);
  const { isDryRun } = context;
  const sources = { reader: new Reader(repo.root), remote: await readRemote(repo) };
  return new Runner(new Store(isDryRun ? scratchRepo() : repo), sources, {
    webex: isDryRun ? undefined : Webex.fromEnvironment(),
    isDryRun,
  });
}

/** Ends the process once no change is on its way to a device. */
async function leave(context: Context, runner: Runner, exitCode: number): Promise<void> {
  await runner.settled();
  const left = context.isDryRun ? 0 : runner.running.size;
  if (left > 0)
    commandLineOf(context).say(
      `${plural(left, 'session is', 'sessions are')} unfinished. \`tend fault serve\` goes on from here.`,
    );
  process.exit(exitCode);
}

function listen({ webex, book }: Runner, report: (message: string) => void): Clicks | undefined {
  const clicks = webex && new Clicks(webex, book);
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
  // The relay outlives its command, so these listen to the process itself. A second signal ends it at once.
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => leave(context, runner, exitCodeFor(signal)));
  // The demo's relay ends with the demo.
  process.once('disconnect', () => leave(context, runner, 0));
  const isQuiet = /^(warn|error|critical)/i.test(host().env.LOG_LEVEL ?? '');
  const report = (message: string): void => {
    if (!isQuiet || !/: (started|resumed|resolved|[\d,]+ repeats?)$/.test(message))
      say(`${isoTime(host().now())} ${message}`);
  };
  // A closed terminal must not end the sessions.
  process.stderr.on('error', () => {});
  const { startRelay } = await import('../relay/server.ts');
  const url = await startRelay(runner, address, port, report, () => listen(runner, report));
  // The demo starts its relay as a child, and waits for this.
  process.send?.(url);
  return { url, hasWebex: runner.webex !== undefined };
}

interface Ending {
  state: State | undefined;
  facts: object | undefined;
  file: string | undefined;
  message: string;
  /** A dry run stopped at a change with these commands. */
  commands: string[] | undefined;
}

/** Runs one alert's repair to its end, and tells the person about each step. They are asked here only if `mayAsk`. */
export async function runInForeground(
  context: Context,
  readAlert: () => Promise<{ body: Json; doubts: string[] }>,
  mayAsk: boolean,
): Promise<Ending> {
  const commandLine = commandLineOf(context);
  const { say } = commandLine;
  const runner = await runnerFor(context);
  // A second signal ends it at once.
  const stopListening = commandLine.onSignal((signal) => {
    stopListening();
    void leave(context, runner, exitCodeFor(signal));
  });
  const { body, doubts } = await readAlert();
  for (const doubt of doubts) say(doubt);
  const isNamed = (own(own(body, 'result'), 'incident_id') ?? own(body, 'incident_id')) !== undefined;
  const { id, repeats } = await runner.admit(alertFrom(body, host().now()), isNamed ? 'relay' : 'local-fallback');
  if (!context.isDryRun) say(repeats > 0 ? `This alert joins ${id}.` : `Session ${id}`);
  listen(runner, say);
  const narrate = narrator(commandLine, runner.book, id, mayAsk && commandLine.canAsk);
  const timer = setInterval(narrate, POLL_MS);
  let commands: string[] | undefined;
  try {
    // Another runner may have it, for as long as that one lives.
    while (!runner.book.session(id)?.history?.reached.has('closed') && !(await runner.run(id))) await sleep(POLL_MS);
  } catch (error) {
    if (!(error instanceof WouldAsk)) throw error;
    commands = error.commands;
  } finally {
    clearInterval(timer);
  }
  const session = narrate();
  return {
    state: session && stateOf(session, host().now()),
    facts: session && sessionFacts(session, host().now()),
    file: session?.file,
    message: session?.history?.end?.message ?? '',
    commands,
  };
}
